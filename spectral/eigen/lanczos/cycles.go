package lanczos

import (
	"slices"

	"specgrid/spectral/eigen/lanczos/internal/lanes"
)

// The common neighbours that u has with all vertices are the sum of the rows of u's neighbours. The sums for a group
// of vertices are formed together, by the mailman algorithm (Liberty and Zucker, 2009): each row is added just once, to
// the sum for the subset of the group that its vertex is joined to.
const (
	groupSize     = 4
	groupsPerTile = 64 / groupSize
	// A panel is lanes.Members columns of the matrix. It stays in the cache while the groups of so many tiles pass.
	tilesPerPass = 2 * lanes.Count
)

// subsets lists the rows to add up for each subset of a group, in whole batches.
type subsets [1 << groupSize][]uint16

// cycleCounter counts the cycles of a bit matrix. Its vectors come first, where they are aligned with the cache lines.
type cycleCounter struct {
	// sums has the counts for each subset, and then room for the row of the matrix that goes with them.
	sums [1 << groupSize][lanes.Digits + 1]lanes.Words
	// shared is what lanes.AddShared makes of the sums for all single vertices.
	shared [(lanes.Digits + 1) * (lanes.Digits + 2) / 2]lanes.Words
	// panel begins with a row of zeros, which fills up the batches.
	panel  []lanes.Words
	groups [tilesPerPass][groupsPerTile]subsets
	// lists holds the subsets of groups, and dealt those of a few groups before they are packed.
	lists, dealt []uint16
}

func (c *cycleCounter) count(d *dense) cycles {
	clear(c.shared[:])
	c.panel, c.dealt = resize(c.panel, 1+d.rows), resize(c.dealt, (d.rows+lanes.Batch)*dealtTogether<<groupSize)
	c.lists = slices.Grow(c.lists[:0], tilesPerPass*groupsPerTile*(d.rows+lanes.Batch<<groupSize))
	for first := 0; first < d.rows/64; first += tilesPerPass {
		end := min(first+tilesPerPass, d.rows/64)
		c.lists = c.lists[:0]
		for t := first; t < end; t++ {
			c.listRows(&c.groups[t-first], d.tile(t)[:64*t+64])
		}
		for left := 0; left < end; left += lanes.Count {
			d.copyPanel(c.panel[1:][:64*end], left)
			for t := max(first, left); t < end; t++ {
				for g := range groupsPerTile {
					c.addGroup(&c.groups[t-first][g], 64*t+g*groupSize, 64*left)
				}
			}
		}
	}
	return c.total()
}

// listRows lists the rows of a tile, which ends with the rows of its own columns, for each group of those columns.
func (c *cycleCounter) listRows(groups *[groupsPerTile]subsets, tile []uint64) {
	others, room := len(tile)-64, len(c.dealt)/(dealtTogether<<groupSize)
	// A row counts only for the columns above it.
	own := [64]uint64(tile[others:])
	for i := range own {
		own[i] &^= below(i + 1)
	}
	for first := 0; first < len(groups); first += dealtTogether {
		var next [dealtTogether][1 << groupSize]int
		for list := range dealtTogether << groupSize {
			next[list>>groupSize][list%(1<<groupSize)] = list * room
		}
		starts := next
		dealRows(c.dealt, &next, tile[:others], 1, first*groupSize)
		dealRows(c.dealt, &next, own[:], 1+others, first*groupSize)
		for g := range next {
			for subset := 1; subset < len(next[g]); subset++ {
				start := len(c.lists)
				c.lists = append(c.lists, c.dealt[starts[g][subset]:next[g][subset]]...)
				c.lists = append(c.lists, make([]uint16, -len(c.lists)&(lanes.Batch-1))...)
				groups[first+g][subset] = c.lists[start:]
			}
		}
	}
}

// dealtTogether groups take twice as long one by one, since each row then waits for the place that the last one left.
const dealtTogether = 4

// dealRows numbers words from first on. For each group from shift on, it writes a number at the next place for the
// group's bits in its word. Inlined, its loop would run short of registers.
//
//go:noinline
func dealRows(dealt []uint16, next *[dealtTogether][1 << groupSize]int, words []uint64, first, shift int) {
	for i, word := range words {
		word >>= shift & 63
		deal := func(g int) {
			subset := word >> (g * groupSize) % (1 << groupSize)
			at := next[g][subset]
			dealt[at], next[g][subset] = uint16(first+i), at+1
		}
		deal(0)
		deal(1)
		deal(2)
		deal(3)
	}
}

// copyPanel copies the tiles from left on. The last tile stands in for any beyond it, whose columns never count.
func (d *dense) copyPanel(panel []lanes.Words, left int) {
	var tiles [lanes.Count][]uint64
	for i := range tiles {
		tiles[i] = d.tile(min(left+i, d.rows/64-1))
	}
	for v := range panel {
		p := &panel[v]
		p[0], p[1], p[2], p[3] = tiles[0][v], tiles[1][v], tiles[2][v], tiles[3][v]
		p[4], p[5], p[6], p[7] = tiles[4][v], tiles[5][v], tiles[6][v], tiles[7][v]
	}
}

// addGroup counts the common neighbours of a group, from first on, with those of the panel, from left on.
func (c *cycleCounter) addGroup(group *subsets, first, left int) {
	sum := func(subset int) *lanes.Counts { return (*lanes.Counts)(c.sums[subset][:]) }
	for subset := 1; subset < len(group); subset++ {
		lanes.CountMembers(sum(subset), c.panel, group[subset])
	}
	for member := groupSize - 1; member >= 0; member-- {
		// The subsets that have this member add up to its own sum, and then count as those without it.
		u, own := first+member, 1<<member
		for others := 1; others < own; others++ {
			lanes.AddCounts(sum(own), sum(own+others))
			lanes.AddCounts(sum(others), sum(own+others))
		}
		// Only the columns below u count.
		for i := (u - left) / 64; i < lanes.Count; i++ {
			for digit := range lanes.Digits {
				sum(own)[digit][i] &= below(u - left - 64*i)
			}
		}
		c.sums[own][lanes.Digits] = c.panel[1+u]
		lanes.AddShared(c.shared[:], c.sums[own][:])
	}
}

// total weighs what the digits of the counts share with each other and with the matrix.
func (c *cycleCounter) total() (total cycles) {
	shared := func(i, j int) (count uint64) {
		for _, part := range c.shared[i*(i+1)/2+j] {
			count += part
		}
		return count
	}
	for i := range lanes.Digits {
		total.joined += shared(lanes.Digits, i) << i
		total.pairs += shared(i, i) * (1<<i - 1) << i / 2
		for j := range i {
			total.pairs += shared(i, j) << (i + j)
		}
	}
	return total
}
