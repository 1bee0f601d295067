package fit

import (
	"specgrid/sim/design"
	"specgrid/spectral"
)

// eachReference visits every simulated candidate and criterion with the number of knots, and the numbers
// that a knot holds in its fine form and in one coarse form.
func (s *Search) eachReference(visit func(knots, fine, coarse int)) {
	cells := spectral.CellsFor(s.Matrix, s.N).Count()
	for _, c := range s.Candidates {
		if c.Graphs == 0 {
			continue
		}
		if c.Points > 0 {
			visit(c.Points, 0, s.N+cells)
			continue
		}
		lattice := Lattice(c.Axes)
		for _, name := range s.Criteria {
			switch distance := spectral.CriterionNamed(name); {
			case name == design.Likelihood:
				visit(lattice.Knots(), 2*c.Graphs*featureWidth, featureWidth*featureWidth)
			case distance.Smoothed:
				visit(lattice.seenBy(distance).Knots(), cells, cells/spectral.Merge)
			default:
				visit(lattice.Knots(), c.Graphs*s.N, s.N)
			}
		}
	}
}

// Memory estimates the bytes that a loaded ReferenceSet takes.
func (s *Search) Memory() (bytes int64) {
	s.eachReference(func(knots, fine, coarse int) {
		bytes += 8 * int64(knots) * int64(fine+(2+s.Groups)*coarse)
	})
	return bytes
}

// Effort estimates how many numbers the searches for one graph read.
func (s *Search) Effort() (numbers float64) {
	const closeKnots = 40
	s.eachReference(func(knots, fine, coarse int) {
		numbers += float64(knots*coarse) + float64(min(knots, closeKnots)*(fine+s.Groups*coarse))/float64(len(s.Candidates))
	})
	return numbers
}
