// Package spectral compares spectra: kernel densities, limit laws and the criteria that measure distance
// between them. Every spectrum that it takes is ascending.
package spectral

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/graph"
)

// Scale is the factor by which the eigenvalues of an n-vertex graph are multiplied before they are compared.
func Scale(m graph.Matrix, n int) float64 {
	if m == graph.NormalizedLaplacian {
		return 1
	}
	return 1 / math.Sqrt(float64(n))
}

// Scaling says what divides the eigenvalues before spectra are compared. The zero value is ByVertices.
type Scaling string

const (
	// ByVertices is Scale. It suits dense graphs, and graphs of one size.
	ByVertices Scaling = "n"
	// ByDegree divides by the root mean square eigenvalue, which for an adjacency matrix is the root of the mean degree.
	// It suits graphs of any size, but takes their density out of the comparison.
	ByDegree Scaling = "degree"
	// Unscaled leaves the eigenvalues as they are.
	Unscaled Scaling = "none"
)

// Scalings lists every Scaling.
func Scalings() []Scaling { return []Scaling{ByVertices, ByDegree, Unscaled} }

// ScalingFor returns the default for graphs of these sizes. The normalized Laplacian does not grow with size.
func ScalingFor(m graph.Matrix, fewestVertices, mostVertices int) Scaling {
	if m != graph.NormalizedLaplacian && float64(mostVertices) > 1.25*float64(fewestVertices) {
		return ByDegree
	}
	return ByVertices
}

// Factor returns the number by which the eigenvalues of a spectrum are multiplied.
func (s Scaling) Factor(m graph.Matrix, spectrum []float64) float64 {
	if s == "" || s == ByVertices {
		return Scale(m, len(spectrum))
	}
	if length := floats.Norm(spectrum, 2); s == ByDegree && length > 0 {
		return math.Sqrt(float64(len(spectrum))) / length
	}
	return 1
}

// Apply returns a scaled copy of a spectrum.
func (s Scaling) Apply(m graph.Matrix, spectrum []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(spectrum)), s.Factor(m, spectrum), spectrum)
}

// Quantile interpolates linearly between order statistics, as R's default does.
func Quantile(sorted []float64, share float64) float64 {
	position := share * float64(len(sorted)-1)
	below := int(position)
	above := min(below+1, len(sorted)-1)
	return sorted[below] + (position-float64(below))*(sorted[above]-sorted[below])
}
