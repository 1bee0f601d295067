package eigen

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"specgrid/spectral/graph"
)

var weightings = []struct {
	name string
	draw func(e graph.Edge, r *rand.Rand) float64
}{
	{"equal", func(graph.Edge, *rand.Rand) float64 { return 3 }},
	{"1e-8", func(_ graph.Edge, r *rand.Rand) float64 { return 1e-8 * r.Float64() }},
	{"1e8", func(_ graph.Edge, r *rand.Rand) float64 { return 1e8 * r.Float64() }},
	{"1e-8 to 1e8", func(_ graph.Edge, r *rand.Rand) float64 { return math.Pow(10, 16*r.Float64()-8) }},
	{"1e-8 or 1e8", func(_ graph.Edge, r *rand.Rand) float64 { return []float64{1e8, 1e-8, 1e-8, 1e-8}[r.IntN(4)] }},
	{"graded", func(e graph.Edge, _ *rand.Rand) float64 { return math.Pow(10, float64(e.U%17-8)) }},
	{"1e-300 to 1e100", func(_ graph.Edge, r *rand.Rand) float64 { return math.Pow(10, 400*r.Float64()-300) }},
	{"with zeros", func(_ graph.Edge, r *rand.Rand) float64 { return float64(r.IntN(3)) }},
	{"signed", func(_ graph.Edge, r *rand.Rand) float64 { return r.NormFloat64() * math.Pow(10, 16*r.Float64()-8) }},
}

func weigh(g *graph.Graph, draw func(graph.Edge, *rand.Rand) float64) *graph.Graph {
	r := seeded(g.N)
	g.Weights = make([]float64, len(g.Edges))
	for i, e := range g.Edges {
		g.Weights[i] = draw(e, r)
	}
	return g
}

func TestWeightedGraphsAgreeWithGonum(t *testing.T) {
	solvers := everyMethod()
	for i, f := range families {
		for j, w := range weightings {
			for k, m := range graph.Matrices() {
				if w.name == "signed" && m != graph.Adjacency {
					continue
				}
				sizes := []int{1 + (i+j+k)%9, 33 + i + j}
				// The band methods start at 112 vertices.
				if (i+j+k)%4 == 0 {
					sizes = append(sizes, 115+i+j)
				}
				for _, n := range sizes {
					g := weigh(f.make(n, seeded(n)), w.draw)
					want := oracle(t, n, matrixOf(g, m))
					for name, s := range solvers {
						checkClose(t, fmt.Sprintf("%s, %s of %s, %s, n=%d", name, m, f.name, w.name, n), spectra(t, s, m, g)[0], want)
					}
				}
			}
		}
	}
}

func TestWeightedResultIgnoresBatchAndEdgeOrder(t *testing.T) {
	var used Solver
	for _, f := range families {
		for _, m := range graph.Matrices() {
			g, plain := weigh(f.make(60, seeded(1)), weightings[3].draw), f.make(60, seeded(2))
			want := [][]float64{spectra(t, new(Solver), m, g)[0], spectra(t, new(Solver), m, plain)[0]}
			slices.Reverse(g.Edges)
			slices.Reverse(g.Weights)
			if !slices.EqualFunc(spectra(t, &used, m, g, plain), want, slices.Equal) {
				t.Errorf("%s of %s changed", m, f.name)
			}
		}
	}
}

func TestBadWeightedGraphsAreRefused(t *testing.T) {
	solve := func(m graph.Matrix, v int32, weight float64) error {
		g := &graph.Graph{N: 2, Edges: []graph.Edge{{U: 0, V: v}}, Weights: []float64{weight}}
		return new(Solver).Spectra([]*graph.Graph{g}, m, [][]float64{make([]float64, 2)})
	}
	if err := solve(graph.Laplacian, 1, -1); !errors.Is(err, graph.ErrNegativeWeight) {
		t.Errorf("a negative weight gave %v", err)
	}
	if solve(graph.Adjacency, 2, 1) == nil || solve(graph.Adjacency, 1, math.NaN()) == nil {
		t.Error("a bad edge or weight was accepted")
	}
}
