package main

import (
	"fmt"
	"math"
	"runtime"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"specgrid/sim/design"
	"specgrid/sim/fit/grid"
	"specgrid/sim/model"
	"specgrid/spectral/eigen"
	"specgrid/spectral/eigen/lanczos"
	"specgrid/spectral/graph"
)

const (
	accuracyVertices = 2000
	// resolution is the least difference between estimates that is more than the search's rounding.
	resolution = 1e-6
)

var criteria = [...]string{"l1-cdf", "l1-density"}

// estimates holds one estimate for each criterion and replicate.
type estimates [len(criteria)][]float64

func newEstimates(replicates int) (e estimates) {
	for c := range e {
		e[c] = make([]float64, replicates)
	}
	return e
}

func (e estimates) fit(modelName string, replicate int, spectrum []float64) error {
	m, _ := model.Lookup(modelName)
	from, to := m.Law.Range(len(spectrum))
	axis := design.Axis{Name: m.Law.Parameter, Values: []float64{from, to}, Continuous: true, Stride: 1}
	problem := grid.Problem{
		Matrix: graph.Adjacency, N: len(spectrum), Unscaled: m.Law.Unscaled, Criteria: criteria[:],
		Candidates: []design.Candidate{{Model: modelName, Axes: []design.Axis{axis}}}, Models: []*model.Model{m},
	}
	set := problem.NewReferenceSet()
	if err := set.Seal(); err != nil {
		return err
	}
	fitter, choice := set.NewFitter(), problem.NewChoice()
	fitter.Observe(spectrum)
	for c := range criteria {
		fitter.Select(c, &choice)
		e[c][replicate] = choice.Estimates[0]
	}
	return nil
}

func measureAccuracy(replicates int) {
	fmt.Printf("\nn = %d, the same %d graphs for both solvers. The shift of the mean is in exact sds, with its standard error.\n",
		accuracyVertices, replicates)
	fmt.Print("\n| Graph | Criterion | Exact mean | Exact sd | Shift | sd ratio | Within 0.5 and 1.5 |\n|---|---|---|---|---|---|---|\n")
	for _, f := range []family{er(0.1), er(0.3), er(0.5), er(0.7), er(0.9), dr(3), dr(10), dr(44)} {
		exact, approximate := estimateBothWays(f, replicates)
		for c, criterion := range criteria {
			differences := make([]float64, replicates)
			for i := range differences {
				differences[i] = approximate[c][i] - exact[c][i]
			}
			mean, sd := stat.MeanStdDev(exact[c], nil)
			shift, spread := stat.MeanStdDev(differences, nil)
			ratio := stat.StdDev(approximate[c], nil) / sd
			if sd < resolution {
				// Every exact estimate is p = 0.5, the widest law, so there is no sd to divide by.
				worst := floats.Distance(approximate[c], exact[c], math.Inf(1))
				fmt.Printf("| %v | %s | %.5f | none | at most %.0e, absolute | | %s |\n", f, criterion, mean, worst, verdict(worst < resolution))
				continue
			}
			outcome := "no target"
			if f.model == "er" {
				outcome = verdict(math.Abs(shift) <= 0.5*sd && ratio <= 1.5)
			}
			fmt.Printf("| %v | %s | %.5f | %.2g | %+.2f ± %.2f | %.2f | %s |\n",
				f, criterion, mean, sd, shift/sd, stat.StdErr(spread, float64(replicates))/sd, ratio, outcome)
		}
	}
}

// estimateBothWays sets BulkOnly, as a study that fits a law does.
func estimateBothWays(f family, replicates int) (exact, approximate estimates) {
	exact, approximate = newEstimates(replicates), newEstimates(replicates)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for replicate := range replicates {
		group.Go(func() error {
			g, spectrum := f.sample(accuracyVertices, replicate), make([]float64, accuracyVertices)
			check(new(eigen.Solver).Spectra([]*graph.Graph{g}, graph.Adjacency, [][]float64{spectrum}))
			check(exact.fit(f.model, replicate, spectrum))
			check((&lanczos.Solver{BulkOnly: true}).Spectrum(g, graph.Adjacency, uint64(replicate), spectrum))
			return approximate.fit(f.model, replicate, spectrum)
		})
	}
	check(group.Wait())
	return exact, approximate
}
