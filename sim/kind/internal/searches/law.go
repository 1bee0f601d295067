package searches

import (
	"slices"
	"strings"

	"specgrid/internal/document"
	"specgrid/internal/group"
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/study/number"
	"specgrid/spectral/graph"
)

// readLawAxis resolves the parameter of a model's limit law. It is real, even where the model's own is whole.
func (p *Reader) readLawAxis(entry document.Mapping, m *model.Model, n int) design.Axis {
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
	spans := []number.Span{{At: entry.Value, From: least, To: most}}
	if v.Given() {
		spans = number.ReadSpans(v, n, false)
	}
	axis := design.Axis{Name: parameter.Name, Stride: 1}
	if s := spans[0]; number.IsInterval(spans) {
		number.Check(s.At, parameter, model.Value{s.From})
		number.Check(s.At, parameter, model.Value{s.To})
		if from, to := max(s.From, least), min(s.To, most); from <= to {
			axis.Values, axis.Continuous = slices.Compact([]float64{from, to}), from < to
		}
	} else {
		if count := number.Count(spans); count > number.MaxValues {
			failGrid(v, count)
		}
		key := axisKey{node: v.Node, model: m.Name, n: n, law: true}
		if p.axes[key] == nil {
			p.countPoints(v, number.Count(spans))
		}
		axis.Values = slices.DeleteFunc(slices.Clone(p.expandAxis(key, spans, parameter)), func(x float64) bool {
			return x < least || x > most
		})
	}
	if len(axis.Values) == 0 {
		v.Or(entry.Value).Fail("the law of %s needs %s from %s to n-1, and n is %d; search that range", m.Name, parameter.Name, number.Format(least), n)
	}
	return axis
}

// checkLawUse refuses a law in a study whose other settings need simulated references.
func (p *Reader) checkLawUse(against document.Value) {
	switch s := p.Study; {
	case s.Matrix != graph.Adjacency:
		against.Fail("the laws are those of the adjacency matrix; use against: simulation with the %s", s.Matrix)
	case slices.Contains(s.Criteria, design.Likelihood):
		against.Fail("likelihood needs simulated references; use against: simulation, or another criterion")
	case s.Test != nil:
		against.Fail("test needs simulated references; use against: simulation, or remove test")
	}
}
