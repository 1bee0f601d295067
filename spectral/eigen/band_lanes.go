package eigen

import "context"

// One step of a narrow band's sweep is a chain of short sums, which leaves most of the processor idle. So at the
// bandwidth laneBand all sweeps under way take a step together, one in each vector lane. Each is two steps behind the
// one before it, which puts their windows a period of columns apart. The entries of such columns are stored side by side.
const (
	laneBand = 8
	period   = 2*laneBand - 1
)

// laneChaser is band.chase for that many lanes, a multiple of 8. Column j of the first lane's window starts at
// entries[columns[j]]. The numbers of a column, and those of a state, are stride apart. scratch holds two tiles.
type laneChaser func(entries []float64, columns []int, stride int, state, scratch []float64, lanes int)

// shapeLanes returns the size of the band.
func (c *band) shapeLanes() int {
	// The spare lanes hold zeros. An odd number of cache lines spreads a window over the cache's sets.
	c.stride = roundUp(c.n/period+10, 8) | 8
	return period * 2 * laneBand * c.stride
}

// laneStart returns the place of a column's diagonal entry.
func (c *band) laneStart(column int) int { return column%period*2*laneBand*c.stride + column/period }

func (c *band) reduceLanes(ctx context.Context) {
	// A state moves up a lane whenever its window passes a multiple of period, so their origin moves down.
	origin := (1 + 2*laneBand*c.n) / period
	c.states = aligned(c.states, 2*tile+origin+(laneBand+1)*c.stride)
	scratch, states := c.states[:2*tile], c.states[2*tile:]
	for step, first := 0, 1; step < 2*c.n && (step%64 > 0 || ctx.Err() == nil); step++ {
		// The windows start at the columns first + period·lane. The lanes before the newest sweep's have τ = 0.
		sweep := step / 2
		newest := (sweep + 1 + step%2*laneBand) / period
		if step%2 == 0 {
			c.launchLane(sweep, states[origin+newest:])
		}
		for j := range c.columns {
			c.columns[j] = c.laneStart(first + j)
		}
		from := newest &^ 7
		if lanes := roundUp((c.n-first+period-1)/period, 8) - from; lanes > 0 {
			c.kernels.chaseLanes(c.entries[from:], c.columns[:], c.stride, states[origin+from:], scratch, lanes)
		}
		if first += laneBand; first >= period {
			first, origin = first-period, origin-1
			for i := range laneBand + 1 {
				states[origin+i*c.stride] = 0
			}
		}
	}
}

// launchLane is launch. It clears the one entry of the column that would start a sweep in an idle lane.
func (c *band) launchLane(sweep int, state []float64) {
	column, square := c.entries[c.laneStart(sweep):], 0.0
	for i := range laneBand {
		x := column[(1+i)*c.stride]
		state[i*c.stride], square = x, square+x*x
	}
	c.d[sweep], c.squares[sweep], column[laneBand*c.stride] = 2*column[0], square, 0
	_, state[laneBand*c.stride] = householder(&state[0], square)
}
