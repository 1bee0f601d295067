package cohort

import (
	"cmp"
	"slices"

	"specgrid/sim/design"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/sample"
	"specgrid/sim/subjects"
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
	// holm is the corrected p-value of a pair.
	holm float64
}

func (o *outcome) design() *wild.Design { return o.tests[o.at.index].design }

// outcome returns nil until all of a comparison is stored.
func (r *results) outcome(m *comparison) *outcome {
	if m.permuted != nil {
		return r.permutedOutcome(m)
	}
	var all []bootstrap
	for _, t := range m.tests {
		all = append(all, t.spectra)
	}
	sweep := r.readBootstraps(m.draws, all)
	if sweep == nil {
		return nil
	}
	at := slices.MinFunc(r.cuts, func(a, b *cut) int {
		return cmp.Or(cmp.Compare(sweep[a.index].p.Combined, sweep[b.index].p.Combined), cmp.Compare(sweep[b.index].RSquared, sweep[a.index].RSquared))
	})
	return &outcome{comparison: m, at: at, tested: sweep[at.index], sweep: sweep}
}

// withFeatures is outcome with the effects on the features.
func (r *results) withFeatures(m *comparison) *outcome {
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
		features = append(features, sample.New(spectra, r.Study.Matrix).Features())
	}
	for f, y := range features[o.at.index] {
		o.features = append(o.features, m.newEffect(o.at, o.tested, f, y))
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
	switch location := differs && o.p.LargestFeature <= level; {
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

// noteConfounders says when the term goes with the networks' size, density or strength, beyond what the covariates
// explain, and returns which.
func (r *results) noteConfounders(m *comparison) (confounders []string) {
	// These tests are made as the tables are, so they take few draws.
	const mostDraws = 999
	if m.permuted != nil {
		return nil
	}
	draws := m.tests[0].design.Draws(r.Study.Seed, min(r.Permutations, mostDraws))
	for _, c := range []struct{ name, remedy string }{
		{"vertices", "add vertices to adjust"},
		{"density", "add density or edges to adjust, or give all networks one density"},
		{"strength", "add strength to adjust"},
	} {
		if slices.ContainsFunc(m.termColumns(), func(name string) bool { return subjects.SameName(name, c.name) }) ||
			c.name == "strength" && !slices.ContainsFunc(r.Study.Cells, func(c design.Cell) bool { return c.Network.Weight != nil }) {
			continue
		}
		var all []wild.Result
		for k, at := range r.cuts {
			all = append(all, wild.NewTest(m.tests[k].design, nil, [][]float64{participants.Property(c.name, at.cells).Of(m.members).Values}).Run(draws))
		}
		p := 1.0
		for _, t := range correctForCuts(draws, all) {
			p = min(p, t.p.LargestFeature)
		}
		if p <= level {
			r.note("The networks differ in %s with %s (p = %s over %d draws), which alone moves a spectrum. To look beyond that, %s.", c.name, m.Test, pText(p), draws.Count, c.remedy)
			confounders = append(confounders, c.name)
		}
	}
	return confounders
}
