// Package statistics is the kind of study that only measures graphs, generated or observed.
package statistics

import (
	"context"
	"slices"

	"specgrid/sim"
	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/study"
	"specgrid/sim/table"
)

// Kind is the statistics study.
var Kind = &sim.Kind{
	Kind: study.Kind{
		Name: "statistics", OnlyStatistics: true,
		Keys:         slices.Concat(study.Common, study.Fitting, study.Fields{study.Precision, study.Sizes, study.Models, study.Statistics, study.Generate}, study.Networks),
		Alternatives: [2]study.Fields{{study.Precision, study.Sizes, study.Models, study.Generate}, study.Networks},
		Finish:       func(p *study.Parser) { p.Top.Require(study.Statistics.Name, "[triangles, largest]") },
	},
	Plan: plan,
}

func plan(p *sim.Plan) (sim.Tabulator, error) {
	statistics, err := measured.Plan(p)
	return func(_ context.Context, t *table.Tables, r sim.Results) error { return statistics.Tabulate(t, r, nil) }, err
}
