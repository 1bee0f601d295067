package spectral

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/cmplxs"
	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/vector"
)

const (
	// blockHeight is how far above the real axis the equations are solved. It must exceed blockTolerance, or a
	// root just below the axis would pass for the one above.
	blockHeight    = 1e-8
	blockTolerance = 1e-9
	// andersonSteps is how many steps Anderson's method remembers, and takes in one round.
	andersonSteps = 40
	// blockRounds are all needed only right beside an edge of the support.
	blockRounds = 9
)

// blockSolver solves the equations of a BlockLaw with many blocks, for g_m = c_m/w_m, in units of half its radius.
// It takes some ten products with the variances for a point, where the plain iteration takes over a hundred.
type blockSolver struct {
	unit   float64
	shares []float64
	// within[m] is ζ_mm·w_m.
	within []float64
	// across holds the rows of ζ with a zero diagonal. It is nil if its other entries all equal between.
	across  [][]float64
	between float64

	g, next, residual      []complex128
	lastNext, lastResidual []complex128
	re, im                 []float64
	// changes are orthonormal combinations of past changes in the residual, and moves the same ones of changes in next.
	changes, moves [andersonSteps][]complex128
}

func newBlockSolver(l BlockLaw) *blockSolver {
	count := len(l.Shares)
	s := &blockSolver{unit: l.Radius() / 2, shares: l.Shares, re: make([]float64, count), im: make([]float64, count)}
	s.g, s.next, s.residual = make([]complex128, count), make([]complex128, count), make([]complex128, count)
	scale := 1 / (s.unit * s.unit)
	between, same := l.between()
	s.between = between * scale
	for m, row := range l.Variances {
		s.within = append(s.within, row[m]*l.Shares[m]*scale)
		if !same {
			s.across = append(s.across, floats.ScaleTo(make([]float64, count), scale, row))
			s.across[m][m] = 0
		}
	}
	return s
}

// curve works outward from the centre of the symmetric law, and starts each point from the solution before.
func (s *blockSolver) curve(ctx context.Context, x []float64) ([]float64, error) {
	densities, order := make([]float64, len(x)), make([]int, len(x))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(math.Abs(x[i]), math.Abs(x[j])) })
	s.startAfresh()
	for _, i := range order {
		if math.Abs(x[i]) >= 2*s.unit {
			break
		}
		if err := s.solve(ctx, complex(math.Abs(x[i])/s.unit, blockHeight)); err != nil {
			return nil, err
		}
		for m, share := range s.shares {
			densities[i] += share * imag(s.g[m]) / (math.Pi * s.unit)
		}
	}
	return densities, nil
}

func (s *blockSolver) startAfresh() {
	for m := range s.g {
		s.g[m] = 1i
	}
}

// solve alternates Anderson's method, which is quick but can stray, with ever more averaged steps, which converge
// from any start.
func (s *blockSolver) solve(ctx context.Context, z complex128) error {
	if s.accelerate(z) {
		return ctx.Err()
	}
	s.startAfresh()
	sure := slices.Clone(s.g)
	for round := range blockRounds {
		for range 16 << round {
			if err := ctx.Err(); err != nil || s.step(z) {
				return err
			}
			copy(s.g, s.next)
		}
		if copy(sure, s.g); s.accelerate(z) {
			break
		}
		copy(s.g, sure)
	}
	return ctx.Err()
}

// step sets residual to the change that the equations ask of g, and next to g with half of that change.
// It reports whether g has converged.
func (s *blockSolver) step(z complex128) (converged bool) {
	var total complex128
	for m, share := range s.shares {
		s.re[m], s.im[m] = share*real(s.g[m]), share*imag(s.g[m])
		total += complex(s.re[m], s.im[m])
	}
	converged = true
	for m, g := range s.g {
		u := z + complex(s.between, 0)*(total-complex(s.re[m], s.im[m]))
		if s.across != nil {
			u = z + complex(vector.Dot(s.across[m], s.re), vector.Dot(s.across[m], s.im))
		}
		// A block's own term is taken exactly: this is the root of within·g² + u·g + 1 above the axis.
		root := cmplx.Sqrt(u*u - complex(4*s.within[m], 0))
		if real(root)*real(u)+imag(root)*imag(u) < 0 {
			root = -root
		}
		sum := u + root
		residual := cmplx.Conj(sum)*complex(-2/squaredAbs(sum), 0) - g
		s.residual[m], s.next[m] = residual, g+residual*0.5
		converged = converged && squaredAbs(residual) <= blockTolerance*blockTolerance*squaredAbs(g)
	}
	return converged
}

func squaredAbs(z complex128) float64 { return real(z)*real(z) + imag(z)*imag(z) }

// accelerate takes each g from the combination of past steps that has the least residual (Anderson, 1965).
// It reports whether g has converged.
func (s *blockSolver) accelerate(z complex128) bool {
	remembered := 0
	for i := range andersonSteps {
		if s.step(z) {
			return true
		}
		if i > 0 {
			if s.remember(remembered) {
				remembered++
			} else {
				// The past steps span the new one, as when blocks are alike, and would only be out of date.
				s.remember(0)
				remembered = 1
			}
		}
		s.lastResidual, s.lastNext = append(s.lastResidual[:0], s.residual...), append(s.lastNext[:0], s.next...)
		s.project(remembered, s.residual, s.next)
		for m, g := range s.next {
			s.g[m] = complex(real(g), math.Abs(imag(g)))
		}
	}
	return false
}

// remember makes the last step change and move k. It reports whether the step is independent of those before k.
func (s *blockSolver) remember(k int) bool {
	change, move := append(s.changes[k][:0], s.residual...), append(s.moves[k][:0], s.next...)
	s.changes[k], s.moves[k] = change, move
	cmplxs.Sub(change, s.lastResidual)
	cmplxs.Sub(move, s.lastNext)
	before := real(cmplxs.Dot(change, change))
	s.project(k, change, move)
	after := real(cmplxs.Dot(change, change))
	cmplxs.ScaleReal(1/math.Sqrt(after), change)
	cmplxs.ScaleReal(1/math.Sqrt(after), move)
	return after > 1e-6*before
}

// project removes the first count changes from change, and the same amounts of their moves from move.
func (s *blockSolver) project(count int, change, move []complex128) {
	for j := range count {
		amount := -cmplxs.Dot(s.changes[j], change)
		cmplxs.AddScaled(change, amount, s.changes[j])
		cmplxs.AddScaled(move, amount, s.moves[j])
	}
}
