package e2e

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPowerStudyRejectsMoreWithLargerDifferencesAndGroups(t *testing.T) {
	const study = "{kind: power, replicates: 150, n: 20, permutations: 99, subjects: [4, 15], compare: {first: {model: er, p: 0.3}, second: {model: er, p: [0.3, 0.36]}}}"
	out := cleanRun(t, study, "--threads", "1")
	sameTables(t, out, cleanRun(t, study, "--threads", "2"))
	rates := csvColumn(t, "rate", out, "power.csv")
	// The wild bootstrap rejects 5.8% of alike groups of 4.
	if !nearText(rates[0], 0.058, 0.03) || !nearText(rates[1], 0.05, 0.04) || !nearText(rates[2], 0.3, 0.25) || !nearText(rates[3], 1, 0.1) {
		t.Error(rates)
	}
	if got := fmt.Sprint(csvColumn(t, "subjects", out, "sample-sizes.csv"), csvColumn(t, "reached", out, "sample-sizes.csv")); got != "[15 15] [FALSE TRUE]" {
		t.Error(got)
	}
	if !strings.Contains(readFile(t, out, "figures", "power-by-parameter.svg"), "15 subjects") {
		t.Error("no figure against the parameter")
	}
	specgrid(t, out, "replay", ".", "--replicate", "7", "p=0.36", "subjects=15").expect(t, 0)
}

func TestAPilotPlansAStudyAndGrowsByOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	cohort, err := filepath.Abs(filepath.Join("..", "..", "..", "configs", "cohort"))
	mustDo(t, err)
	study := fmt.Sprintf("{kind: power, subjects: [4], pilot: {networks: %q, subjects: %q, weights: keep, term: group}}",
		filepath.Join(cohort, "matrices"), filepath.Join(cohort, "participants.tsv"))
	runStudy(t, dir, "out", study).expect(t, 0)
	larger := edited(study, "[4]", "[4, 20]")
	if n := computed(t, runStudy(t, dir, "out", larger)); n != 2000 {
		t.Errorf("a second size computes %d results", n)
	}
	specgrid(t, dir, "report", "out").expect(t, 0)
	runStudy(t, dir, "fresh", larger, "--threads", "1").expect(t, 0)
	sameTables(t, filepath.Join(dir, "fresh"), filepath.Join(dir, "out"))
	if rates := csvColumn(t, "rate", dir, "out", "power.csv"); !nearText(rates[1], 1, 0.01) {
		t.Error(rates)
	}
}

func TestAFormat2PowerStudyAsksForANewRunWhichMakesItAFreshOne(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	unpackStore(t, format2, "power", filepath.Join(dir, "out"))
	specgrid(t, dir, "replay", "out", "subjects=5").expect(t, 1, "tested by permutations", "run the study again")
	for _, out := range []string{"out", "fresh"} {
		if n := computed(t, specgrid(t, dir, "run", filepath.Join(format2, "power.yaml"), "--out", out)); n != 10 {
			t.Errorf("%s computes %d replicates, want all 10", out, n)
		}
	}
	sameTables(t, filepath.Join(dir, "fresh"), filepath.Join(dir, "out"))
}
