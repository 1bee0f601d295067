package spectral

import "math"

// JensenShannon is the mean kl divergence of two densities from their mean, between 0 and log 2. It compares two
// spectra, and is not among the Criteria of a search.
var JensenShannon = &Criterion{
	Name:     "jensen-shannon",
	Smoothed: true,
	Distance: func(a, b []float64) (sum float64) {
		part := func(mass, mean float64) float64 {
			if mass <= 0 || mean <= 0 {
				return 0
			}
			return mass * math.Log(mass/mean)
		}
		for i := range a {
			mean := (a[i] + b[i]) / 2
			sum += part(a[i], mean) + part(b[i], mean)
		}
		return sum / 2
	},
}
