// Package statistics is the kind of study that only measures graphs, generated or observed.
package statistics

import (
	"context"
	"fmt"
	"slices"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/network"
	"specgrid/sim/table"
)

// Options are the study's own settings.
type Options struct {
	// Spectrum is "exact" or "lanczos", or empty to choose by the size of each network.
	Spectrum string `json:"spectrum,omitzero"`
}

// Kind is the statistics study.
var Kind = &sim.Kind{
	Kind: design.Kind{
		Name: "statistics", NewOptions: func() any { return new(Options) }, AddNetwork: add, OnlyStatistics: true,
		Keys:         slices.Concat(design.Fields{design.Precision, design.Sizes, design.Models, design.Statistics, design.Generate}, design.Networks),
		Alternatives: [2]design.Fields{{design.Precision, design.Sizes, design.Models, design.Generate}, design.Networks},
		Finish: func(p *design.Parser) {
			p.Top.Require(design.Statistics.Name, "[triangles, largest]")
			p.Study.Options.(*Options).Spectrum = p.SpectrumMethod()
		},
	},
	Plan: plan,
}

func add(s *design.Study, g network.Graph) error {
	cell, err := s.NewNetworkCell(g)
	if err != nil {
		return err
	}
	if s.HasSpectralStatistic() {
		cell.Approximate, err = network.Approximate(s.Options.(*Options).Spectrum, cell.N, network.ExactLimit, g.Graph.Weights != nil)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", g.File, err)
	}
	s.Cells = append(s.Cells, cell)
	return nil
}

func plan(p *sim.Plan) (sim.Tabulator, error) {
	statistics, err := measured.Plan(p)
	return func(_ context.Context, t *table.Tables, r sim.Results) error { return statistics.Tabulate(t, r, nil) }, err
}
