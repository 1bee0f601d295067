// Package networks is the kind of study that fits models to observed networks. `specgrid fit` runs one in memory.
package networks

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"specgrid/internal/document"
	"specgrid/internal/group"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/model"
	"specgrid/sim/network"
	"specgrid/sim/table"
	"specgrid/spectral/graph"
)

const (
	// ExactLimit is the most vertices at which a fit, which takes hundreds of spectra, has exact ones by default.
	ExactLimit = 2500
	// fewestVertices is the least size at which every default candidate exists.
	fewestVertices = 4
)

// Options are the study's own settings. The zero of each leaves the choice to the network.
type Options struct {
	// Requests are the candidates, and Models their names. Each network resolves them into its cell's search.
	Requests []design.Request `json:"-"`
	Models   []string         `json:"models,omitzero"`
	// Graphs is the number of graphs in a round of a search, for each parameter.
	Graphs int `json:"graphs,omitzero"`
	// Spectrum is "exact" or "lanczos".
	Spectrum string `json:"spectrum,omitzero"`
	// KeepIsolated leaves the candidates' graphs their isolated vertices, even if the network could show none.
	KeepIsolated bool `json:"keep_isolated,omitzero"`
	// Ladder is set unless the study was stored with fits on grids: see grids.go.
	Ladder bool `json:"ladder,omitzero"`
}

var isolatedChoices = []string{"as-network", "keep"}

// Kind is the networks study.
var Kind = &sim.Kind{
	Kind: design.Kind{
		Name: "networks", NewOptions: func() any { return new(Options) }, AddNetwork: add,
		Keys: slices.Concat(design.Fields{design.Penalty, design.Test, design.Models, design.Statistics}, design.Networks, design.Fields{{
			Name: "candidates", Doc: "A networks study may list names alone.", Schema: design.Requests,
			Read: func(p *design.Parser, list document.Value) { SetCandidates(p.Study, list) },
		}, {
			Name: "isolated", Doc: "Whether the candidates' graphs lose their isolated vertices when the network can show none.", Schema: design.Enum(isolatedChoices...),
			Read: func(p *design.Parser, v document.Value) {
				p.Study.Options.(*Options).KeepIsolated = document.Choice(v, isolatedChoices...) == "keep"
			},
		}}),
		Finish: func(p *design.Parser) {
			if p.Study.Files.Weights == "keep" {
				p.Top.Get("weights").Fail("the models have no weights; choose the edges with threshold or density")
			}
			o := p.Study.Options.(*Options)
			if o.Spectrum = p.SpectrumMethod(); p.Top.Get("reference").Given() {
				o.Graphs = p.Graphs
			}
		},
	},
	Plan: measured.After(plan),
}

// SetCandidates reads a study's list of candidates. It fails as the parser does.
func SetCandidates(s *design.Study, list document.Value) {
	o := s.Options.(*Options)
	o.Requests = s.ReadRequests(list)
	o.Models = group.Distinct(o.Requests, func(r design.Request) string { return r.Name })
}

// defaultRequests lists the paper's models, with dr only for a regular graph, and those that are built on a network.
func defaultRequests(s *design.Study, g *graph.Graph) (requests []design.Request) {
	names, degrees := []string{"er", "dr", "grg", "ws", "ba"}, g.Degrees(nil)
	if slices.Min(degrees) != slices.Max(degrees) {
		names = slices.Delete(names, 1, 2)
	}
	for _, m := range model.OnNetworks() {
		names = append(names, m.Name)
	}
	for _, name := range names {
		m, _ := s.Model(name)
		requests = append(requests, design.Request{Name: name, Model: m})
	}
	return requests
}

// add makes a graph a cell, with the searches that suit it.
func add(s *design.Study, g network.Graph) error {
	o := s.Options.(*Options)
	if o.Ladder = true; g.Vertices < fewestVertices {
		return fmt.Errorf("%s: a fit needs at least %d vertices, and the graph has %d", g.File, fewestVertices, g.Vertices)
	}
	cell, err := s.NewNetworkCell(g)
	if err != nil {
		return err
	}
	if cell.Approximate, err = network.Approximate(o.Spectrum, cell.N, ExactLimit, false); err != nil {
		return fmt.Errorf("%s: %w", g.File, err)
	}
	requests := o.Requests
	if len(requests) == 0 {
		requests = defaultRequests(s, g.Graph)
	}
	dropIsolated := !o.KeepIsolated && !g.HoldsIsolated && g.Edges > 0
	var candidates []design.Candidate
	for _, r := range requests {
		c, err := r.Resolve(cell.N, g.Edges)
		if err != nil {
			return fmt.Errorf("%s: %w", g.File, err)
		}
		c.Graphs, c.DropIsolated = cmp.Or(o.Graphs, defaultGraphs(cell.N, r.Model)), dropIsolated && r.Model.Built == nil
		candidates = append(candidates, c)
	}
	s.SetCandidates(&cell, candidates)
	s.Cells = append(s.Cells, cell)
	return nil
}

// defaultGraphs falls with size, because a larger graph's spectrum varies less and costs more. A chain costs more too.
func defaultGraphs(n int, m *model.Model) int {
	switch {
	case n <= 200 && m.Built == nil:
		return 50
	case n <= 500:
		return 20
	}
	return 7
}

func defaultResamples(n int) int {
	if n <= 500 {
		return 99
	}
	return 39
}

func plan(p *sim.Plan) (sim.Tabulator, error) {
	o := p.Study.Options.(*Options)
	p.Set("", "drop-isolated", p.Study.Files.DropIsolated)
	p.Set("", "reference.graphs", o.Graphs)
	p.Set("", "spectrum", o.Spectrum)
	for _, c := range p.Study.Cells {
		p.Figures = append(p.Figures, table.FigureName("fit", c.Network.Name), table.FigureName("profile", c.Network.Name))
	}
	planFits := planLadder
	if !o.Ladder {
		planFits = planGrids
	}
	gather, err := planFits(p)
	return func(_ context.Context, t *table.Tables, r sim.Results) error { return tabulate(p, gather, t, r) }, err
}
