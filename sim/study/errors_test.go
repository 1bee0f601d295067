package study_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	_ "specgrid/sim/kind"
	"specgrid/sim/study"
)

func aliasBomb() string {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	return text
}

func wantError(t *testing.T, err error, line int, text string) {
	t.Helper()
	var mistake *study.Error
	if !errors.As(err, &mistake) || mistake.Line != line || !strings.Contains(mistake.Text(), text) {
		t.Errorf("got %v\nwant line %d and %q", err, line, text)
	}
}

func TestBadStudies(t *testing.T) {
	const (
		er       = "generate: {model: er, p: 0.1}\n"
		erLaw    = "generate: {model: er, p: 0.1, fit: {against: law}}\n"
		fine     = "{from: 0, to: 1, step: 1e-4}"
		commands = densityHead + er + "models: "
	)
	entry := func(text string) string { return densityHead + "generate:\n  - " + text }
	search := func(text string) string {
		return estimationHead + "generate:\n  - model: er\n    p: 0.1\n    fit: " + text
	}
	for _, test := range []struct {
		text string
		line int
		want string
	}{
		// YAML
		{"# nothing\n", 1, "empty"},
		{"```yaml\n" + densityHead + er + "```\n", 1, "remove the lines"},
		{"just words", 1, "keys with values"},
		{densityHead + er + "---\nseed: 2", 6, "second document"},
		{entry("model: er\n    p: 0.1\n   n: 4\nseed: 1\n"), 7, "indentation"},
		{entry("model: er\n\tp: 0.1\n"), 6, "tabs"},
		{densityHead + "criteria: [kl\n" + er, 4, "brackets"},
		{densityHead + "seed: *s\n" + er, 4, "define it earlier"},
		{densityHead + "seed: !expr 1\n" + er, 4, "tag"},
		{densityHead + "name: Erd\xf6s\n" + er, 4, "UTF-8"},
		{aliasBomb(), 6, "aliases expanded"},
		{"seed: 1\nn: &a [*a]", 2, "nested"},
		{"seed: 1\nn: " + strings.Repeat("[", 100) + strings.Repeat("]", 100), 2, "nested"},
		{"seed: 1\nn: " + strings.Repeat("[", 500_000), 2, "nested"},
		{strings.Repeat("#", 1<<20+1), 1, "limit"},
		// Keys
		{densityHead + "replicate: 4\n" + er, 4, "did you mean replicates?"},
		{densityHead + "N: 4\n" + er, 4, "repeated; keep this one or the one on line 3"},
		{entry("{modl: er, p: 0.1}"), 5, "did you mean model?"},
		{entry("{model: ws, p: 0.1, neighbours: 2}"), 5, "did you mean neighbors?"},
		{entry("{model: er, p:0.1}"), 5, "space after the colon"},
		{entry("{model: gr, r: 0.1}"), 5, "use one of"},
		{entry("{model: er}"), 5, "needs p"},
		{entry("{model: er, p: }"), 5, "missing"},
		{entry("{model: er, p: 0.1, fit: {}}"), 5, "make the kind estimation"},
		{"replicates: 1\n" + er, 1, "kind is missing"},
		{"kind: density\nn: 5\n" + er, 3, "replicates is missing"},
		{"kind: density\nreplicates: 5\n" + er, 3, "n is missing"},
		{estimationHead + er, 4, "fit is missing"},
		{selectionHead + er, 1, "candidates is missing"},
		{densityHead + "criteria: [kl, KL]\n" + er, 4, "twice"},
		{densityHead + "criteria: []\n" + er, 4, "empty"},
		// Numbers
		{entry("model: er\n    p:\n      - 0.5\n      - 1.5"), 8, "from 0 to 1"},
		{entry("{model: er, p: .nan}"), 5, "not a finite number"},
		{entry("model: er\n    p: 0,5"), 6, "with a point"},
		{entry("{model: er, p: 0,5}"), 5, "with a point"},
		{entry("{model: ba, power: [1,5, 2,5]}"), 5, "one number or two"},
		{entry("{model: er, p: 0.1, n: [2,050]}"), 5, "one number or two"},
		{entry("{model: er, p: 0.1, replicates: 1.000}"), 5, "ambiguous"},
		{entry("{model: er, p: 0.1, replicates: 0}"), 5, "from 1 to"},
		{entry("{model: er, p: 0.1, n: 20.5}"), 5, "whole number"},
		{densityHead + "seed: -1\n" + er, 4, "from 0 to"},
		// Cells
		{entry("model: dr\n    n: 51\n    d: 3"), 7, "n=51 d=3"},
		{entry("{model: er, p: 0.1}\n  - {model: ER, p: 0.10}"), 6, "already generated on line 5"},
		{entry("{model: er, p: [0.1, 0.1]}"), 5, "already generated"},
		{entry("{model: bm, n: 9, sizes: [3, 4], within: 1, between: 0}"), 5, "make 7 vertices"},
		{entry("{model: bm, blocks: 2, within: 1, between: [[0, 1, 1, 0]]}"), 5, "matrix"},
		// Searches
		{search("{p: {from: 0, to: 1, step: 0}}"), 7, "positive step"},
		{search("{p: {from: 0.5, to: 0.1, step: 0.1}}"), 7, "empty"},
		{search("{p: {from: 0, to: 1}}"), 7, "no step"},
		{search("{p: {from: 0, to: 2, step: 0.5}}"), 7, "cannot be 1.5"},
		{search("{p: {from: 0, to: 1, by: 0.5}}"), 7, "from, to, step"},
		{search("{p: 0.1}"), 7, "nothing is searched"},
		{search("{against: law, p: {from: 0, to: 2}}"), 7, "cannot be 2"},
		{estimationHead + "generate: {model: dr, d: 2, fit: {against: law, d: {from: 0, to: 1}}}", 4, "from 2 to n-1"},
		{estimationHead + "generate: {model: ws, p: 0, fit: {against: law}}", 4, "only er and dr"},
		{estimationHead + "generate: {model: dr, n: 51, d: 2, fit: {d: [1, 3]}}", 4, "no point"},
		{estimationHead + "generate: {model: bm, blocks: 2, within: [0.1, 0.2], between: 0, fit: {within: [0, 1]}}", 4, "single number"},
		{selectionHead + er + "models: {name: mine, command: [x], parameters: [a, b, c, d, e, f, g]}\ncandidates: {model: mine, a: &r [1, 2], b: *r, c: *r, d: *r, e: *r, f: *r, g: *r}", 6, "at most 6"},
		{estimationHead + erLaw + "matrix: laplacian", 4, "adjacency"},
		{estimationHead + erLaw + "criteria: likelihood", 4, "simulated references"},
		{estimationHead + erLaw + "test: yes", 4, "simulated references"},
		{estimationHead + erLaw + "test: {resamples: 9}", 5, "at least 19"},
		{estimationHead + erLaw + "criteria: likelihood\nreference: {graphs: 19}", 6, "at least 20"},
		{selectionHead + er + "candidates:\n  - {model: er, p: 0.1}\n  - {model: er, p: 0.2}", 7, "already a candidate on line 6"},
		{selectionHead + er + "candidates:\n  - {model: er, p: 0.1}\n  - {model: dr, n: 20, d: 2}", 7, "covers n = 50"},
		// Limits
		{search("{p: {from: 0, to: 1, step: 1e-300}}"), 7, "larger step"},
		{estimationHead + "generate: {model: bm, blocks: 2, within: 1, between: 0, fit: {within: " + fine + ", between: " + fine + "}}", 4, "100020001 points"},
		{entry("{model: bm, blocks: 2, within: " + fine + ", between: " + fine + "}"), 5, "50000 cells"},
		{entry("{model: er, p: " + fine + ", n: {from: 2, to: 20000}}"), 5, "50000 cells"},
		{estimationHead + "generate: {model: er, p: " + fine + ", fit: {p: " + fine + "}}", 4, "values in all"},
		{entry("{model: er, p: 0.1, n: 1e5}"), 5, "spectrum: lanczos"},
		{entry("{model: er, p: 0.1, n: 1e12, spectrum: lanczos}"), 5, "to 10000000"},
		{entry("{model: er, p: 0.1, n: 1e6, spectrum: lanczos}"), 5, "edges"},
		{entry("{model: er, p: 0.1, replicates: 1e15}"), 5, "to 100000000"},
		{entry("{model: er, p: " + fine + ", replicates: 1e8}"), 5, "replicates in all"},
		// External models and networks
		{commands + "{name: ER, command: [x]}", 5, "taken"},
		{commands + "{name: a, command: python3 a.py}", 5, "as a list"},
		{commands + "{name: a, command: [x], files: ../a.py}", 5, "study's folder"},
		{commands + "{name: a, command: [x], parameters: [n]}", 5, "taken"},
		{commands + "{name: a, command: [x], parameters: {name: p, max: 1, default: 2}}", 5, "at most 1"},
		{commands + "{name: a, command: [x], timeout: 60}", 5, "unit"},
		{"kind: networks\nnetworks: a.txt\ncandidates: [er, nope]", 3, "er, dr, grg, ws, ba"},
		{"kind: networks\nnetworks: a.txt\nn: 5", 3, "no meaning"},
	} {
		t.Run(test.want, func(t *testing.T) {
			_, err := study.Parse("bad.yaml", []byte(test.text))
			wantError(t, err, test.line, test.want)
			if prefix := fmt.Sprintf("bad.yaml:%d: ", test.line); err != nil && !strings.HasPrefix(err.Error(), prefix) {
				t.Errorf("%q does not start with %q", err, prefix)
			}
		})
	}
}

func FuzzParse(f *testing.F) {
	f.Add(estimationExample)
	f.Add(selectionExample)
	f.Add(commandStudy)
	f.Add(densityHead + "generate: [&a {model: bm, sizes: [[3, 4]], within: [1, 0], between: [[0, 1], [1, 0]]}, {<<: *a, within: 1}]")
	f.Add("kind: networks\nnetworks: [a]\ncandidates: [er]\ntest: {level: 0.1}\ndrop-isolated: on")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := study.Parse("fuzz.yaml", []byte(text))
		var mistake *study.Error
		if err != nil && (!errors.As(err, &mistake) || mistake.Line < 1) {
			t.Fatalf("an error without a line: %v", err)
		}
		if err == nil && len(s.Cells) == 0 && s.Files == nil {
			t.Fatal("a study with nothing to do")
		}
	})
}
