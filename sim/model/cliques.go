package model

import (
	"slices"

	"specgrid/spectral/graph"
)

// cliques covers the network's edges with cliques that share none, shuffles who belongs to which, and joins the
// members of each. A member that would make a loop or a double edge changes places with another. Where that fails,
// the ends are joined elsewhere at random, so that no edge is lost.
// Each graph is drawn afresh, without a chain, in O(n + edges).
var cliques = &Model{
	Name:       "cliques",
	Doc:        "the sizes of the network's cliques, and how many each vertex is in",
	ExactEdges: true,
	Built: &Built{Rung: 2, Drifts: true, New: func(network Base, _ Values) Sampler {
		s := &cliqueSampler{n: network.N, count: len(network.Edges)}
		s.cover(network.Graph)
		// Large cliques are the hardest to place, so they go first.
		slices.Sort(s.sizes)
		slices.Reverse(s.sizes)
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
		for left := slices.Clone(lists.Of(int(u))); ; {
			if left = slices.DeleteFunc(left, func(w int32) bool { return !s.edges.has(int(u), int(w)) }); len(left) == 0 {
				break
			}
			first := len(s.members)
			for s.members, open = append(s.members, u), append(open[:0], left...); len(open) > 0; {
				next := s.bestJoined(open)
				for _, member := range s.members[first:] {
					s.edges.remove(int(member), int(next))
				}
				s.members = append(s.members, next)
				open = slices.DeleteFunc(open, func(w int32) bool { return w == next || !s.edges.has(int(next), int(w)) })
			}
			s.sizes = append(s.sizes, int32(len(s.members)-first))
		}
	}
}

// bestJoined returns the one of the first few vertices that is joined to the most of them. A neighbour that closes a
// triangle by chance would otherwise split a clique, and the model would drift when it is built on its own graphs.
func (s *cliqueSampler) bestJoined(vertices []int32) (best int32) {
	const few = 16
	most := -1
	vertices = vertices[:min(few, len(vertices))]
	for _, v := range vertices {
		joined := 0
		for _, w := range vertices {
			if v != w && s.edges.has(int(v), int(w)) {
				joined++
			}
		}
		if joined > most {
			best, most = v, joined
		}
	}
	return best
}

func (s *cliqueSampler) Sample(stream *Stream, g *graph.Graph) error {
	const tries = 20
	start(g, s.n, s.count)
	s.edges.reset(s.n, s.count)
	s.shuffled, s.loose = append(s.shuffled[:0], s.members...), s.loose[:0]
	stream.shuffle(s.shuffled)
	rest := s.shuffled
	for _, size := range s.sizes {
		for i := range int(size) {
			clashes := func(v int32) bool { return v == rest[i] || s.edges.has(int(v), int(rest[i])) }
			for try := 0; try < tries && slices.ContainsFunc(rest[:i], clashes); try++ {
				other := i + stream.IntN(len(rest)-i)
				rest[i], rest[other] = rest[other], rest[i]
			}
			u := rest[i]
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
