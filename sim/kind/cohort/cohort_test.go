package cohort_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"specgrid/coordinator"
	"specgrid/sim"
	"specgrid/sim/fit"
	"specgrid/sim/kind/cohort"
	"specgrid/sim/table"
)

const idGroupAge = "id,group,age"

// sessions scans each subject up to three times. Subjects differ much, and group b changes with the session.
func sessions(subjects int, change float64) (scans []scan) {
	for i := range subjects {
		for session := range 3 - i%5/4 {
			id := fmt.Sprintf("sub-%02d", i)
			scans = append(scans, scan{fmt.Sprintf("%s_ses-%c", id, 'x'+session), fmt.Sprintf("%s,%c,%c", id, "ab"[i%2], 'x'+session),
				shifted(float64(i*i%7) + change*float64(i%2*session))})
		}
	}
	return scans
}

const idGroupSession = "id,group,session"

func TestRepeatedIdsAreOneSubjectAndAnInteractionIsTestedWithinThem(t *testing.T) {
	r := run(t, idGroupSession, sessions(16, 0.3), "tests: {term: [group, 'group:session']}")
	between, within := r.rows("comparisons")[0], r.rows("comparisons")[1]
	if between["subjects"].Number != 16 || between["networks"].Number != 45 || between["p_value"].Number < 0.2 {
		t.Errorf("between subjects: %v", between)
	}
	if within["type"].Text != "interaction" || within["p_value"].Number > 0.01 || !strings.HasPrefix(r.Findings[0], "The spectra differ by group:session") {
		t.Errorf("within subjects: %v\n%q", within, r.Findings)
	}
	// Adding c to each weight adds about c·(n − 1) to the largest eigenvalue.
	c := r.rows("contrasts", "feature", "largest", "contrast", "(b − a) × (z − x)")[0]
	if want := 0.6 * (vertices - 1); c["ci_low"].Number > want || c["ci_high"].Number < want || c["ci_low"].Number < want-1.5 {
		t.Errorf("the contrast is %v, want %v", c, want)
	}
}

func TestNoOrderOfFilesAndRowsChangesAPValue(t *testing.T) {
	scans := sessions(14, 0.05)
	const keys = "tests: [group, session], regions: true"
	first := run(t, idGroupSession, scans, keys)
	slices.Reverse(scans)
	scans[3], scans[20] = scans[20], scans[3]
	second := run(t, idGroupSession, scans, keys)
	for _, sheet := range []string{"comparisons", "features", "pairs", "regions"} {
		for k, row := range first.rows(sheet) {
			for name, value := range row {
				if other := second.rows(sheet)[k][name]; (strings.HasPrefix(name, "p_") || name == "r_squared") && value != other {
					t.Errorf("%s of row %d of %s is %v and then %v", name, k, sheet, value.Number, other.Number)
				}
			}
		}
	}
}

// Each weight of subject i is w, so its largest eigenvalue is w·(n − 1).
func TestEffectsAreThoseOfTheGroupsInTheirOrder(t *testing.T) {
	scans, largest := twoGroups(12, 0), [2][]float64{}
	for i := range scans {
		w := 1 + float64(i%2) + float64(i*i%5)/10
		scans[i].weight, largest[i%2] = func(int, int, float64) float64 { return w }, append(largest[i%2], w*(vertices-1))
	}
	r := run(t, idGroupAge, scans, "tests: group, levels: {group: [b, a]}")
	difference, sd := stat.Mean(largest[0], nil)-stat.Mean(largest[1], nil), math.Sqrt((stat.Variance(largest[0], nil)+stat.Variance(largest[1], nil))/2)
	// With equal groups the interval is Student's, whose quantile at 10 degrees of freedom this is.
	f, margin := r.rows("features", "feature", "largest")[0], 2.228138851986*sd*math.Sqrt(2.0/6)
	for column, want := range map[string]float64{
		"estimate": difference, "ci_low": difference - margin, "standardised": difference / sd, "effect": difference / stat.StdDev(slices.Concat(largest[:]...), nil),
	} {
		if !near(f[column].Number, want) {
			t.Errorf("%s is %v, want %v", column, f[column].Number, want)
		}
	}
	means := r.rows("group-means", "feature", "largest")
	if f["contrast"].Text != "a − b" || f["direction"].Text != "b > a" || means[0]["group"].Text != "b" || !near(means[0]["mean"].Number, stat.Mean(largest[1], nil)) {
		t.Errorf("%v\n%v", f, means)
	}
	for _, name := range fit.FeatureNames {
		if r.rows("features", "feature", name)[0]["meaning"].Text == "" {
			t.Errorf("%s is not explained", name)
		}
	}
}

func TestAnAdjustedTestHasAdjustedFigures(t *testing.T) {
	scans := twoGroups(24, 0)
	for i := range scans {
		// Most of group b is at the site whose weights are larger.
		site := i % 2
		if i%8 < 2 {
			site = 1 - site
		}
		scans[i].row, scans[i].weight = scans[i].row+","+[]string{"north", "south"}[site], func(_, _ int, x float64) float64 { return x * float64(1+2*site) }
	}
	r := run(t, idGroupAge+",site", scans, "tests: [group, {term: group, adjust: site}]")
	var difference, gap [2]float64
	for k, f := range r.Figures[0] {
		curve, marks := f.Panels[1].Lines[1].Y, f.Panels[2].Lines
		difference[k], gap[k] = max(slices.Max(curve), -slices.Min(curve)), math.Abs(stat.Mean(marks[0].X, nil)-stat.Mean(marks[1].X, nil))
	}
	if difference[1] > difference[0]/3 || gap[1] > gap[0]/3 {
		t.Errorf("adjusting takes the difference in density from %v to %v, and that on the map from %v to %v", difference[0], difference[1], gap[0], gap[1])
	}
}

func TestStrengthIsNotedUntilItIsAdjustedFor(t *testing.T) {
	scans := twoGroups(16, 0.3)
	if !run(t, idGroupAge, scans, "tests: group").says("differ in strength") || run(t, idGroupAge, scans, "tests: {term: group, adjust: strength}").says("differ in strength") {
		t.Error("the note should come only without the covariate")
	}
}

func TestLocationAndSpreadAreToldApartDespiteAnOutlier(t *testing.T) {
	for want, weight := range map[string]func(i int, x float64) float64{
		"":         func(_ int, x float64) float64 { return x },
		"location": func(i int, x float64) float64 { return x + float64(i%2) },
		"spread":   func(i int, x float64) float64 { return x + 3 + float64(i%2*(i/2%4*2-3))/6 },
		"both":     func(i int, x float64) float64 { return x + 3 + float64(i%2*(i/2%4*2+9))/6 },
	} {
		scans := twoGroups(40, 0)
		for i := range scans {
			scans[i].weight = func(_, _ int, x float64) float64 { return weight(i, x) }
		}
		if r := run(t, idGroupAge, scans, "tests: group"); r.test()["differs_in"].Text != want || r.says("Far from") {
			t.Errorf("want %q: %v %q", want, r.test(), r.Findings)
		}
		scans[4].weight = func(_, _ int, x float64) float64 { return 1000 * x }
		r := run(t, idGroupAge, scans, "tests: group")
		if r.test()["differs_in"].Text != want || !r.says("Far from all other networks: s04.txt (") || r.rows("positions")[4]["outlier"].Number != 1 {
			t.Errorf("want %q: %v %q", want, r.test(), r.Findings)
		}
		if lines := r.Figures[0][0].Panels[2].Lines; strings.Join(lines[len(lines)-1].Labels, "") != "s04.txt" {
			t.Error("the map should name the outlier alone")
		}
	}
}

func TestRegionsFindTheVertexThatDiffers(t *testing.T) {
	scans := twoGroups(30, 0)
	for i := range scans {
		scans[i].weight = func(u, v int, x float64) float64 {
			if i%2 == 1 && (u == 6 || v == 6) {
				return x + 0.6
			}
			return x + 1
		}
	}
	r := run(t, idGroupAge, scans, "tests: group, regions: true")
	rows := r.rows("regions", "feature", "strength")
	best := slices.MinFunc(rows, func(a, b table.Record) int { return int(1e6 * (b["statistic"].Number - a["statistic"].Number)) })
	if want := -0.4 * (vertices - 1); len(rows) != vertices || best["region"].Text != "7" || best["p_value"].Number != 0.001 ||
		best["ci_low"].Number > want || best["ci_high"].Number < want || !r.says("The strongest first: 7") {
		t.Errorf("%v\n%q", best, r.Findings)
	}
}

func TestASweepIsItsSingleRunsWithCorrectedPValues(t *testing.T) {
	const keys = "tests: {term: group, adjust: edges}, regions: true, threshold: "
	scans := twoGroups(20, 0.06)
	r, least, raised := run(t, idGroupAge, scans, keys+"[0.2, 0.4, 0.6]"), 1.0, 0
	for _, row := range r.rows("sweep") {
		at := row["at"].Number
		alone := run(t, idGroupAge, scans, fmt.Sprint(keys, at))
		if least = min(least, row["p_value"].Number); row["r_squared"] != alone.test()["r_squared"] {
			t.Errorf("at %v the sweep has %v, and a single run %v", at, row, alone.test())
		}
		notBelow := func(swept, single table.Record, columns ...string) {
			for _, name := range columns {
				if swept[name].Number < single[name].Number {
					t.Errorf("at %v, %s falls from %v to %v", at, name, single[name].Number, swept[name].Number)
				} else if swept[name].Number > single[name].Number {
					raised++
				}
			}
		}
		notBelow(row, alone.test(), "p_value", "p_distance", "p_features", "p_spread")
		for _, sheet := range []string{"features", "regions"} {
			single := alone.rows(sheet)
			for k, swept := range r.rows(sheet) {
				if swept["at"].Number != at {
					continue
				}
				if notBelow(swept, single[k], "p_value"); swept["estimate"] != single[k]["estimate"] {
					t.Errorf("%v differs from %v", swept, single[k])
				}
			}
		}
		if same := r.rows("positions")[0]["x"] == alone.rows("positions")[0]["x"]; same != (at == 0.4) {
			t.Errorf("the map is that at %v: %v", at, same)
		}
	}
	if r.test()["p_value"].Number != least || raised < 20 {
		t.Errorf("the least p-value is %v, %d were raised, and the test is %v", least, raised, r.test())
	}
}

func TestPairsDropConstantCovariatesAndSayWhenNoneCouldDiffer(t *testing.T) {
	groups := func(size int) (scans []scan) {
		for i := range 3 * size {
			name := fmt.Sprintf("s%02d", i)
			scans = append(scans, scan{name, fmt.Sprintf("%s,%c,%t", name, "abc"[i%3], i%6 == 2), shifted(float64(i % 3))})
		}
		return scans
	}
	const unreachable = "No pair of groups of group could reach significance"
	if r := run(t, "id,group,treated", groups(8), "tests: {term: group, adjust: treated}"); len(r.rows("pairs", "adjust", "treated")) != 3 || r.says(unreachable) {
		t.Error(r.Notes)
	}
	if r := run(t, "id,group,treated", groups(3), "tests: group"); !r.says(unreachable) || r.says("More permutations") {
		t.Error(r.Notes)
	}
	if r := run(t, "id,group,treated", groups(8), "tests: group, permutations: 39"); !r.says("More permutations") {
		t.Error(r.Notes)
	}
}

func TestAColumnsNameMayHoldAColon(t *testing.T) {
	r := run(t, "id,arm:first,age", twoGroups(16, 0), "tests: {term: ['arm:first', 'arm:first:age']}")
	if rows := r.rows("comparisons"); rows[0]["type"].Text != "groups" || rows[1]["type"].Text != "interaction" {
		t.Error(rows)
	}
}

func TestRefusals(t *testing.T) {
	scans := sessions(12, 0)
	for i := range scans {
		scans[i].row += fmt.Sprintf(",%d,p%d,%c,same", i, i/2, "LR"[i%2])
	}
	const sweep = "threshold: [0.1, 0.2], "
	for keys, want := range map[string]string{
		"tests: 'group:group'":                                          "a different column",
		"tests: 'group:'":                                               "a different column",
		"tests: 'group:sesion'":                                         `no column "sesion"`,
		"tests: {term: group, adjust: lab}":                             "nothing to adjust for",
		"regions: true":                                                 "needs a term",
		sweep + "clusters: 2":                                           "needs a term",
		sweep + "tests: group, drop-isolated: true":                     "the same vertices",
		sweep + "autocorrelate: {statistic: largest}":                   "cannot take a sweep",
		"density: [0.2, 0.4], tests: {term: group, adjust: density}":    "nothing to adjust for",
		"autocorrelate: {statistic: largest, order: time}":              "belong to 12 subjects",
		"correlate: {statistic: largest, between: side, pairs: couple}": "independent pairs",
	} {
		if _, err := planOf(t, idGroupSession+",time,couple,side,lab", scans, keys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", keys, err, want)
		}
	}
}

// lacking is results without those of one series.
type lacking struct {
	sim.Results
	key sim.Key
}

func (l lacking) Scan(k sim.Key, count int, visit func(int, sim.Result) error) error {
	if k == l.key {
		return nil
	}
	return l.Results.Scan(k, count, visit)
}

func TestARunThatLacksAnySeriesIsPartial(t *testing.T) {
	plan, err := planOf(t, idGroupSession, sessions(6, 0), "tests: session, regions: true, threshold: [0.2, 0.4], permutations: 19")
	if err != nil {
		t.Fatal(err)
	}
	stored, err := coordinator.Local{}.Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range plan.Series {
		tables, err := plan.Tabulate(t.Context(), lacking{stored, s.Key})
		if err != nil || !tables.Partial() {
			t.Fatalf("without %s: %v", s.Label, err)
		}
		for _, sheet := range cohort.Lists {
			if _, err := tables.Records(sheet); err != nil {
				t.Errorf("without %s: %v", s.Label, err)
			}
		}
	}
}
