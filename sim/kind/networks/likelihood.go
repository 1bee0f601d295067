package networks

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"specgrid/sim/fit"
)

// windowGraphs leaves a regression on 15 features little less exact than with endless graphs.
func (s *search) windowGraphs() int {
	least := 100
	if s.n <= 500 {
		least = 400
	}
	return max(least, 8*s.Graphs)
}

// likelihood replaces the distance and the estimates of a fit. Its graphs fill the window that holds the truth if the
// model does: within four sds of the resamples' own fits. Beyond it, the likelihood counts as none.
func (f *fitting) likelihood(m *fittedModel, refits [][]float64, out criterionFit) error {
	const narrowest = 0.02
	space, axes, share := fit.Space(f.Axes), len(f.Axes), 1.0
	// The last axis of the box is the edges.
	low, high := make([]float64, axes+1), make([]float64, axes+1)
	for a := range space {
		if low[a], high[a] = m.local.Best[a], m.local.Best[a]; space.Levels(a) > 0 {
			share /= float64(space.Levels(a))
			continue
		}
		var places []float64
		for _, place := range refits {
			places = append(places, place[a])
		}
		reach := max(narrowest, 4*stat.StdDev(places, nil))
		low[a], high[a] = max(0, low[a]-reach), min(1, high[a]+reach)
		share *= high[a] - low[a]
	}
	if low[axes], high[axes] = f.edges, f.edges; f.estimatesEdges() {
		low[axes], high[axes] = f.edgeRange(m)
	}
	var graphs []simulated
	var err error
	if axes > 0 || f.estimatesEdges() {
		graphs, err = f.scatter("window", f.windowGraphs(), func(i int) (fit.Point, float64) {
			place := fit.Box(i, low, high)
			return space.At(place), place[axes]
		})
	}
	// With exact edges the first feature says nothing. The l1-cdf estimate in its place keeps the regression as good.
	inform := func(g *fit.Summary) *fit.Summary { return g }
	if f.model.ExactEdges && axes > 0 {
		inform = m.local.WithFit
	}
	var plain, informed fit.Window
	for _, g := range graphs {
		plain.Add(g.Summary, nil)
		informed.Add(inform(g.Summary), append(space.At(fit.Box(g.index, low, high)), g.matched))
	}
	for i := 0; len(graphs) == 0 && i < len(m.graphs); i++ {
		plain.Add(m.graphs[i], nil)
		informed.Add(m.graphs[i], out.estimates)
	}
	estimates := make(fit.Point, axes+1)
	informed.Estimate(inform(f.observed), estimates, out.low, out.high)
	*out.distance = -plain.LogLikelihood(f.observed) - math.Log(share)
	if space.Snap(estimates); !f.estimatesEdges() {
		estimates = estimates[:axes]
	}
	copy(out.estimates, estimates)
	return err
}
