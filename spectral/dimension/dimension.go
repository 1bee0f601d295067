// Package dimension measures the spectral dimension of a graph: the d for which the lowest eigenvalues of its
// normalized Laplacian grow like those of a d-dimensional manifold, as rank^(2/d).
package dimension

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"specgrid/spectral/eigen"
	"specgrid/spectral/eigen/lanczos"
	"specgrid/spectral/graph"
	"specgrid/spectral/internal/component"
)

const (
	// ExactLimit is the size of the largest component whose dimension comes from its exact spectrum.
	ExactLimit = 5000

	fewestVertices = 50
	samples        = 100
	// leastEigenvalue stands well clear of rounding, which is about 1e-15.
	leastEigenvalue = 1e-13
)

var (
	// ErrTooSmall says that the largest component has too few vertices.
	ErrTooSmall = errors.New("too little to fit a spectral dimension, which needs 50 connected vertices")
	// ErrFlat says that the eigenvalues in the fit are all equal, as in a star or a complete graph.
	ErrFlat = errors.New("the lowest eigenvalues are all equal, so the spectral dimension is infinite")
	// ErrUnresolved says that weak edges bring the lowest eigenvalues too close to 0 to compute their logarithms.
	ErrUnresolved = lanczos.ErrUnresolved
)

// Result is the spectral dimension of a graph's largest connected component.
type Result struct {
	Dimension float64
	// Vertices is the size of that component.
	Vertices int
	// Approximate says whether it has more than ExactLimit vertices.
	Approximate bool
}

// Of returns the spectral dimension of g. It depends on the graph alone. A negative weight gives
// graph.ErrNegativeWeight.
func Of(ctx context.Context, g *graph.Graph) (Result, error) {
	if err := graph.NormalizedLaplacian.Check(g); err != nil {
		return Result{}, err
	}
	if g.N > 0 {
		g = component.Split(g)[0]
	}
	result := Result{Vertices: g.N, Approximate: g.N > ExactLimit}
	if g.N < fewestVertices {
		return result, fmt.Errorf("the largest component has %d vertices: %w", g.N, ErrTooSmall)
	}
	var eigenvalue func(rank int) float64
	var err error
	if result.Approximate {
		eigenvalue, err = lowest(ctx, g)
	} else {
		eigenvalue, err = all(ctx, g)
	}
	if err == nil && g.Weights != nil && eigenvalue(max(2, g.N/(100*samples))) < leastEigenvalue {
		err = ErrUnresolved
	}
	if err == nil {
		result.Dimension, err = fit(g.N, eigenvalue)
	}
	return result, cmp.Or(ctx.Err(), err)
}

// highestRank is where the fit ends: at 1% of the spectrum, but not before the tenth eigenvalue.
func highestRank(n int) float64 { return max(float64(n)/100, 10) }

func all(ctx context.Context, g *graph.Graph) (func(rank int) float64, error) {
	values := make([]float64, g.N)
	err := (&eigen.Solver{Context: ctx}).Spectra([]*graph.Graph{g}, graph.NormalizedLaplacian, [][]float64{values})
	return func(rank int) float64 { return values[rank-1] }, err
}

// lowest counts eigenvalues by elimination where that is cheap. Those are the thin graphs, whose lowest
// eigenvalues are too close to zero for the Lanczos method, which takes the others.
func lowest(ctx context.Context, g *graph.Graph) (func(rank int) float64, error) {
	if f, ok := planFactor(g); ok {
		return newSlicer(ctx, f).eigenvalue, nil
	}
	values := make([]float64, int(highestRank(g.N))+1)
	err := (&lanczos.Solver{Context: ctx}).Lowest(g, 1, values)
	return func(rank int) float64 { return values[rank-1] }, err
}

// fit returns 2 over the slope of log eigenvalue on log rank. Ranks count from 1.
func fit(n int, eigenvalue func(rank int) float64) (float64, error) {
	var logRanks, logValues []float64
	for j := 1; j <= samples; j++ {
		rank := highestRank(n) * float64(j) / samples
		if rank < 2-1e-9 {
			continue
		}
		below := int(rank + 1e-9)
		value := eigenvalue(below)
		if share := rank - float64(below); share > 1e-9 {
			value += share * (eigenvalue(below+1) - value)
		}
		logRanks, logValues = append(logRanks, math.Log(rank)), append(logValues, math.Log(value))
	}
	_, slope := stat.LinearRegression(logRanks, logValues, nil, false)
	if !(slope > 1e-9) {
		return 0, ErrFlat
	}
	return 2 / slope, nil
}
