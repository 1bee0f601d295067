package design

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"specgrid/internal/document"
	"specgrid/sim/model"
)

var rangeKeys = Fields{
	{Name: "from", Required: true, Doc: "First value.", Schema: ref("number")},
	{Name: "to", Required: true, Doc: "Upper end, included.", Schema: ref("number")},
	{Name: "step", Doc: "Distance between values. A law needs none, and whole numbers step by 1.", Schema: ref("number")},
}

const rangeExample = "{from: 0, to: 1, step: 0.01}"

// span is a range of numbers that has not been expanded. A single number is a span of one.
type span struct {
	at             document.Value
	from, to, step float64
	// n is the size at which formulas were read.
	n int
	// count is 0 for a range without a step.
	count int
}

// readSpans reads a number, a range, or a list of both. A range of whole numbers steps by 1 unless told.
func readSpans(v document.Value, n int, integer bool) []span {
	refuseSplitNumbers(v, integer)
	var spans []span
	for _, item := range v.Items() {
		if item.IsMapping() {
			spans = append(spans, readRange(item, n, integer))
			continue
		}
		x := readNumber(item, n)
		spans = append(spans, span{at: item, n: n, from: x, to: x, count: 1})
	}
	return spans
}

func parameterNumber(v document.Value, n int, integer bool) float64 {
	x := readNumber(v, n)
	if integer {
		checkWhole(v, n, x)
	}
	return x
}

// checkWhole explains the two likely reasons why x, read from v at size n, is not the whole number that was meant.
func checkWhole(v document.Value, n int, x float64) {
	refuseDottedThousands(v)
	if x != math.Trunc(x) && mentionsSize(v) {
		v.Fail("%.40s is %s at n = %d; give a whole number, or round with floor, ceil or round", v.Node.Value, formatNumber(x), n)
	}
}

func readRange(v document.Value, n int, integer bool) span {
	m := v.Mapping(rangeExample).Allow(rangeKeys.names()...)
	s := span{at: v, n: n}
	s.from = parameterNumber(m.Require("from", "0"), n, integer)
	s.to = parameterNumber(m.Require("to", "1"), n, integer)
	if s.from > s.to {
		v.Fail("the range from %s to %s is empty; make from at most to", formatNumber(s.from), formatNumber(s.to))
	}
	switch step := m.Get("step"); {
	case step.Given():
		if s.step = parameterNumber(step, n, integer); s.step <= 0 {
			step.Fail("%s never reaches the end of the range; give a positive step, such as 0.01", formatNumber(s.step))
		}
	case integer:
		s.step = 1
	default:
		return s
	}
	steps := new(big.Rat).Sub(exact(s.to), exact(s.from))
	steps.Quo(steps, exact(s.step))
	if steps.Cmp(big.NewRat(maxGridPoints, 1)) >= 0 {
		v.Fail("the range passes the limit of %d values; use a larger step", maxGridPoints)
	}
	s.count = int(new(big.Int).Quo(steps.Num(), steps.Denom()).Int64()) + 1
	return s
}

// exact returns the shortest decimal that reads as x, so that 0.1 is one tenth.
func exact(x float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', -1, 64))
	return r
}

// countValues returns how many numbers expand would give.
func countValues(spans []span) int {
	count := 0
	for _, s := range spans {
		if s.count == 0 {
			s.at.Fail("the range has no step; add one, such as %s", rangeExample)
		}
		count += s.count
	}
	return count
}

// expand lists the numbers of spans in order, each checked against p.
func expand(spans []span, p model.Parameter) []float64 {
	numbers := make([]float64, 0, countValues(spans))
	for _, s := range spans {
		if p.Whole() {
			checkWhole(s.at, s.n, s.from)
		}
		// Whole multiples of one power of ten add up exactly, and are rounded once when read back.
		from, step := exact(s.from), exact(s.step)
		fromPlaces, _ := from.FloatPrec()
		stepPlaces, _ := step.FloatPrec()
		places := max(fromPlaces, stepPlaces)
		exponent := "e-" + strconv.Itoa(places)
		next, stride := digits(from, places), digits(step, places)
		for range s.count {
			x, _ := strconv.ParseFloat(next.String()+exponent, 64)
			numbers = append(numbers, x)
			checkValue(s.at, p, numbers[len(numbers)-1:])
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

func checkValue(v document.Value, p model.Parameter, numbers model.Value) {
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

// readValue reads one value of p: a number, or the list or matrix that p takes.
func readValue(v document.Value, p model.Parameter, n int) model.Value {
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
	checkValue(v, p, numbers)
	return numbers
}
