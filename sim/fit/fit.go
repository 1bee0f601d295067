// Package fit finds the model and parameters whose spectra are closest to an observed one.
// A ReferenceSet holds the references of a list of candidates; each goroutine fits through a Fitter of its own.
package fit

import (
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/spectral/graph"
)

// MaxGroups is the most jackknife groups.
const MaxGroups = 10

// Search says what graphs of one size are compared with, and how.
type Search struct {
	Matrix graph.Matrix
	N      int
	// Unscaled compares eigenvalues as they are, as the Kesten-McKay fit does.
	Unscaled bool
	// Criteria and Candidates are referred to by their index here. The model of Candidates[i] is Models[i].
	Criteria   []string
	Candidates []design.Candidate
	Models     []*model.Model
	// Penalty is added to a distance for each searched parameter when candidates are compared.
	Penalty float64
	// Groups is the number of jackknife groups, or 0. Reference graph i of a point is in group i mod Groups.
	Groups int
}

// Point holds a value for each of a candidate's axes. In a Choice, zeros pad it to the most that any candidate has.
type Point []float64

// Choice is the outcome of a fit.
type Choice struct {
	Outcome
	// Distance is without the penalty. Under Likelihood it is −log of the mean likelihood over the grid.
	Distance float64
	// Low, High and Probability come from Likelihood: a 95% interval and the candidate's posterior probability.
	Low, High   Point
	Probability float64
	// LeftOut holds the outcome without each group of reference graphs: Candidate among several, else Estimates.
	LeftOut []Outcome
}

// Outcome is the part of a Choice that the jackknife repeats.
type Outcome struct {
	Candidate int
	Estimates Point
}

// NewChoice returns a Choice for a Fitter to fill.
func (s *Search) NewChoice() Choice {
	axes := 0
	for _, c := range s.Candidates {
		axes = max(axes, len(c.Axes))
	}
	point := func() Point { return make(Point, axes) }
	c := Choice{Outcome: Outcome{Estimates: point()}, Low: point(), High: point()}
	for range s.Groups {
		c.LeftOut = append(c.LeftOut, Outcome{Estimates: point()})
	}
	return c
}

// settle records that no group changes the choice.
func (c *Choice) settle() {
	for g := range c.LeftOut {
		c.LeftOut[g].Candidate = c.Candidate
		copy(c.LeftOut[g].Estimates, c.Estimates)
	}
}

// resize returns a zeroed slice of length n, in the storage of s if that is large enough.
func resize[S ~[]E, E any](s S, n int) S {
	if cap(s) < n {
		return make(S, n)
	}
	clear(s[:n])
	return s[:n]
}
