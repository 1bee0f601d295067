// Package searches reads the ranges over which a fit searches, for the kinds of study that fit models.
package searches

import (
	"maps"

	"specgrid/internal/document"
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/sim/study/number"
)

// The limits of a study's searches.
const (
	MaxCandidates = 200
	MaxAxes       = 6
)

var (
	againsts = []string{"simulation", "law"}
	// Keys say how a fit or a candidate searches.
	Keys = study.Fields{{Name: "against", Doc: "What graphs are compared with. Only some models have a law.", Schema: study.Enum(againsts...)}, study.Search}
	// NameKey belongs to a candidate.
	NameKey = &study.Key{Name: "name", Doc: "Tells two candidates of one model apart. The default is the model's name.", Schema: study.Ref("name")}
)

// Reader resolves the searches of one study. It expands and checks each grid once, however many cells share it.
type Reader struct {
	*study.Parser
	axes        map[axisKey][]float64
	grids       map[[32]byte]bool
	totalPoints int
}

// Of returns the reader of the study that is being parsed.
func Of(p *study.Parser) *Reader {
	return study.State(p, func() *Reader {
		return &Reader{Parser: p, axes: map[axisKey][]float64{}, grids: map[[32]byte]bool{}}
	})
}

// IsAdaptive says whether the search of a generator's cells is adaptive, unless a fit or a candidate says otherwise.
func (p *Reader) IsAdaptive(g study.Generator) bool {
	return isAdaptive(g.Entry, isAdaptive(p.Top, false))
}

// isAdaptive reads the search key of m, which overrides that of the enclosing level.
func isAdaptive(m document.Mapping, enclosing bool) bool {
	if search := m.Get("search"); search.Given() {
		return document.Choice(search, study.Searches...) == "adaptive"
	}
	return enclosing
}

// SetCandidates gives a cell its candidates, within the limit on a study's numbers.
func (p *Reader) SetCandidates(g study.Generator, cell *design.Cell, candidates []design.Candidate) {
	for _, candidate := range candidates {
		p.CountNumbers(g.Entry.Value, study.NumbersIn(candidate.Fixed))
		for _, axis := range candidate.Axes {
			p.CountNumbers(g.Entry.Value, len(axis.Values))
		}
	}
	p.Study.SetCandidates(cell, candidates)
}

// ReadName returns the name of a candidate.
func ReadName(entry document.Mapping, m *model.Model) string {
	if name := entry.Get("name"); name.Given() {
		return study.ReadName(name, nil)
	}
	return m.Name
}

// IsRange says whether a candidate searches a parameter.
func IsRange(v document.Value, parameter model.Parameter) bool {
	return (v.IsMapping() || v.IsList()) && !number.IsArray(v, parameter)
}

// Read resolves a fit or a candidate. Parameters that it leaves out come from kept, or from their defaults.
func (p *Reader) Read(entry document.Mapping, m *model.Model, n int, kept model.Values, adaptive bool, searched func(document.Value, model.Parameter) bool) design.Candidate {
	adaptive = isAdaptive(entry, adaptive)
	if against := entry.Get("against"); document.Choice(against, againsts...) == "law" {
		p.checkLawUse(against)
		return design.Candidate{Model: m.Name, Fixed: model.Values{}, Axes: []design.Axis{p.readLawAxis(entry, m, n)}}
	}
	values := model.Values{}
	maps.Copy(values, kept)
	var free []model.Parameter
	for _, parameter := range m.Parameters {
		switch v := entry.Get(parameter.Name); {
		case !v.Given():
		case !searched(v, parameter):
			values[parameter.Name] = number.ReadValue(v, parameter, n)
		case len(free) == MaxAxes:
			v.Fail("at most %d parameters can be searched; give this one a single number", MaxAxes)
		default:
			free = append(free, parameter)
		}
	}
	candidate := design.Candidate{Model: m.Name, Graphs: p.Graphs}
	if needsDesign(entry, free, n) {
		for _, parameter := range free {
			candidate.Axes = append(candidate.Axes, ReadDesignAxis(entry.Get(parameter.Name), parameter, n))
		}
		candidate.Points = pointsPerAxis * len(free) * p.Graphs
		Fix(&candidate, entry.Value, m, values)
		p.checkDesign(entry.Value, m, n, candidate)
		return candidate
	}
	candidate.Axes = p.readAxes(entry, m, free, n, adaptive)
	Fix(&candidate, entry.Value, m, values)
	p.checkGrid(entry.Value, m, n, candidate)
	return candidate
}

// Fix sets c.Fixed to values and the model's defaults, less what c searches or matches.
func Fix(c *design.Candidate, at document.Value, m *model.Model, values model.Values) {
	for _, axis := range c.Axes {
		values[axis.Name] = model.Value{axis.Values[0]}
	}
	if parameter, ok := m.Parameter(c.Matched); ok {
		values[c.Matched] = model.Value{parameter.Min}
	}
	c.Fixed = study.CompleteValues(at, m, values)
	delete(c.Fixed, c.Matched)
	for _, axis := range c.Axes {
		delete(c.Fixed, axis.Name)
	}
}
