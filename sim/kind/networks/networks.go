// Package networks is the kind of study that fits models to observed networks. `specgrid fit` runs one.
package networks

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"specgrid/internal/document"
	"specgrid/internal/option"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/sim/table"
	"specgrid/spectral/graph"
)

const (
	// exactLimit is the most vertices at which a fit, which takes hundreds of spectra, has exact ones by default.
	exactLimit = 2500
	// fewestVertices is the least size at which every default candidate exists.
	fewestVertices = 4
)

// Options are the study's own settings. The zero of each leaves the choice to the network.
type Options struct {
	// requests are the candidates, and Models their names. Each network resolves them into its cell's search.
	requests []request
	Models   []string `json:"models,omitzero"`
	// Graphs is the number of graphs in a round of a search, for each parameter.
	Graphs int `json:"graphs,omitzero"`
	// Spectrum is "exact" or "lanczos".
	Spectrum string `json:"spectrum,omitzero"`
	// KeepIsolated leaves the candidates' graphs their isolated vertices, even if the network could show none.
	KeepIsolated bool `json:"keep_isolated,omitzero"`
	// Ladder is set unless the study was stored with fits on grids: see grids.go.
	Ladder bool `json:"ladder,omitzero"`
}

func options(s *design.Study) *Options { return s.Options.(*Options) }

var isolatedKey = &study.Key{
	Name: "isolated", Doc: "Whether the candidates' graphs lose their isolated vertices when the network can show none.", Schema: study.Enum("as-network", "keep"),
	Read: func(p *study.Parser, v document.Value) {
		options(p.Study).KeepIsolated = document.Choice(v, "as-network", "keep") == "keep"
	},
}

// Kind is the networks study.
var Kind = &sim.Kind{
	Kind: study.Kind{
		Name: "networks", NewOptions: func() any { return new(Options) },
		Keys: slices.Concat(study.Common, study.Fitting, study.Fields{study.Penalty, study.Test, study.Models, study.Statistics},
			study.Networks, study.Fields{candidatesKey, isolatedKey}),
		Finish: func(p *study.Parser) {
			o := options(p.Study)
			if o.Ladder, o.Spectrum = true, p.Study.Files.Spectrum; p.Top.Get("reference").Given() {
				o.Graphs = p.Graphs
			}
		},
		Loading: study.Loading{ExactLimit: exactLimit, Start: refuseWeights, Add: addSearches},
	},
	Plan: measured.After(plan),
}

func refuseWeights(s *design.Study, _ []string) error {
	if s.Files.Weights != "keep" {
		return nil
	}
	return option.Errorf("the models have no weights, so a fit cannot use %s; choose the edges with %s or %s",
		option.Named("weights", "keep"), option.Named("threshold"), option.Named("density"))
}

// defaultRequests lists the paper's models, with dr only for a regular graph, and those that are built on a network.
func defaultRequests(s *design.Study, g *graph.Graph) (requests []request) {
	names, degrees := []string{"er", "dr", "grg", "ws", "ba"}, g.Degrees(nil)
	if slices.Min(degrees) != slices.Max(degrees) {
		names = slices.Delete(names, 1, 2)
	}
	for _, m := range model.OnNetworks() {
		names = append(names, m.Name)
	}
	for _, name := range names {
		m, _ := s.Model(name)
		requests = append(requests, request{Name: name, Model: m})
	}
	return requests
}

// addSearches gives a network's cell the searches that suit it.
func addSearches(s *design.Study, g study.Network, cell *design.Cell) error {
	o, edges := options(s), cell.Network.Edges
	if cell.N < fewestVertices {
		return fmt.Errorf("a fit needs at least %d vertices, and the graph has %d", fewestVertices, cell.N)
	}
	requests := o.requests
	if len(requests) == 0 {
		requests = defaultRequests(s, g.Graph)
	}
	dropIsolated := !o.KeepIsolated && !g.HoldsIsolated && edges > 0
	var candidates []design.Candidate
	for _, r := range requests {
		c, err := r.Resolve(cell.N, edges)
		if err != nil {
			return err
		}
		c.Graphs, c.DropIsolated = cmp.Or(o.Graphs, defaultGraphs(cell.N, r.Model)), dropIsolated && r.Model.Built == nil
		candidates = append(candidates, c)
	}
	s.SetCandidates(cell, candidates)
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
	o := options(p.Study)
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
