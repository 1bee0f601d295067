package eigen

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"specgrid/spectral/graph"
)

// endsAfter is a context that ends once it has been asked so many times.
type endsAfter struct {
	context.Context
	left atomic.Int64
}

func (c *endsAfter) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestACancelledSolverStopsAndServesAgain(t *testing.T) {
	const n = 1500
	random := rand.New(rand.NewPCG(1, 1))
	for name, joined := range map[string]func(u, v int) bool{
		"dense":     func(_, _ int) bool { return true },
		"band":      func(u, v int) bool { return v-u < 12 },
		"bipartite": func(u, v int) bool { return (u+v)%2 == 1 },
	} {
		g := &graph.Graph{N: n}
		for v := range n {
			for u := range v {
				if joined(u, v) && random.IntN(2) == 0 {
					g.Add(u, v)
				}
			}
		}
		const many = 1 << 40
		ctx := &endsAfter{Context: t.Context()}
		solver, want, got := Solver{Threads: 2, Context: ctx}, make([]float64, n), make([]float64, n)
		solve := func(checks int64, out []float64) error {
			ctx.left.Store(checks)
			return solver.Spectra([]*graph.Graph{g}, graph.Adjacency, [][]float64{out})
		}
		if err := solve(many, want); err != nil {
			t.Fatal(err)
		}
		checks := many - ctx.left.Load()
		for tenth := range int64(10) {
			// Each loop that is under way asks once more, and no further one starts.
			if err := solve(checks*tenth/10, got); !errors.Is(err, context.Canceled) || ctx.left.Load() < -12 {
				t.Errorf("%s, cancelled after %d of %d checks: %v, and %d checks more", name, checks*tenth/10, checks, err, -ctx.left.Load())
			}
		}
		if err := solve(many, got); err != nil || !slices.Equal(got, want) || checks < 50 {
			t.Errorf("%s: other eigenvalues after a cancellation, or only %d checks: %v", name, checks, err)
		}
	}
}
