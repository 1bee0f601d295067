package model

import (
	"math"
	"math/bits"

	"specgrid/spectral/graph"
)

// wattsStrogatz starts from a ring and moves each end of each edge, with probability p, to a vertex drawn uniformly
// from those that make no loop or double edge. Its own place is among them. A fraction f in neighbors gives f·n random
// vertices an edge to the next vertex further round the ring.
//
// Watts and Strogatz (1998) and NetworkX move only the far end, as ends = 1 does; the default follows igraph. A ring with 2·neighbors ≥ n−1 is the complete
// graph. It costs O(n + edges), and O(n/64) more for each move in a nearly complete graph.
var wattsStrogatz = &Model{
	Name: "ws",
	Doc:  "Watts-Strogatz graph: a ring in which each end of each edge is rewired with probability p",
	Parameters: []Parameter{
		{Name: "p", Doc: "probability that an end of an edge is rewired", Max: 1},
		{Name: "neighbors", Doc: "neighbours on each side in the ring", Integer: true, Fractional: true, Max: math.MaxInt32, Default: Value{2}},
		{Name: "ends", Doc: "ends of an edge that may move: 2 as in igraph, 1 as in NetworkX", Integer: true, Min: 1, Max: 2, Default: Value{2}, Implied: true},
	},
	New: func(n int, values Values) (Sampler, error) {
		return &wsSampler{n: n, neighbors: values["neighbors"][0], p: values["p"][0], bothEnds: values.or("ends", 2) == 2}, nil
	},
	Edges:      func(n int, values Values) float64 { return min(pairs(n), float64(n)*values["neighbors"][0]) },
	ExactEdges: true,
	Convention: &Convention{"ends", 1},
	Search: func(Network) FitDefaults {
		return FitDefaults{Matched: "neighbors", Ranges: map[string][]float64{"p": {0, .01, .035, .07, .115, .17, .24, .33, .45, .65, 1}}}
	},
}

type wsSampler struct {
	n            int
	neighbors, p float64
	bothEnds     bool
	edges        edgeSet
	places       []uint64
}

func (s *wsSampler) Sample(stream *Stream, g *graph.Graph) error {
	if 2*s.neighbors >= float64(s.n-1) {
		return (&erSampler{n: s.n, coin: newCoin(1)}).Sample(stream, g)
	}
	edges, whole, places := int(math.Round(float64(s.n)*s.neighbors)), int(s.neighbors), s.n
	if 2*(whole+1) == s.n {
		places /= 2 // Opposite vertices share their edge.
	}
	start(g, s.n, edges)
	further := edges - s.n*whole
	for u := range s.n {
		last := u + whole + stream.pick(&further, places-u)
		for v := u + 1; v <= last; v++ {
			if v < s.n {
				g.Add(u, v)
			} else {
				g.Add(u, v-s.n)
			}
		}
	}
	s.edges.load(g)
	s.places = resize(s.places, (s.n+63)/64)
	for i, e := range g.Edges {
		u, v := int(e.U), int(e.V)
		if !s.bothEnds && 2*(v-u) > s.n {
			u, v = v, u // The edge passes the start of the ring, so its far end is the lower.
		}
		if s.bothEnds && stream.Float64() < s.p {
			u = s.move(stream, u, v)
		}
		if stream.Float64() < s.p {
			v = s.move(stream, v, u)
		}
		g.Edges[i] = edge(int32(u), int32(v))
	}
	return nil
}

// move rewires one end of an edge and returns its new place.
func (s *wsSampler) move(stream *Stream, end, anchor int) int {
	s.edges.remove(end, anchor)
	end = s.place(stream, anchor)
	s.edges.add(end, anchor)
	return end
}

// place draws a vertex that anchor may join: by guessing a few times, and then from the list of all.
func (s *wsSampler) place(stream *Stream, anchor int) int {
	for range 8 {
		if v := stream.IntN(s.n); v != anchor && !s.edges.has(anchor, v) {
			return v
		}
	}
	places := s.edges.strangers(s.places, s.n, anchor)
	count := 0
	for _, word := range places {
		count += bits.OnesCount64(word)
	}
	return nthOne(places, stream.IntN(count))
}
