// Package estimation is the kind of study that fits each graph with the model that made it.
package estimation

import (
	"fmt"
	"math"
	"strconv"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/fit"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/table"
)

// Kind is the estimation study.
var Kind = &sim.Kind{
	Kind: design.Kind{
		Name:          "estimation",
		Keys:          design.Fields{design.Precision, design.Sizes, design.Search, design.Test, design.Models, design.Generate},
		GeneratorKeys: design.Fields{design.Fit},
		Complete:      (*design.Parser).ReadFit,
	},
	Plan: plan,
}

func plan(p *sim.Plan) (sim.Tabulator, error) {
	s, err := fitted.Simulate(p, "estimation", func(s *fitted.Search) {
		s.Unscaled = s.Candidates[0].Graphs == 0 && s.Models[0].Law.Unscaled
		s.UseJackknife()
	}, newTally)
	if err != nil {
		return nil, err
	}
	for i, c := range s.Cells {
		c.Set(p, sim.Scope(c.Series, &p.Study.Cells[i]), "fit", 0)
		p.Figures = append(p.Figures, table.FigureName("estimates", c.Series.Model), table.FigureName("rmse", c.Series.Model))
	}
	return s.Tabulate(report), nil
}

// tally has an entry for each searched parameter.
type tally []parameterTally

type parameterTally struct {
	name                string
	truth               float64
	value, squaredError fitted.Average
	covered             int
}

func newTally(c fitted.Cell) (t tally) {
	for _, axis := range c.Candidates[0].Axes {
		t = append(t, parameterTally{name: axis.Name, truth: c.Series.Source.Values[axis.Name][0]})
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

// summary describes the estimates of one parameter in one cell.
type summary struct {
	table.Cell
	criterion, parameter string
	replicates           int
	truth, mean, sd      float64
	// interval is for the mean. It and the standard errors include the noise of the shared reference graphs.
	interval                          table.Interval
	rmse, biasSE, rmseSE, referenceSE float64
	// coverage is the share of single-graph intervals that hold the truth.
	coverage float64
}

func summarise(c *fitted.Tallied[tally], e *parameterTally) summary {
	s := summary{
		Cell: c.Cell, criterion: c.Criterion, parameter: e.name, truth: e.truth, replicates: c.Replicates(),
		mean: e.value.Mean, sd: math.Sqrt(e.value.Variance()), rmse: math.Sqrt(e.squaredError.Mean),
		interval: e.value.Interval(), biasSE: e.value.StandardError(), rmseSE: e.squaredError.StandardError(),
		referenceSE: math.Sqrt(e.value.ReferenceVariance()), coverage: math.NaN(),
	}
	if s.rmse > 0 {
		s.rmseSE /= 2 * s.rmse
	}
	if c.Criterion == design.Likelihood {
		s.coverage = float64(e.covered) / float64(s.replicates)
	}
	return s
}

func report(t *table.Tables, all []*fitted.Tallied[tally]) {
	var summaries []summary
	for _, c := range all {
		for a := range c.Tally {
			summaries = append(summaries, summarise(c, &c.Tally[a]))
		}
	}
	table.AddRows(t, table.Summary, summaries, func(s summary) table.Row {
		return t.End(table.Row{}.Cell(s.Cell).Text(s.criterion, s.parameter).Number(s.truth).Int(s.replicates).
			Number(s.mean, s.sd, s.mean-s.truth, s.rmse).Interval(s.interval).Number(s.biasSE, s.rmseSE, s.referenceSE, s.coverage), s.Cell)
	})
	t.AddListings(listings(summaries)...)
	t.Figures = append(t.Figures, meanFigures(summaries), errorFigures(summaries))
}

func listings(summaries []summary) (all []table.Listing) {
	for _, part := range group.Split(summaries, func(s summary) [2]string { return [2]string{s.Model, s.parameter} }) {
		l := table.Listing{
			Title: fmt.Sprintf("Estimates of %s in %s", part[0].parameter, part[0].Model), Sheet: table.Summary.Name, Labels: 2,
			Header: []string{"generator", "criterion", "n", "graphs", "truth", "mean", "95% interval", "sd", "bias", "RMSE", "coverage"},
		}
		for _, generator := range group.Split(part, func(s summary) string { return s.Parameters }) {
			for i, s := range generator {
				estimate := func(v float64) string { return text.RoundedLike(v, s.truth, 4) }
				l.Add(i == 0, l.Label(s.Cell), s.criterion, strconv.Itoa(s.N), strconv.Itoa(s.replicates), text.Short(s.truth),
					estimate(s.mean), text.Between(estimate(s.interval.Low), estimate(s.interval.High)),
					text.Rounded(s.sd, 2), text.Rounded(s.mean-s.truth, 2), text.Rounded(s.rmse, 2), text.Percent(s.coverage))
			}
		}
		l.DropEmptyColumns()
		all = append(all, l)
	}
	return all
}
