package grid

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim/fit/internal/numeric"
)

// boxKnots is the number of consecutive knots in a box.
const boxKnots = 16

// boxes encloses the coarse forms of neighbouring knots, so that one comparison can rule them all out.
type boxes struct {
	// corners holds two rows for each box: its least and its greatest entries.
	corners []float64
	// across is the distance between a box's two corners, and NaN for a box whose knots are all empty.
	across []float64
}

func (d *distance) enclose(r *references) (b boxes) {
	b.corners = make([]float64, (len(r.ready)+boxKnots-1)/boxKnots*2*d.width)
	for corners := range slices.Chunk(b.corners, 2*d.width) {
		low, high, across := corners[:d.width], corners[d.width:], math.NaN()
		first, empty := len(b.across)*boxKnots, true
		for knot := first; knot < min(first+boxKnots, len(r.ready)); knot++ {
			if r.ready[knot] == nil {
				continue
			}
			row := r.coarse[knot*d.width:][:d.width]
			if empty {
				copy(low, row)
				copy(high, row)
			}
			for i, x := range row {
				low[i], high[i] = min(low[i], x), max(high[i], x)
			}
			empty = false
		}
		if !empty {
			across = d.Distance(low, high)
		}
		b.across = append(b.across, across)
	}
	return b
}

// bounds holds lower bounds on the distances from one graph to a candidate's knots. Those of a box's knots are
// computed only when it is opened.
type bounds struct {
	*references
	boxes, knots []float64
	// opened lists the open boxes. Their entries in boxes are infinite.
	opened []int
	// leastKnot is the first knot with the least bound among the open boxes, and least is that bound.
	// next is the closed box with the least bound.
	leastKnot, next int
	least           float64
}

func (b *bounds) reset(s *minimiser, r *references) {
	b.references, b.opened, b.leastKnot, b.least = r, b.opened[:0], 0, math.Inf(1)
	b.knots = slices.Grow(b.knots[:0], len(r.ready))[:len(r.ready)]
	corners := numeric.Resize(b.boxes, 2*len(r.across))
	s.d.Rows(corners, s.coarse, r.corners)
	b.boxes = corners[:len(r.across)]
	for box, across := range r.across {
		toLow, toHigh := corners[2*box], corners[2*box+1]
		// The margin keeps rounding from lifting a box's bound above that of one of its knots.
		b.boxes[box] = s.coarseOffset + s.d.Least(toLow, toHigh, across) - 1e-12*(math.Abs(toLow)+math.Abs(toHigh))
		if math.IsNaN(across) {
			b.boxes[box] = math.Inf(1)
		}
	}
	b.next = floats.MinIdx(b.boxes)
}

// lowest returns a lower bound for all knots, and whether no closed box can hold a knot with a lower one than leastKnot.
func (b *bounds) lowest() (bound float64, settled bool) {
	closed := b.boxes[b.next]
	return min(closed, b.least), closed > b.least || math.IsInf(closed, 1)
}

// knotsOf returns the first knot of a box, and the one after its last.
func (b *bounds) knotsOf(box int) (from, to int) {
	return box * boxKnots, min((box+1)*boxKnots, len(b.knots))
}

func (b *bounds) open(s *minimiser, box int) {
	from, to := b.knotsOf(box)
	s.d.Rows(b.knots[from:to], s.coarse, b.coarse[from*s.d.width:to*s.d.width])
	for knot := from; knot < to; knot++ {
		if b.knots[knot] += s.coarseOffset; b.ready[knot] == nil {
			b.knots[knot] = math.Inf(1)
		}
		if bound := b.knots[knot]; bound < b.least || bound == b.least && knot < b.leastKnot {
			b.leastKnot, b.least = knot, bound
		}
	}
	b.boxes[box], b.opened = math.Inf(1), append(b.opened, box)
}

// tighten opens the closed box with the least bound.
func (b *bounds) tighten(s *minimiser) {
	b.open(s, b.next)
	b.next = floats.MinIdx(b.boxes)
}
