package model

import (
	"slices"

	"specgrid/spectral/graph"
)

// TwoSidedER is er for a bipartite network: uniform over the graphs with its two sides and its number of edges.
var TwoSidedER = &Model{
	Name: erdosRenyi.Name, Parameters: erdosRenyi.Parameters, ExactEdges: true,
	Built: &Built{TwoSided: true, New: func(network Base, _ Values) Sampler {
		s := &twoSidedSampler{network: graph.Graph{N: network.N, Edges: slices.Clone(network.Edges)}, sides: network.Sides, keepJoined: network.KeepJoined}
		for v, degree := range network.Degrees(nil) {
			if degree > 0 || !s.keepJoined {
				s.members[s.sides[v]] = append(s.members[s.sides[v]], int32(v))
			}
		}
		return network.keepingConnected(s)
	}},
}

// twoSidedSampler moves the ends of the edges, one at a time, to other vertices of their side.
type twoSidedSampler struct {
	network    graph.Graph
	sides      []int32
	members    [2][]int32
	keepJoined bool
	edges      edgeSet
	degrees    []int32
}

func (s *twoSidedSampler) Sample(stream *Stream, g *graph.Graph) error {
	const sweeps = 20
	start(g, s.network.N, len(s.network.Edges))
	g.Edges = append(g.Edges, s.network.Edges...)
	s.edges.load(g)
	s.degrees = g.Degrees(s.degrees)
	for range sweeps {
		for i, e := range g.Edges {
			ends := [2]int32{e.U, e.V}
			for k := range ends {
				from, anchor := ends[k], int(ends[1-k])
				side := s.members[s.sides[from]]
				to := side[stream.IntN(len(side))]
				if s.keepJoined && s.degrees[from] == 1 || s.edges.has(int(to), anchor) {
					continue
				}
				s.edges.remove(int(from), anchor)
				s.edges.add(int(to), anchor)
				s.degrees[from]--
				s.degrees[to]++
				ends[k] = to
			}
			g.Edges[i] = edge(ends[0], ends[1])
		}
	}
	return nil
}
