package design

import (
	"maps"
	"slices"

	"specgrid/internal/document"
	"specgrid/sim/model"
	"specgrid/spectral/graph"
)

var (
	againsts      = []string{"simulation", "law"}
	fitKeys       = Fields{{Name: "against", Doc: "What graphs are compared with. Only some models have a law.", Schema: Enum(againsts...)}, Search}
	candidateKeys = slices.Concat(Fields{modelKey, Sizes}, fitKeys)

	// Candidates lists the searches that Parser.ReadCandidates resolves. It precedes Generate.
	Candidates = &Key{
		Name: "candidates", Doc: "The models to select from.", Schema: OneOrList(ref("candidate")),
		Required: true, Example: "[" + candidateExample + "]", Read: (*Parser).readCandidateEntries,
	}
)

const candidateExample = "{model: er, p: {from: 0.01, to: 0.99, step: 0.01}}"

// selectionKey holds all that the candidates of a selection study depend on.
type selectionKey struct {
	n        int
	adaptive bool
}

// isAdaptive reads the search key of m, which overrides that of the enclosing level.
func isAdaptive(m document.Mapping, enclosing bool) bool {
	if search := m.Get("search"); search.Given() {
		return document.Choice(search, searches...) == "adaptive"
	}
	return enclosing
}

// ReadCandidates gives a cell those of the study's Candidates that apply at its size.
func (p *Parser) ReadCandidates(g Generator, cell *Cell) {
	p.setCandidates(g, cell, p.resolveCandidates(cell.N, g.adaptive))
}

func (p *Parser) setCandidates(g Generator, cell *Cell, candidates []Candidate) {
	for _, candidate := range candidates {
		p.countNumbers(g.Entry.Value, countNumbers(candidate.Fixed))
		for _, axis := range candidate.Axes {
			p.countNumbers(g.Entry.Value, len(axis.Values))
		}
	}
	p.Study.SetCandidates(cell, candidates)
}

// candidateEntry is one entry under candidates.
type candidateEntry struct {
	document.Mapping
	model *model.Model
	// sizes is nil if the entry applies at every n.
	sizes map[int]bool
}

func (p *Parser) readCandidateEntries(list document.Value) {
	for i, item := range list.Items() {
		if i == maxCandidates {
			item.Fail("the study passes the limit of %d candidates; list each model once", maxCandidates)
		}
		entry := candidateEntry{Mapping: item.Mapping(candidateExample)}
		entry.model = p.readModel(entry.Mapping, candidateKeys)
		if sizes := readSizes(entry.Get("n")); sizes != nil {
			entry.sizes = map[int]bool{}
			for _, n := range sizes {
				entry.sizes[n] = true
			}
		}
		p.candidates = append(p.candidates, entry)
	}
}

// resolveCandidates returns the candidates of a selection study for graphs of n vertices.
func (p *Parser) resolveCandidates(n int, adaptive bool) []Candidate {
	key := selectionKey{n, adaptive}
	if candidates, ok := p.selections[key]; ok {
		return candidates
	}
	searched := func(v document.Value, parameter model.Parameter) bool {
		return (v.IsMapping() || v.IsList()) && !IsArray(v, parameter)
	}
	var candidates []Candidate
	lines := map[string]int{}
	for _, entry := range p.candidates {
		if entry.sizes != nil && !entry.sizes[n] {
			continue
		}
		if earlier, ok := lines[entry.model.Name]; ok {
			document.Fail(entry.Line, "%s is already a candidate on line %d; join their ranges in one list", entry.model.Name, earlier)
		}
		lines[entry.model.Name] = entry.Line
		candidates = append(candidates, p.readSearch(entry.Mapping, entry.model, n, nil, adaptive, searched))
	}
	for _, entry := range p.candidates {
		if lines[entry.model.Name] == 0 {
			entry.Get("n").Fail("no candidate %s covers n = %d; add that size to one", entry.model.Name, n)
		}
	}
	p.selections[key] = candidates
	return candidates
}

// readSearch resolves a fit or a candidate. Parameters that it leaves out come from kept, or from their defaults.
func (p *Parser) readSearch(entry document.Mapping, m *model.Model, n int, kept model.Values, adaptive bool, searched func(document.Value, model.Parameter) bool) Candidate {
	adaptive = isAdaptive(entry, adaptive)
	if against := entry.Get("against"); document.Choice(against, againsts...) == "law" {
		p.checkLawUse(against)
		return Candidate{Model: m.Name, Fixed: model.Values{}, Axes: []Axis{p.readLawAxis(entry, m, n)}}
	}
	values := model.Values{}
	maps.Copy(values, kept)
	var free []model.Parameter
	for _, parameter := range m.Parameters {
		switch v := entry.Get(parameter.Name); {
		case !v.Given():
		case !searched(v, parameter):
			values[parameter.Name] = readValue(v, parameter, n)
		case len(free) == maxAxes:
			v.Fail("at most %d parameters can be searched; give this one a single number", maxAxes)
		default:
			free = append(free, parameter)
		}
	}
	candidate := Candidate{Model: m.Name, Axes: p.readAxes(entry, m, free, n, adaptive), Graphs: p.Graphs}
	for _, axis := range candidate.Axes {
		values[axis.Name] = model.Value{axis.Values[0]}
	}
	candidate.Fixed = complete(entry.Value, m, values)
	for _, axis := range candidate.Axes {
		delete(candidate.Fixed, axis.Name)
	}
	p.checkGrid(entry.Value, m, n, candidate)
	return candidate
}

// checkLawUse refuses a law in a study whose other settings need simulated references.
func (p *Parser) checkLawUse(against document.Value) {
	switch s := p.Study; {
	case s.Matrix != graph.Adjacency:
		against.Fail("the laws are those of the adjacency matrix; use against: simulation with the %s", s.Matrix)
	case slices.Contains(s.Criteria, Likelihood):
		against.Fail("likelihood needs simulated references; use against: simulation, or another criterion")
	case s.Test != nil:
		against.Fail("test needs simulated references; use against: simulation, or remove test")
	}
}
