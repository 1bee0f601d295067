package local

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"specgrid/sim/fit"
	"specgrid/spectral/vector"
)

// Test is a Monte Carlo test of the first graph against the others, which come from the fitted model. Each Vector
// must be the residual of that graph's own fit. The statistic adds up the fourth powers of the standardised
// features and distance, so it detects one that is far off as well as several that are a little off.
//
// The first feature follows from the edges in an adjacency matrix. With matched edges it is left out.
func Test(graphs []*Summary, matchedEdges bool) (pValue float64) {
	// The distance stands for the whole spectrum, so it counts as much as several features.
	const distanceWeight, tie = 3, 1e-9
	mean := make([]float64, len(graphs[0].Values()))
	for _, g := range graphs {
		floats.AddScaled(mean, 1/float64(len(graphs)), g.Values())
	}
	statistics := make([]float64, len(graphs))
	for i, z := range standardScores(graphs, func(g *Summary) float64 { return vector.L1(g.Values(), mean) }) {
		statistics[i] = distanceWeight * math.Pow(max(0, z), 4)
	}
	for j := range fit.FeatureCount {
		if j == 0 && matchedEdges {
			continue
		}
		for i, z := range standardScores(graphs, func(g *Summary) float64 { return g.features()[j] }) {
			statistics[i] += z * z * z * z
		}
	}
	return float64(floats.Count(func(x float64) bool { return x >= statistics[0]-tie }, statistics)) / float64(len(graphs))
}

// standardScores measures every graph, and divides by the sd of them all, so that none is treated differently.
// A measure that varies only by rounding gives zeros.
func standardScores(graphs []*Summary, measure func(*Summary) float64) []float64 {
	scores := make([]float64, len(graphs))
	for i, g := range graphs {
		scores[i] = measure(g)
	}
	mean, sd := stat.MeanStdDev(scores, nil)
	if sd < 1e-7 {
		sd = math.Inf(1)
	}
	floats.AddConst(-mean, scores)
	floats.Scale(1/sd, scores)
	return scores
}
