package networks

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"specgrid/sim/fit"
	"specgrid/sim/fit/local"
)

// windowGraphs returns enough graphs for a regression on 15 features to be nearly as precise as with infinitely many.
func (s *sizedCandidate) windowGraphs() int {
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
	space, axes, share := local.Space(f.Axes), len(f.Axes), 1.0
	// The last axis of the box is the edges.
	low, high := make([]float64, axes+1), make([]float64, axes+1)
	for a := range space {
		if low[a], high[a] = m.regression.Best[a], m.regression.Best[a]; space.Levels(a) > 0 {
			share /= float64(space.Levels(a))
			continue
		}
		var points []float64
		for _, point := range refits {
			points = append(points, point[a])
		}
		reach := max(narrowest, 4*stat.StdDev(points, nil))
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
			point := local.Box(i, low, high)
			return space.At(point), point[axes]
		})
	}
	// With exact edges the first feature says nothing. The l1-cdf estimate in its place keeps the regression as good.
	inform := func(g *local.Summary) *local.Summary { return g }
	if f.model.ExactEdges && axes > 0 {
		inform = m.regression.WithFit
	}
	var plain, informed local.Window
	for _, g := range graphs {
		plain.Add(g.Summary, nil)
		informed.Add(inform(g.Summary), append(space.At(local.Box(g.index, low, high)), g.matched))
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
