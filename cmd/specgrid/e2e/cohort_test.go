package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// writeCohort writes weighted matrices for subjects 1 to count in matrices/, and participants.tsv. The weights of
// patients are larger. Subjects 2k−1 and 2k are a control and a patient of one family.
func writeCohort(t *testing.T, dir string, count int) {
	t.Helper()
	const n = 12
	mustDo(t, os.MkdirAll(filepath.Join(dir, "matrices"), 0o755))
	table := "participant_id\tgroup\tage\tsex\tfamily\tvisit\taddress\n"
	for s := 1; s <= count; s++ {
		random, rows := rand.New(rand.NewPCG(1, uint64(s))), make([][]string, n)
		for u := range n {
			for v := range u {
				weight := strconv.FormatFloat(random.Float64()+0.3*float64(s%2), 'f', 3, 64)
				rows[u], rows[v] = append(rows[u], weight), append(rows[v], weight)
			}
			rows[u] = append(rows[u], "0")
		}
		var matrix strings.Builder
		for _, row := range rows {
			fmt.Fprintln(&matrix, strings.Join(row, ","))
		}
		writeFile(t, dir, fmt.Sprintf("matrices/sub-%d.csv", s), matrix.String())
		table += fmt.Sprintf("sub-%d\t%s\t%d\t%c\tf%d\t%d\t%d Private Road\n", s, []string{"control", "patient"}[s%2], 20+random.IntN(40), "FM"[s/3%2], (s+1)/2, s, s)
	}
	writeFile(t, dir, "participants.tsv", table)
}

type comparison struct {
	Subjects, Networks int
	RSquared           float64 `json:"r_squared"`
	PseudoF            float64 `json:"pseudo_f"`
	PDistance          float64 `json:"p_distance"`
	PValue             float64 `json:"p_value"`
	Features           []struct {
		Feature, Direction string
		PValue             float64 `json:"p_value"`
	}
	Pairs []struct {
		PValue float64 `json:"p_value"`
		PHolm  float64 `json:"p_holm"`
	}
	Positions []struct {
		Subject string
		Cluster int
	}
	Regions []struct {
		Term, Region, Feature string
		Statistic             float64
		PValue                float64 `json:"p_value"`
	}
	Comparisons []comparison
	Notes       []string
}

func compare(t *testing.T, dir, line string) (c comparison) {
	t.Helper()
	mustDo(t, json.Unmarshal([]byte(specgrid(t, dir, strings.Fields("compare --json "+line)...).expect(t, 0).stdout), &c))
	return c
}

// csvColumn returns a column of a CSV file.
func csvColumn(t *testing.T, name string, path ...string) (cells []string) {
	t.Helper()
	rows := parseCSV(t, readFile(t, path...))
	for _, row := range rows[1:] {
		cells = append(cells, row[slices.Index(rows[0], name)])
	}
	return cells
}

func nearText(text string, want, tolerance float64) bool {
	got, err := strconv.ParseFloat(text, 64)
	return err == nil && math.Abs(got-want) <= tolerance
}

const (
	bareCohort  = "matrices --weights keep "
	cohortFiles = bareCohort + "--subjects participants.tsv "
	cohortStudy = "kind: cohort\nnetworks: matrices\nsubjects: participants.tsv\nweights: keep\ntests: [{term: group, adjust: [age, sex]}]\n"
)

func TestCompareFindsTheDifferenceAndAStudyGivesTheSameBytes(t *testing.T) {
	dir := t.TempDir()
	writeCohort(t, dir, 20)
	c := compare(t, dir, cohortFiles+"--term group --adjust age,sex --out quick")
	if largest := c.Features[7]; c.PValue > 0.001 || largest.Feature != "largest" || largest.Direction != "patient > control" || largest.PValue > 0.001 {
		t.Errorf("%+v", c)
	}
	for _, p := range c.Positions {
		if number, _ := strconv.Atoi(p.Subject[len("sub-"):]); p.Cluster != 2-number%2 {
			t.Errorf("%s is in cluster %d", p.Subject, p.Cluster)
		}
	}
	if paired := compare(t, dir, cohortFiles+"--term group --within family"); math.Abs(paired.PDistance-2.0/1024) > 0.0015 {
		t.Errorf("10 pairs that all differ one way give p = %v", paired.PDistance)
	}
	runStudy(t, dir, "grid", cohortStudy, "--threads", "2").expect(t, 0)
	sameTables(t, filepath.Join(dir, "quick"), filepath.Join(dir, "grid"))
	if strings.Contains(readFile(t, dir, "grid", "store.db"), "Private Road") || !strings.Contains(readFile(t, dir, "grid", "report.html"), "Dendrogram") {
		t.Error("the store holds a column that the study does not use, or the report lacks the cohort")
	}

	// A test is its effect and 79 blocks of draws. A subject is one spectrum, and then the test, the layout and the outliers.
	if count := computed(t, runStudy(t, dir, "grid", edited(cohortStudy, "tests: [", "tests: [age, "))); count != 80 {
		t.Errorf("a new test computed %d results", count)
	}
	writeCohort(t, dir, 21)
	if count := computed(t, runStudy(t, dir, "grid", cohortStudy)); count != 83 || len(parseCSV(t, readFile(t, dir, "grid", "distances.csv"))[0]) != 22 {
		t.Errorf("a new subject computed %d results", count)
	}
}

func TestSeveralTermsAreAListInTheJSON(t *testing.T) {
	dir := t.TempDir()
	writeCohort(t, dir, 20)
	one, two := compare(t, dir, cohortFiles+"--term group --adjust age"), compare(t, dir, cohortFiles+"--term group --term group:sex --adjust age --regions")
	if len(one.Comparisons) != 1 || len(two.Comparisons) != 2 || two.Comparisons[0].PValue != one.PValue || two.Subjects != 0 {
		t.Fatalf("one term gives %+v, and two give %+v", one.Comparisons, two.Comparisons)
	}
	if len(two.Regions) != 2*12*4 || two.Regions[0].Term != "group" || two.Regions[48].Term != "group:sex" {
		t.Errorf("%+v", two.Regions)
	}
}

func TestAKilledCohortResumesToTheSameBytes(t *testing.T) {
	dir, study := t.TempDir(), cohortStudy+"permutations: 200000\n"
	writeCohort(t, dir, 20)
	runStudy(t, dir, "whole", study).expect(t, 0)
	p := startStudy(t, dir, "killed", study, "--threads", "1")
	eventually(t, "results are stored", func() bool { return statusOf(t, dir, "killed").Done > 0 || !p.running() })
	p.kill()
	runStudy(t, dir, "killed", study).expect(t, 0)
	sameTables(t, filepath.Join(dir, "whole"), filepath.Join(dir, "killed"))
}

func TestCompareNamesWhatIsWrongAndWhomItLeavesOut(t *testing.T) {
	dir := t.TempDir()
	writeCohort(t, dir, 14)
	table := readFile(t, dir, "participants.tsv")
	writeFile(t, dir, "gaps.tsv", edited(table, "sub-3\t", "sub-30\t", "sub-4\tcontrol", "sub-4\tn/a"))
	writeFile(t, dir, "missing.tsv", edited(table, "sub-4\tcontrol", "sub-4\tn/a"))
	writeFile(t, dir, "few.tsv", strings.Join(strings.Split(table, "\n")[:6], "\n"))
	for line, want := range map[string]string{
		"matrices --subjects participants.tsv --term group --density 0.3": "add --weights keep or --weights ignore",
		"matrices --weights keep --term group":                            "name one with --subjects",
		cohortFiles + "--term grop":                                       `no column "grop"`,
		bareCohort + "--term group --subjects gaps.tsv":                   `no row for matrices/sub-3.csv; no network for "sub-30" on line 4`,
		bareCohort + "--term group --subjects missing.tsv":                "no group for matrices/sub-4.csv",
		bareCohort + "--term group --subjects few.tsv --drop-incomplete":  "with 5, no p-value can be below 0.062",
		cohortFiles + "--term group --within group":                       "confounded",
		cohortFiles + "--term visit --groups visit":                       "only one subject",
		cohortFiles + "--clusters 14":                                     "too few for 14 clusters",
		cohortFiles + "--autocorrelate largest":                           "--order",
		cohortFiles + "--correlate larges --between group --pairs family": "did you mean largest?",
		cohortFiles + "--correlate largest --between sex --pairs family":  "does not give one network of each sex",
	} {
		specgrid(t, dir, strings.Fields("compare "+line)...).expect(t, 2, want)
	}
	c := compare(t, dir, bareCohort+"--term group --subjects gaps.tsv --drop-incomplete")
	if notes := strings.Join(c.Notes, " "); c.Subjects != 12 || !strings.Contains(notes, "sub-3.csv") || !strings.Contains(notes, "sub-30") || !strings.Contains(notes, "sub-4.csv") {
		t.Errorf("%d subjects: %s", c.Subjects, notes)
	}
	if notes := fmt.Sprint(compare(t, dir, bareCohort+"--term age --adjust family --groups family --subjects gaps.tsv --drop-incomplete").Notes); !strings.Contains(notes, "add nothing to the test of age: matrices/sub-4.csv") {
		t.Error(notes)
	}
	const thresholded, warning = "matrices --subjects participants.tsv --weights ignore --threshold 0.6 --term group", "differ in density"
	if !strings.Contains(fmt.Sprint(compare(t, dir, thresholded).Notes), warning) || strings.Contains(fmt.Sprint(compare(t, dir, thresholded+" --adjust density").Notes), warning) {
		t.Error("the note on density should come only without that covariate")
	}
}

func TestSubjectsStayTextAndTheTableMayLieAmongTheNetworks(t *testing.T) {
	dir := t.TempDir()
	writeCohort(t, dir, 12)
	writeFile(t, dir, "matrices/participants.tsv", strings.NewReplacer("patient", "=1+1", "control", scriptName).Replace(readFile(t, dir, "participants.tsv")))
	writeFile(t, dir, "matrices/participants.json", "{}")
	compare(t, dir, "matrices --subjects matrices/participants.tsv --weights keep --term group --out out")
	if groups := csvColumn(t, "group", dir, "out", "group-densities.csv"); !slices.Contains(groups, "'=1+1") || strings.Contains(readFile(t, dir, "out", "report.html"), scriptName) {
		t.Error("a group's name did not stay text")
	}
	writeFile(t, dir, "out/distances.csv", "mine")
	specgrid(t, dir, strings.Fields("compare matrices --subjects matrices/participants.tsv --weights keep --out out")...).expect(t, 2, "distances.csv")
}

// The largest eigenvalue of a complete graph is n − 1. The expected values are R's cor.test, acf and Box.test of these sizes.
func TestCorrelationsMatchR(t *testing.T) {
	dir, table := t.TempDir(), "file,pair,side,time\n"
	for i, n := range []int{3, 5, 4, 8, 9, 7, 4, 6, 6, 10, 8, 12} {
		var edges strings.Builder
		for u := range n * n {
			if u/n < u%n {
				fmt.Fprintln(&edges, u/n, u%n)
			}
		}
		writeFile(t, dir, fmt.Sprintf("t%d.txt", i), edges.String())
		table += fmt.Sprintf("t%d.txt,p%d,%c,%d\n", i, i%6, "LR"[i/6], i)
	}
	writeFile(t, dir, "times.csv", table)
	runStudy(t, dir, "out", `{kind: cohort, networks: "*.txt", subjects: times.csv, autocorrelate: {statistic: largest, order: time, lags: 2},
  correlate: [{statistic: largest, between: side, pairs: pair}, {statistic: edges, between: side, pairs: pair}]}`).expect(t, 0)
	for _, c := range []struct {
		file, column string
		want         []float64
	}{
		{"paired-correlations", "spearman", []float64{0.75370235, 0.75370235}}, {"paired-correlations", "p_value", []float64{0.083523281, 0.083523281}},
		{"autocorrelations", "autocorrelation", []float64{0.2695258, 0.14574616}}, {"autocorrelations", "p_value", []float64{0.29219623, 0.48038398}},
	} {
		if got := csvColumn(t, c.column, dir, "out", c.file+".csv"); !slices.EqualFunc(got, c.want, func(text string, x float64) bool { return nearText(text, x, 1e-6) }) {
			t.Errorf("%s of %s: %v, want %v", c.column, c.file, got, c.want)
		}
	}
}
