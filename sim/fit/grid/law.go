package grid

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim/design"
	"specgrid/sim/fit/internal/numeric"
	"specgrid/spectral"
)

// lawSearch fits a candidate by its limit law.
type lawSearch struct {
	comparer          spectral.Comparer
	points, distances []float64
}

func (s *lawSearch) minimise(f *Fitter, criterion *spectral.Criterion, candidate int) (estimate, distance float64) {
	r := f.set
	law, axis := r.Models[candidate].Law, r.Candidates[candidate].Axes[0]
	objective := func(parameter float64) float64 {
		return s.comparer.Law(criterion, f.scaled, &f.density, law.At(r.N, parameter).Scaled(r.scale))
	}
	points := axis.Values
	if axis.Continuous {
		s.points = appendScan(s.points[:0], points[0], points[len(points)-1])
		points = s.points
	}
	s.distances = s.distances[:0]
	for _, parameter := range points {
		s.distances = append(s.distances, objective(parameter))
	}
	best := floats.MinIdx(s.distances)
	estimate, distance = points[best], s.distances[best]
	// A local minimum of the scan that is far above the best is not worth refining.
	worthwhile := 2 * distance
	for i, sampled := range s.distances {
		before, after := max(i-1, 0), min(i+1, len(points)-1)
		valley := (i == 0 || sampled < s.distances[before]) && sampled <= s.distances[after]
		if axis.Continuous && valley && sampled <= worthwhile {
			if x, y := numeric.Brent(objective, points[before], points[after], points[i], sampled); y < distance {
				estimate, distance = x, y
			}
		}
	}
	if law.Mirror != nil {
		// The squares of the eigenvalues add up to twice the edges.
		density := math.Round(floats.Dot(f.eigenvalues, f.eigenvalues)) / (float64(r.N) * float64(r.N-1))
		estimate = onAxis(axis, law.Mirror(estimate, density), estimate)
	}
	return estimate, distance
}

// appendScan appends the points of the coarse scan: even steps, and shrinking ones towards both ends,
// where a law's width changes fastest.
func appendScan(points []float64, from, to float64) []float64 {
	const (
		steps  = 24
		finest = 1e-4
	)
	for i := 1; i < steps; i++ {
		points = append(points, from+(to-from)*float64(i)/steps)
	}
	for share := 0.5 / steps; share > finest; share /= 2 {
		points = append(points, from+(to-from)*share, to-(to-from)*share)
	}
	points = append(points, from, to)
	slices.Sort(points)
	return points
}

// onAxis returns x as the axis holds it, or otherwise if it does not.
func onAxis(axis design.Axis, x, otherwise float64) float64 {
	if x == otherwise || axis.Continuous && axis.Values[0] <= x && x <= axis.Values[len(axis.Values)-1] {
		return x
	}
	for _, value := range axis.Values {
		if math.Abs(value-x) < 1e-12 {
			return value
		}
	}
	return otherwise
}
