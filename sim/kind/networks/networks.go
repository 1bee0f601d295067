// Package networks is the kind of study that fits models to observed networks. `specgrid fit` runs one in memory.
package networks

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"specgrid/internal/document"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/model"
	"specgrid/sim/network"
	"specgrid/sim/table"
)

const (
	// ExactLimit is the most vertices at which a fit, which takes hundreds of spectra, has exact ones by default.
	ExactLimit = 2500
	// fewestVertices is the least size at which every default candidate exists.
	fewestVertices = 4
	// stride is the number of interpolated steps from one knot to the next.
	stride = 64
)

// Options are the study's own settings. The zero of each leaves the choice to the network.
type Options struct {
	Models []string `json:"models,omitzero"`
	// Graphs is the number of reference graphs a point.
	Graphs int `json:"graphs,omitzero"`
	// Spectrum is "exact" or "lanczos".
	Spectrum string `json:"spectrum,omitzero"`
}

// Kind is the networks study.
var Kind = &sim.Kind{
	Kind: design.Kind{
		Name: "networks", NewOptions: func() any { return new(Options) }, AddNetwork: add,
		Keys: slices.Concat(design.Fields{design.Penalty, design.Test, design.Statistics}, design.Networks, design.Fields{{
			Name: "candidates", Doc: "A networks study lists names.", Schema: design.OneOrList(design.Enum(Models()...)), Read: readCandidates,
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

// Models lists the models that can be fitted to a network, in the order in which ties are decided.
func Models() (names []string) {
	for _, m := range model.All() {
		if m.Search != nil {
			names = append(names, m.Name)
		}
	}
	return names
}

func readCandidates(p *design.Parser, list document.Value) {
	if i := slices.IndexFunc(list.Items(), document.Value.IsMapping); i >= 0 {
		list.Items()[i].Fail("a networks study chooses each model's range from the graph; list names only, such as [er, grg, ws, ba]")
	}
	p.Study.Options.(*Options).Models = design.ReadChoices(list, Models())
}

// add makes a graph a cell, with the searches that suit it.
func add(s *design.Study, g network.Graph) error {
	o := s.Options.(*Options)
	if g.Vertices < fewestVertices {
		return fmt.Errorf("%s: a fit needs at least %d vertices, and the graph has %d", g.File, fewestVertices, g.Vertices)
	}
	cell, err := s.NewNetworkCell(g)
	if err != nil {
		return err
	}
	if cell.Approximate, err = network.Approximate(o.Spectrum, cell.N, ExactLimit, false); err != nil {
		return fmt.Errorf("%s: %w", g.File, err)
	}
	degrees, names, graphs := g.Graph.Degrees(nil), o.Models, o.Graphs
	if len(names) == 0 {
		names = Models()
	}
	if graphs == 0 {
		graphs = defaultGraphs(cell.N, slices.Contains(s.Criteria, design.Likelihood))
	}
	var candidates []design.Candidate
	for _, name := range names {
		m, ok := model.Lookup(name)
		if !ok || m.Search == nil {
			return fmt.Errorf("%q cannot be fitted to a network; choose among %s", name, strings.Join(Models(), ", "))
		}
		search := m.Search(model.Network{N: cell.N, Edges: g.Edges, Regular: slices.Min(degrees) == slices.Max(degrees)})
		c := design.Candidate{Model: m.Name, Graphs: graphs, Fixed: search.Fixed}
		if parameter, searched := m.Parameter(search.Parameter); searched && parameter.Integer {
			c.Axes = []design.Axis{{Name: parameter.Name, Values: search.Knots, Stride: 1}}
		} else if searched {
			c.Axes = []design.Axis{{Name: parameter.Name, Values: search.Knots, Stride: stride, KnotsOnly: true}}
		}
		if len(o.Models) > 0 || !search.OnRequest {
			candidates = append(candidates, c)
		}
	}
	s.SetCandidates(&cell, candidates)
	s.Cells = append(s.Cells, cell)
	return nil
}

// defaultGraphs falls with size, because a larger graph's spectrum varies less and costs more.
func defaultGraphs(n int, likelihood bool) int {
	switch {
	case n <= 200:
		return 50
	case n <= 500 || likelihood:
		return 20
	case n <= 1200:
		return 8
	case n <= 100_000:
		return 4
	}
	return 1
}

// defaultResamples falls with size too: 19 are the fewest that can reject at the default level.
func defaultResamples(n int) int {
	switch {
	case n <= 500:
		return 99
	case n <= 1200:
		return 39
	}
	return 19
}

func plan(p *sim.Plan) (sim.Tabulator, error) {
	o := p.Study.Options.(*Options)
	p.Set("", "candidates", o.Models)
	p.Set("", "drop-isolated", p.Study.Files.DropIsolated)
	p.Set("", "reference.graphs", o.Graphs)
	p.Set("", "spectrum", o.Spectrum)
	cells, err := fitted.Plan(p, "networks", func(s *fitted.Search) {
		if s.EveryCandidate, s.Extra = true, (2+len(s.Candidates))*curvePoints; s.Resamples == 0 {
			s.Resamples = defaultResamples(s.N)
		}
	}, analyse)
	for _, c := range p.Study.Cells {
		p.Figures = append(p.Figures, table.FigureName("fit", c.Network.Name), table.FigureName("profile", c.Network.Name))
	}
	return func(_ context.Context, t *table.Tables, r sim.Results) error { return tabulate(p, cells, t, r) }, err
}
