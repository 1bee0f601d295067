package extreme

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// solver finds the eigenpairs of an operator from the smallest up.
type solver struct {
	operator
	ctx    context.Context
	random *rand.Rand
	found  [][]float64
	// aim is the residual, as a share of the norm, at which a run stops.
	aim float64
	// roughSteps, if set, ends each run there at the latest, and takes its result unchecked.
	roughSteps int
	// work is what is left of the budget.
	work float64
}

// next returns the smallest eigenpair that is orthogonal to those found.
func (s *solver) next() (Pair, error) {
	x, product := make([]float64, len(s.diagonal)), make([]float64, len(s.diagonal))
	for v := range x {
		x[v] = s.random.NormFloat64()
	}
	s.orthonormalise(x)
	// Rounding can spoil the vector of a long run. A run that starts from that vector mends it.
	const mostRuns = 8
	for range mostRuns {
		var err error
		if x, err = s.improve(x); err != nil {
			return Pair{}, err
		}
		s.apply(product, x)
		value := floats.Dot(x, product)
		floats.AddScaled(product, -value, x)
		if s.roughSteps > 0 || floats.Norm(product, 2) <= max(RelativeError*math.Abs(value), AbsoluteError*s.norm) {
			s.found = append(s.found, x)
			return Pair{value, x}, nil
		}
	}
	return Pair{}, ErrUnconverged
}

// orthonormalise returns the length that x had once it was orthogonal to the vectors found.
func (s *solver) orthonormalise(x []float64) (length float64) {
	for _, found := range s.found {
		floats.AddScaled(x, -floats.Dot(found, x), found)
	}
	if length = floats.Norm(x, 2); length > 0 {
		floats.Scale(1/length, x)
	}
	return length
}

// improve returns the lowest Ritz vector of a run. The run is made twice, so that its vectors need not be kept.
func (s *solver) improve(start []float64) ([]float64, error) {
	var t tridiagonal
	var weights []float64
	check := 1
	err := s.recur(start, func(_ []float64, alpha, beta float64) bool {
		t.diagonal = append(t.diagonal, alpha)
		if steps := len(t.diagonal); steps >= check || steps == s.roughSteps || beta <= s.aim*s.norm {
			if check, weights = steps+1+steps/10, t.lowestVector(s.norm); steps == s.roughSteps || beta*math.Abs(weights[steps-1]) <= s.aim*s.norm {
				return false
			}
		}
		t.offDiagonal = append(t.offDiagonal, beta)
		return true
	})
	if err != nil {
		return nil, err
	}
	x := make([]float64, len(start))
	err = s.recur(start, func(q []float64, _, _ float64) bool {
		floats.AddScaled(x, weights[0], q)
		weights = weights[1:]
		return len(weights) > 0
	})
	s.orthonormalise(x)
	return x, err
}

// recur visits each vector of the Lanczos recurrence with its two coefficients, as long as visit returns true.
func (s *solver) recur(start []float64, visit func(q []float64, alpha, beta float64) bool) error {
	previous, q, next, beta := make([]float64, len(start)), slices.Clone(start), make([]float64, len(start)), 0.0
	for {
		if s.work -= float64(len(s.Neighbors) + (4+len(s.found))*len(q)); s.work < 0 {
			return ErrUnconverged
		}
		if err := s.ctx.Err(); err != nil {
			return err
		}
		s.apply(next, q)
		floats.AddScaled(next, -beta, previous)
		alpha := floats.Dot(next, q)
		floats.AddScaled(next, -alpha, q)
		if beta = s.orthonormalise(next); !visit(q, alpha, beta) {
			return nil
		}
		previous, q, next = q, next, previous
	}
}

// tridiagonal is symmetric.
type tridiagonal struct{ diagonal, offDiagonal []float64 }

// factorise sets the pivots of LDLᵀ for the matrix less a shift, in units of norm, and reports whether all are positive.
func (t *tridiagonal) factorise(pivots []float64, shift, norm float64) bool {
	for i, d := range t.diagonal {
		if pivots[i] = d/norm - shift; i > 0 {
			e := t.offDiagonal[i-1] / norm
			pivots[i] -= e * e / pivots[i-1]
		}
		if pivots[i] <= 0 {
			return false
		}
	}
	return true
}

// lowestVector finds a shift just below the lowest eigenvalue by bisection, and then its vector by inverse iteration.
func (t *tridiagonal) lowestVector(norm float64) []float64 {
	n := len(t.diagonal)
	x, pivots := make([]float64, n), make([]float64, n)
	if x[0] = 1; n == 1 {
		return x
	}
	low, high := -2.0, 2.0
	for high-low > 1e-15 {
		if middle := (low + high) / 2; t.factorise(pivots, middle, norm) {
			low = middle
		} else {
			high = middle
		}
	}
	t.factorise(pivots, low, norm)
	for range 3 {
		for i := 1; i < n; i++ {
			x[i] -= t.offDiagonal[i-1] / norm / pivots[i-1] * x[i-1]
		}
		x[n-1] /= pivots[n-1]
		for i := n - 2; i >= 0; i-- {
			x[i] = (x[i] - t.offDiagonal[i]/norm*x[i+1]) / pivots[i]
		}
		floats.Scale(1/floats.Norm(x, 2), x)
	}
	return x
}
