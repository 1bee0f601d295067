package spectral

import (
	"context"
	"math"
	"math/cmplx"

	"gonum.org/v1/gonum/floats"
)

// BlockLaw is the limit spectrum of a centred block model (the result of Avrachenkov et al.,
// here with any shares). Its Stieltjes transform is Σ c_m, where c_m = −w_m / (z + Σ_l ζ_ml c_l).
type BlockLaw struct {
	// Shares holds each block's share w of the vertices.
	Shares []float64
	// Variances holds ζ: n times the variance of an entry between two blocks of the scaled matrix.
	Variances [][]float64
}

// Radius bounds the support.
func (l BlockLaw) Radius() float64 {
	var largest float64
	for _, row := range l.Variances {
		largest = max(largest, floats.Dot(row, l.Shares))
	}
	return 2 * math.Sqrt(largest)
}

// fewBlocks is the most blocks for which the plain iteration is quick. It needs no workspace and no earlier point.
const fewBlocks = 10

// Curve returns the density at each x. It costs far less than At does for each, and stops when ctx is done.
func (l BlockLaw) Curve(ctx context.Context, x []float64) ([]float64, error) {
	if len(l.Shares) > fewBlocks {
		return newBlockSolver(l).curve(ctx, x)
	}
	densities := make([]float64, len(x))
	for i := range x {
		densities[i] = l.iterate(x[i])
	}
	return densities, ctx.Err()
}

// At returns the density at x.
func (l BlockLaw) At(x float64) float64 {
	densities, _ := l.Curve(context.Background(), []float64{x}) // only a context can make it fail
	return densities[0]
}

// Seconds estimates the time of Atoms and a Curve of several hundred points. Variances that are mostly 0 can
// take several times as long.
func (l BlockLaw) Seconds() float64 {
	blocks := float64(len(l.Shares))
	if _, ok := l.between(); ok {
		return 1e-3 * blocks
	}
	return 1e-3*blocks + 5e-6*blocks*blocks
}

// between returns the variance between different blocks, if they all have the same.
func (l BlockLaw) between() (variance float64, ok bool) {
	for m, row := range l.Variances {
		for k, v := range row {
			if k != m && v != l.Variances[0][1] {
				return 0, false
			}
		}
	}
	return l.Variances[0][len(l.Shares)-1], true
}

func (l BlockLaw) iterate(x float64) float64 {
	const (
		aboveAxis = 1e-9
		tolerance = 1e-11
		mostSteps = 20000 // reached only within about 1e-6 of an edge, where the density is near 0
	)
	z := complex(x, aboveAxis)
	c := make([]complex128, len(l.Shares))
	for m, share := range l.Shares {
		c[m] = complex(0, share)
	}
	// The plain iteration circles the solution on the real axis. Averaged, it converges and keeps Im c > 0.
	for step, change := 0, 1.0; step < mostSteps && change > tolerance; step++ {
		change = 0
		for m, share := range l.Shares {
			denominator := z
			for k, variance := range l.Variances[m] {
				denominator += complex(variance, 0) * c[k]
			}
			move := (complex(-share, 0)/denominator - c[m]) / 2
			c[m] += move
			change += cmplx.Abs(move)
		}
	}
	var sum complex128
	for _, term := range c {
		sum += term
	}
	return imag(sum) / math.Pi
}

// Atoms returns the law as weighted points, for Density.Smooth.
func (l BlockLaw) Atoms() (points, weights []float64) {
	points, weights, _ = l.AtomsContext(context.Background()) // only a context can make it fail
	return points, weights
}

// AtomsContext is Atoms, but stops when ctx is done.
func (l BlockLaw) AtomsContext(ctx context.Context) (points, weights []float64, err error) {
	const count = 2048
	radius := l.Radius()
	points, weights = make([]float64, count), make([]float64, count)
	for i := range count / 2 {
		x := radius * (2*(float64(i)+0.5)/count - 1)
		points[i], points[count-1-i] = x, -x
	}
	densities, err := l.Curve(ctx, points[:count/2])
	if err != nil {
		return nil, nil, err
	}
	for i, density := range densities {
		weights[i], weights[count-1-i] = density, density
	}
	// Blocks with too few partners put a point mass at 0, which no density shows.
	if width := 2 * radius / count; floats.Sum(weights)*width < 0.999 {
		missing := 1/width - floats.Sum(weights)
		weights[count/2-1] += missing / 2
		weights[count/2] += missing / 2
	}
	floats.Scale(1/floats.Sum(weights), weights)
	return points, weights, nil
}
