package eigen

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"specgrid/spectral/graph"
)

// set holds a bit for each vertex.
type set []uint64

func (s set) flip(v int32) { s[v>>6] ^= 1 << (v & 63) }

// structure finds what makes a graph's matrix smaller: twins, components, two sides, a narrow band.
// It works on rows of bits, so the order of the edges has no effect.
type structure struct {
	edges int
	bits  graph.Bits

	// Once twins are merged, the matrix has diagonal[v], and sign·weight[u]·weight[v] for an edge.
	sign             float64
	diagonal, weight []float64
	// unweighted says that only merging makes a weight differ from 1.
	unweighted bool
	// classSize counts the twins that a vertex stands for.
	classSize []int32
	table     []slot

	// unseen holds the vertices left after merging that no component has taken yet.
	unseen, members, placed set
	sides                   [2]set
	order                   []int32
	// minor is the block's offset for each vertex placed in it.
	minor []int
}

// slot is an entry of the table of neighbourhoods.
type slot struct {
	hash uint32
	// owner is 1 + the vertex for an open neighbourhood, minus that for a closed one, and 0 in a free slot.
	owner int32
}

func (s *structure) row(v int32) set { return s.bits.Row(int(v)) }

func (s *structure) load(g *graph.Graph) error {
	s.edges = len(g.Edges)
	s.bits.Reset(g.N)
	n, words := s.bits.N, s.bits.Width
	if !setBits(&s.bits, g.Edges) {
		return checkEdges(g)
	}
	if len(g.Edges) > 64*words*words {
		s.bits.Mirror()
	} else {
		for _, e := range g.Edges {
			s.row(e.V)[e.U>>6] |= 1 << (e.U & 63)
		}
	}
	s.diagonal, s.weight = resized(s.diagonal, n), resized(s.weight, n)
	s.classSize, s.order, s.minor = cleared(s.classSize, n), resized(s.order, n), resized(s.minor, n)
	s.unseen, s.members, s.placed = cleared(s.unseen, words), resized(s.members, words), resized(s.placed, words)
	s.sides[0], s.sides[1] = resized(s.sides[0], words), resized(s.sides[1], words)
	return nil
}

// setBits sets the bit above the diagonal for each edge, and reports whether all belong in the graph.
// Successive edges tend to share a word, so they are gathered in a register and checked together.
func setBits(b *graph.Bits, edges []graph.Edge) bool {
	n, words, rows := b.N, b.Width, b.Words
	packed := func(e *graph.Edge) uint64 { return uint64(uint32(e.U)) | uint64(uint32(e.V))<<32 }
	for i := 0; i < len(edges); {
		head, word := packed(&edges[i]), uint64(0)
		for ; i < len(edges); i++ {
			e := packed(&edges[i])
			if (e^head)&^(63<<32) != 0 {
				break
			}
			word |= 1 << (e >> 32 & 63)
		}
		u, column := int(uint32(head)), int(head>>38)
		if 64*column+bits.TrailingZeros64(word) <= u || 64*column+bits.Len64(word) > n {
			return false
		}
		rows[u*words+column] |= word
	}
	return true
}

func checkEdges(g *graph.Graph) error {
	for _, e := range g.Edges {
		if uint(e.U) >= uint(e.V) || uint(e.V) >= uint(g.N) {
			return fmt.Errorf("edge %d-%d does not belong in a simple graph on %d vertices", e.U, e.V, g.N)
		}
	}
	return nil
}

// mergeTwins keeps one vertex of each class with the same neighbours, whether joined to each other or not.
// The difference of two twins is an eigenvector, so each vertex dropped has a known eigenvalue. These go to
// the start of values, and the rest of values is returned.
func (s *structure) mergeTwins(m graph.Matrix, values []float64) []float64 {
	s.table = cleared(s.table, 8<<bits.Len(uint(s.bits.N)))
	s.sign, s.unweighted = -1, m != graph.NormalizedLaplacian
	if m == graph.Adjacency {
		s.sign = 1
	}
	for v := range int32(s.bits.N) {
		row, degree, open := s.row(v), 0, uint32(0)
		for i, word := range row {
			degree += bits.OnesCount64(word)
			open += mix(word, i)
		}
		own := int(v >> 6)
		closed := open - mix(row[own], own) + mix(row[own]|1<<(v&63), own)
		diagonal, square := vertexTerms(m, degree)
		if u := s.twin(open, v+1); u >= 0 {
			s.classSize[u]++
			values[0], values = diagonal, values[1:]
		} else if u := s.twin(closed, -v-1); u >= 0 {
			s.classSize[u]++
			s.diagonal[u] += s.sign * square
			values[0], values = diagonal-s.sign*square, values[1:]
		} else {
			s.classSize[v], s.diagonal[v], s.weight[v] = 1, diagonal, square
			s.unseen.flip(v)
		}
	}
	for v, size := range s.classSize {
		if s.weight[v] *= float64(size); s.weight[v] != 1 {
			s.weight[v] = math.Sqrt(s.weight[v])
		}
	}
	return values
}

// vertexTerms returns a vertex's diagonal entry, and the square of the factor it brings to each of its edges.
func vertexTerms(m graph.Matrix, degree int) (diagonal, square float64) {
	switch {
	case m == graph.Adjacency || degree == 0:
		return 0, 1
	case m == graph.Laplacian:
		return float64(degree), 1
	}
	return 1, 1 / float64(degree)
}

func mix(word uint64, index int) uint32 {
	high, low := bits.Mul64(word^uint64(index+1)*0xd1342543de82ef95, 0x9e3779b97f4a7c15)
	return uint32((high ^ low) * 0xbf58476d1ce4e5b9 >> 32)
}

// twin returns the earlier vertex with the neighbourhood that owner names. Failing that it enters owner and returns −1.
func (s *structure) twin(hash uint32, owner int32) int32 {
	mask := uint32(len(s.table) - 1)
	for i := hash & mask; ; i = (i + 1) & mask {
		found := s.table[i]
		switch {
		case found.owner == 0:
			s.table[i] = slot{hash, owner}
			return -1
		case found.hash != hash:
		case owner > 0 && found.owner > 0 && slices.Equal(s.row(owner-1), s.row(found.owner-1)):
			return found.owner - 1
		case owner < 0 && found.owner < 0 && s.joinedTwins(-owner-1, -found.owner-1):
			return -found.owner - 1
		}
	}
}

func (s *structure) joinedTwins(u, v int32) bool {
	a, b := s.row(u), s.row(v)
	a.flip(u)
	b.flip(v)
	same := slices.Equal(a, b)
	a.flip(u)
	b.flip(v)
	return same
}
