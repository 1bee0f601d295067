package sim_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"specgrid/configs"
	"specgrid/coordinator"
	"specgrid/sim"
	_ "specgrid/sim/kind"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/sim/table"
	"specgrid/spectral/graph"
)

func planOf(t *testing.T, source string) *sim.Plan {
	t.Helper()
	s, err := study.Parse("test.yaml", []byte(source))
	if err != nil {
		t.Fatal(err)
	}
	plan, err := sim.NewPlan(s)
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func run(t *testing.T, source string) *table.Tables {
	t.Helper()
	plan := planOf(t, source)
	results, err := coordinator.Local{}.Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	tables, err := plan.Tabulate(t.Context(), results)
	if err != nil {
		t.Fatal(err)
	}
	return tables
}

func rows(t *testing.T, tables *table.Tables, sheet string) []table.Record {
	t.Helper()
	records, err := tables.Records(sheet)
	if err != nil || len(records) == 0 {
		t.Fatalf("%s has %d rows: %v", sheet, len(records), err)
	}
	return records
}

const smallSelection = `
kind: selection
replicates: 20
n: 30
criteria: [kl, l1-density, l1-cdf, likelihood]
reference: {graphs: 20}
generate: [{model: er, p: 0.2}, {model: ba, power: 1.5}]
candidates:
  - {model: er, p: {from: 0.05, to: 0.4, step: 0.05}}
  - {model: dr, d: {from: 1, to: 8, step: 1}}
  - {model: ba, power: {from: 1, to: 2, step: 0.25}}
`

func TestSection61DensitiesMatchTheirLaws(t *testing.T) {
	example, _ := configs.Lookup("paper-6.1")
	tables := run(t, regexp.MustCompile(`replicates: \d+`).ReplaceAllString(example.Source, "replicates: 2"))
	scenarios := 0
	for _, gap := range rows(t, tables, "gaps") {
		centred, trueShares := gap["curve"].Text == "centred", gap["law"].Text == "law"
		if centred && (gap["l1"].Number <= 0.01) != trueShares {
			t.Errorf("%v; only the law with true shares should be within 0.01", gap)
		}
		if centred && trueShares {
			scenarios++
		}
	}
	if scenarios != 5 {
		t.Errorf("%d scenarios have a gap between the centred density and the law", scenarios)
	}
}

func TestAResultDoesNotDependOnTheRestOfTheStudy(t *testing.T) {
	all := rows(t, run(t, smallSelection), "replicates")
	few := rows(t, run(t, strings.NewReplacer("replicates: 20", "replicates: 3", "{model: er, p: 0.2}, ", "").Replace(smallSelection)), "replicates")
	all = slices.DeleteFunc(all, func(r table.Record) bool { return r["model"].Text != "ba" || r["replicate"].Number >= 3 })
	if len(few) != 12 || fmt.Sprint(all) != fmt.Sprint(few) {
		t.Errorf("alone:\n%v\namong others:\n%v", few, all)
	}
}

func TestCellsShareReferencesAndSkipImpossiblePoints(t *testing.T) {
	plan := planOf(t, strings.Replace(smallSelection, "n: 30", "n: 31", 1))
	if plan.Cells[0].Needs != plan.Cells[1].Needs {
		t.Error("two cells of one size have a reference set each")
	}
	// At an odd n, only the four even degrees exist.
	if got := len(plan.Series); got != 8+4+5+2 {
		t.Errorf("%d series, want 19", got)
	}
}

func TestSettingsNameWhatWouldAlterResults(t *testing.T) {
	known := map[[2]string]string{}
	for _, s := range planOf(t, smallSelection).Settings {
		known[[2]string{s.Scope, s.Key}] = s.Value
	}
	for _, c := range []struct{ from, to, key string }{
		{"n: 30", "n: [30, 40]", ""},
		{"replicates: 20", "replicates: 50", ""},
		{"kl, ", "", ""},
		{"p: 0.2}", "p: [0.2, 0.3]}", ""},
		{"n: 30", "n: 30\nseed: 2", "seed"},
		{"graphs: 20", "graphs: 30", "reference.graphs"},
		{"step: 0.25", "step: 0.5", "candidates.ba.power"},
		{"ba, power: {", "ba, m: 2, power: {", "candidates.ba"},
	} {
		var conflict string
		for _, s := range planOf(t, strings.Replace(smallSelection, c.from, c.to, 1)).Settings {
			if value, ok := known[[2]string{s.Scope, s.Key}]; ok && value != s.Value && conflict == "" {
				conflict = s.Key
			}
		}
		if conflict != c.key {
			t.Errorf("%q: conflict in %q, want %q", c.to, conflict, c.key)
		}
	}
}

func TestCheckRefusesMalformedResults(t *testing.T) {
	plan := planOf(t, smallSelection)
	cell, reference := plan.Cells[0], plan.Series[0]
	starting := func(s *sim.Series, first float64) sim.Result {
		return sim.Result{Values: append([]float64{first}, make([]float64, s.Width-1)...)}
	}
	if err := errors.Join(cell.Check(19, starting(cell, 2)), reference.Check(0, starting(reference, -1)), cell.Check(0, sim.Result{Failure: "x"})); err != nil {
		t.Error(err)
	}
	for name, err := range map[string]error{
		"index": cell.Check(20, starting(cell, 0)), "length": cell.Check(0, sim.Result{Values: []float64{0}}),
		"NaN": reference.Check(0, starting(reference, math.NaN())), "candidate": cell.Check(0, starting(cell, 3)),
		"fraction": cell.Check(0, starting(cell, 0.5)), "order": reference.Check(0, starting(reference, 1)),
	} {
		if err == nil {
			t.Errorf("a bad %s passed", name)
		}
	}
}

// flaky is a path, which fails to be drawn a third of the time.
type flaky int

func (n flaky) Sample(stream *model.Stream, g *graph.Graph) error {
	if stream.IntN(3) == 0 {
		return errors.New("no luck")
	}
	g.Reset(int(n))
	for v := 1; v < int(n); v++ {
		g.Add(v-1, v)
	}
	return nil
}

func init() {
	model.Register(&model.Model{Name: "flaky", New: func(n int, _ model.Values) (model.Sampler, error) { return flaky(n), nil }})
}

func TestFailuresAreRecordedAndTheRestCounts(t *testing.T) {
	tables := run(t, `
kind: selection
replicates: 30
n: 12
generate: [{model: flaky}]
candidates: [{model: er, p: [0.1, 0.2]}, {model: flaky}]`)
	failed := map[bool]int{}
	for _, failure := range tables.Failures {
		failed[failure.Reference]++
	}
	hits := rows(t, tables, "confusion")[1]
	if failed[true] == 0 || failed[false] == 0 || tables.Stored != 30 || int(hits["replicates"].Number) != 30-failed[false] || hits["rate"].Number != 1 {
		t.Errorf("failures %v, stored %d, %+v", failed, tables.Stored, hits)
	}
}

func TestTwoParametersAreEstimatedTogether(t *testing.T) {
	tables := run(t, `
kind: estimation
replicates: 60
n: 60
criteria: [l1-cdf, likelihood]
reference: {graphs: 20}
search: adaptive
generate:
  - model: bm
    blocks: 2
    within: 0.7
    between: 0.2
    fit: {within: {from: 0.6, to: 0.8, step: 0.005}, between: {from: 0.1, to: 0.3, step: 0.05}}`)
	summaries := rows(t, tables, "summary")
	if len(summaries) != 4 {
		t.Fatalf("%d rows", len(summaries))
	}
	for _, s := range summaries {
		if math.Abs(s["bias"].Number) > 0.012 || s["rmse"].Number > 0.03 {
			t.Errorf("%+v", s)
		}
	}
}

func TestReplicatesStopAtThePrecisionOrSayWhyNot(t *testing.T) {
	for _, c := range []struct {
		replicates, fit, note string
		want                  int
	}{
		// The sd is 0.0087, so the width is 0.0034 at 100 replicates and halves at 400.
		{"{width: 0.002, max: 5000}", "{against: law}", "", 400},
		{"{width: 0.0001, max: 150}", "{against: law}", "reached its cap", 150},
		{"{width: 0.0001, max: 100000}", "{p: {from: 0.05, to: 0.15, step: 0.02}}", "reference graphs, not the replicates", 0},
	} {
		tables := run(t, fmt.Sprintf("{kind: estimation, n: 50, reference: {graphs: 5}, replicates: %s, generate: [{model: er, p: 0.1, fit: %s}]}", c.replicates, c.fit))
		got, notes := int(rows(t, tables, "summary")[0]["replicates"].Number), strings.Join(tables.Notes, " ")
		if c.want != 0 && got != c.want || got > 5000 || !strings.Contains(notes, c.note) || (c.note == "") != (notes == "") {
			t.Errorf("%s: %d replicates, notes %q", c.replicates, got, notes)
		}
	}
}

func TestGoodnessOfFitKeepsItsLevelAndHasPower(t *testing.T) {
	tables := run(t, `
kind: selection
replicates: 300
n: 40
test: {resamples: 19, level: 0.1}
generate: [{model: er, p: 0.1}, {model: grg, r: 0.2}]
candidates: [{model: er, p: {from: 0.05, to: 0.2, step: 0.005}}]`)
	tests := rows(t, tables, "tests")
	if size, power := tests[0]["rate"].Number, tests[1]["rate"].Number; size < 0.05 || size > 0.15 || power < 0.95 {
		t.Errorf("size %v at level 0.1, power %v", size, power)
	}
}

// The jackknife's standard error should be the spread of the mean over seeds, which sd/√R understates.
func TestStandardErrorsIncludeReferenceNoise(t *testing.T) {
	const seeds = 40
	var sum, squares, claimed, naive float64
	for seed := range seeds {
		tables := run(t, fmt.Sprintf(
			"{kind: estimation, seed: %d, n: 20, replicates: 600, reference: {graphs: 10}, generate: [{model: grg, r: 0.3, fit: {r: {from: 0.1, to: 0.5, step: 0.04}}}]}", seed))
		s := rows(t, tables, "summary")[0]
		sum, squares, claimed, naive = sum+s["mean"].Number, squares+s["mean"].Number*s["mean"].Number, claimed+s["bias_se"].Number*s["bias_se"].Number/seeds, naive+s["sd"].Number*s["sd"].Number/600/seeds
	}
	actual := (squares - sum*sum/seeds) / (seeds - 1)
	if ratio := math.Sqrt(claimed / actual); ratio < 0.75 || ratio > 1.35 || naive > actual/4 {
		t.Errorf("the standard error is %.2f of the actual one, and the naive one %.2f", ratio, math.Sqrt(naive/actual))
	}
}

func TestOtherMatricesTellModelsApart(t *testing.T) {
	for _, matrix := range graph.Matrices()[1:] {
		// Normalising hides the degrees, which are what tells er from dr.
		source := strings.Replace(smallSelection, "  - {model: dr, d: {from: 1, to: 8, step: 1}}\n", "", 1)
		tables := run(t, source+"matrix: "+string(matrix))
		for _, c := range rows(t, tables, "confusion") {
			if c["model"] == c["selected"] && c["rate"].Number < 0.75 {
				t.Errorf("%s: %+v", matrix, c)
			}
		}
	}
}

// recomputed supplies references by computing them.
type recomputed struct {
	plan   *sim.Plan
	engine *sim.Engine
}

func (r recomputed) Values(ctx context.Context, k sim.Key) (spectra []float64, err error) {
	s := r.plan.Find(k)
	err = r.engine.Compute(ctx, s, 0, s.Limit(), 1, nil, func(_ int, result sim.Result) error {
		spectra = append(spectra, result.Values...)
		return nil
	})
	return spectra, err
}

func (recomputed) Graph(context.Context, sim.Key) ([]byte, error) { return nil, errors.ErrUnsupported }

func TestReplayRepeatsAResultAndATaskAllocatesOnlyOnce(t *testing.T) {
	plan := planOf(t, smallSelection)
	engine, err := sim.NewEngine(plan, sim.EngineOptions{})
	if err != nil {
		t.Fatal(err)
	}
	in, cell := recomputed{plan, engine}, plan.Cells[1]
	seventh := make([]float64, cell.Width)
	allocations := func(count int) float64 {
		return testing.AllocsPerRun(2, func() {
			err = errors.Join(err, engine.Compute(t.Context(), cell, 0, count, 1, in, func(index int, r sim.Result) error {
				if index == 7 {
					copy(seventh, r.Values)
				}
				return nil
			}))
		})
	}
	// Buffers may still grow now and then, when a graph needs more than any before it.
	if few, many := allocations(100), allocations(1100); many-few > 20 {
		t.Errorf("%v allocations for 100 replicates, %v for 1100", few, many)
	}
	replayed, replayErr := engine.Replay(t.Context(), cell, 7, 1, in)
	if err := errors.Join(err, replayErr); err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(replayed.Result.Values, seventh) || len(replayed.Graph.Edges) != 29 {
		t.Errorf("replay gave %v with %d edges, the task %v", replayed.Result, len(replayed.Graph.Edges), seventh)
	}
}

func TestACancelledRunEndsWithoutBlamingAGraph(t *testing.T) {
	// Either spectrum would outlast the test.
	for _, source := range []string{"n: 20000, generate: {model: er, p: 0.001}", "n: 2e6, spectrum: lanczos, generate: {model: er, p: 2e-6}"} {
		plan := planOf(t, "{kind: density, replicates: 1000, "+source+"}")
		engine, err := sim.NewEngine(plan, sim.EngineOptions{})
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		err = engine.Compute(ctx, plan.Cells[0], 0, 1000, 2, nil, func(_ int, r sim.Result) error {
			if r.Failure != "" {
				t.Error(r.Failure)
			}
			return nil
		})
		if cancel(); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v", source, err)
		}
	}
}

func TestTheForecastCountsLawsAndComparedPoints(t *testing.T) {
	if plan := planOf(t, "{kind: density, replicates: 1, n: 2000, generate: {model: bm, blocks: 1000, within: 0.5, between: 0.1}}"); plan.TabulateSeconds <= 0 {
		t.Error("the law of 1000 blocks is taken to cost nothing")
	}
	// Every pair of points is compared, however few become edges.
	work := func(generator string) float64 {
		return planOf(t, "{kind: density, replicates: 1, n: 150000, spectrum: lanczos, generate: "+generator+"}").Cells[0].Work
	}
	if soft, plain := work("{model: sgbm, r_within: 0.3, r_between: 0.1, within: 0.0002, between: 0.0001}"), work("{model: er, p: 0.0001}"); soft < 5*plain {
		t.Errorf("sgbm is taken to cost %v s, and er %v s", soft, plain)
	}
}
