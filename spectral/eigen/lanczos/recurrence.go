package lanczos

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"specgrid/spectral/eigen/lanczos/internal/lanes"
)

// jacobi is a symmetric tridiagonal matrix. beta[k] joins rows k and k+1; the last joins it to what was cut off.
type jacobi struct{ alpha, beta []float64 }

// recurrence runs eight independent Lanczos recurrences from random probes. It keeps no basis and never
// reorthogonalizes: rounding then repeats converged Ritz values, but the copies share the original's weight.
type recurrence struct {
	operator
	random rand.PCG
	ctx    context.Context
	// current and previous are the last two Lanczos vectors, before they are multiplied by scale and previousScale.
	current, previous, sums []lanes.Row
	scale, previousScale    lanes.Row
	norm                    lanes.Row
	steps                   int
	matrices                [lanes.Count]jacobi
	// testVectors are random, or none; overlaps[lane][k] holds their products with that lane's vector k.
	testVectors []lanes.Row
	overlaps    [lanes.Count][]lanes.Row
}

// draw fills rows with random signs, whose traces vary less than those of Gaussians. Their sizes vary a little,
// or the eigenvector on two twin vertices would be orthogonal to every second probe.
func (r *recurrence) draw(rows []lanes.Row) {
	for v, mass := range r.mass {
		size, bits := 1/math.Sqrt(mass), r.random.Uint64()
		for lane := range lanes.Count {
			b := bits >> (8 * lane)
			rows[v][lane] = size * (float64(b&1*2) - 1) * (0.873 + float64(b>>1&127)/500)
		}
	}
}

func (r *recurrence) clearVectors() {
	r.current, r.previous, r.sums = resize(r.current, padded(r.n)), resize(r.previous, padded(r.n)), resize(r.sums, r.n)
}

// start begins again with new probes.
func (r *recurrence) start(tested bool) {
	r.clearVectors()
	r.draw(r.current)
	r.testVectors = r.testVectors[:0]
	if tested {
		r.testVectors = resize(r.testVectors, r.n)
		r.draw(r.testVectors)
		for v, mass := range r.mass {
			for lane := range lanes.Count {
				r.testVectors[v][lane] *= mass
			}
		}
	}
	var mean lanes.Row
	if len(r.known) > 0 {
		volume := 0.0
		for v, mass := range r.mass {
			volume += mass
			for lane := range mean {
				mean[lane] += mass * r.current[v][lane]
				r.sums[v][lane] = 1
			}
		}
		for lane := range mean {
			mean[lane] /= volume
		}
	}
	for lane, square := range lanes.Orthogonalize(r.current[:r.n], r.sums, r.mass, mean) {
		r.scale[lane], r.previousScale[lane], r.norm[lane] = 1/math.Sqrt(square), 0, 0
		m := &r.matrices[lane]
		m.alpha, m.beta, r.overlaps[lane] = m.alpha[:0], m.beta[:0], r.overlaps[lane][:0]
	}
	r.steps = 0
}

// run goes on until that many steps are done, or the context ends.
func (r *recurrence) run(steps int) {
	for ; r.steps < steps && r.scale != (lanes.Row{}) && r.ctx.Err() == nil; r.steps++ {
		r.step()
	}
	r.steps = steps
}

func (r *recurrence) step() {
	current, next := r.current[:r.n], r.previous[:r.n]
	if len(r.testVectors) > 0 {
		for lane, overlap := range lanes.Overlaps(current, r.testVectors) {
			for i := range overlap {
				overlap[i] *= r.scale[lane]
			}
			r.overlaps[lane] = append(r.overlaps[lane], overlap)
		}
	}
	var carry, amount lanes.Row
	for lane, scale := range r.scale {
		if scale != 0 {
			carry[lane] = r.previousScale[lane] / scale
		}
	}
	r.multiply(r.sums, r.current)
	dots := lanes.Advance(next, current, r.sums, r.diagonal, r.link, r.mass, r.scale, carry)
	for lane, scale := range r.scale {
		amount[lane] = dots[lane] * scale * scale
	}
	squares := lanes.Orthogonalize(next, current, r.mass, amount)
	r.current, r.previous, r.previousScale = r.previous, r.current, r.scale
	for lane, scale := range r.previousScale {
		if scale == 0 {
			continue
		}
		m, alpha, beta := &r.matrices[lane], dots[lane]*scale, math.Sqrt(squares[lane])
		m.alpha, m.beta = append(m.alpha, alpha), append(m.beta, beta)
		r.norm[lane] = max(r.norm[lane], math.Abs(alpha), beta)
		// A lane that has met every distinct eigenvalue is finished, and its scale is zero from then on.
		r.scale[lane] = 0
		if beta > 1e-10*r.norm[lane] {
			r.scale[lane] = 1 / beta
		}
	}
}

// largest returns the best lower bound on the largest eigenvalue, and whether half of the lanes agree on it.
// They started independently, so they agree only when they have converged.
func (r *recurrence) largest() (value float64, converged bool) {
	var values lanes.Row
	for lane, m := range r.matrices {
		values[lane] = m.largest(3 * r.norm[lane])
	}
	slices.Sort(values[:])
	value = values[lanes.Count-1]
	return value, value-values[lanes.Count/2] <= 1e-10*math.Abs(value)
}

// largest finds the largest eigenvalue by bisection within ±bound.
func (m jacobi) largest(bound float64) float64 {
	low, high := -bound, bound
	for range 56 {
		x := (low + high) / 2
		pivot := x - m.alpha[0]
		for k := 1; k < len(m.alpha) && pivot > 0; k++ {
			pivot = x - m.alpha[k] - m.beta[k-1]*m.beta[k-1]/pivot
		}
		if pivot > 0 {
			high = x
		} else {
			low = x
		}
	}
	return low
}
