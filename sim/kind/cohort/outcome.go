package cohort

import (
	"cmp"
	"slices"

	"specgrid/sim/sample"
	"specgrid/spectral/wild"
)

// outcome is a comparison with its results.
type outcome struct {
	*comparison
	// at is the cut with the least p-value, and of several such that with the largest R². tested is its result.
	at *cut
	tested
	sweep []tested
	// features are those at the cut. leading has the effect on the strongest of them at each cut.
	features, leading []effect
	// withoutOutliers is the features' p-value once the outliers are left out, or 0 if there are none.
	withoutOutliers float64
	// holm is the corrected p-value of a pair.
	holm float64
}

func (o *outcome) design() *wild.Design { return o.tests[o.at.index].design }

// outcome returns nil until all of a comparison is stored.
func (r *results) outcome(m *comparison) *outcome {
	if m.permuted != nil {
		return r.permutedOutcome(m)
	}
	sweep := r.readBootstraps(m, func(t cutTest) bootstrap { return t.spectra })
	if sweep == nil {
		return nil
	}
	at := slices.MinFunc(r.cuts, func(a, b *cut) int {
		return cmp.Or(cmp.Compare(sweep[a.index].p.Combined, sweep[b.index].p.Combined), cmp.Compare(sweep[b.index].RSquared, sweep[a.index].RSquared))
	})
	return &outcome{comparison: m, at: at, tested: sweep[at.index], sweep: sweep}
}

// withFeatures is outcome with the effects on the features. It takes a nil atlas until that is stored.
func (r *results) withFeatures(m *comparison, a *atlas) *outcome {
	o := r.outcome(m)
	if o == nil || m.permuted != nil {
		return o
	}
	var features [][][]float64
	for _, at := range r.cuts {
		spectra := r.each(pick(at.spectra, m.members))
		if spectra == nil {
			return nil
		}
		features = append(features, sample.New(spectra, r.Study.Matrix, r.Study.Scale).Features())
	}
	for f, y := range features[o.at.index] {
		o.features = append(o.features, m.newEffect(o.at, o.tested, f, y))
	}
	if a != nil {
		o.withoutOutliers = r.testWithoutOutliers(m, a, features)
	}
	f := strongestFirst(o.features)[0]
	for k, at := range r.cuts {
		o.leading = append(o.leading, m.newEffect(at, o.sweep[k], f, features[k][f]))
	}
	return o
}

// pairOutcomes returns none until all are stored, since each correction depends on all.
func (r *results) pairOutcomes(m *comparison) (pairs []*outcome) {
	var p []float64
	for _, pair := range m.pairs {
		if o := r.outcome(pair); o != nil {
			pairs, p = append(pairs, o), append(p, o.p.Combined)
		}
	}
	if len(pairs) < len(m.pairs) {
		return nil
	}
	for i, corrected := range wild.Holm(p) {
		pairs[i].holm = corrected
	}
	return pairs
}

// differsIn is "location", "spread", "both", "unclear" or nothing. The distances respond to both, so only the
// features show location.
func (o *outcome) differsIn() string {
	differs, spread := o.p.Combined <= level, o.p.Spread <= level
	location := differs && o.p.LargestFeature <= level
	if o.withoutOutliers > 0 {
		location = o.withoutOutliers <= level
	}
	switch {
	case location && spread:
		return "both"
	case location:
		return "location"
	case spread:
		return "spread"
	case differs:
		return "unclear"
	}
	return ""
}
