package main

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"

	"specgrid/scripts/bench/peer"
	"specgrid/spectral/eigen"
	"specgrid/spectral/graph"
)

// threadTable lets one thread and two take turns on one matrix.
func threadTable(*peer.Peer) error {
	w := workload{"er", "p", 0.5, 6000}
	graphs, err := w.sample(1)
	if err != nil {
		return err
	}
	var solver eigen.Solver
	values, best := [][]float64{make([]float64, w.n)}, []float64{math.Inf(1), math.Inf(1)}
	for range 3 {
		for i := range best {
			solver.Threads = i + 1
			start := time.Now()
			if err := solver.Spectra(graphs, graph.Adjacency, values); err != nil {
				return err
			}
			best[i] = min(best[i], time.Since(start).Seconds())
		}
	}
	fmt.Printf("\n### Threads on one matrix: %v, %s kernel, best of three\n\n", w, eigen.Kernel())
	header("One thread", "Two", "Ratio", "Target")
	row(fmt.Sprintf("%.2f s", best[0]), fmt.Sprintf("%.2f s", best[1]), fmt.Sprintf("%.2f", best[0]/best[1]), "1.7")
	return nil
}

// largeTable solves the densest graph of the paper's studies on one thread and on all.
func largeTable(*peer.Peer) error {
	w := workload{"er", "p", 0.9, 10000}
	graphs, err := w.sample(1)
	if err != nil {
		return err
	}
	fmt.Printf("\n### One large spectrum: %v, %s kernel\n\n", w, eigen.Kernel())
	header("Threads", "Elapsed", "Memory, with the edge list", "Relative error of Σλ²")
	var solver eigen.Solver
	var first []float64
	for _, solver.Threads = range slices.Compact([]int{1, runtime.GOMAXPROCS(0)}) {
		values, start := make([]float64, w.n), time.Now()
		if err := solver.Spectra(graphs, graph.Adjacency, [][]float64{values}); err != nil {
			return err
		}
		elapsed := time.Since(start)
		if first == nil {
			first = values
		}
		if !slices.Equal(first, values) {
			return errors.New("the thread count changed the eigenvalues")
		}
		squares := 0.0
		for _, x := range values {
			squares += x * x
		}
		// Sys never falls, so it bounds the peak of the whole process.
		var memory runtime.MemStats
		runtime.ReadMemStats(&memory)
		row(fmt.Sprint(solver.Threads), fmt.Sprintf("%.1f s", elapsed.Seconds()), fmt.Sprintf("%d MB", memory.Sys/1e6),
			fmt.Sprintf("%.0e", math.Abs(squares/float64(2*len(graphs[0].Edges))-1)))
	}
	return nil
}
