package main

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"specgrid/spectral/eigen"
	"specgrid/spectral/eigen/lanczos"
	"specgrid/spectral/graph"
)

// measureDense compares the estimates of a graph so large and dense that its exact moments are most of the work.
func measureDense(replicates int) {
	const n = 5000
	f, exact, approximate := er(0.3), newEstimates(replicates), newEstimates(replicates)
	var exactSolver eigen.Solver
	solver := lanczos.Solver{BulkOnly: true}
	for replicate := range replicates {
		g, spectrum := f.sample(n, replicate), make([]float64, n)
		check(exactSolver.Spectra([]*graph.Graph{g}, graph.Adjacency, [][]float64{spectrum}))
		check(exact.fit(f.model, replicate, spectrum))
		check(solver.Spectrum(g, graph.Adjacency, uint64(replicate), spectrum))
		check(approximate.fit(f.model, replicate, spectrum))
	}
	fmt.Printf("\n%v at n = %d, the same %d graphs for both solvers. The shift of the mean is in exact sds.\n", f, n, replicates)
	fmt.Print("\n| Criterion | Exact mean | Exact sd | Shift | sd ratio | Within 0.5 and 1.3 |\n|---|---|---|---|---|---|\n")
	for c, criterion := range criteria {
		mean, sd := stat.MeanStdDev(exact[c], nil)
		shift, spread := stat.MeanStdDev(floats.SubTo(make([]float64, replicates), approximate[c], exact[c]), nil)
		ratio := stat.StdDev(approximate[c], nil) / sd
		fmt.Printf("| %s | %.5f | %.2g | %+.2f ± %.2f | %.2f | %s |\n", criterion, mean, sd, shift/sd,
			stat.StdErr(spread, float64(replicates))/sd, ratio, verdict(math.Abs(shift) <= 0.5*sd && max(ratio, 1/ratio) <= 1.3))
	}
}
