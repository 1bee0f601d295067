package permanova

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// PValues count the observed arrangement among the permutations, so none is 0.
type PValues struct {
	// Combined is the lesser of Distance and LargestFeature, calibrated on the same permutations.
	Combined, Distance, LargestFeature, Spread float64
	// Features are corrected by the largest statistic of each permutation.
	Features []float64
}

// Against compares an effect with its permutations.
func (e Effect) Against(permuted []Statistics) PValues {
	all := append(slices.Clip(permuted), e.Statistics)
	distance := tail(all, func(s Statistics) float64 { return s.Distance })
	feature := tail(all, func(s Statistics) float64 { return s.LargestFeature })
	spread := tail(all, func(s Statistics) float64 { return s.Spread })
	p := PValues{Distance: distance(e.Distance), LargestFeature: feature(e.LargestFeature), Spread: spread(e.Spread)}
	for _, s := range all {
		if min(distance(s.Distance), feature(s.LargestFeature)) <= min(p.Distance, p.LargestFeature) {
			p.Combined++
		}
	}
	p.Combined /= float64(len(all))
	for _, f := range e.Features {
		p.Features = append(p.Features, feature(f.Statistic))
	}
	return p
}

// tail returns the function that gives the share of the arrangements with at least some value of a statistic.
func tail(all []Statistics, statistic func(Statistics) float64) func(float64) float64 {
	// Arrangements that give the same groups differ by rounding.
	const tie = 1e-11
	sorted := make([]float64, len(all))
	for i, s := range all {
		sorted[i] = statistic(s)
	}
	slices.Sort(sorted)
	return func(value float64) float64 {
		below, _ := slices.BinarySearch(sorted, value-tie)
		return float64(len(sorted)-below) / float64(len(sorted))
	}
}

// Holm returns p-values corrected for their number.
func Holm(p []float64) []float64 {
	sorted, order, corrected := slices.Clone(p), make([]int, len(p)), make([]float64, len(p))
	floats.Argsort(sorted, order)
	var largest float64
	for rank, i := range order {
		largest = max(largest, min(1, float64(len(p)-rank)*p[i]))
		corrected[i] = largest
	}
	return corrected
}
