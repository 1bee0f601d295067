// Package synthetic holds the two parts of the synthetic likelihood: a Student-t density of the features of simulated
// graphs, and a regression of the parameters on those features.
package synthetic

import (
	"math"

	"specgrid/sim/fit"
	"specgrid/spectral/vector"
)

const (
	degreesOfFreedom = 10
	// shrinkage pulls correlations towards zero, since a point has few graphs for so many features.
	shrinkage = 0.02
	// varianceFloor keeps a feature that a model holds constant from getting infinite weight.
	varianceFloor = 1e-6
)

// StudentT is a multivariate Student-t density of the features.
type StudentT struct {
	Mean fit.FeatureVector
	// whitening is the inverse Cholesky factor of the scale matrix, row by row.
	whitening [fit.FeatureCount * fit.FeatureWidth]float64
	logScale  float64
}

// Moments returns the mean and covariance of the graphs outside a group. With no groups, all are kept.
func Moments(graphs []fit.FeatureVector, group, groups int) (mean fit.FeatureVector, covariance Matrix) {
	kept := func(i int) bool { return groups == 0 || len(graphs) == 1 || i%groups != group }
	var count float64
	for i, x := range graphs {
		if !kept(i) {
			continue
		}
		count++
		for j := range x {
			x[j] -= mean[j]
			mean[j] += x[j] / count
		}
		covariance.AddOuter(&x, (count-1)/count)
	}
	for i := range fit.FeatureCount {
		for j := range i + 1 {
			covariance[i][j] /= max(1, count-1)
		}
	}
	return mean, covariance
}

// Regularise turns a covariance into the scale matrix of a density, by shrinkage and a floor on the variances.
func (a *Matrix) Regularise() {
	for row := range fit.FeatureCount {
		for column := range row {
			a[row][column] *= 1 - shrinkage
		}
		a[row][row] += varianceFloor
	}
}

// NewStudentT overwrites scale.
func NewStudentT(mean fit.FeatureVector, scale *Matrix) StudentT {
	numerator, _ := math.Lgamma((degreesOfFreedom + fit.FeatureCount) / 2.0)
	denominator, _ := math.Lgamma(degreesOfFreedom / 2.0)
	t := StudentT{Mean: mean, logScale: numerator - denominator - fit.FeatureCount*math.Log(degreesOfFreedom*math.Pi)/2}
	scale.factor(fit.FeatureCount)
	for column := range fit.FeatureCount {
		var unit fit.FeatureVector
		unit[column] = 1
		inverse := scale.whiten(fit.FeatureCount, unit)
		for row := range fit.FeatureCount {
			t.whitening[row*fit.FeatureWidth+column] = inverse[row]
		}
		t.logScale -= math.Log(scale[column][column])
	}
	return t
}

// Workspace lets LogDensity work without allocating. The zero value is ready.
type Workspace struct{ offset, white fit.FeatureVector }

// LogDensity returns the logarithm of the density t at x.
func (w *Workspace) LogDensity(t *StudentT, x *fit.FeatureVector) float64 {
	for j := range x {
		w.offset[j] = x[j] - t.Mean[j]
	}
	vector.DotRows(w.white[:fit.FeatureCount], w.offset[:], t.whitening[:])
	squared := vector.Dot(w.white[:], w.white[:])
	return t.logScale - (degreesOfFreedom+fit.FeatureCount)/2.0*math.Log(1+squared/degreesOfFreedom)
}
