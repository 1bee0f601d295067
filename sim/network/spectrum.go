package network

import (
	"context"
	"fmt"

	"specgrid/spectral/eigen"
	"specgrid/spectral/eigen/lanczos"
	"specgrid/spectral/graph"
)

const (
	// ExactLimit is the most vertices at which a single spectrum is exact unless the user says otherwise.
	ExactLimit = 10000
	// MaxExactVertices keeps an exact spectrum from taking more than about 10 GB, in every command and study.
	MaxExactVertices = 50_000
)

// Approximate says whether a graph of n vertices gets a Lanczos spectrum. The method is "exact", "lanczos", or
// empty for exact spectra up to limit. Uneven weights defeat the Lanczos method, so a weighted graph gets it only by name.
func Approximate(method string, n, limit int, weighted bool) (bool, error) {
	approximate := method == "lanczos" || (method == "" && n > limit && !weighted)
	if !approximate && n > MaxExactVertices {
		return false, fmt.Errorf("an exact spectrum is limited to %d vertices, and the graph has %d; use the lanczos spectrum", MaxExactVertices, n)
	}
	return approximate, nil
}

// Spectrum returns the ascending, unscaled eigenvalues of a graph. The method is "exact", "lanczos", or
// empty to choose by size.
func Spectrum(ctx context.Context, g *graph.Graph, m graph.Matrix, method string, threads int) (values []float64, approximated bool, err error) {
	if approximated, err = Approximate(method, g.N, ExactLimit, g.Weights != nil); err != nil {
		return nil, false, err
	}
	values = make([]float64, g.N)
	if approximated {
		return values, true, (&lanczos.Solver{Context: ctx}).Spectrum(g, m, 1, values)
	}
	return values, false, (&eigen.Solver{Threads: threads, Context: ctx}).Spectra([]*graph.Graph{g}, m, [][]float64{values})
}
