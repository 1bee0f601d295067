package selection_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"specgrid/coordinator"
	"specgrid/sim"
	_ "specgrid/sim/kind"
	"specgrid/sim/study"
	"specgrid/sim/table"
)

// The candidates are so far apart that every graph goes to its own model, but for er p=0.02, which all go to grg.
const source = `{kind: selection, n: 30, replicates: 10, criteria: [l1-cdf], reference: {graphs: 5}, test: {resamples: 19},
candidates: [{model: er, p: 0.9}, {model: grg, r: 0.1}],
generate: [{group: a, model: er, p: 0.02, replicates: 4}, {group: b, model: er, p: 0.02}, {group: b, model: grg, r: 0.1}, {group: b, model: er, p: 0.9}]}`

// firstOf holds only so many results of some series.
type firstOf struct {
	sim.Results
	counts map[sim.Key]int
}

func (r firstOf) Scan(k sim.Key, count int, visit func(int, sim.Result) error) error {
	if stored, cut := r.counts[k]; cut {
		count = min(count, stored)
	}
	return r.Results.Scan(k, count, visit)
}

func TestWrongSelectionsCountEachGeneratorOnceAndAlike(t *testing.T) {
	s, err := study.Parse("s.yaml", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := sim.NewPlan(s)
	if err != nil {
		t.Fatal(err)
	}
	results, err := coordinator.Local{}.Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	for stored, want := range map[int]struct{ row, finding string }{
		10: {"[30 3 33.3% (10 of 30)]", "The worst confusion: 10 of 10 graphs of er p=0.02"},
		2:  {"[30 3 33.3%]", "33.3% under l1-cdf (the mean over 3 generators, with 22 graphs"},
		0:  {"[30 2 of 3 not yet]", "only 2 of 3 generators have results"},
	} {
		tables, err := plan.Tabulate(t.Context(), firstOf{results, map[sim.Key]int{plan.SeriesOf[3].Key: stored}})
		if err != nil {
			t.Fatal(err)
		}
		listings, findings := slices.Concat(tables.Listings...), strings.Join(tables.Findings, " ")
		row := listings[slices.IndexFunc(listings, func(l table.Listing) bool { return l.Title == "Wrong selections" })].Rows[0]
		if got := fmt.Sprint(row.Entries); got != want.row || tables.Stored != 20+stored || tables.Wanted != 30 {
			t.Errorf("%s, with %d of %d replicates", got, tables.Stored, tables.Wanted)
		}
		if !strings.Contains(findings, want.finding) || strings.Contains(findings, "worst") != (stored == 10) {
			t.Error(findings)
		}
		if title := tables.Figures[0][1].Panels[0].Title; strings.Contains(title, "33.3% wrong") != (stored > 0) || stored == 0 && strings.Contains(title, "%") {
			t.Error(title)
		}
		for _, sheet := range []string{"confusion", "replicates", "tests"} {
			records, err := tables.Records(sheet)
			if err != nil || len(records) == 0 || slices.ContainsFunc(records, func(r table.Record) bool { return (r["repeated"].Number == 1) != (r["group"].Text == "a") }) {
				t.Errorf("%s: %v %v", sheet, err, records)
			}
		}
	}
}
