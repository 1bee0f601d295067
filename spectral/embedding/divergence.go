package embedding

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/vector"
)

// sources returns the vertices over which the divergence is averaged.
func sources(n int, seed uint64) []int {
	return rand.New(rand.NewPCG(seed, sourcesStream)).Perm(n)[:min(n, MaxSources)]
}

// divergence returns the mean over the sources u of KL(PageRank from u ‖ softmax of the dot products with u).
func divergence(ctx context.Context, p *pageRank, points []point, sources []int) (float64, error) {
	wide := make([]float64, 0, p.n*dimensions)
	for v := range points {
		for _, x := range &points[v] {
			wide = append(wide, float64(x))
		}
	}
	dots, total := make([]float64, p.n), 0.0
	for group := range slices.Chunk(sources, lanes) {
		if err := p.solve(ctx, group); err != nil {
			return 0, err
		}
		for lane, u := range group {
			vector.DotRows(dots, wide[u*dimensions:][:dimensions], wide)
			logSum := floats.LogSumExp(dots)
			for v, dot := range dots {
				if rank := p.ranks[v][lane]; rank > 0 {
					total += rank * (math.Log(rank) - dot + logSum)
				}
			}
		}
	}
	return total / float64(len(sources)), nil
}
