package networks

import (
	"errors"
	"fmt"
	"math"

	"specgrid/sim"
	"specgrid/sim/fit"
	"specgrid/sim/fit/local"
	"specgrid/spectral"
)

// densityRounds are added under a density criterion. Its peaks move with the parameters, which a quadratic
// follows only in a small box.
const densityRounds = 2

func (s *sizedCandidate) rounds() (rounds, graphs int) {
	if len(s.Axes) == 0 {
		return 0, 0
	}
	return 2 + len(s.Axes), max(4, s.Graphs) * len(s.Axes)
}

// find searches in rounds. Each fills a smaller box about the best point so far.
func (f *fitting) find(criterion *spectral.Criterion, m *fittedModel) error {
	space, levels, width, shrink := local.Space(f.Axes), 1, 1.0, 0.5
	if f.n <= 200 {
		shrink = 0.7 // A small graph locates its parameters less precisely.
	}
	for a := range space {
		levels *= max(1, space.Levels(a))
	}
	m.design = local.NewDesign(f.summariser, space)
	var centre []float64
	rounds, count := f.rounds()
	most, narrowest := rounds*count, 0.15
	if criterion.Smoothed {
		rounds, narrowest = rounds+densityRounds, 0.05
	}
	for round := range rounds {
		point := func(i int) []float64 { return space.Halton(round*count+i, centre, width) }
		graphs, err := f.scatter(fmt.Sprint("round ", round), count, func(i int) (fit.Point, float64) { return space.At(point(i)), f.edges })
		if err != nil {
			return err
		}
		for _, g := range graphs {
			m.design.Add(point(g.index), g.Summary)
		}
		if m.design.Len() > 0 {
			m.regression = m.design.Refine(criterion, f.observed, max(6, min(most, m.design.Len())/2/levels))
			centre, width = m.regression.Best, max(narrowest, width*shrink)
		}
	}
	if m.regression == nil {
		return sim.Failed(errors.New("no point of the search gives a graph like the network in its vertices and edges; change the ranges"))
	}
	m.point = m.regression.Estimates()
	return f.tryEnd(m)
}

// tryEnd takes the end of a range if the network is the very graph that lies there, as a ring is for ws.
// A regression only comes close to such a point.
func (f *fitting) tryEnd(m *fittedModel) error {
	point := m.regression.Best[0]
	if len(f.Axes) > 1 || math.Abs(point-math.Round(point)) > 0.1 {
		return nil
	}
	end := m.design.Space.At([]float64{math.Round(point)})
	graphs, err := f.scatter("end", 1, func(int) (fit.Point, float64) { return end, f.edges })
	if len(graphs) > 0 && f.summariser.Between(testCriterion, f.observed, graphs[0].Summary) < rounding {
		m.point = end
	}
	return err
}
