package e2e

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
)

type fitLine struct {
	File, Selected string
	AnyFits        bool `json:"any_fits"`
	Models         []struct {
		Model      string
		Parameters map[string]float64
		Distance   float64
		PValue     float64 `json:"p_value"`
		OnEdge     bool    `json:"on_edge"`
	}
}

func fitLines(t *testing.T, dir string, args ...string) (lines []fitLine) {
	t.Helper()
	out := specgrid(t, dir, append([]string{"fit", "--json"}, args...)...).expect(t, 0).stdout
	for text := range strings.Lines(out) {
		var line fitLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatal(err, text)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestFitRecoversEachModel(t *testing.T) {
	dir := t.TempDir()
	cases := []struct {
		model, parameter string
		value, tolerance float64
	}{{"ba", "power", 1.6, 0.5}, {"dr", "d", 6, 0}, {"er", "p", 0.3, 0.04}, {"grg", "r", 0.25, 0.03}, {"ws", "p", 0.1, 0.06}}
	for _, c := range cases {
		writeFile(t, dir, c.model+".mtx", specgrid(t, dir, "sample", c.model, fmt.Sprint(c.parameter, "=", c.value), "--n", "80").expect(t, 0).stdout)
	}
	for _, criterion := range []string{"l1-cdf", "likelihood"} {
		lines := fitLines(t, dir, ".", "--criterion", criterion, "--models", "er,dr,grg,ws,ba")
		for i, c := range cases {
			if lines[i].Selected != c.model {
				t.Errorf("%s: %+v", criterion, lines[i])
			}
			for _, m := range lines[i].Models {
				if m.Model == c.model && math.Abs(m.Parameters[c.parameter]-c.value) > c.tolerance {
					t.Errorf("%s: %+v, want %v", criterion, m, c.value)
				}
			}
		}
	}
}

func TestFitSaysWhenNothingFitsAndAgreesWithANetworksStudy(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "=blocks.mtx", specgrid(t, dir, "sample", "bm", "blocks=2", "within=0.05", "between=0.7", "--n", "40").expect(t, 0).stdout)
	line := fitLines(t, dir, "=blocks.mtx", "--models", "er,ws,degrees", "--plot", "figures")[0]
	figures, _ := filepath.Glob(filepath.Join(dir, "figures", "*.svg"))
	if line.AnyFits || len(figures) < 2 {
		t.Errorf("%+v, figures %v", line, figures)
	}
	if text := specgrid(t, dir, "fit", "=blocks.mtx", "--models", "er").expect(t, 0).stdout; !strings.Contains(strings.ToLower(text), "no candidate fits") {
		t.Errorf("the table does not say that nothing fits:\n%s", text)
	}
	writeFile(t, dir, "study.yaml", "{kind: networks, networks: ['*.mtx'], candidates: [er, ws, degrees]}")
	specgrid(t, dir, "run", "study.yaml", "--out", "out").expect(t, 0)
	fits := readFile(t, dir, "out", "fits.csv")
	for _, m := range line.Models {
		if !strings.Contains(fits, fmt.Sprint(m.Distance)) || strings.Contains(fits, "\n=") {
			t.Errorf("fits.csv lacks %+v, or starts a row with a formula:\n%s", m, fits)
		}
	}
	for _, name := range []string{"=blocks.mtx", "=blocks.mtx ws"} {
		if o := specgrid(t, dir, "replay", "out", name).expect(t, 0); !strings.Contains(o.stdout, "is the same") {
			t.Error(o.stdout)
		}
	}
	const blocks = "{model: bm, name: two, between: {from: 0.3, to: 0.9}}"
	writeFile(t, dir, "study.yaml", "{kind: networks, networks: ['*.mtx'], candidates: [er, ws, degrees, "+blocks+"]}")
	if o := specgrid(t, dir, "run", "study.yaml", "--out", "out"); computed(t, o) != 1 || !strings.Contains(o.stdout, "selects two. It fits") {
		t.Errorf("with one more candidate: %+v", o)
	}
	if line := fitLines(t, dir, "=blocks.mtx", "--models", "er", "--candidate", blocks, "--resamples", "199")[0]; line.Selected != "two" || line.Models[0].PValue != 0.005 {
		t.Errorf("%+v", line)
	}
}

func TestAUsersOwnModelIsFittedToAFile(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "chords.sh", readFile(t, format1, "own", "chords.sh"))
	var path strings.Builder
	for v := range 11 {
		fmt.Fprintln(&path, v, v+1)
	}
	writeFile(t, dir, "path.txt", path.String())
	study := "{kind: networks, networks: path.txt, test: {resamples: 19}, reference: {graphs: 4}, candidates: {model: chords, every: [1, 100*edges]}, " +
		"models: {name: chords, command: [sh, chords.sh], parameters: {name: every, integer: true}}}"
	if o := runStudy(t, dir, "out", study, "--allow-commands").expect(t, 0); !strings.Contains(o.stdout, "every=1100") || !strings.Contains(o.stdout, "It fits") {
		t.Error(o.stdout)
	}
}

func TestFitMarksAnEstimateOnTheEdgeAndRefusesBadInput(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "ring.mtx", specgrid(t, dir, "sample", "ws", "p=0", "--n", "30").expect(t, 0).stdout)
	if m := fitLines(t, dir, "ring.mtx", "--models", "WS")[0].Models[0]; !m.OnEdge || m.Parameters["p"] != 0 || m.Parameters["neighbors"] != 2 {
		t.Errorf("%+v", m)
	}
	specgrid(t, dir, "fit", "ring.mtx", "--models", "er,nope").expect(t, 2, "nope", "grg")
	specgrid(t, dir, "fit", "ring.mtx", "--candidate", "{model: ws, p: 2}").expect(t, 2, "p cannot be 2")
	specgrid(t, dir, "fit", "ring.mtx", "--resamples", "5").expect(t, 2, "at least 19")
	specgrid(t, dir, "fit", "ring.mtx", "--criterion", "l2").expect(t, 2, "l1-cdf")
	specgrid(t, dir, "fit", writeFile(t, dir, "tiny.txt", "a b\nb c\n")).expect(t, 2, "at least 4 vertices")
}

func TestAKilledFitResumesFromItsFolder(t *testing.T) {
	dir := t.TempDir()
	for i := range 4 {
		writeFile(t, dir, fmt.Sprint(i, ".mtx"), specgrid(t, dir, "sample", "ws", "p=0.2", "--n", "60", "--replicate", fmt.Sprint(i)).expect(t, 0).stdout)
	}
	fit := []string{"fit", "*.mtx", "--json", "--models", "er,ws,degrees"}
	want := specgrid(t, dir, fit...).expect(t, 0).stdout
	fit = append(fit, "--out", "out", "--threads", "1")
	p := start(t, dir, fit...)
	eventually(t, "results are stored", func() bool { return statusOf(t, dir, "out").Done > 0 || !p.running() })
	p.kill()
	if o := specgrid(t, dir, fit...); computed(t, o) >= 16 || o.stdout != want {
		t.Errorf("the resumed fit starts afresh, or differs from\n%s\n%+v", want, o)
	}
	if o := specgrid(t, dir, fit...); computed(t, o) != 0 || o.stdout != want || !strings.Contains(readFile(t, dir, "out", "report.html"), "3.mtx") {
		t.Errorf("a finished fit computes again, or has no report: %+v", o)
	}
	specgrid(t, dir, append(fit, "--seed", "2")...).expect(t, 2, "seed")
}
