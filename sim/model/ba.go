package model

import (
	"math"

	"specgrid/spectral/graph"
)

// barabasiAlbert adds vertices one at a time. Vertex i joins min(i, m) distinct earlier vertices, drawn one after
// the other with weight degree^power + offset, at the degrees that they had before i came. A fraction f in m
// gives a random share f of the vertices one edge more.
//
// The default offset of 1 follows igraph. Barabási and Albert (1999) and NetworkX have 0. It costs O(edges · log n).
var barabasiAlbert = &Model{
	Name: "ba",
	Doc:  "Barabási-Albert graph: each new vertex joins m earlier ones, with weight degree^power + offset",
	Parameters: []Parameter{
		{Name: "power", Doc: "exponent of the degree in a vertex's weight", Max: 1e6},
		{Name: "m", Doc: "edges that a new vertex brings", Integer: true, Fractional: true, Max: math.MaxInt32, Default: Value{1}},
		{Name: "offset", Doc: "added to each weight: 1 as in igraph, 0 as in NetworkX", Max: 1e6, Default: Value{1}, Implied: true},
	},
	New: func(n int, values Values) (Sampler, error) {
		power := values["power"][0]
		m := min(float64(n-1), values["m"][0])
		// A trace of weight lets a vertex be drawn while none has an edge.
		offset := max(1e-200, values.or("offset", 1))
		return &baSampler{n: n, m: int(m), edges: int(math.Round(baEdges(n, m))), power: power, offset: offset, urn: urn{logs: power*ln(float64(n)) > 600}}, nil
	},
	Edges:      func(n int, values Values) float64 { return baEdges(n, min(float64(n-1), values["m"][0])) },
	ExactEdges: true,
	Convention: &Convention{"offset", 0},
	Search: func(Network) FitDefaults {
		return FitDefaults{Matched: "m", Ranges: map[string][]float64{"power": {0, .5, .85, 1.1, 1.3, 1.5, 1.7, 1.9, 2.2, 2.8, 4}}}
	},
}

func baEdges(n int, m float64) float64 {
	whole := math.Floor(m)
	return float64(whole*(whole+1)/2) + float64(m*(float64(n-1)-whole))
}

type baSampler struct {
	n, m, edges   int
	power, offset float64
	urn           urn
	degrees       []int32
	// weights holds the weight of each degree that has been needed, and 0 for the others.
	weights []float64
}

func (s *baSampler) Sample(stream *Stream, g *graph.Graph) error {
	start(g, s.n, s.edges)
	if s.edges == 0 {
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
	further := s.edges - int(baEdges(s.n, float64(s.m)))
	for v := s.m + 1; v < s.n; v++ {
		m := s.m + stream.pick(&further, s.n-v)
		for left := m - 1; left >= 0; left-- {
			u := s.urn.draw(stream)
			g.Add(u, v)
			if left > 0 {
				s.urn.set(u, s.urn.nothing())
			}
		}
		for _, e := range g.Edges[len(g.Edges)-m:] {
			s.setDegree(int(e.U), int(s.degrees[e.U])+1)
		}
		s.setDegree(v, m)
	}
	return nil
}

func (s *baSampler) setDegree(v, degree int) {
	if degree == 0 && s.power > 0 {
		s.weights[0] = s.offset
		if s.urn.logs {
			s.weights[0] = ln(s.offset)
		}
	} else if s.weights[degree] == 0 {
		if lnPower := float64(s.power * ln(float64(max(1, degree)))); s.urn.logs {
			s.weights[degree] = lnSum(lnPower, ln(s.offset))
		} else {
			s.weights[degree] = exp(lnPower) + s.offset
		}
	}
	s.degrees[v] = int32(degree)
	s.urn.set(v, s.weights[degree])
}
