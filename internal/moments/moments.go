// Package moments keeps the mean and variance of a stream of numbers.
package moments

import "math"

// Running is a mean and a sum of squared deviations, updated by Welford's method.
type Running struct{ Count, Mean, Squares float64 }

// Add takes one more number.
func (r *Running) Add(x float64) {
	r.Count++
	step := x - r.Mean
	r.Mean += step / r.Count
	r.Squares += step * (x - r.Mean)
}

// Variance is NaN for fewer than two numbers.
func (r *Running) Variance() float64 {
	if r.Count < 2 {
		return math.NaN()
	}
	return r.Squares / (r.Count - 1)
}
