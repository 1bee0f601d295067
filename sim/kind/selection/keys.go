package selection

import (
	"slices"

	"specgrid/internal/document"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/searches"
	"specgrid/sim/model"
	"specgrid/sim/study"
)

const candidateExample = "{model: er, p: {from: 0.01, to: 0.99, step: 0.01}}"

var (
	candidateKeys = slices.Concat(study.Fields{study.ModelKey, searches.NameKey, study.Sizes}, searches.Keys)
	// candidatesKey precedes study.Generate, whose cells it serves.
	candidatesKey = &study.Key{
		Name: "candidates", Doc: "The models to select from.", Schema: study.OneOrList(study.Ref("candidate")),
		Required: true, Example: "[" + candidateExample + "]", Read: readCandidateEntries,
	}
	groupKey = &study.Key{Name: "group", Doc: "Entries of one group share a confusion matrix.", Schema: study.Text}
)

// candidateReader holds the entries under candidates, and resolves them once for each size.
type candidateReader struct {
	*searches.Reader
	candidates []candidateEntry
	selections map[selectionKey][]design.Candidate
}

func readerOf(p *study.Parser) *candidateReader {
	return study.State(p, func() *candidateReader {
		return &candidateReader{Reader: searches.Of(p), selections: map[selectionKey][]design.Candidate{}}
	})
}

// selectionKey holds all that the candidates of a selection study depend on.
type selectionKey struct {
	n        int
	adaptive bool
}

// completeCell gives a cell its group, and the candidates that apply at its size.
func completeCell(p *study.Parser, g study.Generator, cell *design.Cell) {
	if group := g.Entry.Get(groupKey.Name); group.Given() {
		cell.Group = group.Label()
	}
	r := readerOf(p)
	r.SetCandidates(g, cell, r.resolveCandidates(cell.N, r.IsAdaptive(g)))
}

// candidateEntry is one entry under candidates.
type candidateEntry struct {
	document.Mapping
	model *model.Model
	name  string
	// sizes is nil if the entry applies at every n.
	sizes map[int]bool
}

func readCandidateEntries(parser *study.Parser, list document.Value) {
	p := readerOf(parser)
	for i, item := range list.Items() {
		if i == searches.MaxCandidates {
			item.Fail("the study passes the limit of %d candidates; list each model once", searches.MaxCandidates)
		}
		entry := candidateEntry{Mapping: item.Mapping(candidateExample)}
		entry.model = p.ReadModel(entry.Mapping, candidateKeys)
		entry.name = searches.ReadName(entry.Mapping, entry.model)
		if sizes := study.ReadSizes(entry.Get("n")); sizes != nil {
			entry.sizes = map[int]bool{}
			for _, n := range sizes {
				entry.sizes[n] = true
			}
		}
		p.candidates = append(p.candidates, entry)
	}
}

// resolveCandidates returns the candidates of a selection study for graphs of n vertices.
func (p *candidateReader) resolveCandidates(n int, adaptive bool) []design.Candidate {
	key := selectionKey{n, adaptive}
	if candidates, ok := p.selections[key]; ok {
		return candidates
	}
	var candidates []design.Candidate
	lines := map[string]int{}
	for _, entry := range p.candidates {
		if entry.sizes != nil && !entry.sizes[n] {
			continue
		}
		if earlier, ok := lines[entry.name]; ok {
			document.Fail(entry.Line, "%s is already a candidate on line %d; join their ranges in one list, or give one a name", entry.name, earlier)
		}
		lines[entry.name] = entry.Line
		candidate := p.Read(entry.Mapping, entry.model, n, nil, adaptive, searches.IsRange)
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
