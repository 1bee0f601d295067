package model

import (
	"slices"

	"specgrid/spectral/graph"
)

// cliques covers the network's edges with cliques that share none, shuffles who belongs to which, and joins the
// members of each. The ends of a loop or a double edge are joined elsewhere at random, so that no edge is lost.
// Each graph is drawn afresh, without a chain, in O(n + edges).
var cliques = &Model{
	Name:       "cliques",
	Doc:        "the sizes of the network's cliques, and how many each vertex is in",
	ExactEdges: true,
	Built: &Built{Rung: 2, Drifts: true, New: func(network Base, _ Values) Sampler {
		s := &cliqueSampler{n: network.N, count: len(network.Edges)}
		s.cover(network.Graph)
		return network.keepingConnected(s)
	}},
}

type cliqueSampler struct {
	n, count int
	// members lists the cliques one after another.
	members, sizes  []int32
	shuffled, loose []int32
	edges           edgeSet
}

// cover starts from the vertices of least degree, whose neighbours are the likeliest to be one whole clique.
func (s *cliqueSampler) cover(g *graph.Graph) {
	var lists graph.Lists
	lists.Load(g)
	s.edges.load(g)
	var open []int32
	for _, u := range slices.Backward(descending(degreesOf(g))) {
		for i, v := range lists.Of(int(u)) {
			if !s.edges.has(int(u), int(v)) {
				continue
			}
			first := len(s.members)
			s.members, open = append(s.members, u), append(open[:0], lists.Of(int(u))[i:]...)
			for last := u; ; {
				open = slices.DeleteFunc(open, func(w int32) bool { return w == last || !s.edges.has(int(last), int(w)) })
				if len(open) == 0 {
					break
				}
				last = open[0]
				for _, member := range s.members[first:] {
					s.edges.remove(int(member), int(last))
				}
				s.members = append(s.members, last)
			}
			s.sizes = append(s.sizes, int32(len(s.members)-first))
		}
	}
}

func (s *cliqueSampler) Sample(stream *Stream, g *graph.Graph) error {
	start(g, s.n, s.count)
	s.edges.reset(s.n, s.count)
	s.shuffled, s.loose = append(s.shuffled[:0], s.members...), s.loose[:0]
	stream.shuffle(s.shuffled)
	rest := s.shuffled
	for _, size := range s.sizes {
		for i, u := range rest[:size] {
			for _, v := range rest[:i] {
				if !s.edges.join(g, u, v) {
					s.loose = append(s.loose, u, v)
				}
			}
		}
		rest = rest[size:]
	}
	s.edges.joinLoose(stream, g, s.loose)
	for len(g.Edges) < s.count {
		s.edges.join(g, int32(stream.IntN(s.n)), int32(stream.IntN(s.n)))
	}
	return nil
}
