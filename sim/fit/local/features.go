package local

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"specgrid/sim/fit"
	"specgrid/spectral/vector"
)

// One outlying eigenvalue is 1/n of a spectrum, so l1-cdf may not see it, and cannot tell apart the points that differ
// only there. A FeatureSearch chooses among those by the features.

// featureMetric is the squared Mahalanobis distance between features. It holds the rows of the matrix that whitens them.
type featureMetric [fit.FeatureCount]fit.FeatureVector

// metric estimates the covariance of the features from the members' residuals.
func (r *Regression) metric() *featureMetric {
	const leastVariance = 1e-6
	count := fit.FeatureCount
	freedom := float64(max(1, len(r.members)-len(r.coefficients)))
	covariance, residual := mat.NewSymDense(count, nil), mat.NewVecDense(count, nil)
	for _, i := range r.members {
		predicted := r.predict(r.design.points[i])[r.design.n:]
		for j := range count {
			residual.SetVec(j, r.design.graphs[i].features()[j]-predicted[j])
		}
		covariance.SymRankOne(covariance, 1/freedom, residual)
	}
	// The fewer the graphs, the less their correlations are trusted.
	trust := freedom / (freedom + float64(count)/2)
	for j := range count {
		for k := range j {
			covariance.SetSym(j, k, trust*covariance.At(j, k))
		}
		covariance.SetSym(j, j, covariance.At(j, j)+leastVariance)
	}
	var cholesky mat.Cholesky
	var root, inverse mat.TriDense
	m := new(featureMetric)
	if !cholesky.Factorize(covariance) {
		return m // Features beyond the range of a float give no evidence.
	}
	cholesky.LTo(&root)
	_ = inverse.InverseTri(&root) // The error only warns of the condition number.
	for j := range m {
		mat.Row(m[j][:count], j, &inverse)
	}
	return m
}

func (m *featureMetric) between(a, b []float64) (squared float64) {
	var gap fit.FeatureVector
	for j := range gap {
		gap[j] = a[j] - b[j]
	}
	for j := range m {
		z := vector.Dot(m[j][:], gap[:])
		squared += z * z
	}
	return squared
}

// FeatureSearch looks for a point that l1-cdf finds about as near as its own best, and whose features are much nearer.
type FeatureSearch struct {
	// Regression is the best so far by the features.
	*Regression
	byDistance *Regression
	observed   *Summary
	// plausible is the greatest l1-cdf distance that chance could have put behind the least.
	plausible float64
}

// NewFeatureSearch starts from a fit under l1-cdf.
func NewFeatureSearch(byDistance *Regression, observed *Summary) *FeatureSearch {
	d, noise := byDistance.design, 0.0
	for _, i := range byDistance.members {
		noise += byDistance.criterion.Distance(d.graphs[i].Values(), byDistance.predict(d.points[i])[:d.n]) / float64(len(byDistance.members))
	}
	return &FeatureSearch{byDistance: byDistance, observed: observed, plausible: byDistance.Distance + 1.5*noise}
}

func (s *FeatureSearch) isPlausible(values []float64) bool {
	return s.byDistance.criterion.Distance(s.observed.Values(), values) <= s.plausible
}

// Undecided reports whether l1-cdf leaves much of the range open: whether a plausible graph lies far from its best point.
func (s *FeatureSearch) Undecided() bool {
	d := s.byDistance.design
	for i, g := range d.graphs {
		if s.byDistance.gap(d.points[i]) > 0.25 && s.isPlausible(g.Values()) {
			return true
		}
	}
	return false
}

// Refine fits the features over the design as it is now, from its last best point and from the plausible graphs whose
// features are nearest.
func (s *FeatureSearch) Refine(neighbors int) {
	last := s.Regression
	if last == nil {
		last = s.byDistance
	}
	d, metric := last.design, last.metric()
	order, _ := d.ranking(func(i int) float64 {
		if !s.isPlausible(d.graphs[i].Values()) {
			return math.Inf(1)
		}
		return metric.between(s.observed.features()[:], d.graphs[i].features()[:])
	})
	// The features have several valleys where the structure can be mirrored, so starts far apart are tried.
	const apart = 0.2
	starts := [][]float64{last.Best}
	for _, i := range order {
		isNear := func(start []float64) bool { return floats.Distance(start, d.points[i], math.Inf(1)) < apart }
		if len(starts) == 1 || len(starts) <= mostStarts+1 && !slices.ContainsFunc(starts[1:], isNear) {
			starts = append(starts, d.points[i])
		}
	}
	for k, start := range starts {
		r := (&Regression{design: d, criterion: last.criterion, byFeatures: metric}).descend(start, neighbors, s.observed)
		if k == 0 || r.Distance < s.Distance && s.isPlausible(r.predict(r.Best)[:d.n]) {
			s.Regression = r
		}
	}
}

// Evidence is 1 or more if the features' best point is to be preferred. Its features must then be nearer by more than
// chance would bring them, and by a good part of the whole gap, under the covariance of either point.
func (s *FeatureSearch) Evidence() float64 {
	const leastGain, leastShare = 8, 0.25
	n := s.design.n
	before, after := slices.Clone(s.byDistance.predict(s.byDistance.Best)), slices.Clone(s.predict(s.Best))
	if !s.isPlausible(after[:n]) {
		return 0
	}
	evidence := math.Inf(1)
	for _, metric := range []*featureMetric{s.byDistance.metric(), s.metric()} {
		gap := metric.between(s.observed.features()[:], before[n:])
		evidence = min(evidence, (gap-metric.between(s.observed.features()[:], after[n:]))/max(leastGain, leastShare*gap))
	}
	return evidence
}
