package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/coordinator"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/networks"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/sim/study/number"
	"specgrid/sim/table"
	"specgrid/spectral/graph"
	"specgrid/spectral/graph/component"
)

// generator is a model with its values. One that is built on a network is built on a graph of base.
type generator struct {
	model, values, base string
	// component keeps only the largest, and twoSided the sides of base.
	component, twoSided bool
}

func (g generator) String() string { return strings.TrimSpace(g.model + " " + g.values) }

func (g generator) draw(n, index int) *graph.Graph {
	m, _ := new(design.Study).Model(g.model)
	values := must(m.Parse(strings.Fields(g.values), func(text string) (float64, error) { return number.Parse(text, n) }))
	var sampler model.Sampler
	if m.Built == nil {
		sampler = must(m.New(n, values))
	} else {
		name, baseValues, _ := strings.Cut(g.base, " ")
		base := model.Base{Graph: generator{model: name, values: baseValues}.draw(n, index)}
		if g.twoSided {
			base.Sides = component.Sides(base.Graph)
		}
		sampler = m.Built.New(base, values)
	}
	var stream model.Stream
	stream.Reset(model.NewFamily(1, model.Observed, m, values, n), index)
	drawn := new(graph.Graph)
	if must(0, sampler.Sample(&stream, drawn)); g.component {
		component.KeepLargest(drawn)
	}
	return drawn
}

// runFiles runs a study with these keys on the networks at a path.
func runFiles(path, keys string) *table.Tables {
	dir := must(os.MkdirTemp("", "specgrid-validate"))
	defer func() { _ = os.RemoveAll(dir) }()
	file := filepath.Join(dir, "study.yaml")
	must(0, os.WriteFile(file, fmt.Appendf(nil, "{networks: %q, %s}", must(filepath.Abs(path)), keys), 0o666))
	s := must(study.Load(file))
	must(0, study.ReadNetworks(context.Background(), s, study.ReadOptions{}))
	defer func() { _ = s.Graphs.Close() }()
	plan := must(sim.NewPlan(s))
	tables := must(plan.Tabulate(context.Background(), must(coordinator.Local{}.Run(context.Background(), plan))))
	if len(tables.Failures) > 0 {
		must(0, fmt.Errorf("%+v", tables.Failures[0]))
	}
	return tables
}

// fitFiles fits the networks at a path as `specgrid fit` does, with further keys of a study.
func fitFiles(path, keys string) (results []*networks.Result) {
	for _, object := range runFiles(path, "kind: networks, "+keys).Objects {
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

// eachRow visits the rows that the flags choose, with the graphs to draw of each setting.
func eachRow(counts map[int]int, visit func(n int, r row, each int)) {
	for _, n := range slices.Sorted(maps.Keys(counts)) {
		for _, r := range rows(n) {
			if (*onlySize == 0 || *onlySize == n) && chosen(r.name) {
				visit(n, r, scaled((counts[n]+len(r.settings)-1)/len(r.settings)))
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

func (t tally) within(low, high float64) bool {
	return low*float64(t.all) <= float64(t.yes) && float64(t.yes) <= high*float64(t.all)
}

func (t tally) String() string {
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(t.yes)/float64(t.all), t.yes, t.all)
}

// calibration measures how often a network's own model is rejected.
func calibration() {
	header("Graphs", "n", "Rejected, by setting", "Rejected")
	eachRow(map[int]int{60: 500, 1000: 30}, func(n int, r row, each int) {
		var all tally
		var parts []string
		for _, g := range r.settings {
			before := all.yes
			for _, result := range g.fitDrawn(n, each, "candidates: "+r.candidate) {
				all.add(result.Models[0].Rejected)
			}
			parts = append(parts, fmt.Sprint(all.yes-before))
		}
		fmt.Printf("| %s | %d | %s | %v |\n", r.name, n, strings.Join(parts, ", "), all)
		expect(n == 60 && all.within(0.02, 0.08) || n > 60 && all.yes <= 4, "%s at n = %d is rejected in %v", r.name, n, all)
	})
}

// intervals measures the coverage of the likelihood's intervals, for one parameter of each setting.
func intervals() {
	header("Graphs", "n", "Covered, by setting", "Covered")
	var pooled tally
	eachRow(map[int]int{60: 120}, func(n int, r row, each int) {
		var all tally
		var parts []string
		for _, g := range r.settings {
			before := all.yes
			// The size of a component leaves the model's own size, and so its parameters, open.
			if g.model != r.candidate || g.component || g.values == "" {
				return
			}
			for _, result := range g.fitDrawn(n, each, "criteria: likelihood, candidates: "+r.candidate) {
				if name, truth := g.estimated(n, result.Models[0]); name != "" {
					interval := result.Models[0].Intervals[name]
					all.add(interval[0] <= truth && truth <= interval[1])
				}
			}
			parts = append(parts, fmt.Sprint(all.yes-before))
		}
		if pooled = (tally{pooled.yes + all.yes, pooled.all + all.all}); all.all > 0 {
			fmt.Printf("| %s | %d | %s | %v |\n", r.name, n, strings.Join(parts, ", "), all)
		}
	})
	fmt.Printf("| pooled | | | %v |\n", pooled)
	expect(pooled.within(0.92, 0.97), "the intervals cover %v", pooled)
}

// estimated returns the last of the generator's parameters that has an interval, with its true value.
func (g generator) estimated(n int, m networks.ModelFit) (name string, truth float64) {
	for _, word := range strings.Fields(g.values) {
		parameter, text, _ := strings.Cut(word, "=")
		if _, ok := m.Intervals[parameter]; ok {
			name, truth = parameter, must(number.Parse(text, n))
		}
	}
	return name, truth
}

// estimates measures the error of the default estimates, beside that of the least l1-cdf distance.
func estimates() {
	header("Graphs", "n", "Parameter", "RMSE", "RMSE at the least distance")
	for _, c := range []struct {
		n, count                 int
		model, values, parameter string
		most                     float64
	}{
		{1000, 24, "bm", "blocks=2 within=0.014 between=0.002", "between", 0.00024},
		{1000, 24, "bm", "blocks=2 within=0.0025 between=0.0135", "between", 0.0003},
		{500, 24, "bm", "blocks=2 within=0.028 between=0.004", "between", 0.00076},
		{100, 100, "ws", "p=0.1", "p", 0}, {100, 100, "ws", "p=0.5", "p", 0}, {100, 100, "ba", "power=1", "power", 0}, {100, 100, "ba", "power=1.5 m=3", "power", 0},
	} {
		if !chosen(c.model) {
			continue
		}
		g := generator{model: c.model, values: c.values}
		_, truth := g.estimated(c.n, networks.ModelFit{Intervals: map[string][2]float64{c.parameter: {}}})
		var errors [2]float64
		for k, keys := range []string{"", "criteria: l1-cdf, "} {
			results := g.fitDrawn(c.n, scaled(c.count), keys+"test: {resamples: 19}, candidates: "+c.model)
			for _, r := range results {
				errors[k] = math.Hypot(errors[k], (r.Models[0].Parameters[c.parameter]-truth)/math.Sqrt(float64(len(results))))
			}
		}
		fmt.Printf("| %v | %d | %s | %.2g | %.2g |\n", g, c.n, c.parameter, errors[0], errors[1])
		expect(errors[0] <= cmp.Or(c.most, 1.05*errors[1]), "%v has an RMSE of %.2g", g, errors[0])
	}
}

// ladder measures how often the default candidates select a graph's own model, and the test's power against blocks.
func ladder() {
	const n = 60
	header("Graphs", "Select their own model")
	var all tally
	for _, g := range []generator{
		{model: "er", values: "p=0.1"}, {model: "grg", values: "r=0.2"}, {model: "ws", values: "p=0.1 neighbors=3"}, {model: "ba", values: "power=1.5 m=2"},
		{model: "bm", values: "blocks=2 within=0.3 between=0.05"},
	} {
		var right tally
		for _, r := range g.fitDrawn(n, scaled(50), "") {
			right.add(r.Selected == g.model)
			all.add(r.Selected == g.model)
		}
		fmt.Printf("| %v | %v |\n", g, right)
	}
	fmt.Printf("| all | %v |\n\n", all)
	header("Graphs", "Rejected as er")
	blocks := generator{model: "bm", values: "blocks=2 within=0.3 between=0.1"}
	var rejected tally
	for _, r := range blocks.fitDrawn(n, scaled(200), "candidates: er") {
		rejected.add(r.Models[0].Rejected)
	}
	fmt.Printf("| %v | %v |\n", blocks, rejected)
}
