package model

import (
	"math/bits"

	"specgrid/spectral/graph"
)

// stubs holds a graph as the ends of its edges, in order of vertex. A switch exchanges the partners of two stubs, so
// it keeps every degree, and stubs that lie near each other in the order belong to vertices that do.
type stubs struct {
	// The stubs of v are first[v] … first[v+1]−1.
	first, owner, partner []int32
	edges                 edgeSet
}

// load takes the edges of g.
func (s *stubs) load(g *graph.Graph) {
	s.first, s.owner, s.partner = resize(s.first, g.N+2), resize(s.owner, 2*len(g.Edges)), resize(s.partner, 2*len(g.Edges))
	clear(s.first)
	for _, e := range g.Edges {
		s.first[e.U+2]++
		s.first[e.V+2]++
	}
	for v := 2; v < len(s.first); v++ {
		s.first[v] += s.first[v-1]
	}
	for _, e := range g.Edges {
		i, j := s.first[e.U+1], s.first[e.V+1]
		s.first[e.U+1]++
		s.first[e.V+1]++
		s.owner[i], s.owner[j], s.partner[i], s.partner[j] = e.U, e.V, j, i
	}
	s.edges.load(g)
}

// store replaces the edges of g.
func (s *stubs) store(g *graph.Graph) {
	g.Edges = g.Edges[:0]
	for i, j := range s.partner {
		if int32(i) < j {
			g.Edges = append(g.Edges, edge(s.owner[i], s.owner[j]))
		}
	}
}

// ends returns the edges ab and cd of two stubs, which a switch turns into ad and cb.
func (s *stubs) ends(i, j int) (a, b, c, d int) {
	return int(s.owner[i]), int(s.owner[s.partner[i]]), int(s.owner[j]), int(s.owner[s.partner[j]])
}

// allows says whether a switch makes no loop or double edge.
func (s *stubs) allows(a, b, c, d int) bool {
	return a != d && c != b && !s.edges.has(a, d) && !s.edges.has(c, b)
}

func (s *stubs) exchange(i, j int) {
	a, b, c, d := s.ends(i, j)
	s.edges.remove(a, b)
	s.edges.remove(c, d)
	s.edges.add(a, d)
	s.edges.add(c, b)
	k, l := s.partner[i], s.partner[j]
	s.partner[i], s.partner[j], s.partner[k], s.partner[l] = l, k, int32(j), int32(i)
}

// common counts the vertices that are joined to both u and v.
func (s *stubs) common(u, v int) (count int) {
	if s.first[u+1]-s.first[u] > s.first[v+1]-s.first[v] {
		u, v = v, u
	}
	partners := s.partner[s.first[u]:s.first[u+1]]
	if m := &s.edges.matrix; s.edges.dense && m.Width <= 2*len(partners) {
		row := m.Row(v)
		for i, word := range m.Row(u) {
			count += bits.OnesCount64(word & row[i])
		}
		return count
	}
	for _, k := range partners {
		if w := int(s.owner[k]); w != v && s.edges.has(v, w) {
			count++
		}
	}
	return count
}

func (s *stubs) triangles() (count int) {
	for i, j := range s.partner {
		if int32(i) < j {
			count += s.common(int(s.owner[i]), int(s.owner[j]))
		}
	}
	return count / 3
}

// gain returns the triangles that a switch adds, less those that it removes.
func (s *stubs) gain(a, b, c, d int) int {
	gain := s.common(a, d) + s.common(c, b) - s.common(a, b) - s.common(c, d)
	// The first two counts may hold paths through the edges that go.
	if s.edges.has(a, c) {
		gain -= 2
	}
	if s.edges.has(b, d) {
		gain -= 2
	}
	return gain
}
