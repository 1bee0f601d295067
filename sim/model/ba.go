package model

import (
	"math"

	"specgrid/spectral/graph"
)

// barabasiAlbert adds vertices one at a time. Vertex i joins min(i, m) distinct earlier vertices, drawn one after
// the other with weight degree^power + 1, at the degrees that they had before i came.
//
// The added 1, which Barabási and Albert (1999) do not have, follows igraph. It costs O(edges · log n).
var barabasiAlbert = &Model{
	Name: "ba",
	Doc:  "Barabási-Albert graph: each new vertex joins m earlier ones, with weight degree^power + 1",
	Parameters: []Parameter{
		{Name: "power", Doc: "exponent of the degree in a vertex's weight", Max: 1e6},
		{Name: "m", Doc: "edges that a new vertex brings", Integer: true, Min: 1, Max: math.MaxInt32, Default: Value{1}},
	},
	New: func(n int, values Values) (Sampler, error) {
		power := values["power"][0]
		return &baSampler{n: n, m: min(n-1, int(values["m"][0])), power: power, urn: urn{logs: power*ln(float64(n)) > 600}}, nil
	},
	Edges: func(n int, values Values) float64 { return float64(baEdges(n, min(n-1, int(values["m"][0])))) },
	Search: func(g Network) Search {
		return Search{
			Fixed: Values{"m": {g.edgesPerVertex()}}, Parameter: "power",
			Knots: []float64{0, .25, .5, .7, .85, 1, 1.1, 1.2, 1.3, 1.4, 1.5, 1.6, 1.7, 1.85, 2, 2.25, 2.5, 3, 4},
		}
	},
}

func baEdges(n, m int) int { return m*(m+1)/2 + m*(n-1-m) }

type baSampler struct {
	n, m    int
	power   float64
	urn     urn
	degrees []int32
	// weights holds the weight of each degree that has been needed, and 0 for the others.
	weights []float64
}

func (s *baSampler) Sample(stream *Stream, g *graph.Graph) error {
	start(g, s.n, baEdges(s.n, s.m))
	if s.m == 0 {
		return nil
	}
	s.degrees, s.weights = resize(s.degrees, s.n), resize(s.weights, s.n)
	s.urn.reset(s.n)
	for v := range s.m + 1 {
		for u := range v {
			g.Add(u, v)
		}
		s.setDegree(v, s.m)
	}
	for v := s.m + 1; v < s.n; v++ {
		for left := s.m - 1; left >= 0; left-- {
			u := s.urn.draw(stream)
			g.Add(u, v)
			if left > 0 {
				s.urn.set(u, s.urn.nothing())
			}
		}
		for _, e := range g.Edges[len(g.Edges)-s.m:] {
			s.setDegree(int(e.U), int(s.degrees[e.U])+1)
		}
		s.setDegree(v, s.m)
	}
	return nil
}

func (s *baSampler) setDegree(v, degree int) {
	if s.weights[degree] == 0 {
		if lnPower := float64(s.power * ln(float64(degree))); s.urn.logs {
			s.weights[degree] = lnSum(lnPower, 0)
		} else {
			s.weights[degree] = exp(lnPower) + 1
		}
	}
	s.degrees[v] = int32(degree)
	s.urn.set(v, s.weights[degree])
}
