package searches

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"

	"specgrid/internal/document"
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/sim/study/number"
)

// needsDesign says whether a search has too many parameters for a grid.
func needsDesign(entry document.Mapping, free []model.Parameter, n int) bool {
	points := 1
	for i := 0; i < len(free) && len(free) > gridAxes; i++ {
		spans := number.ReadSpans(entry.Get(free[i].Name), n, free[i].Integer)
		if number.IsInterval(spans) {
			return true
		}
		if points *= number.Count(spans); points > smallGrid {
			return true
		}
	}
	return false
}

// ReadDesignAxis resolves a parameter of a space-filling design, whose range needs no step.
func ReadDesignAxis(v document.Value, parameter model.Parameter, n int) design.Axis {
	spans := number.ReadSpans(v, n, parameter.Integer)
	if !number.IsInterval(spans) {
		if count := number.Count(spans); count > number.MaxValues {
			failGrid(v, count)
		}
		return design.Axis{Name: parameter.Name, Values: slices.Compact(slices.Sorted(slices.Values(number.Expand(spans, parameter)))), Stride: 1}
	}
	from, to := spans[0].From, spans[0].To
	number.Check(v, parameter, model.Value{from})
	number.Check(v, parameter, model.Value{to})
	// A range over orders of magnitude is filled evenly in its logarithm.
	knots := []float64{from}
	for x := 2 * from; from > 0 && to >= 50*from && x < to/1.4; x *= 2 {
		knots = append(knots, x)
	}
	return IntervalAxis(parameter.Name, append(knots, to))
}

// IntervalAxis searches every number between the first knot and the last.
func IntervalAxis(name string, knots []float64) design.Axis {
	knots = slices.Compact(knots)
	return design.Axis{Name: name, Values: knots, Continuous: len(knots) > 1, Stride: 1}
}

// checkDesign counts a design's points once, however many cells share it.
func (p *Reader) checkDesign(at document.Value, m *model.Model, n int, c design.Candidate) {
	if key := sha256.Sum256(fmt.Append(nil, n, c)); !p.grids[key] {
		p.grids[key] = true
		p.countPoints(at, c.Points)
		CheckCorners(at, m, n, c)
	}
}

// CheckCorners checks the least and the greatest point of a design. Others may still turn out impossible.
func CheckCorners(at document.Value, m *model.Model, n int, c design.Candidate) {
	for corner := range 2 {
		values := maps.Clone(c.Fixed)
		for _, axis := range c.Axes {
			values[axis.Name] = model.Value{axis.Values[corner*(len(axis.Values)-1)]}
		}
		if parameter, ok := m.Parameter(c.Matched); ok {
			values[c.Matched] = model.Value{parameter.Min}
		}
		if err := study.CheckPoint(m, values, n); err != nil && (len(c.Axes) == 0 || !errors.Is(err, model.ErrImpossible)) {
			document.Fail(at.Line, "%.200s: %v", study.Describe(m, values, n), err)
		}
	}
}
