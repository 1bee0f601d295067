package number

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"specgrid/internal/document"
	"specgrid/sim/model"
)

// MaxValues bounds the numbers of a range, and the points of a grid.
const MaxValues = 1_100_000

const rangeExample = "{from: 0, to: 1, step: 0.01}"

// Span is a range of numbers that has not been expanded. A single number is a span of one.
type Span struct {
	At       document.Value
	From, To float64
	step     float64
	// n is the size at which formulas were read.
	n int
	// count is 0 for a range without a step.
	count int
}

// Len returns how many numbers the span has, or 0 for a range without a step.
func (s Span) Len() int { return s.count }

// IsInterval says whether spans are one range without a step.
func IsInterval(spans []Span) bool { return len(spans) == 1 && spans[0].count == 0 }

// ReadSpans reads a number, a range, or a list of both. A range of whole numbers steps by 1 unless told.
func ReadSpans(v document.Value, n int, integer bool) []Span {
	refuseSplitNumbers(v, integer)
	var spans []Span
	for _, item := range v.Items() {
		if item.IsMapping() {
			spans = append(spans, readRange(item, n, integer))
			continue
		}
		x := Read(item, n)
		spans = append(spans, Span{At: item, n: n, From: x, To: x, count: 1})
	}
	return spans
}

func parameterNumber(v document.Value, n int, integer bool) float64 {
	x := Read(v, n)
	if integer {
		checkWhole(v, n, x)
	}
	return x
}

// checkWhole explains the two likely reasons why x, read from v at size n, is not the whole number that was meant.
func checkWhole(v document.Value, n int, x float64) {
	refuseDottedThousands(v)
	if x != math.Trunc(x) && MentionsSize(v) {
		v.Fail("%.40s is %s at n = %d; give a whole number, or round with floor, ceil or round", v.Node.Value, Format(x), n)
	}
}

func readRange(v document.Value, n int, integer bool) Span {
	m := v.Mapping(rangeExample).Allow("from", "to", "step")
	s := Span{At: v, n: n}
	s.From = parameterNumber(m.Require("from", "0"), n, integer)
	s.To = parameterNumber(m.Require("to", "1"), n, integer)
	if s.From > s.To {
		v.Fail("the range from %s to %s is empty; make from at most to", Format(s.From), Format(s.To))
	}
	switch step := m.Get("step"); {
	case step.Given():
		if s.step = parameterNumber(step, n, integer); s.step <= 0 {
			step.Fail("%s never reaches the end of the range; give a positive step, such as 0.01", Format(s.step))
		}
	case integer:
		s.step = 1
	default:
		return s
	}
	steps := new(big.Rat).Sub(exact(s.To), exact(s.From))
	steps.Quo(steps, exact(s.step))
	if steps.Cmp(big.NewRat(MaxValues, 1)) >= 0 {
		v.Fail("the range passes the limit of %d values; use a larger step", MaxValues)
	}
	s.count = int(new(big.Int).Quo(steps.Num(), steps.Denom()).Int64()) + 1
	return s
}

// exact returns the shortest decimal that reads as x, so that 0.1 is one tenth.
func exact(x float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
	return r
}

// Count returns how many numbers Expand would give.
func Count(spans []Span) int {
	count := 0
	for _, s := range spans {
		if s.count == 0 {
			s.At.Fail("the range has no step; add one, such as %s", rangeExample)
		}
		count += s.count
	}
	return count
}

// Expand lists the numbers of spans in order, each checked against p.
func Expand(spans []Span, p model.Parameter) []float64 {
	numbers := make([]float64, 0, Count(spans))
	for _, s := range spans {
		if p.Whole() {
			checkWhole(s.At, s.n, s.From)
		}
		// Whole multiples of one power of ten add up exactly, and are rounded once when read back.
		from, step := exact(s.From), exact(s.step)
		fromPlaces, _ := from.FloatPrec()
		stepPlaces, _ := step.FloatPrec()
		places := max(fromPlaces, stepPlaces)
		exponent := "e-" + strconv.Itoa(places)
		next, stride := digits(from, places), digits(step, places)
		for range s.count {
			x, _ := strconv.ParseFloat(next.String()+exponent, 64)
			numbers = append(numbers, x)
			Check(s.At, p, numbers[len(numbers)-1:])
			next.Add(next, stride)
		}
	}
	return numbers
}

// digits returns x with its decimal point moved right by places.
func digits(x *big.Rat, places int) *big.Int {
	whole, _ := new(big.Int).SetString(strings.Replace(x.FloatString(places), ".", "", 1), 10)
	return whole
}

// Check fails at v unless p can take the numbers.
func Check(v document.Value, p model.Parameter, numbers model.Value) {
	if err := p.Check(numbers); err != nil {
		document.Fail(v.Line, "%v", err)
	}
}

// depth counts the lists around the first number of v.
func depth(v document.Value) int {
	if !v.IsList() {
		return 0
	}
	return 1 + depth(v.Items()[0])
}

// IsArray reports whether v is one value of several numbers: a vector or a matrix, as p takes.
func IsArray(v document.Value, p model.Parameter) bool {
	switch p.Shape {
	case model.Vector:
		for _, item := range v.Items() {
			if item.IsMapping() || item.IsList() {
				return false
			}
		}
		return v.IsList()
	case model.Square:
		return depth(v) == 2
	default:
		return false
	}
}

// ReadValue reads one value of p: a number, or the list or matrix that p takes.
func ReadValue(v document.Value, p model.Parameter, n int) model.Value {
	var numbers model.Value
	rows := []document.Value{v}
	if p.Shape == model.Square && v.IsList() {
		rows = v.Items()
	}
	for _, row := range rows {
		refuseSplitNumbers(row, p.Integer)
		items := row.Items()
		if p.Shape == model.Square && len(items) != len(rows) {
			row.Fail("a matrix of %d rows needs %d numbers in each; this row has %d", len(rows), len(rows), len(items))
		}
		for _, item := range items {
			numbers = append(numbers, parameterNumber(item, n, p.Whole()))
		}
	}
	Check(v, p, numbers)
	return numbers
}
