package cohort

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/text"
	"specgrid/sim/table"
	"specgrid/spectral"
)

const (
	testColumns      = "term,adjust,within"
	statisticColumns = "r_squared,pseudo_f,p_distance,p_features,p_value,p_spread"
)

var statisticHeader = []string{"R²", "pseudo-F", "p distance", "p features", "p value", "p spread"}

// finding is a sentence that opens the report, with the p-value that orders it.
type finding struct {
	p    float64
	text string
}

// addFindings puts the least p-values first, since a report keeps only a few.
func (r *results) addFindings() {
	slices.SortStableFunc(r.findings, func(a, b finding) int { return cmp.Compare(-b.p, -a.p) }) // So NaN comes last.
	var texts []string
	for _, f := range r.findings {
		texts = append(texts, f.text)
	}
	r.t.AddFindings(texts...)
}

// addComparisons returns the outcomes of the tests that are stored.
func (r *results) addComparisons(a *atlas) (wholes []*outcome) {
	var pairs []*outcome
	for _, m := range r.comparisons {
		confounders, ofPairs := r.noteConfounders(m), r.pairOutcomes(m)
		r.t.Notes = append(r.t.Notes, m.notes...)
		if note := unreachable(m); note != "" {
			r.t.Notes = append(r.t.Notes, note)
		}
		if o := r.withFeatures(m, a); o != nil {
			wholes, r.findings = append(wholes, o), append(r.findings, finding{o.p.Combined, r.describe(o, ofPairs, confounders)})
		}
		pairs = append(pairs, ofPairs...)
	}
	sheet := table.NewSheet("comparisons", testColumns+",type,subjects,"+statisticColumns+",permutations").Gain("networks,differs_in,swept,at,scale")
	table.AddRows(r.t, sheet, wholes, func(o *outcome) table.Row {
		kind := "groups"
		if o.Interaction != nil {
			kind = "interaction"
		} else if o.levels() == nil {
			kind = "numbers"
		}
		row := o.statistics(o.row().Text(kind).Int(len(r.bySubject(o.members)))).Int(o.draws.Count)
		return r.end(row).Int(len(o.members)).Text(o.differsIn(), o.at.option).Number(o.at.value).Text(string(cmp.Or(r.Study.Scale, spectral.ByVertices)))
	})
	table.AddRows(r.t, table.NewSheet("pairs", testColumns+",first,second,subjects,"+statisticColumns+",p_holm").Gain("networks,at"), pairs, func(o *outcome) table.Row {
		row := o.statistics(o.row().Text(o.levels()...).Int(len(r.bySubject(o.members)))).Number(o.holm)
		return r.end(row).Int(len(o.members)).Number(o.at.value)
	})
	r.t.AddListings(r.testListing(wholes), r.pairListing(pairs))
	return wholes
}

func (r *results) describe(o *outcome, pairs []*outcome, confounders []string) string {
	size := text.Count(len(r.bySubject(o.members)), "subject")
	if len(r.bySubject(o.members)) < len(o.members) {
		size = fmt.Sprintf("%d networks of %s", len(o.members), size)
	}
	sweep := ""
	if len(r.cuts) > 1 {
		sweep = fmt.Sprintf(" over %d values of the %s", len(r.cuts), o.at.option)
	}
	figures := fmt.Sprintf("%s (p = %s%s, R² = %s%s, %s).", o.Test, pText(o.p.Combined), sweep, text.RoundedLike(o.RSquared, 1, 3), o.at, size)
	sentences := []string{"The spectra differ by " + figures, map[string]string{
		"location": "They differ in location, and no difference in spread is found.",
		"both":     "They differ in location and in spread.",
		"spread":   "They differ in spread, and no feature shows a difference in location.",
		"unclear":  "The tests cannot tell whether they differ in location or in spread.",
	}[o.differsIn()]}
	if o.p.Combined > level {
		sentences, pairs, confounders = []string{"The test finds no difference in the spectra by " + figures}, nil, nil
		if o.p.Spread <= level {
			sentences = append(sentences, fmt.Sprintf("Their spread does differ (p = %s).", pText(o.p.Spread)))
		}
	}
	if o.withoutOutliers > 0 {
		sentences = append(sentences, o.describeWithoutOutliers())
	}
	if pairs != nil && unreachable(o.comparison) != "" {
		sentences = append(sentences, "No pair of groups could reach significance after Holm's correction: see the notes.")
	} else if len(pairs) > 0 {
		differing := slices.DeleteFunc(slices.Clone(pairs), func(pair *outcome) bool { return pair.holm > level })
		sentences = append(sentences, fmt.Sprintf("After Holm's correction, a difference remains in %d of %s of groups.", len(differing), text.Count(len(pairs), "pair")))
	}
	if len(confounders) > 0 {
		sentences = append(sentences, "The networks also differ in "+strings.Join(confounders, " and ")+", which alone can move a spectrum: see the notes.")
	}
	return strings.Join(sentences, " ")
}

func (o *outcome) describeWithoutOutliers() string {
	if o.withoutOutliers > level {
		return fmt.Sprintf("Without the outliers, no feature differs (p = %s).", pText(o.withoutOutliers))
	}
	return fmt.Sprintf("Without the outliers, the features differ in location (p = %s).", pText(o.withoutOutliers))
}

// row has the testColumns.
func (t Test) row() table.Row { return table.Row{}.Text(t.Term, strings.Join(t.Adjust, " "), t.Within) }

// statistics appends the statisticColumns.
func (t tested) statistics(row table.Row) table.Row {
	return row.Number(t.RSquared, t.pseudoF(), t.p.Distance, t.p.LargestFeature, t.p.Combined, t.p.Spread)
}

// pseudoF is infinite where the model leaves nothing.
func (t tested) pseudoF() float64 {
	if t.PseudoF == math.MaxFloat64 {
		return math.Inf(1)
	}
	return t.PseudoF
}

// entries go under the statisticHeader.
func (t tested) entries() []string {
	return []string{text.RoundedLike(t.RSquared, 1, 4), text.Rounded(t.pseudoF(), 3), pText(t.p.Distance), pText(t.p.LargestFeature), pText(t.p.Combined), pText(t.p.Spread)}
}

func pText(p float64) string {
	if math.IsNaN(p) {
		return ""
	}
	return strconv.FormatFloat(p, 'g', 3, 64)
}

// outcomeHeader goes over outcomeEntries.
func (r *results) outcomeHeader() []string {
	return append([]string{"networks", "subjects", "at " + r.middle().option}, statisticHeader...)
}

// outcomeEntries counts the networks only in a cohort where some subject has several.
func (r *results) outcomeEntries(o *outcome) []string {
	networks := ""
	if r.repeated {
		networks = strconv.Itoa(len(o.members))
	}
	return append([]string{networks, strconv.Itoa(len(r.bySubject(o.members))), o.at.label()}, o.entries()...)
}

func (r *results) testListing(outcomes []*outcome) table.Listing {
	l := table.Listing{
		Title: "Tests", Header: slices.Concat([]string{"term", "adjusted for", "within"}, r.outcomeHeader(), []string{"differs in"}), Labels: 3, Sheet: "comparisons",
		Notes: []string{"Report the p value: it joins the tests of the distances and of the features."},
	}
	for _, o := range outcomes {
		if o.withoutOutliers > 0 {
			l.Notes = append(l.Notes, fmt.Sprintf("The p value of %s includes the outliers, and p spread does not. %s", o.Term, o.describeWithoutOutliers()))
		}
	}
	if len(r.cuts) > 1 {
		l.Notes = append(l.Notes, fmt.Sprintf("Each test is shown at the %s with its least p value. All p-values are corrected for that choice; R² and the effects are not.", r.middle().option))
	}
	for _, o := range outcomes {
		within := o.Within
		if within == "" && o.permuted == nil && o.design().WithinSubjects {
			within = "subject"
		}
		l.Add(false, slices.Concat([]string{o.Term, strings.Join(o.Adjust, ", "), within}, r.outcomeEntries(o), []string{o.differsIn()})...)
	}
	l.DropEmptyColumns()
	return l
}

func (r *results) pairListing(pairs []*outcome) table.Listing {
	l := table.Listing{Title: "Pairs of groups", Header: slices.Concat([]string{"test", "first", "second"}, r.outcomeHeader(), []string{"p Holm"}), Labels: 3, Sheet: "pairs"}
	for i, o := range pairs {
		name := o.String()
		l.Add(i > 0 && name != pairs[i-1].String(), slices.Concat([]string{name}, o.levels(), r.outcomeEntries(o), []string{pText(o.holm)})...)
	}
	l.DropEmptyColumns()
	return l
}
