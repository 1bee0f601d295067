package model

import "specgrid/spectral"

// Law is the limit of a model's adjacency spectrum, as a function of one parameter.
type Law struct {
	Parameter string
	// Range returns the real values of the parameter for which the law exists.
	Range func(n int) (from, to float64)
	// At returns the law of the unscaled eigenvalues.
	At func(n int, parameter float64) spectral.Law
	// Unscaled says that the parameter is estimated from eigenvalues as they are, not divided by √n.
	Unscaled bool
	// Mirror, if set, returns the other value with the same law, if a graph of that edge density is nearer to it.
	Mirror func(parameter, density float64) float64
}
