package embedding

import "math/rand/v2"

// batch is how many steps are drawn at once. Their walks advance together, so that their cache misses overlap.
const batch = 512

// sampler draws the steps of the training.
type sampler struct {
	*chain
	aliases      []alias
	random       *rand.Rand
	starts, ends [batch]int32
	steps        [batch]step
}

// draw fills s.steps. No walk needs a coin of its own: after each move the first 85% go on, rounded up or down at
// random. Once they are shuffled, each has a geometric length.
func (s *sampler) draw() {
	r := s.newLCG()
	for i := range s.starts {
		r = r.next()
		s.starts[i] = r.below(s.n)
	}
	s.ends = s.starts
	for moving := s.goingOn(batch); moving > 0; moving = s.goingOn(moving) {
		if s.aliases == nil {
			s.advance(s.ends[:moving])
		} else {
			s.advanceWeighted(s.ends[:moving])
		}
	}
	for i := range s.steps {
		a, b := r.next(), r.next().next()
		c := b.next()
		r = c.next()
		other := &s.steps[r.below(i+1)]
		s.steps[i] = *other
		other[0], other[1], other[2], other[3], other[4] = s.starts[i], s.ends[i], a.below(s.n), b.below(s.n), c.below(s.n)
	}
}

// goingOn returns a number whose mean is damping · walks.
func (s *sampler) goingOn(walks int) int {
	return int((uint64(float64(walks)*(damping*(1<<32))) + uint64(s.random.Uint32())) >> 32)
}

// advance moves each walk to a uniform neighbour.
func (s *sampler) advance(walks []int32) {
	r, start, neighbors := s.newLCG(), s.Start, s.Neighbors
	for i, at := range walks {
		r = r.next()
		first := start[at]
		walks[i] = neighbors[first+int(r.below(start[int(at)+1]-first))]
	}
}

func (s *sampler) advanceWeighted(walks []int32) {
	r := s.newLCG()
	for i, at := range walks {
		column := r.next()
		r = column.next()
		arc := s.Start[at] + int(column.below(s.Start[at+1]-s.Start[at]))
		next := s.aliases[arc].other
		if own := s.Neighbors[arc]; r.bits() < s.aliases[arc].keep {
			next = own
		}
		walks[i] = next
	}
}

// lcg is Knuth's linear congruential generator of MMIX, since those of math/rand cost more than the move that they would
// choose. Only its upper half is used, and it is seeded anew within a few thousand draws.
type lcg uint64

func (s *sampler) newLCG() lcg  { return lcg(s.random.Uint64()) }
func (r lcg) next() lcg         { return r*6364136223846793005 + 1442695040888963407 }
func (r lcg) bits() uint32      { return uint32(r >> 32) }
func (r lcg) below(n int) int32 { return int32(uint64(r.bits()) * uint64(n) >> 32) }
