package study_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/sim/study/number"
)

const estimationExample = `name: convergence
kind: estimation                 # density | estimation | selection | networks
seed: 1
replicates: 1000
n: [50, 100]                     # an entry under generate may set its own
criteria: [l1-density, l1-cdf]
reference: {graphs: 50}
generate:
  - model: er
    p: [0.1, 0.3]                # a list makes one cell a value
    fit: {against: law, p: {from: 0, to: 0.5}}
  - model: ws
    p: 0.3
    neighbors: 2                 # not searched, so the fit keeps it
    fit: {p: {from: 0, to: 1, step: 0.01}}     # against: simulation is the default
`

const selectionExample = `name: which-model
kind: selection
seed: 1
replicates: 1000
n: 50
criteria: [kl, l1-density, l1-cdf]
generate:
  - {model: er, p: 0.1, group: low}            # one confusion matrix for each group, n and criterion
  - {model: dr, d: 1, group: low}
candidates:
  - {model: er, p: {from: 0.01, to: 0.99, step: 0.01}}
  - {model: dr, d: {from: 1, to: n-1, step: 1}}
`

// Each head takes lines 1 to 3.
const (
	densityHead    = "kind: density\nreplicates: 5\nn: 50\n"
	estimationHead = "kind: estimation\nreplicates: 5\nn: 50\n"
	selectionHead  = "kind: selection\nreplicates: 5\nn: 50\n"
)

func mustParse(t testing.TB, text string) *study.Study {
	t.Helper()
	s, err := study.Parse("dir/my study.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func labels(s *study.Study) []string {
	var all []string
	for _, cell := range s.Cells {
		m, _ := s.Model(cell.Model)
		all = append(all, fmt.Sprintf("%s n=%d %s", m.Name, cell.N, m.Format(cell.Values)))
	}
	return all
}

func candidates(s *study.Study, cell int) []design.Candidate { return s.Searches[s.Cells[cell].Search] }

func axis(name string, values []float64, continuous bool) design.Axis {
	return design.Axis{Name: name, Values: values, Continuous: continuous, Stride: 1}
}

func hundredths(from, to int) []float64 {
	var values []float64
	for i := from; i <= to; i++ {
		values = append(values, float64(i)/100)
	}
	return values
}

func TestEstimationExample(t *testing.T) {
	s := mustParse(t, estimationExample)
	equal(t, labels(s), []string{
		"er n=50 p=0.1", "er n=100 p=0.1", "er n=50 p=0.3", "er n=100 p=0.3", "ws n=50 p=0.3 neighbors=2", "ws n=100 p=0.3 neighbors=2",
	})
	equal(t, candidates(s, 0), []design.Candidate{{Model: "er", Fixed: model.Values{}, Axes: []design.Axis{axis("p", []float64{0, 0.5}, true)}, Graphs: 0}})
	equal(t, candidates(s, 5), []design.Candidate{{Model: "ws", Fixed: model.Values{"neighbors": {2}, "ends": {2}}, Axes: []design.Axis{axis("p", hundredths(0, 100), false)}, Graphs: 50}})
	equal(t, s.Criteria, []string{"l1-density", "l1-cdf"})
}

func TestSelectionExample(t *testing.T) {
	s := mustParse(t, selectionExample)
	equal(t, labels(s), []string{"er n=50 p=0.1", "dr n=50 d=1"})
	cell := s.Cells[1]
	equal(t, []any{cell.Group, cell.Replicates}, []any{"low", 1000})
	equal(t, candidates(s, 1)[0].Axes[0].Values, hundredths(1, 99))
	equal(t, len(candidates(s, 1)[1].Axes[0].Values), 49)
}

func TestDefaults(t *testing.T) {
	s := mustParse(t, estimationHead+"test: true\ngenerate: {model: ba, power: 1, fit: {power: [2, 1]}}")
	equal(t, []any{s.Name, s.Seed, s.Criteria, string(s.Matrix), *s.Test}, []any{"my study", uint64(1), []string{"l1-cdf"}, "adjacency", design.Bootstrap{Resamples: 99, Level: 0.05}})
	equal(t, candidates(s, 0), []design.Candidate{{Model: "ba", Fixed: model.Values{"m": {1}, "offset": {1}}, Axes: []design.Axis{axis("power", []float64{1, 2}, false)}, Graphs: 50}})
}

func TestSettings(t *testing.T) {
	s := mustParse(t, `kind: selection
seed: 18446744073709551615
replicates: {width: 0.01, max: 1e4}
n: 50
matrix: laplacian
penalty: 0.5
spectrum: lanczos
test: {resamples: 19, level: 0.1}
generate:
  - {model: er, p: 0.1}
  - {model: er, p: 0.2, n: 20, replicates: 7, spectrum: exact}
candidates: {model: er, p: 0.1}`)
	equal(t, []any{s.Seed, s.Precision, string(s.Matrix), s.Penalty, *s.Test}, []any{^uint64(0), 0.01, "laplacian", 0.5, design.Bootstrap{Resamples: 19, Level: 0.1}})
	a, b := s.Cells[0], s.Cells[1]
	equal(t, []any{a.N, a.Replicates, a.Approximate, b.N, b.Replicates, b.Approximate}, []any{50, 10000, true, 20, 7, false})
	equal(t, candidates(s, 0), []design.Candidate{{Model: "er", Fixed: model.Values{"p": {0.1}}, Axes: nil, Graphs: 50}})

	text, err := json.Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	copied, err := study.Decode(text)
	if err != nil {
		t.Fatal("the study does not survive JSON", err)
	}
	equal(t, []any{copied.Seed, copied.Precision, copied.Test, copied.Cells, copied.Searches}, []any{s.Seed, s.Precision, s.Test, s.Cells, s.Searches})
}

func TestOtherSpellingsMeanTheSame(t *testing.T) {
	want := mustParse(t, estimationExample)
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(estimationExample)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(estimationExample) }
	for name, text := range map[string]string{
		"CRLF and BOM":    "\ufeff" + replace("\n", "\r\n"),
		"no-break spaces": replace(" ", "\u00a0"),
		"full width":      replace("model: er", "model: ＥＲ"),
		"CR":              replace("\n", "\r"),
		"UTF-16":          string(wide),
		"Latin-1 note":    "# Erd\xf6s\n" + estimationExample,
		"case":            replace("model: er", "Model: ER", "kind: estimation", "KIND: Estimation", "l1-cdf]", "L1_CDF]"),
		"numbers":         replace("1000", "1_000", "0.01", "1e-2", "[50, 100]", "[050,1E2]", "0.1,", "'.10',", "from: 0,", "from: -0,"),
		"markers":         "---\n" + estimationExample + "...\n---\n",
		"anchors":         replace("[0.1, 0.3]", "[0.1, &p 0.3]", "p: 0.3", "p: *p", "{from: 0, to: 0.5}", "&r {from: 0, to: 0.5}", "{from: 0, to: 1,", "{<<: *r, to: 1,"),
	} {
		t.Run(name, func(t *testing.T) {
			got := mustParse(t, text)
			got.Source = want.Source
			equal(t, got, want)
			equal(t, labels(got), labels(want))
		})
	}
}

func TestCells(t *testing.T) {
	for entry, want := range map[string][]string{
		"{model: er, n: 010, p: [2/n, {from: 0.3, to: 0.55, step: 0.2}]}": {"er n=10 p=0.2", "er n=10 p=0.3", "er n=10 p=0.5"},
		"{model: dr, n: [20, 100], d: [10, sqrt(n)]}":                     {"dr n=20 d=10", "dr n=100 d=10", "dr n=20 d=4"},
		"{model: ba, power: [1,2,3]}":                                     {"ba n=50 power=1 m=1", "ba n=50 power=2 m=1", "ba n=50 power=3 m=1"},
		"{model: bm, sizes: [3, 4], within: [0.5, 0.6], between: [0.1, 0.2]}": {
			"bm n=7 sizes=3,4 within=0.5,0.6 between=0.1", "bm n=7 sizes=3,4 within=0.5,0.6 between=0.2",
		},
		"{model: bm, sizes: [[3, 4], [5, 5]], within: 1, between: [[0, 0.1], [0.1, 0]]}": {
			"bm n=7 sizes=3,4 within=1 between=0,0.1;0.1,0", "bm n=10 sizes=5,5 within=1 between=0,0.1;0.1,0",
		},
	} {
		equal(t, labels(mustParse(t, densityHead+"generate: "+entry)), want)
	}
	s := mustParse(t, "kind: density\nreplicates: 1\nn: [10, 20]\ngenerate: {model: bm, sizes: [3, 4], within: 1, between: 0}")
	equal(t, len(s.Cells), 1)
}

func TestAdaptiveStrides(t *testing.T) {
	const fine = "{from: 0, to: 1, step: 0.001}"
	for entry, want := range map[string][]int{
		"{model: ws, p: 0.3, fit: {p: " + fine + "}}":                                                         {6},
		"{model: ws, p: 0.3, search: full, fit: {p: " + fine + "}}":                                           {1},
		"{model: ws, p: 0.3, search: full, fit: {search: adaptive, p: " + fine + "}}":                         {6},
		"{model: ws, p: 0.3, fit: {p: [0.0005, " + fine + "]}}":                                               {1},
		"{model: ws, p: 0.3, fit: {p: {from: 0, to: 1, step: 0.1}}}":                                          {1},
		"{model: er, p: 0.3, fit: {against: law, p: " + fine + "}}":                                           {1},
		"{model: dr, n: 1000, d: 4, fit: {d: {from: 1, to: n-1}}}":                                            {1},
		"{model: bm, blocks: 2, within: 0.7, between: 0.2, fit: {between: [0.1, 0.2], within: " + fine + "}}": {50, 1},
	} {
		var got []int
		for _, a := range candidates(mustParse(t, estimationHead+"search: adaptive\ngenerate: "+entry), 0)[0].Axes {
			got = append(got, a.Stride)
		}
		equal(t, got, want)
	}
}

func TestLawRanges(t *testing.T) {
	for entry, want := range map[string]design.Axis{
		"{model: er, p: 0.3, fit: {against: law}}":                    axis("p", []float64{0, 1}, true),
		"{model: dr, d: 3, fit: {against: law}}":                      axis("d", []float64{2, 49}, true),
		"{model: dr, d: 3, fit: {against: law, d: {from: 0, to: n}}}": axis("d", []float64{2, 49}, true),
		"{model: dr, d: 3, fit: {against: law, d: [1, 2.5, 3]}}":      axis("d", []float64{2.5, 3}, false),
	} {
		equal(t, candidates(mustParse(t, estimationHead+"generate: "+entry), 0)[0].Axes, []design.Axis{want})
	}
}

func TestCandidatesDependOnSize(t *testing.T) {
	s := mustParse(t, selectionHead+`generate: {model: er, p: 0.1, n: [5, 6, 9]}
candidates:
  - {model: dr, n: [5, 6], d: {from: 1, to: n-1}}
  - {model: dr, n: 9, d: [8, {from: 2, to: 4, step: 2}, 2]}`)
	for i, want := range [][]float64{{1, 2, 3, 4}, {1, 2, 3, 4, 5}, {2, 4, 8}} {
		equal(t, candidates(s, i)[0].Axes[0].Values, want)
	}
}

func TestRangesAreExactDecimals(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		from, step, steps := rapid.IntRange(0, 999).Draw(r, "from"), rapid.IntRange(1, 99).Draw(r, "step"), rapid.IntRange(0, 90).Draw(r, "steps")
		var want []float64
		for i := range steps + 1 {
			want = append(want, float64(from+i*step)/10000)
		}
		text := fmt.Sprintf("generate: {model: er, p: 0, fit: {p: {from: %de-4, to: %de-4, step: %de-4}}}", from, from+steps*step, step)
		if got := candidates(mustParse(t, estimationHead+text), 0)[0].Axes[0].Values; !slices.Equal(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestNumber(t *testing.T) {
	for text, want := range map[string]float64{"1e-3": 0.001, "1_000": 1000, "010": 10, "n": 50, "N - 1": 49, "sqrt(n)": 7, "n/4": 12.5, "5/n": 0.1} {
		if got, err := number.Parse(text, 50); got != want || err != nil {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "NaN", ".nan", "inf", "0x10", "0o10", "1,5", "1 000", "1__0", "1e999", "n/0", "n-", "1:30", "5%"} {
		if got, err := number.Parse(text, 50); err == nil {
			t.Errorf("%q read as %v", text, got)
		}
	}
}
