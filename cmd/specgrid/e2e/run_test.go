package e2e

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"specgrid/sim"
)

// selectionStudy has references and replicates, and takes about a second.
const selectionStudy = `name: grid
kind: selection
seed: 1
replicates: 400
n: [40]
criteria: [kl, l1-cdf]
reference: {graphs: 20}
generate:
  - {model: er, p: 0.1}
  - {model: ws, p: 0.3}
candidates:
  - {model: er, p: {from: 0.02, to: 0.5, step: 0.02}}
  - {model: ws, p: {from: 0, to: 1, step: 0.05}}
`

// endlessStudy is selectionStudy with more replicates than any test waits for.
var endlessStudy = edited(selectionStudy, "replicates: 400", "replicates: 50000000")

func edited(study string, oldAndNew ...string) string {
	return strings.NewReplacer(oldAndNew...).Replace(study)
}

// runStudy writes the study to a file named after the output folder, and runs it to its end.
func runStudy(t testing.TB, dir, out, study string, flags ...string) outcome {
	t.Helper()
	return startStudy(t, dir, out, study, flags...).wait(t)
}

func startStudy(t testing.TB, dir, out, study string, flags ...string) *process {
	t.Helper()
	return start(t, dir, append([]string{"run", writeFile(t, dir, out+".yaml", study), "--out", out}, flags...)...)
}

type runStatus struct {
	State       string
	Done, Total int
	Failures    int
	Problems    []string
	PerSecond   float64 `json:"per_second"`
	ETASeconds  float64 `json:"eta_seconds"`
	Workers     []struct {
		Name        string
		Tasks, Done int
	}
}

// statusOf returns the zero status for a folder that has no store yet.
func statusOf(t testing.TB, dir, out string) (s runStatus) {
	t.Helper()
	o := specgrid(t, dir, "status", out, "--json")
	if o.code == 2 {
		return s
	}
	if err := json.Unmarshal([]byte(o.expect(t, 0).stdout), &s); err != nil {
		t.Fatal(err)
	}
	return s
}

// cleanRun returns the folder of an undisturbed run.
func cleanRun(t testing.TB, study string, flags ...string) string {
	t.Helper()
	dir := t.TempDir()
	if o := runStudy(t, dir, "clean", study, flags...).expect(t, 0); strings.Contains(o.stderr, "damaged") {
		t.Errorf("a new store is called damaged:\n%s", o.stderr)
	}
	return filepath.Join(dir, "clean")
}

func TestThreadsAndKillsLeaveTheSameBytes(t *testing.T) {
	const kills = 20
	// The last kills fall on the whole study. Before that it grows from run to run, so that each kill has new work
	// to interrupt however fast the machine is.
	sized := func(kill int) string {
		return edited(selectionStudy, "replicates: 400", fmt.Sprint("replicates: ", 400*min(kill+2, kills)))
	}
	study := sized(kills)
	clean := cleanRun(t, study, "--threads", "1")
	sameTables(t, clean, cleanRun(t, study, "--threads", "2"))

	dir, random := t.TempDir(), rand.New(rand.NewPCG(2, 4))
	started := time.Now()
	runStudy(t, dir, "step", selectionStudy).expect(t, 0)
	span := time.Since(started)
	var stored []int
	for kill, attempt := 0, 0; kill < kills; attempt++ {
		run := startStudy(t, dir, "out", sized(attempt))
		// The first kills aim at the start, when the store is created.
		time.Sleep(time.Duration(random.Float64() * min(1, 0.05*float64(int(1)<<min(kill, 5))) * float64(span)))
		if run.kill(); run.cmd.ProcessState.Success() {
			span /= 2
			continue
		}
		kill++
		done := statusOf(t, dir, "out").Done
		if len(stored) > 0 && done < stored[len(stored)-1] {
			t.Fatalf("after kill %d the store has %d results; before, %v", kill, done, stored)
		}
		stored = append(stored, done)
	}
	t.Logf("results stored after each kill: %v", stored)
	runStudy(t, dir, "out", study).expect(t, 0)
	sameTables(t, clean, filepath.Join(dir, "out"))
}

func TestAStudyGrowsAndShrinks(t *testing.T) {
	dir := t.TempDir()
	small := edited(selectionStudy, "replicates: 400", "replicates: 50")
	large := edited(selectionStudy, "replicates: 400", "replicates: 80", "[40]", "[20, 40]", "generate:\n", "generate:\n  - {model: ba, power: 1}\n")
	// Each size has 46 reference points of 20 graphs.
	runStudy(t, dir, "out", small).expect(t, 0, "graphs=1020 stored=0\n")
	runStudy(t, dir, "out", large).expect(t, 0, "graphs=2320 stored=1020\n")
	sameTables(t, cleanRun(t, large), filepath.Join(dir, "out"))
	runStudy(t, dir, "out", small).expect(t, 0, "graphs=1020 stored=1020\n")
	sameTables(t, cleanRun(t, small), filepath.Join(dir, "out"))
	runStudy(t, dir, "out", large).expect(t, 0, "graphs=2320 stored=2320\n")
}

func TestAPrecisionTargetStopsAtTheSameCountAfterALargerRun(t *testing.T) {
	dir := t.TempDir()
	study := "name: p\nkind: estimation\nseed: 1\nn: 30\nreplicates: {width: 0.004, max: 1600}\ngenerate: [{model: er, p: 0.2, fit: {against: law, p: {from: 0, to: 0.5}}}]\n"
	clean := cleanRun(t, study)
	if s := statusOf(t, clean, "."); s.State != "complete" || s.Done <= 100 || s.Done >= 1600 {
		t.Fatalf("the study should stop at a middle stage: %+v", s)
	}
	runStudy(t, dir, "out", edited(study, "{width: 0.004, max: 1600}", "1600")).expect(t, 0)
	runStudy(t, dir, "out", study).expect(t, 0)
	sameTables(t, clean, filepath.Join(dir, "out"))
}

func TestAChangeThatWouldAlterResultsIsRefused(t *testing.T) {
	dir := t.TempDir()
	runStudy(t, dir, "out", selectionStudy).expect(t, 0)
	before := readFile(t, dir, "out", "store.db")
	for key, study := range map[string]string{
		"seed":             edited(selectionStudy, "seed: 1", "seed: 2"),
		"reference.graphs": edited(selectionStudy, "graphs: 20", "graphs: 30"),
		"candidates.ws.p":  edited(selectionStudy, "step: 0.05", "step: 0.1"),
	} {
		if runStudy(t, dir, "out", study).expect(t, 2, key, "--out"); readFile(t, dir, "out", "store.db") != before {
			t.Fatalf("refusing another %s changed the store", key)
		}
	}
}

func TestDamagedResultsAreComputedAgainAndABrokenStoreIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	clean := cleanRun(t, selectionStudy)
	whole := readFile(t, clean, "store.db")
	out := filepath.Join(dir, "out")
	if err := os.Mkdir(out, 0o777); err != nil {
		t.Fatal(err)
	}
	for _, broken := range []string{"", whole[:20_000]} {
		writeFile(t, out, "store.db", broken)
		runStudy(t, dir, "out", selectionStudy).expect(t, 1, "truncated", "--out")
		specgrid(t, dir, "status", "out").expect(t, 1, "truncated")
		if readFile(t, out, "store.db") != broken {
			t.Fatal("a broken store was written to")
		}
	}
	// Each record begins with the key of its series. Spoil those of one reference and of one cell.
	plan := planOf(t, selectionStudy)
	spoilt := strings.Repeat("?", len(sim.Key{}))
	writeFile(t, out, "store.db", edited(whole, string(plan.Series[0].Key[:]), spoilt, string(plan.Cells[0].Key[:]), spoilt))
	runStudy(t, dir, "out", selectionStudy).expect(t, 0, "damaged", "graphs=1720 stored=1300\n")
	sameTables(t, clean, out)
}

func TestBadFlagsStopBeforeAnyWork(t *testing.T) {
	dir := t.TempDir()
	for flags, phrase := range map[string]string{
		"--threads -1":          "--threads",
		"--threads 0":           "nobody would compute",
		"--listen 7070":         "HOST:PORT",
		"--memory lots":         "--memory",
		"--lease 0s":            "--lease",
		"--advertise login":     "--listen",
		"--slurm-partition cpu": "--slurm-jobs",
	} {
		runStudy(t, dir, "out", selectionStudy, strings.Fields(flags)...).expect(t, 2, phrase)
	}
	specgrid(t, dir, "status", "out").expect(t, 2, "not the output folder")
	if _, err := os.Stat(filepath.Join(dir, "out")); err == nil {
		t.Error("a refused run made its folder")
	}
}

func TestTheDefaultFolderStaysUnderResults(t *testing.T) {
	dir := t.TempDir()
	study := writeFile(t, dir, "study.yaml", edited(selectionStudy, "name: grid", `name: "../My study/2"`, "400", "10"))
	o := specgrid(t, dir, "run", study, "--json").expect(t, 0)
	for line := range strings.Lines(o.stdout) {
		if !json.Valid([]byte(line)) {
			t.Errorf("not JSON: %s", line)
		}
	}
	if s := statusOf(t, dir, "results/My-study-2"); s.State != "complete" || o.stdout == "" {
		t.Errorf("status %+v, output %q", s, o.stdout)
	}
}
