package local

import (
	"slices"

	"specgrid/sim/design"
	"specgrid/sim/fit"
	"specgrid/sim/model"
)

// Space maps the unit cube to a candidate's parameters. Along each axis, its Values lie at even steps.
type Space []design.Axis

// mostLevels is the most values of an axis that are fitted each on its own, as numbers of blocks must be.
const mostLevels = 12

// Levels returns the number of values of an axis that has only a few, and else 0.
func (s Space) Levels(axis int) int {
	if count := len(s[axis].Values); !s[axis].Continuous && count <= mostLevels {
		return count
	}
	return 0
}

// Snap moves each parameter, which must lie in its range, to the nearest value that its axis holds.
func (s Space) Snap(p fit.Point) {
	for a, axis := range s {
		if i, found := slices.BinarySearch(axis.Values, p[a]); !axis.Continuous && !found {
			if axis.Values[i]-p[a] > p[a]-axis.Values[i-1] {
				i--
			}
			p[a] = axis.Values[i]
		}
	}
}

// At returns the parameters at a point in the cube.
func (s Space) At(point []float64) fit.Point {
	p := make(fit.Point, len(s))
	for a, axis := range s {
		values := axis.Values
		if !axis.Continuous {
			p[a] = values[min(len(values)-1, int(point[a]*float64(len(values))))]
			continue
		}
		position := point[a] * float64(len(values)-1)
		below := min(int(position), len(values)-2)
		x := model.Round(values[below]+float64((position-float64(below))*(values[below+1]-values[below])), 7)
		if p[a] = max(values[0], min(values[len(values)-1], x)); point[a] == 1 {
			p[a] = values[len(values)-1]
		}
	}
	return p
}

// Halton returns point i of Halton's sequence, which fills a box evenly however many points are taken. The box has
// that width and lies about centre, as far as it can inside the cube. It holds every level of an axis of a few values.
func (s Space) Halton(i int, centre []float64, width float64) []float64 {
	point := make([]float64, len(s))
	for a, axis := range s {
		point[a] = halton(i, a)
		if centre != nil && s.Levels(a) == 0 {
			point[a] = max(0, min(1-width, centre[a]-width/2)) + float64(width*point[a])
		}
		if count := float64(len(axis.Values)); !axis.Continuous {
			point[a] = (float64(int(point[a]*count)) + 0.5) / count
		}
	}
	return point
}

// halton returns the radical inverse of i+1 in the prime base of an axis: its digits, reversed behind the radix mark.
func halton(i, axis int) float64 {
	base, mirrored, unit := [...]int{2, 3, 5, 7, 11, 13, 17}[axis], 0, 1
	for i++; i > 0; i /= base {
		mirrored, unit = mirrored*base+i%base, unit*base
	}
	return float64(mirrored) / float64(unit)
}

// Box returns point i of Halton's sequence in a box of up to seven axes.
func Box(i int, low, high []float64) []float64 {
	point := make([]float64, len(low))
	for a := range point {
		point[a] = low[a] + float64(halton(i, a)*(high[a]-low[a]))
	}
	return point
}
