// Package estimation is the kind of study that fits each graph with one model: by default, the one that made it.
package estimation

import (
	"context"
	"math"
	"slices"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/fit"
	"specgrid/sim/kind/internal/estimates"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/study"
	"specgrid/sim/table"
)

// Kind is the estimation study.
var Kind = &sim.Kind{
	Kind: study.Kind{
		Name:          "estimation",
		Keys:          slices.Concat(study.Common, study.Fitting, study.Fields{study.Precision, study.Sizes, study.Search, study.Test, study.Models, study.Statistics, study.Generate}),
		GeneratorKeys: study.Fields{fitKey},
		Complete:      readFit,
	},
	Plan: plan,
}

func plan(p *sim.Plan) (sim.Tabulator, error) {
	s, err := fitted.Simulate(p, "estimation", func(s *fitted.Setup) {
		s.Unscaled = s.Candidates[0].Graphs == 0 && s.Models[0].Law.Unscaled
		s.UseJackknife()
	}, newTally)
	if err != nil {
		return nil, err
	}
	for i, c := range s.Cells {
		c.Set(p, sim.Scope(c.Series, &p.Study.Cells[i]), "fit", 0)
	}
	estimates.Reserve(p)
	statistics, err := measured.Plan(p)
	return func(ctx context.Context, t *table.Tables, r sim.Results) error {
		var fits []estimates.Summary
		if err := s.Tabulate(func(_ *table.Tables, all []*fitted.Tallied[tally]) { fits = summarise(all) })(ctx, t, r); err != nil {
			return err
		}
		return statistics.Tabulate(t, r, fits)
	}, err
}

// tally has an entry for each searched parameter.
type tally []parameterTally

type parameterTally struct {
	name                string
	truth               float64
	value, squaredError fitted.Average
	covered             int
}

func newTally(c fitted.PlannedCell) (t tally) {
	for _, axis := range c.Candidates[0].Axes {
		if model := c.Candidates[0].Model; model != c.Series.Model {
			t = append(t, parameterTally{name: model + "." + axis.Name, truth: math.NaN()})
		} else {
			t = append(t, parameterTally{name: axis.Name, truth: c.Series.Source.Values[axis.Name][0]})
		}
	}
	return t
}

func (t tally) Add(v *fitted.Verdict) {
	f := v.Best()
	var storage [fit.MaxGroups]float64
	without := storage[:len(f.LeftOut)]
	for a := range t {
		e := &t[a]
		for g := range without {
			without[g] = f.LeftOut[g].Estimates[a]
		}
		e.value.Add(f.Estimates[a], without)
		for g, x := range without {
			without[g] = (x - e.truth) * (x - e.truth)
		}
		e.squaredError.Add((f.Estimates[a]-e.truth)*(f.Estimates[a]-e.truth), without)
		if f.Low[a] <= e.truth && e.truth <= f.High[a] {
			e.covered++
		}
	}
}

func (t tally) Intervals(visit func(*fitted.Average, table.Interval)) {
	for a := range t {
		visit(&t[a].value, t[a].value.Interval())
	}
}

func summarise(all []*fitted.Tallied[tally]) (summaries []estimates.Summary) {
	for _, c := range all {
		for a := range c.Tally {
			e := &c.Tally[a]
			s := estimates.Summary{Cell: c.Cell, Written: c.Written, Criterion: c.Criterion, Parameter: e.name, Truth: e.truth, Coverage: math.NaN()}
			if c.Criterion == design.Likelihood && !math.IsNaN(e.truth) {
				s.Coverage = float64(e.covered) / float64(c.Replicates())
			}
			summaries = append(summaries, s.Scored(&e.value, &e.squaredError))
		}
	}
	return summaries
}
