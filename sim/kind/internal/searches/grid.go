package searches

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"go.yaml.in/yaml/v3"

	"specgrid/internal/document"
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/sim/study/number"
)

// An adaptive search simulates about this many intervals of each axis, by the number of axes.
var adaptiveIntervals = [gridAxes + 1]float64{1: 170, 2: 20}

const (
	// A search of more than gridAxes parameters is a grid only if that has at most smallGrid points.
	gridAxes, smallGrid = 2, 1000
	// pointsPerAxis, times the axes and the reference graphs, is the size of a space-filling design.
	pointsPerAxis = 20
	// maxTotalPoints counts a grid once, however many cells share it.
	maxTotalPoints = 2_500_000
)

// axisKey identifies a search that is expanded once for all the cells that share it.
type axisKey struct {
	node             *yaml.Node
	model, parameter string
	n                int
	law              bool
}

// expandAxis returns the distinct values of spans, ascending.
func (p *Reader) expandAxis(key axisKey, spans []number.Span, parameter model.Parameter) []float64 {
	values, ok := p.axes[key]
	if !ok {
		values = number.Expand(spans, parameter)
		slices.Sort(values)
		values = slices.Compact(values)
		p.axes[key] = values
	}
	return values
}

// readAxes resolves the searched parameters of a simulated reference.
func (p *Reader) readAxes(entry document.Mapping, m *model.Model, free []model.Parameter, n int, adaptive bool) []design.Axis {
	spans := make([][]number.Span, len(free))
	points := 1
	for i, parameter := range free {
		v := entry.Get(parameter.Name)
		spans[i] = number.ReadSpans(v, n, parameter.Integer)
		p.CountNumbers(v, len(spans[i]))
		if points *= number.Count(spans[i]); points > number.MaxValues {
			failGrid(v, points)
		}
	}
	var axes []design.Axis
	for i, parameter := range free {
		key := axisKey{node: entry.Get(parameter.Name).Node, model: m.Name, parameter: parameter.Name, n: n}
		axis := design.Axis{Name: parameter.Name, Values: p.expandAxis(key, spans[i], parameter), Stride: 1}
		if adaptive && len(free) <= gridAxes && !parameter.Integer && len(spans[i]) == 1 {
			axis.Stride = max(1, int(math.Round(float64(len(axis.Values)-1)/adaptiveIntervals[len(free)])))
		}
		axes = append(axes, axis)
	}
	return axes
}

func failGrid(at document.Value, points int) {
	at.Fail("a grid of %d points passes the limit of %d; use a larger step", points, number.MaxValues)
}

func (p *Reader) countPoints(at document.Value, points int) {
	if p.totalPoints += points; p.totalPoints > maxTotalPoints {
		at.Fail("the study's grids pass the limit of %d points in all; use larger steps or fewer sizes, or split it", maxTotalPoints)
	}
}

// checkGrid checks, once for each distinct grid, that every point is valid and that at least one is possible.
func (p *Reader) checkGrid(at document.Value, m *model.Model, n int, c design.Candidate) {
	identity := study.Describe(m, c.Fixed, n)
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
		switch err := study.CheckPoint(m, values, n); {
		case err == nil:
			possible = true
		case errors.Is(err, model.ErrImpossible):
			reason = err
		default:
			document.Fail(at.Line, "%.200s: %v", study.Describe(m, values, n), err)
		}
	}
	if !possible {
		document.Fail(at.Line, "no point of this search for %s is possible at n = %d: %v", m.Name, n, reason)
	}
}
