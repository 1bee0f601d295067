package cohort

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"specgrid/internal/text"
	"specgrid/sim/fit"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/table"
	"specgrid/spectral/permanova"
)

const statisticColumns = "subjects,r_squared,pseudo_f,p_distance,p_features,p_value,p_spread"

var statisticHeader = []string{"subjects", "R²", "pseudo-F", "p distance", "p features", "p value", "p spread"}

func (r *results) addComparisons() {
	var wholes, pairs []*outcome
	var findings []string
	for _, m := range r.comparisons {
		confounders, ofPairs := r.noteSizes(m), r.pairOutcomes(m)
		r.t.Notes = append(r.t.Notes, m.notes...)
		if o := r.outcome(m); o != nil {
			wholes, findings = append(wholes, o), append(findings, o.finding(ofPairs, confounders))
			if o.p.Spread <= level {
				r.note("The spread of the networks changes with %s (p = %s). That alone can make its test significant, most of all if the smaller group is the more spread.",
					m.Test, pText(o.p.Spread))
			}
		}
		pairs = append(pairs, ofPairs...)
	}
	table.AddRows(r.t, table.NewSheet("comparisons", "term,adjust,within,type,"+statisticColumns+",permutations"), wholes, func(o *outcome) table.Row {
		kind := "groups"
		if o.model.Term.Levels == nil {
			kind = "numbers"
		}
		return r.end(o.statistics(o.row().Text(kind)).Int(r.Permutations))
	})
	table.AddSheet(r.t, table.NewSheet("features", "term,adjust,within,feature,effect,direction,p_value"), wholes, func(o *outcome, emit func(table.Row)) error {
		for f, name := range fit.FeatureNames {
			size, direction := o.direction(f)
			emit(r.end(o.row().Text(name).Number(size).Text(direction).Number(o.p.Features[f])))
		}
		return nil
	})
	table.AddRows(r.t, table.NewSheet("pairs", "term,adjust,within,first,second,"+statisticColumns+",p_holm"), pairs, func(o *outcome) table.Row {
		return r.end(o.statistics(o.row().Text(o.model.Term.Levels...)).Number(o.holm))
	})
	r.t.AddListings(r.testListing(wholes), featureListing(wholes), pairListing(pairs))
	r.t.AddFindings(findings...)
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
	for i, corrected := range permanova.Holm(p) {
		pairs[i].holm = corrected
	}
	return pairs
}

// noteSizes says when the term goes with the networks' size or density, beyond what the covariates explain, and returns which.
func (r *results) noteSizes(m *comparison) (confounders []string) {
	for _, name := range []string{"vertices", "density"} {
		values := participants.Property(name, r.Study.Cells).Of(m.members).Values
		if p := m.design.FTest(values); p <= level && !strings.EqualFold(m.Term, name) {
			remedy := "add vertices to adjust"
			if name == "density" {
				remedy = "add density or edges to adjust, or give all networks one density"
			}
			r.note("The networks differ in %s with %s (from %s to %s; F test, p = %s), which alone moves a spectrum. To look beyond that, %s.",
				name, m.Test, text.Short(slices.Min(values)), text.Short(slices.Max(values)), pText(p), remedy)
			confounders = append(confounders, name)
		}
	}
	return confounders
}

func (o *outcome) finding(pairs []*outcome, confounders []string) string {
	figures := fmt.Sprintf("%s (p = %s, R² = %s, %d subjects).", o.Test, pText(o.p.Combined), text.RoundedLike(o.RSquared, 1, 3), len(o.members))
	if o.p.Combined > level {
		return "The test finds no difference in the spectra by " + figures
	}
	finding := "The spectra differ by " + figures
	if len(pairs) > 0 {
		differing := slices.DeleteFunc(slices.Clone(pairs), func(pair *outcome) bool { return pair.holm > level })
		finding += fmt.Sprintf(" After Holm's correction, so do %d of %s of groups.", len(differing), text.Count(len(pairs), "pair"))
	}
	if o.p.Spread <= level {
		confounders = append(confounders, "spread")
	}
	if len(confounders) > 0 {
		finding += " The networks also differ in " + strings.Join(confounders, " and ") + ", which alone can cause that: see the notes."
	}
	return finding
}

func (o *outcome) row() table.Row {
	return table.Row{}.Text(o.Term, strings.Join(o.Adjust, " "), o.Within)
}

func (o *outcome) statistics(row table.Row) table.Row {
	return row.Int(len(o.members)).Number(o.RSquared, o.design.PseudoF(o.Effect), o.p.Distance, o.p.LargestFeature, o.p.Combined, o.p.Spread)
}

// direction returns a feature's effect in its standard deviations: the slope on the standardised term, the second
// group less the first, or among more groups the highest less the lowest.
func (o *outcome) direction(feature int) (size float64, words string) {
	coefficients, levels := o.Features[feature].Coefficients, o.model.Term.Levels
	means := append([]float64{0}, coefficients...)
	high, low := floats.MaxIdx(means), floats.MinIdx(means)
	if size = coefficients[0]; len(levels) > 2 {
		size = means[high] - means[low]
	}
	switch {
	case o.Features[feature].Statistic == 0:
		return 0, ""
	case levels != nil:
		return size, levels[high] + " > " + levels[low]
	case size > 0:
		return size, "rises"
	}
	return size, "falls"
}

func pText(p float64) string {
	if math.IsNaN(p) {
		return ""
	}
	return strconv.FormatFloat(p, 'g', 3, 64)
}

func (o *outcome) entries(labels ...string) []string {
	return append(labels, strconv.Itoa(len(o.members)), text.RoundedLike(o.RSquared, 1, 4), text.Rounded(o.design.PseudoF(o.Effect), 3),
		pText(o.p.Distance), pText(o.p.LargestFeature), pText(o.p.Combined), pText(o.p.Spread))
}

func (r *results) testListing(outcomes []*outcome) table.Listing {
	l := table.Listing{
		Title: "Tests", Header: append([]string{"term", "adjusted for", "within"}, statisticHeader...), Labels: 3, Sheet: "comparisons",
		Notes: []string{fmt.Sprintf("Report the p value: it joins the tests of the distances and of the features, over %d permutations.", r.Permutations)},
	}
	for _, o := range outcomes {
		l.Add(false, o.entries(o.Term, strings.Join(o.Adjust, ", "), o.Within)...)
	}
	l.DropEmptyColumns()
	return l
}

func featureListing(outcomes []*outcome) table.Listing {
	l := table.Listing{
		Title: "Features that differ", Header: []string{"test", "feature", "direction", "effect", "p value"}, Labels: 3, Sheet: "features",
		Notes: []string{"An effect is in standard deviations of the feature. The p-values are corrected for the number of features."},
	}
	for _, o := range outcomes {
		before := len(l.Rows)
		for f, name := range fit.FeatureNames {
			if size, direction := o.direction(f); o.p.Features[f] <= level {
				l.Add(len(l.Rows) == before, o.String(), name, direction, text.RoundedLike(size, 1, 3), pText(o.p.Features[f]))
			}
		}
	}
	return l
}

func pairListing(pairs []*outcome) table.Listing {
	l := table.Listing{Title: "Pairs of groups", Header: slices.Concat([]string{"test", "first", "second"}, statisticHeader, []string{"p Holm"}), Labels: 3, Sheet: "pairs"}
	for i, o := range pairs {
		name, levels := o.String(), o.model.Term.Levels
		l.Add(i > 0 && name != pairs[i-1].String(), append(o.entries(name, levels[0], levels[1]), pText(o.holm))...)
	}
	return l
}
