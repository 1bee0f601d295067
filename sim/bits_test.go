package sim_test

import (
	"slices"
	"testing"

	"specgrid/sim"
)

// A replay keeps its graph, so it takes the list of edges that a run does without.
func TestRunsInBitsMatchTheirReplays(t *testing.T) {
	for source, edges := range map[string]int{
		"{kind: estimation, generate: {model: er, p: 0.8, fit: {against: law}}": 255_000,
		"{kind: density, generate: {model: dr, d: 300}":                         120_000,
	} {
		plan := planOf(t, source+", replicates: 2, n: 800, spectrum: lanczos}")
		engine, err := sim.NewEngine(plan, sim.EngineOptions{})
		if err != nil {
			t.Fatal(err)
		}
		var results [][]float64
		if err := engine.Compute(t.Context(), plan.Cells[0], 0, 2, 1, nil, func(_ int, r sim.Result) error {
			results = append(results, slices.Clone(r.Values))
			return nil
		}); err != nil {
			t.Fatal(err)
		}
		replayed, err := engine.Replay(t.Context(), plan.Cells[0], 1, 1, nil)
		if err != nil {
			t.Fatal(err)
		}
		if len(results[1]) == 0 || !slices.Equal(replayed.Result.Values, results[1]) || len(replayed.Graph.Edges) < edges {
			t.Errorf("%s: the replay has %d edges and the result %v, want %v", source, len(replayed.Graph.Edges), replayed.Result, results[1])
		}
	}
}

func TestDenseGraphsAreForecastWithoutTheirEdges(t *testing.T) {
	for generate, inBits := range map[string]bool{"er, p: 0.9": true, "dr, d: 9000": true, "grg, r: 0.9": false} {
		plan := planOf(t, "{kind: density, replicates: 2, n: 10000, spectrum: lanczos, generate: {model: "+generate+"}}")
		if memory := plan.Cells[0].Memory; (memory < 120<<20) != inBits {
			t.Errorf("%s: %d bytes", generate, memory)
		}
	}
}
