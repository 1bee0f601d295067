package model

import (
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
	Search: matching("p"),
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

func (s *erSampler) SampleBits(stream *Stream, b *graph.Bits) {
	b.Reset(s.n)
	s.coin.join(stream, b, span{0, s.n}, span{0, s.n})
	b.Mirror()
}
