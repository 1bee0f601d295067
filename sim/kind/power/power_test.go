package power_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"specgrid/coordinator"
	"specgrid/sim"
	_ "specgrid/sim/kind"
	"specgrid/sim/study"
	"specgrid/sim/table"
)

// planIn plans a power study with these keys, whose paths start from dir.
func planIn(t *testing.T, dir, keys string) (*sim.Plan, error) {
	t.Helper()
	write(t, dir, "study.yaml", "{kind: power, "+keys+"}")
	s, err := study.Load(filepath.Join(dir, "study.yaml"))
	if err == nil {
		err = study.ReadNetworks(t.Context(), s, study.ReadOptions{Threads: 1})
	}
	if err != nil {
		return nil, err
	}
	return sim.NewPlan(s)
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, dir, keys string, threads int) *table.Tables {
	t.Helper()
	plan, err := planIn(t, dir, keys)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := coordinator.Local{Threads: threads}.Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	tables, err := plan.Tabulate(t.Context(), stored)
	if err != nil || tables.Partial() {
		t.Fatal(err, tables)
	}
	return tables
}

func column(t *testing.T, tables *table.Tables, sheet, name string) (values []float64) {
	t.Helper()
	records, err := tables.Records(sheet)
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records {
		values = append(values, record[name].Number)
	}
	return values
}

func holds(t *testing.T, got any, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(got), want) {
		t.Errorf("%v lacks %q", got, want)
	}
}

func TestUnequalGroupsLieBetweenEqualOnesAndKeepTheLevel(t *testing.T) {
	const common = "n: 16, replicates: 300, permutations: 99, compare: {first: {model: er, p: 0.3}, second: {model: er, p: [0.3, 0.34]}}, "
	tables := run(t, t.TempDir(), common+"subjects: [8, 24], ratio: [1, 3]", 2)
	holds(t, column(t, tables, "power", "subjects_second"), "[8 24 24 72 8 24 24 72]")
	holds(t, column(t, tables, "sample-sizes", "ratio"), "[1 3 1 3]")
	holds(t, tables.Findings, "with 24 and 72 subjects.")
	rates := column(t, tables, "power", "rate")
	for _, size := range rates[:4] {
		if math.Abs(size-0.05) > 0.04 {
			t.Errorf("alike groups are rejected at %v", rates[:4])
		}
	}
	if power := rates[4:]; power[0] >= power[2] || power[2] >= power[1] || power[1] >= power[3] {
		t.Errorf("8 and 8, 24 and 24, 8 and 24, 24 and 72 have the powers %v", power)
	}
	if alone := column(t, run(t, t.TempDir(), common+"subjects: 8", 1), "power", "rate"); alone[1] != rates[4] {
		t.Errorf("a ratio of 1 gives %v, and none gives %v", rates[4], alone[1])
	}
}

// Wilson's interval for k of k starts at k / (k + 3.84), which passes 80% between 15 and 16.
func TestASizeIsBorderlineWhileItsIntervalHoldsTheTarget(t *testing.T) {
	for replicates, want := range map[int]bool{15: true, 16: false} {
		tables := run(t, t.TempDir(), fmt.Sprintf("n: 12, subjects: 8, replicates: %d, compare: {first: {model: er, p: 0.2}, second: {model: er, p: 0.8}}", replicates), 1)
		for place, got := range map[string]bool{
			"power.csv": column(t, tables, "power", "borderline")[0] == 1, "sample-sizes.csv": column(t, tables, "sample-sizes", "borderline")[0] == 1,
			"findings": strings.Contains(tables.Findings[0], "borderline"),
			"rates":    strings.Contains(fmt.Sprint(tables.Listings[0][0]), "borderline"), "sizes": strings.Contains(fmt.Sprint(tables.Listings[0][1]), "borderline"),
		} {
			if got != want {
				t.Errorf("%d replicates: borderline is %v in %s", replicates, got, place)
			}
		}
		holds(t, tables.Figures[0][0].Panels[0].X.Ticks, "[8]")
	}
}

func TestMistakenKeysAreRefused(t *testing.T) {
	const models, pilot = "n: 9, replicates: 2, compare: {first: {model: er, p: 0.2}, second: {model: er, p: 0.3}}, ", "pilot: {networks: a, subjects: b, term: c}, "
	for keys, want := range map[string]string{
		models + "subjects: 3":                         "from 4 to 10000",
		models + "subjects: [8, 20], ratio: 0.25":      "beside 8 subjects, the second group would have 2",
		models + "subjects: 8, ratio: 0":               "would have 0",
		models + "subjects: [8, 6000], ratio: 2":       "would have 12000",
		models + "subjects: 8, ratio: [2, 2.0]":        "listed twice",
		models + pilot + "subjects: 8":                 "no meaning in a study with pilot",
		pilot + "subjects: 8, level: 0.001":            "at least 0.005",
		pilot + "subjects: {from: 4, to: 2000}":        "at most 1000 sizes",
		"subjects: 8":                                  "compare is missing",
		"subjects: 8, pilot: {networks: a, term: c}":   "subjects is missing",
		"subjects: 8, pilot: {networks: a, adjust: c}": `unknown key "adjust"`,
	} {
		_, err := planIn(t, t.TempDir(), keys)
		holds(t, err, want)
	}
}
