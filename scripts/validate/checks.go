package main

import (
	"fmt"
	"math"

	"specgrid/sim/table"
)

// adaptive compares the RMSE of the adaptive search with the full grid's, on the same graphs. With one seed the
// ratio moves by about 5% with the reference graphs, so the cheaper searches pool several.
func adaptive() {
	const design = "{kind: estimation, seed: %d, n: 100, replicates: 1000, criteria: [l1-density, l1-cdf], search: %s, generate: [%s]}"
	header("Search", "Seeds", "Reference spectra, full / adaptive", "Criterion", "RMSE adaptive / full, by true value")
	for _, c := range []struct {
		name      string
		seeds     int
		generator string
	}{
		{"grg, r", 6, "{model: grg, r: [0.1, 0.3, 0.5, 0.7, 0.9], fit: {r: {from: 0, to: 1, step: 0.001}}}"},
		{"ws, p", 6, "{model: ws, p: [0.1, 0.3, 0.5, 0.7, 0.9], fit: {p: {from: 0, to: 1, step: 0.001}}}"},
		{"bm, within and between", 1, "{model: bm, blocks: 2, within: 0.7, between: [0.2, 0.205], fit: " +
			"{within: {from: 0.6, to: 0.8, step: 0.001}, between: {from: 0.1, to: 0.3, step: 0.001}}}"},
	} {
		var (
			rows    []table.Record
			spectra [2]int
		)
		squares := map[int][2]float64{}
		for seed := 1; seed <= c.seeds; seed++ {
			for k, search := range []string{"adaptive", "full"} {
				tables, references := run(design, seed, search, c.generator)
				rows, spectra[k] = summaries(tables), references
				for i, s := range rows {
					sums := squares[i]
					sums[k] += s["rmse"].Number * s["rmse"].Number
					squares[i] = sums
				}
			}
		}
		for _, criterion := range []string{"l1-density", "l1-cdf"} {
			fmt.Printf("| %s | %d | %.1f | %s |", c.name, c.seeds, float64(spectra[1])/float64(spectra[0]), criterion)
			for i, s := range rows {
				if s["criterion"].Text == criterion {
					fmt.Printf(" %v: %.3f;", s["truth"].Number, math.Sqrt(squares[i][0]/squares[i][1]))
				}
			}
			fmt.Println(" |")
		}
	}
}

// coverage counts how often the interval for the mean holds the mean over all seeds.
func coverage() {
	const seeds = 200
	header("Model", "Long-run mean", "Covered", "Covered by mean ± 1.96·sd/√R")
	for _, c := range [][2]string{{"ws", "p"}, {"grg", "r"}} {
		var (
			all     []table.Record
			longRun float64
		)
		for seed := 1; seed <= seeds; seed++ {
			tables, _ := run("{kind: estimation, seed: %d, n: 50, replicates: 1000, generate: [{model: %s, %s: 0.3, fit: {%[3]s: {from: 0, to: 1, step: 0.01}}}]}", seed, c[0], c[1])
			s := summaries(tables)[0]
			all, longRun = append(all, s), longRun+s["mean"].Number/seeds
		}
		var covered, naive float64
		for _, s := range all {
			if s["ci_low"].Number <= longRun && longRun <= s["ci_high"].Number {
				covered++
			}
			if math.Abs(s["mean"].Number-longRun) <= 1.96*s["sd"].Number/math.Sqrt(s["replicates"].Number) {
				naive++
			}
		}
		fmt.Printf("| %s | %.4f | %.1f%% | %.1f%% |\n", c[0], longRun, 100*covered/seeds, 100*naive/seeds)
	}
}

// goodness measures the size and the power of the goodness-of-fit test.
func goodness() {
	const er = "{model: er, p: {from: 0.01, to: 0.99, step: 0.01}}"
	header("Graphs", "Tested as", "Rejected at level 0.05")
	for _, c := range [][2]string{
		{"{model: er, p: [0.1, 0.3, 0.5]}", er},
		{"{model: ws, p: [0.1, 0.3, 0.5]}", "{model: ws, p: {from: 0, to: 1, step: 0.01}}"},
		{"{model: grg, r: [0.1, 0.3, 0.5]}", "{model: grg, r: {from: 0.01, to: 1, step: 0.01}}"},
		{"{model: ba, power: [1.1, 1.3, 1.5]}", "{model: ba, power: {from: 1, to: 4, step: 0.01}}"},
		{"{model: ws, p: 0.1}", er},
	} {
		tables, _ := run("{kind: selection, n: 100, replicates: 1000, test: true, generate: [%s], candidates: [%s]}", c[0], c[1])
		for _, r := range must(tables.Records("tests")) {
			fmt.Printf("| %s %s | %s | %.1f%% |\n", r["model"].Text, r["parameters"].Text, must(tables.Records("confusion"))[0]["selected"].Text, 100*r["rate"].Number)
		}
	}
}

// likelihood compares the estimates of the likelihood criterion with those of l1-cdf.
func likelihood() {
	tables, _ := run(`
kind: estimation
n: 100
replicates: 1000
criteria: [l1-cdf, likelihood]
generate:
  - {model: ws, p: [0.1, 0.5, 0.9], fit: {p: {from: 0, to: 1, step: 0.01}}}
  - {model: grg, r: [0.1, 0.5, 0.9], fit: {r: {from: 0.01, to: 1, step: 0.01}}}
  - {model: ba, power: [1.1, 1.5, 1.9], fit: {power: {from: 1, to: 4, step: 0.01}}}`)
	header("Graphs", "RMSE, likelihood / l1-cdf", "Single-graph intervals that cover")
	rows := summaries(tables)
	mean, cells := 1.0, len(rows)/2
	for i := range cells {
		distance, ours := rows[2*i], rows[2*i+1]
		mean *= math.Pow(ours["rmse"].Number/distance["rmse"].Number, 1/float64(cells))
		fmt.Printf("| %s %s | %.2f | %.1f%% |\n", ours["model"].Text, ours["parameters"].Text, ours["rmse"].Number/distance["rmse"].Number, 100*ours["coverage"].Number)
	}
	fmt.Printf("| geometric mean | %.2f | |\n", mean)
}
