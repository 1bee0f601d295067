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
	n, edges, words int
	bits            []uint64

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

func (s *structure) row(v int32) set { return s.bits[int(v)*s.words:][:s.words] }

func (s *structure) load(g *graph.Graph) error {
	n, words := g.N, (g.N+63)/64
	s.n, s.edges, s.words, s.bits = n, len(g.Edges), words, cleared(s.bits, 64*words*words)
	rows := s.bits
	for _, e := range g.Edges {
		u, v := uint(e.U), uint(e.V)
		if u >= v || v >= uint(n) {
			return invalidEdge(e, n)
		}
		rows[u*uint(words)+v/64] |= 1 << (v % 64)
	}
	if len(g.Edges) > 64*words*words {
		s.mirror()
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

func invalidEdge(e graph.Edge, n int) error {
	return fmt.Errorf("edge %d-%d does not belong in a simple graph on %d vertices", e.U, e.V, n)
}

// mirror copies the bits above the diagonal to below it, 64 × 64 at a time.
func (s *structure) mirror() {
	for i := range s.words {
		for j := i; j < s.words; j++ {
			var square [64]uint64
			from, to := s.bits[64*i*s.words+j:], s.bits[64*j*s.words+i:]
			for r := range square {
				square[r] = from[r*s.words]
			}
			for half, mask := 32, uint64(1<<32-1); half > 0; half, mask = half/2, mask^mask<<(half/2) {
				for r := 0; r < 64; r = (r + half + 1) &^ half {
					swap := (square[r&63]>>(half&63) ^ square[(r+half)&63]) & mask
					square[r&63] ^= swap << (half & 63)
					square[(r+half)&63] ^= swap
				}
			}
			for r, word := range square {
				to[r*s.words] |= word
			}
		}
	}
}

// mergeTwins keeps one vertex of each class with the same neighbours, whether joined to each other or not.
// The difference of two twins is an eigenvector, so each vertex dropped has a known eigenvalue. These go to
// the start of values, and the rest of values is returned.
func (s *structure) mergeTwins(m graph.Matrix, values []float64) []float64 {
	s.table = cleared(s.table, 8<<bits.Len(uint(s.n)))
	s.sign, s.unweighted = -1, m != graph.NormalizedLaplacian
	if m == graph.Adjacency {
		s.sign = 1
	}
	for v := range int32(s.n) {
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
		s.weight[v] = math.Sqrt(s.weight[v] * float64(size))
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
