package spectral

import (
	"math"

	"gonum.org/v1/gonum/stat"
)

const (
	// noSpread is the spread below which eigenvalues count as one repeated value that rounding has blurred.
	noSpread = 1e-8
	// That suits spectra between these sizes, as the scaled ones of all unweighted graphs are.
	leastUsualSize, mostUsualSize = 1e-4, 1e4
	// Any other is measured as if it had this size, at which noSpread is the accuracy of the exact solver.
	standardSize = 100
	// leastBandwidth keeps a density finite.
	leastBandwidth = 1e-300
)

// size returns the largest absolute value.
func size(sorted []float64) float64 {
	if len(sorted) == 0 {
		return 0
	}
	return max(-sorted[0], sorted[len(sorted)-1])
}

// Bandwidth is Silverman's rule of thumb, 0.9 · min(sd, IQR/1.34) · n^(-1/5).
// It falls back on the sd when the quartiles coincide, and on 1 when all values do.
func Bandwidth(sorted []float64) float64 {
	if s := size(sorted); s > 0 && s < leastUsualSize || s > mostUsualSize {
		standard := make([]float64, len(sorted))
		for i, x := range sorted {
			standard[i] = x / s * standardSize
		}
		return max(leastBandwidth, Bandwidth(standard)/standardSize*s)
	}
	spread := 1.0
	if sd := stat.StdDev(sorted, nil); sd >= noSpread {
		spread = sd
		if iqr := Quantile(sorted, 0.75) - Quantile(sorted, 0.25); iqr >= noSpread {
			spread = min(sd, iqr/1.34)
		}
	}
	return 0.9 * spread * math.Pow(float64(len(sorted)), -0.2)
}
