package design

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"specgrid/internal/document"
	"specgrid/internal/group"
	"specgrid/sim/model"
)

// An adaptive search simulates about this many intervals of each axis, by the number of axes.
var adaptiveIntervals = [gridAxes + 1]float64{1: 170, 2: 20}

const (
	// A search of more than gridAxes parameters is a grid only if that has at most smallGrid points.
	gridAxes, smallGrid = 2, 1000
	// pointsPerAxis, times the axes and the reference graphs, is the size of a space-filling design.
	pointsPerAxis = 20
	// MostNeighbors is the most reference graphs on which Likelihood regresses in a grid.
	MostNeighbors = 500
)

// axisKey identifies a search that is expanded once for all the cells that share it.
type axisKey struct {
	node             *yaml.Node
	model, parameter string
	n                int
	law              bool
}

// expandAxis returns the distinct values of spans, ascending.
func (p *Parser) expandAxis(key axisKey, spans []span, parameter model.Parameter) []float64 {
	values, ok := p.axes[key]
	if !ok {
		values = expand(spans, parameter)
		slices.Sort(values)
		values = slices.Compact(values)
		p.axes[key] = values
	}
	return values
}

// readAxes resolves the searched parameters of a simulated reference.
func (p *Parser) readAxes(entry document.Mapping, m *model.Model, free []model.Parameter, n int, adaptive bool) []Axis {
	spans := make([][]span, len(free))
	points := 1
	for i, parameter := range free {
		v := entry.Get(parameter.Name)
		spans[i] = readSpans(v, n, parameter.Integer)
		p.countNumbers(v, len(spans[i]))
		if points *= countValues(spans[i]); points > maxGridPoints {
			failGrid(v, points)
		}
	}
	var axes []Axis
	for i, parameter := range free {
		key := axisKey{node: entry.Get(parameter.Name).Node, model: m.Name, parameter: parameter.Name, n: n}
		axis := Axis{Name: parameter.Name, Values: p.expandAxis(key, spans[i], parameter), Stride: 1}
		if adaptive && len(free) <= gridAxes && !parameter.Integer && len(spans[i]) == 1 {
			axis.Stride = max(1, int(math.Round(float64(len(axis.Values)-1)/adaptiveIntervals[len(free)])))
		}
		axes = append(axes, axis)
	}
	return axes
}

// needsDesign says whether a search has too many parameters for a grid.
func needsDesign(entry document.Mapping, free []model.Parameter, n int) bool {
	points := 1
	for i := 0; i < len(free) && len(free) > gridAxes; i++ {
		spans := readSpans(entry.Get(free[i].Name), n, free[i].Integer)
		if isInterval(spans) {
			return true
		}
		if points *= countValues(spans); points > smallGrid {
			return true
		}
	}
	return false
}

func isInterval(spans []span) bool { return len(spans) == 1 && spans[0].count == 0 }

// readDesignAxis resolves a parameter of a space-filling design, whose range needs no step.
func readDesignAxis(v document.Value, parameter model.Parameter, n int) Axis {
	spans := readSpans(v, n, parameter.Integer)
	if !isInterval(spans) {
		if count := countValues(spans); count > maxGridPoints {
			failGrid(v, count)
		}
		return Axis{Name: parameter.Name, Values: slices.Compact(slices.Sorted(slices.Values(expand(spans, parameter)))), Stride: 1}
	}
	from, to := spans[0].from, spans[0].to
	checkValue(v, parameter, model.Value{from})
	checkValue(v, parameter, model.Value{to})
	// A range over orders of magnitude is filled evenly in its logarithm.
	knots := []float64{from}
	for x := 2 * from; from > 0 && to >= 50*from && x < to/1.4; x *= 2 {
		knots = append(knots, x)
	}
	return intervalAxis(parameter.Name, append(knots, to))
}

func intervalAxis(name string, knots []float64) Axis {
	knots = slices.Compact(knots)
	return Axis{Name: name, Values: knots, Continuous: len(knots) > 1, Stride: 1}
}

// checkDesign counts a design's points once, however many cells share it.
func (p *Parser) checkDesign(at document.Value, m *model.Model, n int, c Candidate) {
	if key := sha256.Sum256(fmt.Append(nil, n, c)); !p.grids[key] {
		p.grids[key] = true
		p.countPoints(at, c.Points)
		checkCorners(at, m, n, c)
	}
}

// checkCorners checks the least and the greatest point of a design. Others may still turn out impossible.
func checkCorners(at document.Value, m *model.Model, n int, c Candidate) {
	for corner := range 2 {
		values := maps.Clone(c.Fixed)
		for _, axis := range c.Axes {
			values[axis.Name] = model.Value{axis.Values[corner*(len(axis.Values)-1)]}
		}
		if parameter, ok := m.Parameter(c.Matched); ok {
			values[c.Matched] = model.Value{parameter.Min}
		}
		if err := checkPoint(m, values, n); err != nil && (len(c.Axes) == 0 || !errors.Is(err, model.ErrImpossible)) {
			document.Fail(at.Line, "%.200s: %v", describe(m, values, n), err)
		}
	}
}

func failGrid(at document.Value, points int) {
	at.Fail("a grid of %d points passes the limit of %d; use a larger step", points, maxGridPoints)
}

func (p *Parser) countPoints(at document.Value, points int) {
	if p.totalPoints += points; p.totalPoints > maxTotalPoints {
		at.Fail("the study's grids pass the limit of %d points in all; use larger steps or fewer sizes, or split it", maxTotalPoints)
	}
}

// checkGrid checks, once for each distinct grid, that every point is valid and that at least one is possible.
func (p *Parser) checkGrid(at document.Value, m *model.Model, n int, c Candidate) {
	identity := describe(m, c.Fixed, n)
	points := 1
	for _, axis := range c.Axes {
		// Cells that share an axis share its array, so its address stands for its values.
		identity += fmt.Sprintf(" %s@%p", axis.Name, axis.Values)
		points *= len(axis.Values)
	}
	key := sha256.Sum256([]byte(identity))
	if p.grids[key] {
		return
	}
	p.grids[key] = true
	p.countPoints(at, points)

	values := model.Values{}
	maps.Copy(values, c.Fixed)
	possible := false
	var reason error
	for point := range points {
		for _, axis := range c.Axes {
			i := point % len(axis.Values)
			values[axis.Name] = axis.Values[i : i+1]
			point /= len(axis.Values)
		}
		switch err := checkPoint(m, values, n); {
		case err == nil:
			possible = true
		case errors.Is(err, model.ErrImpossible):
			reason = err
		default:
			document.Fail(at.Line, "%.200s: %v", describe(m, values, n), err)
		}
	}
	if !possible {
		document.Fail(at.Line, "no point of this search for %s is possible at n = %d: %v", m.Name, n, reason)
	}
}

// readLawAxis resolves the parameter of a model's limit law. It is real, even where the model's own is whole.
func (p *Parser) readLawAxis(entry document.Mapping, m *model.Model, n int) Axis {
	if m.Law == nil {
		lawful := slices.DeleteFunc(model.All(), func(m *model.Model) bool { return m.Law == nil })
		names := group.Distinct(lawful, func(m *model.Model) string { return m.Name })
		entry.Get("against").Fail("only %s can be fitted against a law; use against: simulation for %s", strings.Join(names, " and "), m.Name)
	}
	least, most := m.Law.Range(n)
	// A range that the model allows but the law does not, such as the paper's [0, n] for d, is cut.
	parameter, _ := m.Parameter(m.Law.Parameter)
	parameter.Integer = false
	v := entry.Get(parameter.Name)
	spans := []span{{at: entry.Value, from: least, to: most}}
	if v.Given() {
		spans = readSpans(v, n, false)
	}
	axis := Axis{Name: parameter.Name, Stride: 1}
	if s := spans[0]; len(spans) == 1 && s.count == 0 {
		checkValue(s.at, parameter, model.Value{s.from})
		checkValue(s.at, parameter, model.Value{s.to})
		if from, to := max(s.from, least), min(s.to, most); from <= to {
			axis.Values, axis.Continuous = slices.Compact([]float64{from, to}), from < to
		}
	} else {
		if count := countValues(spans); count > maxGridPoints {
			failGrid(v, count)
		}
		key := axisKey{node: v.Node, model: m.Name, n: n, law: true}
		if p.axes[key] == nil {
			p.countPoints(v, countValues(spans))
		}
		axis.Values = slices.DeleteFunc(slices.Clone(p.expandAxis(key, spans, parameter)), func(x float64) bool {
			return x < least || x > most
		})
	}
	if len(axis.Values) == 0 {
		v.Or(entry.Value).Fail("the law of %s needs %s from %s to n-1, and n is %d; search that range", m.Name, parameter.Name, formatNumber(least), n)
	}
	return axis
}
