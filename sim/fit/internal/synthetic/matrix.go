package synthetic

import (
	"math"

	"specgrid/sim/fit"
)

// Matrix is a small symmetric matrix, of which the lower triangle is used. It lives on the stack,
// which gonum's factorisations do not allow.
type Matrix [fit.FeatureWidth]fit.FeatureVector

// factor replaces the leading size rows of a positive definite matrix by its Cholesky factor L.
func (a *Matrix) factor(size int) {
	for i := range size {
		for j := range i + 1 {
			sum := a[i][j]
			for k := range j {
				sum -= a[i][k] * a[j][k]
			}
			if j < i {
				a[i][j] = sum / a[j][j]
			} else {
				// Rounding may take a tiny pivot below zero.
				a[i][i] = math.Sqrt(max(sum, 1e-14*a[i][i]))
			}
		}
	}
}

// whiten returns L⁻¹·x for a factored matrix.
func (a *Matrix) whiten(size int, x fit.FeatureVector) fit.FeatureVector {
	for i := range size {
		for k := range i {
			x[i] -= a[i][k] * x[k]
		}
		x[i] /= a[i][i]
	}
	return x
}

// AddOuter adds weight·x·xᵀ.
func (a *Matrix) AddOuter(x *fit.FeatureVector, weight float64) {
	for i, xi := range x {
		for j := range i + 1 {
			a[i][j] += weight * xi * x[j]
		}
	}
}
