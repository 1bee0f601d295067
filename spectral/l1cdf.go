package spectral

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/vector"
)

// l1CDF is ∫ |F − G|, which equals the mean gap between the two quantile functions.
var l1CDF = &Criterion{
	Name: "l1-cdf",
	Distance: func(observed, reference []float64) float64 {
		return vector.BlockL1(observed, reference) / float64(len(reference))
	},
	Rows: func(out, observed, references []float64) {
		vector.L1Rows(out, observed, references)
		floats.Scale(1/float64(len(observed)), out)
	},
	Least: leastL1,
}

// wasserstein is l1CDF for any two lengths. It counts mass in units of 1/(len(a)·len(b)), which is exact.
func wasserstein(a, b []float64) float64 {
	var sum float64
	for i, j, done := 0, 0, 0; i < len(a); {
		endA, endB := (i+1)*len(b), (j+1)*len(a)
		end := min(endA, endB)
		sum += float64(end-done) * math.Abs(a[i]-b[j])
		done = end
		if end == endA {
			i++
		}
		if end == endB {
			j++
		}
	}
	return sum / float64(len(a)*len(b))
}
