package fit

import (
	"math"

	"specgrid/spectral"
	"specgrid/spectral/graph"
)

const (
	// FeatureCount is the number of features.
	FeatureCount = 15
	// FeatureWidth pads the features to whole vectors, and leaves room for a regression's intercept.
	FeatureWidth = 16
)

// FeatureVector summarises an unscaled spectrum for the synthetic likelihood. No feature depends on the model.
type FeatureVector [FeatureWidth]float64

// FeaturesOf takes an ascending, unscaled spectrum.
func FeaturesOf(spectrum []float64, m graph.Matrix) FeatureVector {
	const zero = 1e-8
	var first, second, third, fourth, absolute, zeros float64
	for _, x := range spectrum {
		first, second, third, fourth = first+x, second+x*x, third+x*x*x, fourth+x*x*x*x
		absolute += math.Abs(x)
		if math.Abs(x) < zero {
			zeros++
		}
	}
	last, n := len(spectrum)-1, float64(len(spectrum))
	smallest, largest := spectrum[0], spectrum[last]
	// The excess of the largest eigenvalue over the mean degree is 0 only for a regular graph.
	meanDegree := second / n
	if m != graph.Adjacency {
		meanDegree = first / n
	}
	return FeatureVector{
		// Roots give the moments the unit of an eigenvalue. That of the third is linear near 0.
		math.Sqrt(second / n), third / n / math.Cbrt(1+third*third/(n*n)), math.Sqrt(math.Sqrt(fourth / n)), absolute / n,
		smallest, spectrum[min(1, last)], spectrum[max(0, last-1)], largest,
		spectral.Quantile(spectrum, 0.1), spectral.Quantile(spectrum, 0.3),
		spectral.Quantile(spectrum, 0.7), spectral.Quantile(spectrum, 0.9),
		zeros / n, math.Abs(largest + smallest), math.Log(max(0, largest-meanDegree) + 0.02),
	}
}

// FeatureNames name the values of Features.
var FeatureNames = [FeatureCount]string{
	"second-moment", "third-moment", "fourth-moment", "mean-absolute",
	"smallest", "second-smallest", "second-largest", "largest",
	"quantile-10", "quantile-30", "quantile-70", "quantile-90",
	"zeros", "asymmetry", "irregularity",
}

// Features returns the likelihood's summary of an ascending, unscaled spectrum.
func Features(spectrum []float64, m graph.Matrix) []float64 {
	f := FeaturesOf(spectrum, m)
	return f[:FeatureCount]
}
