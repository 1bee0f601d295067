package main

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"specgrid/sim/model"
	"specgrid/spectral/dimension"
	"specgrid/spectral/eigen"
	"specgrid/spectral/eigen/lanczos"
	"specgrid/spectral/graph"
)

func approximateSeconds(g *graph.Graph) float64 {
	return seconds(func() error { return new(lanczos.Solver).Spectrum(g, graph.Adjacency, 1, make([]float64, g.N)) })
}

func measureMillion() {
	const n = 1_000_000
	g := er(20.0/(n-1)).sample(n, 0)
	elapsed := approximateSeconds(g)
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	gigabytes := float64(memory.Sys) / 1e9
	fmt.Print("\n| Graph | Vertices | Edges | Seconds | Peak GB, with the graph | Under 60 s and 2 GB |\n|---|---|---|---|---|---|\n")
	fmt.Printf("| er | %d | %d | %.1f | %.2f | %s |\n", n, len(g.Edges), elapsed, gigabytes, verdict(elapsed < 60 && gigabytes < 2))
}

func measureSpeed(n int) {
	fmt.Printf("\nOne thread, n = %d. The exact solver is timed once for each model, on its first graph.\n", n)
	fmt.Print("\n| Graph | Exact s | Lanczos s | Ratio | At least 20 |\n|---|---|---|---|---|\n")
	for _, families := range [][]family{{er(0.5), er(0.1), er(0.9)}, {dr(10), dr(3), dr(math.Floor(math.Sqrt(float64(n))))}} {
		var exact float64
		for i, f := range families {
			g := f.sample(n, 0)
			if i == 0 {
				exact = seconds(func() error {
					return new(eigen.Solver).Spectra([]*graph.Graph{g}, graph.Adjacency, [][]float64{make([]float64, n)})
				})
			}
			approximate := approximateSeconds(g)
			fmt.Printf("| %v | %.1f | %.2f | %.0f | %s |\n", f, exact, approximate, exact/approximate, verdict(exact >= 20*approximate))
		}
	}
}

func measureDimension() {
	const n = 100_000
	ws := func(p, neighbors float64) family {
		return family{"ws", model.Values{"p": {p}, "neighbors": {neighbors}}}
	}
	ba := func(m float64) family { return family{"ba", model.Values{"power": {1}, "m": {m}}} }
	fmt.Print("\n| Graph, n = 100,000 | Dimension | Seconds | Under 60 s |\n|---|---|---|---|\n")
	for _, f := range []family{ws(0, 1), ws(0.001, 2), ws(0.1, 2), {"grg", model.Values{"r": {0.005}}}, ba(1), ba(3), er(1e-4)} {
		g := f.sample(n, 0)
		var result dimension.Result
		elapsed := seconds(func() (err error) {
			result, err = dimension.Of(context.Background(), g)
			return err
		})
		fmt.Printf("| %v | %.2f | %.1f | %s |\n", f, result.Dimension, elapsed, verdict(elapsed < 60))
	}
}
