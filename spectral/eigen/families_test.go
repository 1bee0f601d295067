package eigen

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"specgrid/spectral/graph"
)

type family struct {
	name string
	make func(n int, r *rand.Rand) *graph.Graph
}

func joined(n int, join func(u, v int) bool) *graph.Graph {
	g := &graph.Graph{N: n}
	for u := range n {
		for v := u + 1; v < n; v++ {
			if join(u, v) {
				g.Add(u, v)
			}
		}
	}
	return g
}

func rule(name string, join func(n, u, v int, r *rand.Rand) bool) family {
	return family{name, func(n int, r *rand.Rand) *graph.Graph {
		return joined(n, func(u, v int) bool { return join(n, u, v, r) })
	}}
}

func geometric(name string, radius float64) family {
	return family{name, func(n int, r *rand.Rand) *graph.Graph {
		x, y := make([]float64, n), make([]float64, n)
		for i := range x {
			x[i], y[i] = r.Float64(), r.Float64()
		}
		return joined(n, func(u, v int) bool { return math.Hypot(x[u]-x[v], y[u]-y[v]) < radius })
	}}
}

func tree(name string, power float64) family {
	return family{name, func(n int, r *rand.Rand) *graph.Graph {
		g, degrees, weights := &graph.Graph{N: n}, make([]float64, n), make([]float64, n)
		total := 0.0
		for v := range n {
			if v > 0 {
				u := 0
				for x := r.Float64()*total - weights[0]; x > 0 && u < v-1; x -= weights[u] {
					u++
				}
				g.Add(u, v)
				degrees[u]++
				degrees[v]++
				total -= weights[u]
				weights[u] = math.Pow(degrees[u], power) + 1
				total += weights[u]
			}
			weights[v] = degrees[v] + 1
			total += weights[v]
		}
		return g
	}}
}

var dense = rule("dense", func(_, _, _ int, r *rand.Rand) bool { return r.Float64() < 0.5 })

var families = []family{
	dense,
	rule("empty", func(_, _, _ int, _ *rand.Rand) bool { return false }),
	rule("complete", func(_, _, _ int, _ *rand.Rand) bool { return true }),
	rule("star", func(_, u, _ int, _ *rand.Rand) bool { return u == 0 }),
	rule("path", func(_, u, v int, _ *rand.Rand) bool { return v == u+1 }),
	rule("cycle", func(n, u, v int, _ *rand.Rand) bool { return v == u+1 || v-u == n-1 }),
	rule("ring", func(n, u, v int, _ *rand.Rand) bool { return v-u <= 2 || v-u >= n-2 }),
	rule("band", func(n, u, v int, r *rand.Rand) bool { return v-u <= n/40 && r.Float64() < 0.8 }),
	rule("sparse", func(n, _, _ int, r *rand.Rand) bool { return r.Float64()*float64(n) < 1.5 }),
	rule("almost-complete", func(n, _, _ int, r *rand.Rand) bool { return r.Float64()*float64(n) > 2 }),
	rule("three-parts", func(_, u, v int, r *rand.Rand) bool { return u%3 == v%3 && r.Float64() < 0.6 }),
	rule("complete-multipartite", func(_, u, v int, _ *rand.Rand) bool { return u%4 != v%4 }),
	rule("bipartite", func(_, u, v int, r *rand.Rand) bool { return (u%3 == 0) != (v%3 == 0) && r.Float64() < 0.3 }),
	rule("hypercube", func(_, u, v int, _ *rand.Rand) bool { return bits.OnesCount(uint(u^v)) == 1 }),
	rule("crown", func(_, u, v int, _ *rand.Rand) bool { return u%2 != v%2 && u/2 != v/2 }),
	rule("rook", func(_, u, v int, _ *rand.Rand) bool { return u%7 == v%7 || u/7 == v/7 }),
	rule("low-rank", func(_, u, v int, _ *rand.Rand) bool { return (u%23 == v%23) != (u/23 == v/23) }),
	rule("spider", func(_, u, v int, _ *rand.Rand) bool { return u == 0 && v%2 == 1 || u%2 == 1 && v == u+1 }),
	rule("lollipop", func(n, u, v int, _ *rand.Rand) bool { return v < n/2 || v == u+1 }),
	geometric("geometric-0.05", 0.05), geometric("geometric-0.3", 0.3), geometric("geometric-1", 1),
	tree("tree-1.1", 1.1), tree("tree-1.9", 1.9), tree("tree-4", 4),
}

// matrixOf builds the matrix from its definition.
func matrixOf(g *graph.Graph, m graph.Matrix) []float64 {
	n, weights := g.N, g.Weights
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(g.Edges))
	}
	a, degrees := make([]float64, n*n), make([]float64, n)
	for i, e := range g.Edges {
		degrees[e.U] += weights[i]
		degrees[e.V] += weights[i]
	}
	for i, e := range g.Edges {
		u, v, entry := int(e.U), int(e.V), weights[i]
		switch {
		case m == graph.Laplacian:
			entry, a[u*n+u], a[v*n+v] = -entry, degrees[u], degrees[v]
		case m == graph.NormalizedLaplacian && entry != 0:
			entry, a[u*n+u], a[v*n+v] = -entry/math.Sqrt(degrees[u])/math.Sqrt(degrees[v]), 1, 1
		}
		a[u*n+v], a[v*n+u] = entry, entry
	}
	return a
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }
