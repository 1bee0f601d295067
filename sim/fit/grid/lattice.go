package grid

import (
	"slices"

	"specgrid/sim/design"
	"specgrid/sim/fit"
)

// Lattice is a candidate's grid. Its points, and its knots, which are the simulated points, are each numbered
// with the last axis fastest. Without an axis it has one point.
type Lattice []design.Axis

func indexOf(a design.Axis, knot int) int { return min(knot*a.Stride, a.Size()-1) }

// around returns the knot at or below an index, and the weight of the knot after it.
func around(a design.Axis, index int) (knot int, weight float64) {
	if index == a.Size()-1 {
		return a.Knots() - 1, 0
	}
	knot = index / a.Stride
	below, above := a.At(indexOf(a, knot)), a.At(indexOf(a, knot+1))
	return knot, (a.At(index) - below) / (above - below)
}

// Knots returns the number of knots.
func (l Lattice) Knots() int {
	knots := 1
	for _, a := range l {
		knots *= a.Knots()
	}
	return knots
}

// Knot returns where a knot lies.
func (l Lattice) Knot(knot int) fit.Point {
	p := make(fit.Point, len(l))
	l.locate(p, l.pointOf(knot))
	return p
}

func (l Lattice) interpolated() bool {
	return slices.ContainsFunc(l, func(a design.Axis) bool { return a.Stride > 1 })
}

// pointOf returns the number of the point at which a knot lies.
func (l Lattice) pointOf(knot int) (point int) {
	spacing := 1
	for _, a := range slices.Backward(l) {
		knots := a.Knots()
		point, knot, spacing = point+spacing*indexOf(a, knot%knots), knot/knots, spacing*a.Size()
	}
	return point
}

// index returns a point's position along one axis.
func (l Lattice) index(point, axis int) int {
	for _, later := range l[axis+1:] {
		point /= later.Size()
	}
	return point % l[axis].Size()
}

// locate sets p to the values at a point.
func (l Lattice) locate(p fit.Point, point int) {
	clear(p)
	for a, axis := range l {
		p[a] = axis.At(l.index(point, a))
	}
}

// corner is a knot's share in an interpolated point.
type corner struct {
	knot   int
	weight float64
}

// corners returns the knots that a point is a multilinear blend of, in ascending order: one if it is a knot.
func (l Lattice) corners(storage []corner, point int) []corner {
	corners := append(storage[:0], corner{0, 1})
	for a, axis := range l {
		knot, weight := around(axis, l.index(point, a))
		for i := len(corners) - 1; i >= 0; i-- {
			c := corner{corners[i].knot*axis.Knots() + knot, corners[i].weight}
			if corners[i] = (corner{c.knot, c.weight * (1 - weight)}); weight > 0 {
				corners = slices.Insert(corners, i+1, corner{c.knot + 1, c.weight * weight})
			}
		}
	}
	return corners
}
