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
var adaptiveIntervals = [maxAxes + 1]float64{1: 170, 2: 20}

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
		if adaptive && !parameter.Integer && len(spans[i]) == 1 {
			axis.Stride = max(1, int(math.Round(float64(len(axis.Values)-1)/adaptiveIntervals[len(free)])))
		}
		axes = append(axes, axis)
	}
	return axes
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
