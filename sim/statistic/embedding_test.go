package statistic

import (
	"errors"
	"math"
	"testing"

	"specgrid/spectral/embedding"
	"specgrid/spectral/graph"
)

func TestEmbeddingKL(t *testing.T) {
	measure := func(g *graph.Graph, seed uint64) (float64, error) {
		return Lookup("embedding-kl").New(0)(Input{Context: t.Context(), Graph: g, Seed: seed})
	}
	first, err := measure(ring(6), 1)
	want, _ := embedding.Of(t.Context(), ring(6), 1)
	if second, _ := measure(ring(6), 2); err != nil || first != want.KL || first == second || !(first > 0) {
		t.Errorf("got %v and %v, %v; want %v and another", first, second, err, want.KL)
	}
	for _, g := range []*graph.Graph{{N: 3}, {N: 2, Edges: []graph.Edge{{U: 0, V: 1}}, Weights: []float64{-1}}} {
		if got, err := measure(g, 1); err != nil || !math.IsNaN(got) {
			t.Errorf("%v: got %v, %v, want no value", g, got, err)
		}
	}
	long := &graph.Graph{N: embedding.MaxVertices + 1}
	for v := 1; v < long.N; v++ {
		long.Add(v-1, v)
	}
	if _, err := measure(long, 1); !errors.Is(err, embedding.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}
