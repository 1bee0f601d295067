package cohort

import (
	"slices"

	"specgrid/sim/design"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/subjects"
	"specgrid/spectral/wild"
)

// checkDraws bounds the draws of the tests that are made along with the tables, and not stored.
const checkDraws = 999

// check returns the p-value of the strongest of some features, at any cut.
func (r *results) check(m *comparison, features func(at *cut) [][]float64) float64 {
	draws := m.tests[0].design.Draws(r.Study.Seed, min(r.Permutations, checkDraws))
	var all []wild.Result
	for k, at := range r.cuts {
		all = append(all, wild.NewTest(m.tests[k].design, nil, features(at)).Run(draws))
	}
	p := 1.0
	for _, t := range correctForCuts(draws, all) {
		p = min(p, t.p.LargestFeature)
	}
	return p
}

// noteConfounders says when the term goes with the networks' size, density or strength, beyond what the covariates
// explain, and returns which.
func (r *results) noteConfounders(m *comparison) (confounders []string) {
	if m.permuted != nil {
		return nil
	}
	weighted := slices.ContainsFunc(r.Study.Cells, func(c design.Cell) bool { return c.Network.Weight != nil })
	for _, c := range []struct{ name, remedy string }{
		{"vertices", "add vertices to adjust"},
		{"density", "add density or edges to adjust, or give all networks one density"},
		{"strength", "add strength to adjust, or ignore the weights and give all networks one density"},
	} {
		if c.name == "strength" && !weighted || slices.ContainsFunc(m.termColumns(), func(name string) bool { return subjects.SameName(name, c.name) }) {
			continue
		}
		p := r.check(m, func(at *cut) [][]float64 {
			return [][]float64{pick(participants.Property(c.name, at.cells).Values, m.members)}
		})
		if p <= level {
			r.note("The networks differ in %s with %s (p = %s), which alone moves a spectrum. To look beyond that, %s.", c.name, m.Test, pText(p), c.remedy)
			confounders = append(confounders, c.name)
		}
	}
	return confounders
}

// testWithoutOutliers takes the members' features at each cut. It returns 0 if no member is an outlier, or if the
// others cannot be tested.
func (r *results) testWithoutOutliers(m *comparison, a *atlas, features [][][]float64) float64 {
	var kept []int
	for k, i := range m.members {
		if a.ratios[i] == 0 {
			kept = append(kept, k)
		}
	}
	if len(kept) == len(m.members) {
		return 0
	}
	others, err := r.amongSome(m.Test, pick(m.members, kept))
	if err != nil {
		return 0
	}
	return r.check(others, func(at *cut) (some [][]float64) {
		for _, y := range features[at.index] {
			some = append(some, pick(y, kept))
		}
		return some
	})
}
