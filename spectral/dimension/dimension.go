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
	"specgrid/spectral/graph/component"
)

const (
	// ExactLimit is the size of the largest component whose dimension comes from its exact spectrum.
	ExactLimit = 5000

	// DefaultCutoff is the share of the spectrum that is fitted.
	DefaultCutoff = 0.01

	fewestVertices = 50
	fewestRanks    = 10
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
	// Cutoff is the share of the spectrum at which the fit ends.
	Cutoff float64
	// Shares and Eigenvalues are the fitted points. A share is a rank over Vertices.
	Shares, Eigenvalues []float64
	intercept           float64
}

// Fitted returns the eigenvalue that the fitted line gives at a share of the spectrum.
func (r Result) Fitted(share float64) float64 {
	return math.Exp(r.intercept + 2/r.Dimension*math.Log(share))
}

// CheckCutoff says whether a fit can end at that share of the spectrum.
func CheckCutoff(cutoff float64) error {
	if !(cutoff > 0 && cutoff <= 1) {
		return fmt.Errorf("the cutoff is a share of the spectrum, above 0 and at most 1, not %g", cutoff)
	}
	return nil
}

// Of returns the spectral dimension of g. It depends on the graph alone. A negative weight gives
// graph.ErrNegativeWeight.
func Of(ctx context.Context, g *graph.Graph) (Result, error) { return Below(ctx, g, DefaultCutoff) }

// Below is Of for another share of the spectrum. The fit never ends before the tenth eigenvalue.
func Below(ctx context.Context, g *graph.Graph, cutoff float64) (Result, error) {
	if err := cmp.Or(CheckCutoff(cutoff), graph.NormalizedLaplacian.Check(g)); err != nil {
		return Result{}, err
	}
	if g.N > 0 {
		g = component.Split(g)[0]
	}
	result := Result{Vertices: g.N, Approximate: g.N > ExactLimit}
	if g.N < fewestVertices {
		return result, fmt.Errorf("the largest component has %d vertices: %w", g.N, ErrTooSmall)
	}
	w := newWindow(g.N, cutoff)
	var eigenvalue func(rank int) float64
	var err error
	if result.Approximate {
		eigenvalue, err = lowest(ctx, g, w)
	} else {
		eigenvalue, err = all(ctx, g)
	}
	if err == nil && g.Weights != nil && eigenvalue(w.firstRank()) < leastEigenvalue {
		err = ErrUnresolved
	}
	if err == nil {
		err = result.fit(w, eigenvalue)
	}
	return result, cmp.Or(ctx.Err(), err)
}

// window is the rank at which the fit ends. Ranks count from 1.
type window float64

// newWindow divides by 1/cutoff, which is exact for 0.01, so that 1% of a round number is a whole rank.
func newWindow(n int, cutoff float64) window { return window(max(float64(n)/(1/cutoff), fewestRanks)) }

func (w window) firstRank() int { return max(2, int(w/samples)) }

func all(ctx context.Context, g *graph.Graph) (func(rank int) float64, error) {
	values := make([]float64, g.N)
	err := (&eigen.Solver{Context: ctx}).Spectra([]*graph.Graph{g}, graph.NormalizedLaplacian, [][]float64{values})
	return func(rank int) float64 { return values[rank-1] }, err
}

// lowest counts eigenvalues by elimination where that is cheap. Those are the thin graphs, whose lowest
// eigenvalues are too close to zero for the Lanczos method, which takes the others.
func lowest(ctx context.Context, g *graph.Graph, w window) (func(rank int) float64, error) {
	if f, ok := planFactor(g); ok {
		return newSlicer(ctx, f, w).eigenvalue, nil
	}
	values := make([]float64, min(int(w)+1, g.N))
	err := (&lanczos.Solver{Context: ctx}).Lowest(g, 1, values)
	return func(rank int) float64 { return values[rank-1] }, err
}

// fit sets the dimension to 2 over the slope of log eigenvalue on log rank.
func (r *Result) fit(w window, eigenvalue func(rank int) float64) error {
	n := float64(r.Vertices)
	var logRanks, logValues []float64
	for j := 1; j <= samples; j++ {
		rank := float64(w) * float64(j) / samples
		if rank < 2-1e-9 {
			continue
		}
		below := int(rank + 1e-9)
		value := eigenvalue(below)
		if share := rank - float64(below); share > 1e-9 {
			value += share * (eigenvalue(below+1) - value)
		}
		r.Shares, r.Eigenvalues = append(r.Shares, rank/n), append(r.Eigenvalues, value)
		logRanks, logValues = append(logRanks, math.Log(rank)), append(logValues, math.Log(value))
	}
	intercept, slope := stat.LinearRegression(logRanks, logValues, nil, false)
	if !(slope > 1e-9) {
		return ErrFlat
	}
	r.Dimension, r.Cutoff, r.intercept = 2/slope, float64(w)/n, intercept+slope*math.Log(n)
	return nil
}
