package grid

import (
	"specgrid/sim/design"
	"specgrid/sim/fit"
	"specgrid/spectral"
)

// eachReference visits every simulated candidate and criterion with the number of knots, and the numbers
// that a knot holds in its fine form and in one coarse form.
func (p *Problem) eachReference(visit func(knots, fine, coarse int)) {
	cells := spectral.CellsFor(p.Matrix, p.N).Count()
	for _, c := range p.Candidates {
		if c.Graphs == 0 {
			continue
		}
		if c.Points > 0 {
			visit(c.Points, 0, p.N+cells)
			continue
		}
		lattice := Lattice(c.Axes)
		for _, name := range p.Criteria {
			switch distance := spectral.CriterionNamed(name); {
			case name == design.Likelihood:
				visit(lattice.Knots(), 2*c.Graphs*fit.FeatureWidth, fit.FeatureWidth*fit.FeatureWidth)
			case distance.Smoothed:
				visit(lattice.forCriterion(distance).Knots(), cells, cells/spectral.Merge)
			default:
				visit(lattice.Knots(), c.Graphs*p.N, p.N)
			}
		}
	}
}

// Memory estimates the bytes that a loaded ReferenceSet takes.
func (p *Problem) Memory() (bytes int64) {
	p.eachReference(func(knots, fine, coarse int) {
		bytes += 8 * int64(knots) * int64(fine+(2+p.Groups)*coarse)
	})
	return bytes
}

// Effort estimates how many numbers the searches for one graph read.
func (p *Problem) Effort() (numbers float64) {
	const closeKnots = 40
	p.eachReference(func(knots, fine, coarse int) {
		numbers += float64(knots*coarse) + float64(min(knots, closeKnots)*(fine+p.Groups*coarse))/float64(len(p.Candidates))
	})
	return numbers
}
