package eigen

import "math/bits"

const smallestBipartite = 32

// halvingPays says whether a bipartite block is reduced faster by its sides than as a whole. That reduction
// streams its matrix at every step, so it must fit the cache or be far smaller.
func halvingPays(smaller, larger int) bool { return smaller*larger <= 300_000 || 7*smaller <= larger }

// component is a connected part of the graph after twins are merged.
type component struct {
	// vertices are in the order of the block's rows.
	vertices  []int32
	bandwidth int
	// smallerSide is 0 unless the block is to be treated as bipartite. That side comes first.
	smallerSide int
}

// nextComponent takes the component of the first unseen vertex. It is valid until the next call.
func (s *structure) nextComponent(k *kernels) component {
	first := 0
	for s.unseen[first] == 0 {
		first++
	}
	copy(s.members, s.unseen)
	c := s.search(int32(first*64+bits.TrailingZeros64(s.unseen[first])), s.unseen)
	n := len(c.vertices)
	if c.bandwidth == 2 || k.bandFor(n, c.bandwidth/3) > 0 {
		// A search from the far end has narrower levels.
		c = s.search(c.vertices[n-1], s.members)
	}
	// Halving saves about as much as a band three times as wide would.
	if n >= smallestBipartite && c.bandwidth > 1 && k.bandFor(n, 3*c.bandwidth) == 0 {
		c.smallerSide = s.separateSides(c.vertices)
	}
	return c
}

// search lists vertices breadth first, as Cuthill and McKee do, and removes them from unseen.
func (s *structure) search(start int32, unseen set) component {
	order, count, bandwidth := s.order, 1, 0
	order[0] = start
	unseen.flip(start)
	for head := 0; head < count && count < s.bits.N; head++ {
		for i, word := range s.row(order[head]) {
			if word &= unseen[i]; word == 0 {
				continue
			}
			unseen[i] ^= word
			for ; word != 0; word &= word - 1 {
				order[count] = int32(i*64 + bits.TrailingZeros64(word))
				count++
			}
		}
		bandwidth = max(bandwidth, count-1-head)
	}
	return component{vertices: order[:count], bandwidth: bandwidth}
}

// separateSides checks that vertices, in the order of a search, are bipartite and share one diagonal entry.
// If so, and if halving pays, it puts the smaller side first and returns its size; otherwise it returns 0.
func (s *structure) separateSides(vertices []int32) int {
	clear(s.sides[0])
	clear(s.sides[1])
	var sizes [2]int
	for _, v := range vertices {
		var touches [2]uint64
		for i, word := range s.row(v) {
			touches[0] |= word & s.sides[0][i]
			touches[1] |= word & s.sides[1][i]
		}
		if touches[0] != 0 && touches[1] != 0 || s.diagonal[v] != s.diagonal[vertices[0]] {
			return 0
		}
		side := min(touches[0], 1)
		s.sides[side].flip(v)
		sizes[side]++
	}
	if sizes[1] < sizes[0] {
		s.sides[0], s.sides[1], sizes[0], sizes[1] = s.sides[1], s.sides[0], sizes[1], sizes[0]
	}
	if !halvingPays(sizes[0], sizes[1]) {
		return 0
	}
	vertices = vertices[:0]
	for _, side := range s.sides {
		for i, word := range side {
			for ; word != 0; word &= word - 1 {
				vertices = append(vertices, int32(i*64+bits.TrailingZeros64(word)))
			}
		}
	}
	return sizes[0]
}
