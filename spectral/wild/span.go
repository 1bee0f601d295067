package wild

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/pairwise"
	"specgrid/spectral/vector"
)

// negligible is the share of a length that is left to rounding.
const negligible = 1e-7

// span is the space of a mean for each stratum and of some regressors.
type span struct {
	strata     [][]int
	regressors []regressor
	// basis is orthonormal and sums to 0 in each stratum. Its first k vectors span the first k regressors.
	basis [][]float64
}

// extend adds the regressors that are new to the span, and returns the others.
func (s *span) extend(regressors []regressor) (determined []regressor) {
	for _, r := range regressors {
		x := s.residual(s.residual(slices.Clone(r.values))) // The second pass removes the rounding of the first.
		if left := floats.Norm(x, 2); left > negligible*floats.Norm(r.values, 2) {
			floats.Scale(1/left, x)
			s.regressors, s.basis = append(s.regressors, r), append(s.basis, x)
		} else {
			determined = append(determined, r)
		}
	}
	return determined
}

// residual takes the span out of x, in place.
func (s *span) residual(x []float64) []float64 {
	if len(s.strata) == 1 {
		floats.AddConst(-floats.Sum(x)/float64(len(x)), x)
	} else {
		for _, stratum := range s.strata {
			var sum float64
			for _, i := range stratum {
				sum += x[i]
			}
			mean := sum / float64(len(stratum))
			for _, i := range stratum {
				x[i] -= mean
			}
		}
	}
	for _, q := range s.basis {
		addScaled(x, -vector.Dot(x, q), q)
	}
	return x
}

func addScaled(dst []float64, weight float64, x []float64) { vector.AddBlend(dst, x, x, weight, 0) }

// row sets dst to row i of the projection away from the span.
func (s *span) row(dst []float64, i int) []float64 {
	clear(dst)
	dst[i] = 1
	return s.residual(dst)
}

// estimators returns, for each regressor from the given one on, the vector whose product with y is its coefficient.
func (s *span) estimators(from int) [][]float64 {
	all := make([][]float64, len(s.basis)-from)
	for k := len(all) - 1; k >= 0; k-- {
		q := s.basis[from+k]
		all[k] = slices.Clone(q)
		for later := k + 1; later < len(all); later++ {
			addScaled(all[k], -vector.Dot(q, s.regressors[from+later].values), all[later])
		}
		floats.Scale(1/vector.Dot(q, s.regressors[from+k].values), all[k])
	}
	return all
}

// gramRows visits each row of the Gram matrix of what the span leaves of the networks. The row's storage is reused.
func (s *span) gramRows(distances *pairwise.Matrix, visit func(i int, row []float64)) {
	products := distances.Products(s.basis)
	mean, row := make([]float64, distances.N), make([]float64, distances.N)
	for _, stratum := range s.strata {
		clear(mean)
		for _, i := range stratum {
			addScaled(mean, 1/float64(len(stratum)), distances.From(row, i))
		}
		for _, i := range stratum {
			floats.Sub(distances.From(row, i), mean)
			floats.Scale(-0.5, row)
			for k, q := range s.basis {
				addScaled(row, -q[i], products[k])
			}
			visit(i, s.residual(row))
		}
	}
}
