// Package fit holds what the two ways of finding the parameters whose spectra are closest to an observed one have in
// common: parameter points, the result of a fit, and the features of a spectrum. Package grid searches grids of
// reference graphs, and package local regresses on graphs at scattered points.
package fit

import (
	"maps"

	"specgrid/sim/design"
	"specgrid/sim/model"
)

// MaxGroups is the most jackknife groups.
const MaxGroups = 10

// Point holds a value for each of a candidate's axes. In a Choice, zeros pad it to the most that any candidate has.
type Point []float64

// Choice is the result of a fit.
type Choice struct {
	BestPoint
	// Distance is without the penalty. Under Likelihood it is −log of the mean likelihood over the grid.
	Distance float64
	// Low, High and Probability come from Likelihood: a 95% interval and the candidate's posterior probability.
	Low, High   Point
	Probability float64
	// LeftOut holds the best point without each group of reference graphs. With several candidates its Candidate
	// is the one that is repeated, and with one its Estimates are.
	LeftOut []BestPoint
}

// BestPoint is the part of a Choice that the jackknife repeats.
type BestPoint struct {
	Candidate int
	Estimates Point
}

// ValuesAt returns the parameters of a candidate's model at a point.
func ValuesAt(c design.Candidate, p Point) model.Values {
	values := model.Values{}
	maps.Copy(values, c.Fixed)
	for a, axis := range c.Axes {
		values[axis.Name] = model.Value{p[a]}
	}
	return values
}
