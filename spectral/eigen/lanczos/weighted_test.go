package lanczos

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"specgrid/spectral/graph"
)

var weightings = map[string]func(r *rand.Rand) float64{
	"1e-8":            func(r *rand.Rand) float64 { return 1e-8 * r.Float64() },
	"1e8, log-normal": func(r *rand.Rand) float64 { return 1e8 * math.Exp(r.NormFloat64()) },
	"1e-8 to 1e8":     func(r *rand.Rand) float64 { return math.Pow(10, 16*r.Float64()-8) },
	"1e-320 to 1e100": func(r *rand.Rand) float64 { return math.Pow(10, 420*r.Float64()-320) },
	"with zeros":      func(r *rand.Rand) float64 { return float64(r.IntN(9)) },
	"signed":          func(r *rand.Rand) float64 { return r.NormFloat64() - 0.5 },
	"negative":        func(*rand.Rand) float64 { return -2 },
}

func weigh(g *graph.Graph, draw func(*rand.Rand) float64) *graph.Graph {
	random, weights := rand.New(rand.NewPCG(8, 9)), make([]float64, len(g.Edges))
	for i := range weights {
		weights[i] = draw(random)
	}
	return &graph.Graph{N: g.N, Edges: slices.Clone(g.Edges), Weights: weights}
}

func TestWeightedAgainstExactSpectra(t *testing.T) {
	const n = 600
	var s Solver
	for name, plain := range map[string]*graph.Graph{
		"dense":  randomGraph(n, 0.3, 1),
		"sparse": randomGraph(n, 0.005, 2),
		"tree":   preferentialTree(n),
		"ring":   where(n, func(u, v int) bool { return v-u <= 2 || v-u >= n-2 }),
	} {
		for weighting, draw := range weightings {
			g := weigh(plain, draw)
			for _, m := range graph.Matrices() {
				if m != graph.Adjacency && slices.Min(g.Weights) < 0 {
					if err := s.Spectrum(g, m, 1, make([]float64, n)); !errors.Is(err, graph.ErrNegativeWeight) {
						t.Errorf("%s, %s, %s: got %v", name, weighting, m, err)
					}
					continue
				}
				got, want := s.mustSolve(t, g, m, 1), exactSpectrum(t, g, m)
				top, bottom := math.Abs(got[n-1]/want[n-1]-1), math.Abs(got[0]-want[0])/max(want[n-1], -want[0])
				distance := floats.Distance(got, want, 1) / n / stat.StdDev(want, nil)
				if top > 1e-9 || bottom > 0.02 || distance > 0.03 {
					t.Errorf("%s, %s, %s: the ends are off by %g and %g, and the Wasserstein distance is %.3f sd",
						name, weighting, m, bottom, top, distance)
				}
			}
		}
	}
}

func TestWeightedMomentsAreExact(t *testing.T) {
	g := weigh(randomGraph(200, 0.1, 1), weightings["1e8, log-normal"])
	for _, m := range graph.Matrices() {
		var r recurrence
		r.load(g, m)
		got, values := r.extend(r.traces(), math.Inf(1)), exactSpectrum(t, g, m)
		if m == graph.Adjacency && len(got) != 5 {
			t.Errorf("%d moments, want 5", len(got))
		}
		floats.Scale(1/r.unit, values)
		for k, left := range got.without(values) {
			if !(math.Abs(left) <= 1e-9*(1+got[k])) {
				t.Errorf("%s: moment %d is off by %g", m, k, left)
			}
		}
	}
}

func TestWeightedResultIgnoresEdgeOrderAndEarlierUse(t *testing.T) {
	var used Solver
	plain := randomGraph(500, 0.02, 1)
	g := weigh(plain, weightings["1e-8"])
	for _, m := range graph.Matrices() {
		want := new(Solver).mustSolve(t, g, m, 5)
		slices.Reverse(g.Edges)
		slices.Reverse(g.Weights)
		if !slices.Equal(used.mustSolve(t, g, m, 5), want) || !slices.Equal(used.mustSolve(t, plain, m, 5), new(Solver).mustSolve(t, plain, m, 5)) {
			t.Errorf("%s: the result changed", m)
		}
	}
}
