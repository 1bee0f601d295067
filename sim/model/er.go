package model

import (
	"math"
	"slices"

	"specgrid/spectral"
	"specgrid/spectral/graph"
)

// erdosRenyi is Gilbert's G(n, p): each pair is joined independently with probability p.
// It costs O(n + edges) and no workspace.
var erdosRenyi = &Model{
	Name:       "er",
	Doc:        "Erdős-Rényi graph: each pair is joined with probability p",
	Parameters: []Parameter{{Name: "p", Doc: "probability of an edge", Max: 1}},
	New: func(n int, values Values) (Sampler, error) {
		return &erSampler{n: n, coin: newCoin(values["p"][0])}, nil
	},
	Edges: func(n int, values Values) float64 { return values["p"][0] * pairs(n) },
	Law: &Law{
		Parameter: "p",
		Range:     func(int) (from, to float64) { return 0, 1 },
		At:        func(n int, p float64) spectral.Law { return spectral.Semicircle(float64(n) * p * (1 - p)) },
		Mirror: func(p, density float64) float64 {
			if (density > 0.5) == (p > 0.5) {
				return p
			}
			return 1 - p
		},
	},
	Search: erSearch,
}

// erSearch keeps to the side of ½ of a graph that is clearly sparse or dense. p and 1−p give the same bulk, so a
// density criterion could otherwise call a sparse graph nearly complete.
func erSearch(g Network) Search {
	edges := func(p float64) float64 { return p * pairs(g.N) }
	odds := func(step float64) float64 { return 1 / (1 + math.Exp2(-step/8)) }
	return Search{Parameter: "p", Knots: slices.DeleteFunc(g.densityKnots(edges, odds, 6, 1), func(p float64) bool {
		return g.density() < 0.35 && p > 0.5 || g.density() > 0.65 && p < 0.5
	})}
}

type erSampler struct {
	n    int
	coin coin
}

func (s *erSampler) Sample(stream *Stream, g *graph.Graph) error {
	start(g, s.n, roomFor(s.n, s.coin.p*pairs(s.n)))
	s.coin.join(stream, g, span{0, s.n}, span{0, s.n})
	return nil
}
