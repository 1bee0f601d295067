package eigen

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"specgrid/spectral/graph"
)

func identical(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Float64bits(x) == math.Float64bits(y) })
}

func everyFamily(n int) (graphs []*graph.Graph) {
	for i, f := range families {
		graphs = append(graphs, f.make(n, seeded(i)))
	}
	return graphs
}

func TestResultIgnoresBatchHistoryAndEdgeOrder(t *testing.T) {
	r := seeded(1)
	for name, used := range everyMethod() {
		for i, n := range []int{170, 5, 50, 20, 33} {
			graphs, m := everyFamily(n), graph.Matrices()[i%3]
			alone := map[*graph.Graph][]float64{}
			for _, g := range graphs {
				alone[g] = spectra(t, &Solver{kernels: used.kernels}, m, g)[0]
				r.Shuffle(len(g.Edges), func(i, j int) { g.Edges[i], g.Edges[j] = g.Edges[j], g.Edges[i] })
			}
			for _, size := range []int{3, len(graphs)} {
				r.Shuffle(len(graphs), func(i, j int) { graphs[i], graphs[j] = graphs[j], graphs[i] })
				for batch := range slices.Chunk(graphs, size) {
					for i, values := range spectra(t, used, m, batch...) {
						if !identical(values, alone[batch[i]]) {
							t.Fatalf("%s, n=%d: a batch of %d changed a spectrum", name, n, size)
						}
					}
				}
			}
		}
	}
}

func TestResultIgnoresThreads(t *testing.T) {
	// Large enough for three threads in the panels, the chase of a wide band and the bisection.
	g := dense.make(1600, seeded(1))
	for _, panelsFrom := range []int{0, math.MaxInt} {
		k := *selected
		k.widePanelFrom, k.bisectFrom = panelsFrom, 0
		want := spectra(t, &Solver{kernels: &k}, graph.Adjacency, g)[0]
		for _, threads := range []int{2, 5} {
			if !identical(spectra(t, &Solver{kernels: &k, Threads: threads}, graph.Adjacency, g)[0], want) {
				t.Errorf("%d threads changed the spectrum", threads)
			}
		}
	}
}

func TestWarmSolverDoesNotAllocate(t *testing.T) {
	for _, n := range []int{20, 530} {
		graphs := everyFamily(n)
		var s Solver
		out, a := spectra(t, &s, graph.Adjacency, graphs...), matrixOf(graphs[0], graph.Laplacian)
		allocations := testing.AllocsPerRun(1, func() {
			if s.Spectra(graphs, graph.Adjacency, out) != nil || s.Dense(n, a, out[0]) != nil {
				t.Error("the solver failed")
			}
		})
		if allocations > 0 {
			t.Errorf("n=%d: %v allocations", n, allocations)
		}
	}
}

func TestWorkspaceBoundsMemory(t *testing.T) {
	for _, n := range []int{20, 300, 1100} {
		graphs := slices.Repeat([]*graph.Graph{dense.make(n, seeded(n))}, BatchSize(n))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		spectra(t, new(Solver), graph.Adjacency, graphs...)
		runtime.ReadMemStats(&after)
		if used := int64(after.TotalAlloc - before.TotalAlloc); used > Workspace(n) {
			t.Errorf("n=%d: allocated %d bytes, but Workspace is %d", n, used, Workspace(n))
		}
	}
}
