package statistics_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"specgrid/coordinator"
	"specgrid/sim"
	_ "specgrid/sim/kind"
	"specgrid/sim/study"
	"specgrid/sim/table"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func planOf(t *testing.T, source string) *sim.Plan {
	t.Helper()
	s, err := study.Parse("test.yaml", []byte(source))
	must(t, err)
	plan, err := sim.NewPlan(s)
	must(t, err)
	return plan
}

// run also checks that the plan names every figure.
func run(t *testing.T, source string) *table.Tables {
	t.Helper()
	plan := planOf(t, source)
	results, err := coordinator.Local{}.Run(t.Context(), plan)
	must(t, err)
	tables, err := plan.Tabulate(t.Context(), results)
	must(t, err)
	for _, f := range slices.Concat(tables.Figures...) {
		if !slices.Contains(plan.Figures, f.Name) {
			t.Errorf("the plan lacks the figure %s", f.Name)
		}
	}
	if tables.Partial() {
		t.Errorf("%d of %d replicates are stored", tables.Stored, tables.Wanted)
	}
	return tables
}

func rows(t *testing.T, tables *table.Tables, sheet string, want int) []table.Record {
	t.Helper()
	records, err := tables.Records(sheet)
	if err != nil || len(records) != want {
		t.Fatalf("%s has %d rows, want %d: %v", sheet, len(records), want, err)
	}
	return records
}

func figure(t *testing.T, tables *table.Tables, name string) table.Figure {
	t.Helper()
	for _, f := range slices.Concat(tables.Figures...) {
		if f.Name == name {
			return f
		}
	}
	t.Fatalf("no figure %s", name)
	return table.Figure{}
}

// samplers.csv comes from an independent implementation in NumPy and igraph.
func TestMeansMatchTheReference(t *testing.T) {
	file, err := os.Open("../../model/testdata/samplers.csv")
	must(t, err)
	defer func() { _ = file.Close() }()
	reference, err := csv.NewReader(file).ReadAll()
	must(t, err)
	for cell := range slices.Chunk(reference[1:], 4) {
		entry := fmt.Sprintf("{model: %s, n: %s, %s}", cell[0][0], cell[0][1], strings.NewReplacer("=", ": ", " ", ", ").Replace(cell[0][2]))
		got := rows(t, run(t, "{kind: statistics, replicates: 1000, statistics: [edges, triangles, largest], generate: "+entry+"}"), "statistics", 3)
		for i, want := range [][]string{cell[0], cell[1], cell[3]} {
			number := func(column int) float64 {
				x, err := strconv.ParseFloat(want[column], 64)
				must(t, err)
				return x
			}
			if se := math.Hypot(got[i]["mean_se"].Number, number(6)/math.Sqrt(number(4))); !(math.Abs(got[i]["mean"].Number-number(5)) <= 4*se+1e-9) {
				t.Errorf("got %v, want %v", got[i], want)
			}
		}
	}
}

func TestTrianglesOfErdosRenyiGraphs(t *testing.T) {
	const n, p = 30, 0.2
	triples := float64(n * (n - 1) * (n - 2) / 6)
	mean, sd := triples*p*p*p, math.Sqrt(triples*(p*p*p-math.Pow(p, 6)+3*(n-3)*(math.Pow(p, 5)-math.Pow(p, 6))))
	tables := run(t, "{kind: statistics, replicates: 10000, n: 30, statistics: [triangles, moment 3], generate: {model: er, p: 0.2}}")
	got := rows(t, tables, "statistics", 2)[0]
	if math.Abs(got["mean"].Number-mean) > 4*sd/100 || math.Abs(got["sd"].Number/sd-1) > 0.04 ||
		math.Abs((got["ci_high"].Number-got["ci_low"].Number)/(2*1.96*sd/100)-1) > 0.04 {
		t.Errorf("got %v, want mean %v and sd %v", got, mean, sd)
	}
	// The third moment counts the same graphs' triangles.
	if r := rows(t, tables, "correlations", 1)[0]; r["spearman"].Number < 1-1e-12 || r["count"].Number != 10000 {
		t.Errorf("got %v", r)
	}
}

func TestAnUndefinedValueIsCountedAndNoFailure(t *testing.T) {
	tables := run(t, "{kind: statistics, replicates: 400, n: 3, statistics: [clustering, edges, dimension], generate: {model: er, p: 0.5}}")
	values, summaries, undefined := rows(t, tables, "values", 1200), rows(t, tables, "statistics", 3), 0.0
	for i, clustering := range values[:400] {
		few := values[400+i]["value"].Number < 2
		if few != math.IsNaN(clustering["value"].Number) {
			t.Fatalf("%v with %v", clustering, values[400+i])
		} else if few {
			undefined++
		}
	}
	if s := summaries[0]; s["undefined"].Number != undefined || s["replicates"].Number != 400-undefined || len(tables.Failures) > 0 {
		t.Errorf("got %v, want %v undefined", s, undefined)
	}
	if s := summaries[2]; s["undefined"].Number != 400 || !math.IsNaN(s["mean"].Number) {
		t.Errorf("got %v", s)
	}
}

func TestEachStatisticStopsAtItsOwnPrecision(t *testing.T) {
	// The density has the sd 0.036, and the edges 6.9.
	tables := run(t, `{kind: statistics, replicates: {width: 0.008, max: 1000}, n: 20, generate: {model: er, p: 0.5},
		statistics: [density, {name: edges, width: 4}, triangles]}`)
	for i, s := range rows(t, tables, "statistics", 3) {
		if want := []float64{400, 100, 1000}[i]; s["replicates"].Number != want {
			t.Errorf("got %v, want %v replicates", s, want)
		}
	}
	if len(tables.Notes) != 1 || !strings.Contains(tables.Notes[0], "statistic=triangles reached its cap") {
		t.Errorf("notes %q", tables.Notes)
	}
}

func TestKeysDependOnTheGraphsAndTheStatisticAlone(t *testing.T) {
	const graphs = "replicates: 2, n: 10, generate: {model: er, p: 0.5"
	for source, want := range map[string]string{
		"{kind: statistics, statistics: edges, " + graphs + "}}":                                              "3b12707fa3c05cf2",
		"{kind: statistics, statistics: [gap, edges], matrix: laplacian, spectrum: lanczos, " + graphs + "}}": "3b12707fa3c05cf2",
		"{kind: estimation, statistics: {name: edges, estimates: p}, " + graphs + ", fit: {against: law}}}":   "3b12707fa3c05cf2",
		"{kind: statistics, statistics: moment 3, " + graphs + "}}":                                           "fc0626a939de04c9",
	} {
		plan := planOf(t, source)
		last := plan.Series[len(plan.Series)-1]
		if got := fmt.Sprintf("%.8x", last.Key); got != want || last.Source.NoSpectrum != (last.Identity.Statistic == "edges") {
			t.Errorf("%s: key %s, want %s; source %+v", source, got, want, last.Source)
		}
	}
}

func TestStatisticsTogetherEqualEachAlone(t *testing.T) {
	plan := planOf(t, "{kind: statistics, replicates: 30, n: 20, statistics: [gap, edges, entropy, triangles, energy], generate: {model: er, p: 0.3}}")
	engine, err := sim.NewEngine(plan, sim.EngineOptions{})
	must(t, err)
	for _, s := range plan.Series {
		var alone, together []float64
		must(t, engine.Compute(t.Context(), s, 3, 20, 1, nil, func(_ int, r sim.Result) error {
			alone = append(alone, r.Values...)
			return nil
		}))
		must(t, engine.ComputeTogether(t.Context(), s.Together, 3, 20, 1, nil, func(of *sim.Series, _ int, r sim.Result) error {
			if of == s {
				together = append(together, r.Values...)
			}
			return nil
		}))
		if len(s.Together) < 2 || len(alone) != 20 || !slices.Equal(alone, together) {
			t.Errorf("%s: %v alone, and %v among %d", s.Label, alone, together, len(s.Together))
		}
	}
}

func TestAFormulaKeepsItsCellsInOneSeries(t *testing.T) {
	tables := run(t, `{kind: estimation, replicates: 1500, n: [20, 40, 80], statistics: {name: density, estimates: p},
		generate: {model: er, p: [1/n, 2/n, 4/n], fit: {against: law, p: {from: 0, to: 0.5, step: 0.1}}}}`)
	for _, s := range rows(t, tables, "summary", 18)[9:] {
		n, p := s["n"].Number, s["truth"].Number
		if want := math.Sqrt(p * (1 - p) / (n * (n - 1) / 2)); s["criterion"].Text != "density" || !(math.Abs(s["rmse"].Number-want) < 4*s["rmse_se"].Number) {
			t.Errorf("got %v, want the RMSE %v", s, want)
		}
	}
	panels := figure(t, tables, "rmse-er").Panels
	for i, c := range []float64{1, 2, 4} {
		// The variance of the density is p(1−p) over the pairs.
		want := math.Log((1-c/80)/(1-c/20)*19/79/16) / 2 / math.Log(4)
		keys := panels[i].Keys
		slope, err := strconv.ParseFloat(strings.ReplaceAll(keys[len(keys)-1].Label, "−", "-"), 64)
		if err != nil || len(panels) != 3 || panels[i].Title != fmt.Sprintf("er p=%v/n", c) || math.Abs(slope-want) > 0.07 {
			t.Errorf("%s of %d has the slopes %v, want %.2f", panels[i].Title, len(panels), keys, want)
		}
	}
	if f := figure(t, tables, "statistics-er-n"); len(f.Legend) != 3 || f.Legend[2].Label != "er p=4/n" || !slices.Equal(f.Panels[0].Lines[2].X, []float64{20, 40, 80}) {
		t.Errorf("got %+v", f)
	}
}

func TestACellWhereFormulasMeetIsInBothPanels(t *testing.T) {
	tables := run(t, "{kind: estimation, replicates: 2, n: [16, 36], generate: {model: dr, d: [6, sqrt(n)], fit: {against: law}}}")
	rows(t, tables, "summary", 3)
	var got []string
	for _, p := range figure(t, tables, "estimates-dr").Panels {
		got = append(got, fmt.Sprint(p.Title, p.Lines[1].X))
	}
	if want := []string{"dr d=6[16 36]", "dr d=sqrt(n)[16 36]"}; !slices.Equal(got, want) {
		t.Errorf("panels %q, want %q", got, want)
	}
}

func TestAnotherModelIsFittedToTheSameGraphs(t *testing.T) {
	tables := run(t, `{kind: estimation, replicates: 40, n: 40, reference: {graphs: 10}, statistics: density, generate: [
		{model: bm, blocks: 2, within: 0.3, between: [0.25, 0.3], fit: {model: er, p: {from: 0.2, to: 0.4, step: 0.01}}},
		{model: bm, blocks: 2, within: 0.3, between: 0.3, fit: {between: {from: 0.2, to: 0.4, step: 0.05}}}]}`)
	densities, summaries := rows(t, tables, "statistics", 2), rows(t, tables, "summary", 3)
	for i, s := range summaries[:2] {
		if s["parameter"].Text != "er.p" || !math.IsNaN(s["truth"].Number) || !math.IsNaN(s["rmse"].Number) ||
			!(math.Abs(s["mean"].Number-densities[i]["mean"].Number) < 0.015) {
			t.Errorf("got %v beside %v", s, densities[i])
		}
	}
	if summaries[2]["truth"].Number != 0.3 || len(figure(t, tables, "estimates-bm").Panels) != 3 ||
		!slices.Equal(figure(t, tables, "misspecified-bm-between").Panels[0].Lines[0].X, []float64{0.25, 0.3}) {
		t.Errorf("got %v", summaries[2])
	}
}

func TestPowerIsDrawnAgainstTheParameterThatVaries(t *testing.T) {
	tables := run(t, `{kind: selection, replicates: 30, n: 40, reference: {graphs: 10}, test: {resamples: 19},
		generate: {model: bm, blocks: 2, within: 0.5, between: [0.5, 0.05]},
		candidates: [{model: er, p: {from: 0.2, to: 0.6, step: 0.02}}, {model: dr, d: 2}]}`)
	panel, tests := figure(t, tables, "power-bm-between").Panels[0], rows(t, tables, "tests", 2)
	if line := panel.Lines[0]; panel.X.Label != "between" || !slices.Equal(line.X, []float64{0.05, 0.5}) ||
		line.Y[0] != 1 || line.Y[1] != tests[0]["rate"].Number || line.Y[1] > 0.25 {
		t.Errorf("got %+v", panel)
	}
	if label := figure(t, tables, "confusion").Panels[0].Counts.Rows[1].Label; label != "bm between=0.05" {
		t.Errorf("a row is called %q", label)
	}
}

func TestTheDimensionOfALargeGraphIsMarkedApproximate(t *testing.T) {
	tables := run(t, "{kind: statistics, replicates: 1, n: [100, 5001], statistics: [edges, dimension], generate: {model: ws, p: 0}}")
	for _, r := range rows(t, tables, "values", 4) {
		if (r["spectrum"].Text == "lanczos") != (r["statistic"].Text == "dimension" && r["n"].Number == 5001) {
			t.Errorf("got %v", r)
		}
	}
}
