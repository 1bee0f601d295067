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
	nameKey       = &Key{Name: "name", Doc: "Tells two candidates of one model apart. The default is the model's name.", Schema: ref("name")}
	candidateKeys = slices.Concat(Fields{modelKey, nameKey, Sizes}, fitKeys)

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
	name  string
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
		entry.name = readCandidateName(entry.Mapping, entry.model)
		if sizes := readSizes(entry.Get("n")); sizes != nil {
			entry.sizes = map[int]bool{}
			for _, n := range sizes {
				entry.sizes[n] = true
			}
		}
		p.candidates = append(p.candidates, entry)
	}
}

func readCandidateName(entry document.Mapping, m *model.Model) string {
	if name := entry.Get("name"); name.Given() {
		return readName(name, nil)
	}
	return m.Name
}

// isRange says whether a candidate searches a parameter.
func isRange(v document.Value, parameter model.Parameter) bool {
	return (v.IsMapping() || v.IsList()) && !IsArray(v, parameter)
}

// resolveCandidates returns the candidates of a selection study for graphs of n vertices.
func (p *Parser) resolveCandidates(n int, adaptive bool) []Candidate {
	key := selectionKey{n, adaptive}
	if candidates, ok := p.selections[key]; ok {
		return candidates
	}
	var candidates []Candidate
	lines := map[string]int{}
	for _, entry := range p.candidates {
		if entry.sizes != nil && !entry.sizes[n] {
			continue
		}
		if earlier, ok := lines[entry.name]; ok {
			document.Fail(entry.Line, "%s is already a candidate on line %d; join their ranges in one list, or give one a name", entry.name, earlier)
		}
		lines[entry.name] = entry.Line
		candidate := p.readSearch(entry.Mapping, entry.model, n, nil, adaptive, isRange)
		if entry.name != candidate.Model {
			candidate.Name = entry.name
		}
		candidates = append(candidates, candidate)
	}
	for _, entry := range p.candidates {
		if lines[entry.name] == 0 {
			entry.Get("n").Fail("no candidate %s covers n = %d; add that size to one", entry.name, n)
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
	candidate := Candidate{Model: m.Name, Graphs: p.Graphs}
	if needsDesign(entry, free, n) {
		for _, parameter := range free {
			candidate.Axes = append(candidate.Axes, readDesignAxis(entry.Get(parameter.Name), parameter, n))
		}
		candidate.Points = pointsPerAxis * len(free) * p.Graphs
		candidate.fix(entry.Value, m, values)
		p.checkDesign(entry.Value, m, n, candidate)
		return candidate
	}
	candidate.Axes = p.readAxes(entry, m, free, n, adaptive)
	candidate.fix(entry.Value, m, values)
	p.checkGrid(entry.Value, m, n, candidate)
	// Selection studies keep their stored results, which the regression does not help to select.
	if p.candidates == nil && slices.Contains(p.Study.Criteria, Likelihood) {
		candidate.Neighbors = candidate.fewerNeighbors()
	}
	return candidate
}

// fix sets c.Fixed to values and the model's defaults, less what c searches or matches.
func (c *Candidate) fix(at document.Value, m *model.Model, values model.Values) {
	for _, axis := range c.Axes {
		values[axis.Name] = model.Value{axis.Values[0]}
	}
	if parameter, ok := m.Parameter(c.Matched); ok {
		values[c.Matched] = model.Value{parameter.Min}
	}
	c.Fixed = complete(at, m, values)
	delete(c.Fixed, c.Matched)
	for _, axis := range c.Axes {
		delete(c.Fixed, axis.Name)
	}
}

// fewerNeighbors keeps the regression of a coarse grid local. It returns 0 for a grid that can spare MostNeighbors.
func (c *Candidate) fewerNeighbors() int {
	const fewest = 80
	graphs := c.Graphs
	for _, axis := range c.Axes {
		graphs *= axis.Knots()
	}
	if neighbors := max(fewest, 3*c.Graphs, graphs/5); neighbors < min(graphs, MostNeighbors) {
		return neighbors
	}
	return 0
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
