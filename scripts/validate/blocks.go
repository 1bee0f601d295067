package main

import (
	"fmt"
	"math"
)

// blocks measures searches of three parameters: the estimates as the design grows, and two blocks against three.
func blocks() {
	const search = "shares: {from: 0.15, to: 0.5}, within: {from: 0.2, to: 0.6}, between: {from: 0.02, to: 0.2}"
	header("Reference graphs", "RMSE of within", "RMSE of between", "RMSE of shares")
	for _, graphs := range []int{1, 4, 16, 64} {
		var squares [3]float64
		var spectra int
		const seeds = 3
		for seed := 1; seed <= seeds; seed++ {
			tables, references := run("{kind: estimation, seed: %d, n: 200, replicates: %d, reference: {graphs: %d}, "+
				"generate: {model: bm, blocks: 2, shares: 0.3, within: 0.4, between: 0.1, fit: {%s}}}", seed, scaled(100), graphs, search)
			for i, s := range summaries(tables) {
				squares[i], spectra = squares[i]+s["rmse"].Number*s["rmse"].Number/seeds, references
			}
		}
		fmt.Printf("| %d | %.4f | %.4f | %.4f |\n", spectra, math.Sqrt(squares[0]), math.Sqrt(squares[1]), math.Sqrt(squares[2]))
	}
	fmt.Println()
	header("Graphs", "Selected", "Share")
	tables, _ := run("{kind: selection, n: 200, replicates: %d, reference: {graphs: 16}, generate: {model: bm, blocks: [2, 3], shares: 0.3, within: 0.4, between: 0.1}, "+
		"candidates: [{model: bm, name: two, blocks: 2, %s}, {model: bm, name: three, blocks: 3, %[2]s}]}", scaled(200), search)
	for _, r := range must(tables.Records("confusion")) {
		fmt.Printf("| %s | %s | %.1f%% |\n", r["parameters"].Text, r["selected"].Text, 100*r["rate"].Number)
	}
}
