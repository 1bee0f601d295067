package fitted

import (
	"context"
	"fmt"
	"math"
	"slices"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/table"
)

// Tally gathers the replicates of one cell under one criterion.
type Tally interface {
	Add(v *Verdict)
	// Intervals visits each mean whose interval a target width applies to.
	Intervals(visit func(*Average, table.Interval))
}

// Simulation is a study that selects the best fit of each generated graph, and tallies the fits.
type Simulation[T Tally] struct {
	Plan     *sim.Plan
	Cells    []PlannedCell
	newTally func(PlannedCell) T
}

// Tallied is the tally of one cell under one criterion.
type Tallied[T Tally] struct {
	table.Cell
	// Written is Plan.Written.
	Written []string
	// Own says that the generator's model is a candidate, and Repeated that the generator counts under another group.
	Own, Repeated bool
	Criterion     string
	Tally         T
	rejections    Rate
}

// Replicates counts the graphs that gave a fit.
func (t *Tallied[T]) Replicates() int { return int(t.rejections.Count) }

// Simulate is Plan for a Simulation.
func Simulate[T Tally](p *sim.Plan, result string, configure func(*Setup), newTally func(PlannedCell) T) (*Simulation[T], error) {
	cells, err := Plan(p, result, configure)
	s := &Simulation[T]{p, cells, newTally}
	if p.Study.Test != nil {
		powerCurves(0).Reserve(p)
	}
	for _, c := range cells {
		c.Series.Analyse = c.selectBest
		c.Series.Enough = func(count int, r sim.Results) (bool, error) {
			tallies := s.newTallies(c, table.Cell{}, nil)
			err := c.Scan(r, count, func(_ int, o *GraphFit) { s.add(c, tallies, o) })
			return s.precisionOf(c, tallies) != needsReplicates, err
		}
	}
	return s, err
}

func (c PlannedCell) selectBest(t *sim.Task) sim.Analysis {
	fitter, o := c.newFitter(t), c.NewGraphFit()
	var values []float64
	return func(d sim.Draw) ([]float64, error) {
		fitter.Observe(d.Spectrum)
		for i := range o.Verdicts {
			v := &o.Verdicts[i]
			fitter.Select(i, &v.Fits[0].Choice)
			v.Selected = v.Fits[0].Candidate
		}
		for i := 0; i < len(o.Verdicts) && c.Resamples > 0; i++ {
			if err := c.test(t, fitter, i, &o.Verdicts[i].Fits[0], d.Index); err != nil {
				return nil, err
			}
		}
		values = c.encode(values[:0], o)
		return values, nil
	}
}

func (s *Simulation[T]) newTallies(c PlannedCell, row table.Cell, written []string) (tallies []*Tallied[T]) {
	for _, criterion := range c.Criteria {
		tallies = append(tallies, &Tallied[T]{Cell: row, Written: written, Criterion: criterion, Tally: s.newTally(c)})
	}
	return tallies
}

func (*Simulation[T]) add(c PlannedCell, tallies []*Tallied[T], o *GraphFit) {
	for i, t := range tallies {
		t.Tally.Add(&o.Verdicts[i])
		t.rejections.Record(o.Verdicts[i].Best().PValue <= c.Level, nil)
	}
}

// precision says how a cell stands against the target width. The greatest of its intervals' decides.
type precision int

const (
	reached precision = iota
	limitedByReferences
	needsReplicates
)

func (s *Simulation[T]) precisionOf(c PlannedCell, tallies []*Tallied[T]) precision {
	worst, target := reached, s.Plan.Study.Precision
	judge := func(a *Average, interval table.Interval) {
		references := a.ReferenceVariance()
		switch {
		case interval.High-interval.Low <= target:
		// Endless replicates would miss the target too, and narrow the interval by barely a tenth.
		case references > 0 && 2*a.quantile(math.Inf(1))*math.Sqrt(references) > target && a.replicateVariance() < references/4:
			worst = max(worst, limitedByReferences)
		default:
			worst = needsReplicates
		}
	}
	for _, t := range tallies {
		if t.Tally.Intervals(judge); c.Resamples > 0 {
			judge(&t.rejections.Average, t.rejections.Interval())
		}
	}
	return worst
}

// Repeated marks the cells whose graphs and candidates are also those of a cell in another group. Of such cells,
// the first with the most replicates stays unmarked.
func (s *Simulation[T]) Repeated() []bool {
	repeated, counted := make([]bool, len(s.Cells)), map[[2]any]int{}
	for i, c := range s.Cells {
		key := [2]any{s.Plan.Row(i).Ungrouped(), c.Candidates[0].Model}
		switch other, seen := counted[key]; {
		case !seen:
			counted[key] = i
		case s.Plan.Study.Cells[i].Replicates > s.Plan.Study.Cells[other].Replicates:
			counted[key], repeated[other] = i, true
		default:
			repeated[i] = true
		}
	}
	return repeated
}

// Tabulate passes report the tallies of the cells that have a fit, and adds the tables that every Simulation has.
func (s *Simulation[T]) Tabulate(report func(*table.Tables, []*Tallied[T])) sim.Tabulator {
	return func(_ context.Context, t *table.Tables, r sim.Results) error {
		var cells []Gathered
		var all []*Tallied[T]
		repeated := s.Repeated()
		for i, c := range s.Cells {
			tallies := s.newTallies(c, s.Plan.Row(i), s.Plan.Written(i))
			g, complete, err := Gather(s.Plan, t, s.Cells, i, r, func(o *GraphFit) { s.add(c, tallies, o) })
			if err != nil {
				return err
			}
			g.Repeated = repeated[i]
			for _, tally := range tallies {
				tally.Own, tally.Repeated = c.Own() != "", g.Repeated
			}
			if complete && !g.Repeated {
				s.addNotes(t, g, tallies)
			}
			if cells = append(cells, g); tallies[0].Replicates() > 0 {
				all = append(all, tallies...)
			}
		}
		AddReplicates(t, cells, r)
		report(t, all)
		if test := s.Plan.Study.Test; test != nil {
			addRejections(t, all, test.Level)
		} else {
			addRejections[T](t, nil, 0)
		}
		return nil
	}
}

func (s *Simulation[T]) addNotes(t *table.Tables, c Gathered, tallies []*Tallied[T]) {
	const lone = "With one reference graph a point, the noise of the references cannot be measured, so the intervals are too narrow."
	if slices.ContainsFunc(c.Candidates, func(c design.Candidate) bool { return c.Graphs == 1 }) && !slices.Contains(t.Notes, lone) {
		t.Notes = append(t.Notes, lone)
	}
	target := s.Plan.Study.Precision
	if target == 0 {
		return
	}
	switch s.precisionOf(c.PlannedCell, tallies) {
	case limitedByReferences:
		t.Notes = append(t.Notes, fmt.Sprintf(
			"%s stopped at %d replicates: the reference graphs, not the replicates, keep its intervals wider than %v. Raise reference.graphs.",
			c.Series.Label, c.Count, target))
	case needsReplicates:
		t.Notes = append(t.Notes, fmt.Sprintf("%s reached its cap of %d replicates with intervals wider than %v.", c.Series.Label, c.Count, target))
	case reached:
	}
}
