package wild

import "math"

// BlockDraws is the number of draws in a block.
const BlockDraws = 128

// Draws names the sign vectors of a test. Get it from Design.Draws.
type Draws struct {
	Seed uint64
	// Count leaves out the observed signs, so a p-value is a multiple of 1 / (Count + 1).
	Count int
	// Every says that the draws are all other sign vectors, up to a flip of all signs. Seed is then 0.
	// A block depends on Seed and Every, and not on Count.
	Every bool
}

// Draws returns the wanted number of random sign vectors, or every one if those are no more.
func (d *Design) Draws(seed uint64, wanted int) Draws {
	if d.Units < 32 && 1<<(d.Units-1)-1 <= wanted {
		return Draws{Count: 1<<(d.Units-1) - 1, Every: true}
	}
	return Draws{Seed: seed, Count: wanted}
}

// Blocks is the number of blocks that hold the draws. The last is filled up with draws that no p-value counts.
func (w Draws) Blocks() int { return (w.Count + BlockDraws - 1) / BlockDraws }

// signs returns a row for each draw of a block, with 1 or −1 for each unit.
func (w Draws) signs(ranks []int, block int) []float64 {
	signs := make([]float64, BlockDraws*len(ranks))
	for first := 0; first < BlockDraws; first += 64 {
		start := uint64(block*BlockDraws + first)
		key := mix(mix(w.Seed) + start)
		for u, rank := range ranks {
			flips := mix(key ^ mix(uint64(rank)))
			if w.Every {
				flips = 0
				for k := range uint64(64) {
					flips |= (start + k + 1) >> u & 1 << k
				}
			}
			for k := range 64 {
				signs[(first+k)*len(ranks)+u] = math.Float64frombits(math.Float64bits(1) | flips>>k<<63)
			}
		}
	}
	return signs
}

// mix is a step of SplitMix64.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
