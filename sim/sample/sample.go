// Package sample turns the spectra of a set of subjects into what the tests of groups take.
package sample

import (
	"slices"
	"sync"

	"specgrid/sim/fit"
	"specgrid/spectral"
	"specgrid/spectral/graph"
	"specgrid/spectral/pairwise"
)

// rounding is the share of the largest eigenvalue below which two spectra do not differ. Without it a test would
// find the solver's rounding, as in the second moments of graphs that have the same number of edges.
const rounding = 1e-10

var l1CDF = spectral.CriterionNamed("l1-cdf")

// Sample is a set of spectra.
type Sample struct {
	// Scaled holds the spectra as they are compared.
	Scaled [][]float64
	// Distances computes the matrix at its first call.
	Distances func() *pairwise.Matrix
	// Features returns each of fit.FeatureNames for each subject.
	Features func() [][]float64
}

// New takes ascending, unscaled spectra, and keeps them.
func New(spectra [][]float64, m graph.Matrix, scale spectral.Scaling) *Sample {
	s := &Sample{Scaled: make([][]float64, len(spectra))}
	for i, spectrum := range spectra {
		s.Scaled[i] = scale.Apply(m, spectrum)
	}
	s.Distances = sync.OnceValue(func() *pairwise.Matrix { return pairwise.New(len(spectra), s.Distance) })
	s.Features = sync.OnceValue(func() [][]float64 { return features(spectra, m) })
	return s
}

func size(sorted []float64) float64 { return max(-sorted[0], sorted[len(sorted)-1]) }

// Distance is the l1-cdf distance between two subjects.
func (s *Sample) Distance(i, j int) (distance float64) {
	a, b := s.Scaled[min(i, j)], s.Scaled[max(i, j)]
	if len(a) == len(b) {
		distance = l1CDF.Distance(a, b)
	} else {
		distance = l1CDF.Between(a, b)
	}
	if distance <= rounding*size(a) {
		return 0
	}
	return distance
}

// features returns each of fit.FeatureNames for each subject.
func features(spectra [][]float64, m graph.Matrix) [][]float64 {
	all, largest := make([][]float64, len(fit.FeatureNames)), 0.0
	for _, spectrum := range spectra {
		for f, value := range fit.Features(spectrum, m) {
			all[f] = append(all[f], value)
		}
		largest = max(largest, size(spectrum))
	}
	for _, values := range all {
		if slices.Max(values)-slices.Min(values) <= rounding*largest {
			clear(values)
		}
	}
	return all
}
