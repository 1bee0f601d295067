// Package selection is the kind of study that fits each graph with every candidate, and counts which is selected.
package selection

import (
	"fmt"
	"slices"
	"strings"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim"
	"specgrid/sim/fit"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/study"
	"specgrid/sim/table"
)

// Kind is the selection study.
var Kind = &sim.Kind{
	Kind: study.Kind{
		Name: "selection",
		Keys: slices.Concat(study.Common, study.Fitting,
			study.Fields{study.Precision, study.Sizes, study.Search, study.Penalty, study.Test, study.Models, study.Statistics, candidatesKey, study.Generate}),
		GeneratorKeys: study.Fields{groupKey},
		CandidateKeys: candidateKeys,
		Complete:      completeCell,
	},
	Plan: measured.After(plan),
}

func plan(p *sim.Plan) (sim.Tabulator, error) {
	s, err := fitted.Simulate(p, "selection", func(s *fitted.Setup) {
		if s.Selecting = true; len(s.Candidates) > 1 {
			s.UseJackknife()
		}
	}, newTally)
	if err != nil {
		return nil, err
	}
	for i, c := range s.Cells {
		scope, names := fmt.Sprintf("n=%d", c.N), newTally(c).candidates
		p.Set(scope, "candidates", strings.Join(names, ", "))
		for k, name := range names {
			c.Set(p, scope, "candidates."+name, k)
		}
		p.Figures = append(p.Figures, table.FigureName("confusion", p.Study.Cells[i].Group))
	}
	return s.Tabulate(func(t *table.Tables, all []tallied) { report(t, all, planned(s)) }), nil
}

// tally counts how often each candidate was selected.
type tally struct {
	candidates []string
	rates      []fitted.Rate
	// own names the candidate that the graphs come from, if there is one.
	own string
}

func newTally(c fitted.PlannedCell) tally {
	t := tally{rates: make([]fitted.Rate, len(c.Candidates)), own: c.Own()}
	for _, candidate := range c.Candidates {
		t.candidates = append(t.candidates, candidate.Label())
	}
	return t
}

func (t tally) Add(v *fitted.Verdict) {
	var storage [fit.MaxGroups]float64
	for k := range t.rates {
		without := storage[:0]
		for _, outcome := range v.Best().LeftOut {
			without = append(without, fitted.Indicator(outcome.Candidate == k))
		}
		t.rates[k].Record(v.Selected == k, without)
	}
}

func (t tally) Intervals(visit func(*fitted.Average, table.Interval)) {
	for k := range t.rates {
		visit(&t.rates[k].Average, t.rates[k].Interval())
	}
}

type tallied = *fitted.Tallied[tally]

func report(t *table.Tables, all []tallied, planned generators) {
	table.AddSheet(t, table.Confusion, all, func(c tallied, emit func(table.Row)) error {
		for k, rate := range c.Tally.rates {
			emit(t.End(table.Row{}.Text(c.Group).Int(c.N).Text(c.Model, c.Parameters, c.Criterion, c.Tally.candidates[k]).
				Int(rate.Hits, c.Replicates()).Number(rate.Share()).Interval(rate.Interval()), c.Cell).Bool(c.Repeated))
		}
		return nil
	})
	var listings []table.Listing
	var figures []table.Figure
	groups := confusions(all)
	names := text.Shorten(group.Distinct(all, func(c tallied) string { return c.Group }), text.Within(table.LongestKey))
	for i, matrices := range groups {
		// With one candidate there is no choice to draw.
		if listings = append(listings, countListings(matrices)...); len(matrices[0].Columns) > 1 {
			figures = append(figures, heatMaps(matrices, names[i], planned.inGroups, t.Partial()))
		}
	}
	t.AddListings(listings...)
	sizes := poolBySize(all, planned.atSize, t.Partial())
	t.AddListings(errorListing(sizes, all))
	addFindings(t, sizes, all)
	t.Figures = append(t.Figures, figures)
}
