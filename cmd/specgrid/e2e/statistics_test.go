//go:build unix

package e2e

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// valuesOf returns the column value of values.csv for each statistic.
func valuesOf(t *testing.T, path ...string) map[string][]string {
	t.Helper()
	values := map[string][]string{}
	for _, row := range parseCSV(t, readFile(t, append(path, "values.csv")...))[1:] {
		values[row[4]] = append(values[row[4]], row[5])
	}
	return values
}

func TestPythonAndRStatisticsEqualTheBuiltInOnesAcrossTwoWorkersAndAKill(t *testing.T) {
	dir := t.TempDir()
	for interpreter, script := range map[string]string{"python3": "triangles.py", "Rscript": "triangles.R"} {
		if _, err := exec.LookPath(interpreter); err != nil {
			t.Skip(err)
		}
		writeFile(t, dir, script, readFile(t, repository, "configs", "external", script))
	}
	study := readFile(t, repository, "configs", "external", "triangles.yaml")
	runStudy(t, dir, "out", study).expect(t, 2, "--allow-commands")

	// The first run cannot end before it is killed.
	flags := append([]string{"--allow-commands"}, listenOnly...)
	first := startStudy(t, dir, "out", edited(study, "replicates: 500", "replicates: 100000"), flags...)
	killed := startWorker(t, dir, "--allow-commands")
	startWorker(t, dir, "--allow-commands")
	awaitProgress(t, dir, "out", 2)
	killed.kill()
	first.kill()
	second := startStudy(t, dir, "out", study, flags...)
	startWorker(t, dir, "--allow-commands")
	second.wait(t).expect(t, 0)

	values := valuesOf(t, dir, "out")
	for _, name := range []string{"python.triangles", "r.triangles", "python.clustering", "r.clustering"} {
		if _, builtIn, _ := strings.Cut(name, "."); len(values[name]) != 1000 || !slices.Equal(values[name], values[builtIn]) {
			t.Errorf("%s differs from %s", name, builtIn)
		}
	}
	if !slices.Contains(values["clustering"], "") {
		t.Error("no value is undefined")
	}
	writeFile(t, dir, "triangles.R", "# changed\n")
	runStudy(t, dir, "out", study, "--allow-commands").expect(t, 2, "statistics.r")
}

func TestAddingAStatisticComputesOnlyThatOnTheGraphsOfTheFits(t *testing.T) {
	t.Parallel()
	const study = `{kind: estimation, replicates: {width: 0.012, max: 5000}, n: 20, statistics: [LIST],
		generate: {model: er, p: 0.2, fit: {against: law, p: {from: 0, to: 0.5}}}}`
	dir, both := t.TempDir(), edited(study, "LIST", "largest, gap, {name: density, estimates: p}")
	runStudy(t, dir, "out", edited(study, "LIST", "largest")).expect(t, 0)
	before, fits := statusOf(t, dir, "out"), len(parseCSV(t, readFile(t, dir, "out", "replicates.csv")))-1
	if o := runStudy(t, dir, "out", both).expect(t, 0); fits <= 100 || fits == 5000 || before.Done != 2*fits || computed(t, o) != 200 {
		t.Errorf("%d fits, with the status %+v; then:\n%s", fits, before, o.stderr)
	}
	if s := statusOf(t, dir, "out"); s.State != "complete" || s.Done != 4*fits || len(valuesOf(t, dir, "out")["gap"]) != fits {
		t.Errorf("%d fits, with the status %+v", fits, s)
	}
	sameTables(t, cleanRun(t, both, "--threads", "1"), filepath.Join(dir, "out"))

	for words, want := range map[string]string{"er": "l1-cdf", "er statistic=gap": "eigenvalues", "statistic=density": "edges\n"} {
		o := specgrid(t, dir, append([]string{"replay", "out", "--replicate", "7"}, strings.Fields(words)...)...).expect(t, 0)
		if !strings.Contains(o.stdout, want) || !strings.Contains(o.stdout, "is the same") {
			t.Errorf("replay %s:\n%s", words, o.stdout)
		}
	}
}

func TestAStudyWithoutSpectraCanGainThem(t *testing.T) {
	t.Parallel()
	const study = "{kind: statistics, replicates: 2, n: 200, spectrum: lanczos, generate: {model: er, p: 0.1}, statistics: [edges]}"
	dir := t.TempDir()
	runStudy(t, dir, "out", study).expect(t, 0)
	if n := computed(t, runStudy(t, dir, "out", edited(study, "edges", "largest, edges"))); n != 2 {
		t.Errorf("%d results were computed", n)
	}
}

func TestStatisticsOfNetworks(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const square = "from,to,weight\na,b,2\nb,c,2\nc,d,2\nd,a,2\n"
	writeFile(t, dir, "a.csv", square)
	writeFile(t, dir, "b.csv", square)
	writeFile(t, dir, "c.csv", square+"a,c,2\nb,d,2\n")
	for out, c := range map[string]struct{ study, largest string }{
		"kept":   {"kind: statistics, weights: keep", "4 4 6"},
		"fitted": {"kind: networks, weights: ignore, candidates: er", "2 2 3"},
	} {
		o := runStudy(t, dir, out, "{networks: '*.csv', statistics: [triangles, largest, dimension], "+c.study+"}").expect(t, 0)
		values := valuesOf(t, dir, out)
		for i, want := range strings.Fields(c.largest) {
			if !strings.Contains(o.stdout, "undefined") || values["triangles"][i] != []string{"0", "0", "4"}[i] || values["dimension"][i] != "" ||
				math.Abs(parseValue(t, values["largest"][i])-parseValue(t, want)) > 1e-12 {
				t.Errorf("%s: %v\n%s", out, values, o.stdout)
			}
		}
		if row := parseCSV(t, readFile(t, dir, out, "correlations.csv"))[1]; !slices.Equal(row[:4], []string{"triangles", "largest", "3", "1"}) {
			t.Errorf("%s: %v", out, row)
		}
		specgrid(t, dir, "replay", out, "b.csv").expect(t, 0)
	}
}

func parseValue(t *testing.T, text string) float64 {
	t.Helper()
	x, err := strconv.ParseFloat(text, 64)
	mustDo(t, err)
	return x
}

func TestPlanExplainsFormulasAndRunsNoStatisticOfTheUsers(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	study := writeFile(t, dir, "study.yaml", `{kind: statistics, replicates: 5, n: 50, generate: {model: dr, d: sqrt(n)},
		statistics: [{name: mine, command: [touch, '`+filepath.Join(dir, "ran")+`']}]}`)
	o := specgrid(t, dir, "plan", study).expect(t, 0)
	if _, err := os.Stat(filepath.Join(dir, "ran")); err == nil || !strings.Contains(o.stdout, "d=7 (d=sqrt(n))") || !strings.Contains(o.stdout, "rounds down") {
		t.Errorf("%v:\n%s", err, o.stdout)
	}
}

func TestAFailingStatisticFailsOnlyItself(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	runStudy(t, dir, "out", `{kind: statistics, replicates: 3, n: 5, generate: {model: er, p: 0},
		statistics: [edges, {name: mine, command: [sh, -c, 'read request; echo oops']}]}`, "--allow-commands").expect(t, 1, "statistic=mine")
	if failures := parseCSV(t, readFile(t, dir, "out", "failures.csv")); len(failures) != 4 || !slices.Equal(valuesOf(t, dir, "out")["edges"], []string{"0", "0", "0"}) {
		t.Errorf("failures %v", failures)
	}
}
