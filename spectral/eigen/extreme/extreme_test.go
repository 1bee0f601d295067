package extreme

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"specgrid/spectral/eigen"
	"specgrid/spectral/graph"
)

const n = 400

func build(joined func(u, v int) bool) *graph.Graph {
	g := &graph.Graph{N: n}
	for v := range n {
		for u := range v {
			if joined(u, v) {
				g.Add(u, v)
			}
		}
	}
	return g
}

func path(vertices int) *graph.Graph {
	g := &graph.Graph{N: vertices}
	for v := 1; v < vertices; v++ {
		g.Add(v-1, v)
	}
	return g
}

func TestTheEndsAreThoseOfTheExactSolver(t *testing.T) {
	const side, k = 20, 6
	random := rand.New(rand.NewPCG(1, 2))
	tree := &graph.Graph{N: n, Edges: []graph.Edge{{U: 0, V: 1}}}
	for v := 2; v < n; v++ {
		e := tree.Edges[random.IntN(len(tree.Edges))]
		tree.Add(int([]int32{e.U, e.V}[random.IntN(2)]), v)
	}
	uneven := build(func(int, int) bool { return random.Float64() < 0.02 })
	for range uneven.Edges {
		uneven.Weights = append(uneven.Weights, 1e5*math.Exp(2*random.NormFloat64()))
	}
	for name, g := range map[string]*graph.Graph{
		"tree": tree, "path": path(n), "uneven weights": uneven, "no edges": {N: 8}, "few vertices": path(k),
		"lattice":         build(func(u, v int) bool { return v-u == side || v-u == 1 && v%side != 0 }),
		"star":            build(func(u, _ int) bool { return u == 0 }),
		"two cliques":     build(func(u, v int) bool { return u < n/2 == (v < n/2) || u == 0 && v == n-1 }),
		"many components": build(func(int, int) bool { return random.Float64() < 1.2/n }),
	} {
		for _, m := range graph.Matrices() {
			exact := make([]float64, g.N)
			if err := new(eigen.Solver).Spectra([]*graph.Graph{g}, m, [][]float64{exact}); err != nil {
				t.Fatal(err)
			}
			rounding := 1e-12 * max(-exact[0], exact[g.N-1])
			for _, largest := range []bool{false, true} {
				pairs, err := Of(t.Context(), g, m, k, largest, 3)
				if err != nil || len(pairs) != k {
					t.Fatal(name, m, largest, len(pairs), err)
				}
				for i, pair := range pairs {
					if math.Abs(pair.Value-exact[i]) > RelativeError*math.Abs(exact[i])+rounding {
						t.Errorf("%s, %s, largest %v: eigenvalue %d is %v, want %v", name, m, largest, i+1, pair.Value, exact[i])
					}
				}
				slices.Reverse(exact)
			}
		}
	}
}

func TestALongPathHasItsAlgebraicConnectivity(t *testing.T) {
	const n = 6000
	pairs, err := Of(t.Context(), path(n), graph.Laplacian, 2, false, 1)
	if want := 4 * math.Pow(math.Sin(math.Pi/(2*n)), 2); err != nil || pairs[0].Value != 0 || math.Abs(pairs[1].Value/want-1) > RelativeError {
		t.Error(fmt.Sprint(pairs)[:80], err, want)
	}
}

func TestTooLittleWorkGivesNoNumber(t *testing.T) {
	s := &solver{ctx: t.Context(), random: rand.New(rand.NewPCG(1, 0)), work: 1e5, aim: AbsoluteError}
	s.load(path(1000), graph.Adjacency, 1)
	if pair, err := s.next(); !errors.Is(err, ErrUnconverged) {
		t.Error(pair.Value, err)
	}
}
