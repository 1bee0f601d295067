package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"gonum.org/v1/gonum/stat"

	"specgrid/coordinator"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/networks"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/sim/study/number"
	"specgrid/spectral/graph"
)

// generator is a model with its values. One that is built on a network is built on a graph of base.
type generator struct{ model, values, base string }

func (g generator) String() string { return strings.TrimSpace(g.model + " " + g.values) }

func (g generator) draw(n, index int) *graph.Graph {
	m, _ := new(design.Study).Model(g.model)
	values := must(m.Parse(strings.Fields(g.values), func(text string) (float64, error) { return number.Parse(text, n) }))
	var sampler model.Sampler
	if m.Built == nil {
		sampler = must(m.New(n, values))
	} else {
		name, baseValues, _ := strings.Cut(g.base, " ")
		sampler = m.Built.New(generator{model: name, values: baseValues}.draw(n, index), values)
	}
	var stream model.Stream
	stream.Reset(model.NewFamily(1, model.Observed, m, values, n), index)
	drawn := new(graph.Graph)
	return must(drawn, sampler.Sample(&stream, drawn))
}

// fitFiles fits the networks at a path as `specgrid fit` does, with further keys of a study.
func fitFiles(path, keys string) (results []*networks.Result) {
	dir := must(os.MkdirTemp("", "specgrid-validate"))
	defer func() { _ = os.RemoveAll(dir) }()
	file := filepath.Join(dir, "study.yaml")
	must(0, os.WriteFile(file, fmt.Appendf(nil, "{kind: networks, networks: %q, %s}", must(filepath.Abs(path)), keys), 0o666))
	s := must(study.Load(file))
	must(0, study.ReadNetworks(context.Background(), s, study.ReadOptions{}))
	defer func() { _ = s.Graphs.Close() }()
	plan := must(sim.NewPlan(s))
	tables := must(plan.Tabulate(context.Background(), must(coordinator.Local{}.Run(context.Background(), plan))))
	if len(tables.Failures) > 0 {
		must(0, fmt.Errorf("%+v", tables.Failures[0]))
	}
	for _, object := range tables.Objects {
		results = append(results, object.(*networks.Result))
	}
	return results
}

// fitDrawn saves graphs as edge lists, which lose their isolated vertices, and fits the files.
func (g generator) fitDrawn(n, count int, keys string) []*networks.Result {
	dir := must(os.MkdirTemp("", "specgrid-validate"))
	defer func() { _ = os.RemoveAll(dir) }()
	for i := range count {
		var text []byte
		for _, e := range g.draw(n, i).Edges {
			text = fmt.Appendf(text, "v%d v%d\n", e.U, e.V)
		}
		must(0, os.WriteFile(filepath.Join(dir, fmt.Sprint(i, ".txt")), text, 0o666))
	}
	return fitFiles(dir, keys)
}

// geometricWith returns the geometric graphs of about that mean degree.
func geometricWith(degree float64, n int) generator {
	return generator{model: "grg", values: fmt.Sprintf("r=%.3g", math.Sqrt(degree/math.Pi/float64(n)))}
}

const hubs, sparseHubs = "chung-lu degrees=5 exponent=2.8", "chung-lu degrees=2 exponent=3"

// ownModels lists the settings of each model, from sparse to dense.
func ownModels(n int) [][]generator {
	return [][]generator{
		{{"er", "p=1.5/n", ""}, {"er", "p=3/n", ""}, {"er", "p=8/n", ""}, {"er", "p=0.3", ""}},
		{geometricWith(2, n), geometricWith(4, n), geometricWith(8, n), geometricWith(20, n)},
		{{"ws", "p=0.3 neighbors=1", ""}, {"ws", "p=0.05 neighbors=2", ""}, {"ws", "p=0.5 neighbors=2", ""}, {"ws", "p=0.15 neighbors=3.5", ""}},
		{{"ba", "power=0.5 m=1", ""}, {"ba", "power=1.5 m=1", ""}, {"ba", "power=1 m=2.5", ""}, {"ba", "power=1.5 m=3", ""}},
		{{"degrees", "", sparseHubs}, {"degrees", "", hubs}},
		{{"degrees-geometry", "beta=2", sparseHubs}, {"degrees-geometry", "beta=1", hubs}, {"degrees-geometry", "beta=1.7", hubs}, {"degrees-geometry", "beta=3", hubs}},
		{{"degrees-blocks", "", sparseHubs}, {"degrees-blocks", "", geometricWith(6, n).String()}},
		{{"cliques", "", sparseHubs}, {"cliques", "", geometricWith(6, n).String()}},
	}
}

// eachSetting visits the settings of every model that the flags choose, with the graphs to draw of each.
func eachSetting(counts map[int]int, visit func(n int, settings []generator, each int)) {
	for _, n := range []int{60, 300, 1000} {
		for _, settings := range ownModels(n) {
			if (*onlySize == 0 || *onlySize == n) && counts[n] > 0 && chosen(settings[0].model) {
				visit(n, settings, scaled(counts[n]/len(settings)))
			}
		}
	}
}

// tally counts yes and no.
type tally struct{ yes, all int }

func (t *tally) add(yes bool) {
	if t.all++; yes {
		t.yes++
	}
}

func (t tally) String() string {
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(t.yes)/float64(t.all), t.yes, t.all)
}

// calibration measures how often a network's own model is rejected.
func calibration() {
	header("Model", "n", "Rejected, by setting", "Rejected")
	eachSetting(map[int]int{60: 1000, 300: 200, 1000: 40}, func(n int, settings []generator, each int) {
		var all tally
		var parts []string
		for _, g := range settings {
			before := all.yes
			for _, r := range g.fitDrawn(n, each, "candidates: "+g.model) {
				all.add(r.Models[0].Rejected)
			}
			parts = append(parts, fmt.Sprint(all.yes-before))
		}
		fmt.Printf("| %s | %d | %s | %v |\n", settings[0].model, n, strings.Join(parts, ", "), all)
	})
}

// intervals measures the coverage of the likelihood's intervals, and its sd as a share of that of l1-cdf.
func intervals() {
	header("Graphs", "n", "Covered", "sd under likelihood", "sd under l1-cdf")
	var pooled tally
	eachSetting(map[int]int{60: 400, 300: 200}, func(n int, settings []generator, each int) {
		for _, g := range settings {
			if g.base != "" {
				return
			}
			name, text, _ := strings.Cut(strings.Fields(g.values)[0], "=")
			truth := must(number.Parse(text, n))
			var covered tally
			estimates := map[string][]float64{}
			for _, r := range g.fitDrawn(n, each, "criteria: [l1-cdf, likelihood], candidates: "+g.model) {
				estimates[r.Criterion] = append(estimates[r.Criterion], r.Models[0].Parameters[name])
				if interval, ok := r.Models[0].Intervals[name]; ok {
					covered.add(interval[0] <= truth && truth <= interval[1])
				}
			}
			pooled = tally{pooled.yes + covered.yes, pooled.all + covered.all}
			fmt.Printf("| %v | %d | %v | %.3g | %.3g |\n", g, n, covered, stat.StdDev(estimates["likelihood"], nil), stat.StdDev(estimates["l1-cdf"], nil))
		}
	})
	fmt.Printf("| pooled | | %v | | |\n", pooled)
}

// ladder measures how often the default candidates select a graph's own model, and the test's power against blocks.
func ladder() {
	const n = 60
	header("Graphs", "Select their own model")
	var all tally
	for _, g := range []generator{{"er", "p=0.1", ""}, {"grg", "r=0.2", ""}, {"ws", "p=0.1 neighbors=3", ""}, {"ba", "power=1.5 m=2", ""}} {
		var right tally
		for _, r := range g.fitDrawn(n, scaled(50), "") {
			right.add(r.Selected == g.model)
			all.add(r.Selected == g.model)
		}
		fmt.Printf("| %v | %v |\n", g, right)
	}
	fmt.Printf("| all | %v |\n\n", all)
	header("Graphs", "Rejected as er")
	blocks := generator{"bm", "blocks=2 within=0.3 between=0.1", ""}
	var rejected tally
	for _, r := range blocks.fitDrawn(n, scaled(200), "candidates: er") {
		rejected.add(r.Models[0].Rejected)
	}
	fmt.Printf("| %v | %v |\n", blocks, rejected)
}
