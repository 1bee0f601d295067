// Command lanczos measures the approximate spectrum and the spectral dimension, and prints Markdown.
// Name the parts to run, or none for all. It exits with 1 if a figure misses its target.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	"specgrid/sim/model"
	"specgrid/spectral/graph"
	"specgrid/spectral/vector/cpu"
)

var missed bool

func main() {
	million := flag.Bool("million", false, "time and memory for 1 million vertices and 10 million edges")
	speed := flag.Bool("speed", false, "speed against the exact solver")
	accuracy := flag.Bool("accuracy", false, "estimates from approximate against exact spectra at n = 2000")
	dense := flag.Bool("dense", false, "the same for 60 dense graphs at n = 5000")
	dimension := flag.Bool("dimension", false, "spectral dimension of 100,000 vertices (not run unless named)")
	n := flag.Int("n", 10000, "vertices for -speed")
	replicates := flag.Int("replicates", 40, "graphs a row for -accuracy")
	flag.Parse()
	all := !*million && !*speed && !*accuracy && !*dense && !*dimension

	fmt.Printf("Kernel: %v.\n", cpu.Level())
	// First, because the peak memory is the whole process's.
	if all || *million {
		measureMillion()
	}
	if all || *speed {
		measureSpeed(*n)
	}
	if all || *accuracy {
		measureAccuracy(*replicates)
	}
	if all || *dense {
		measureDense(60)
	}
	if *dimension {
		measureDimension()
	}
	if missed {
		os.Exit(1)
	}
}

// family is a model at one parameter point.
type family struct {
	model  string
	values model.Values
}

func er(p float64) family { return family{"er", model.Values{"p": {p}}} }
func dr(d float64) family { return family{"dr", model.Values{"d": {d}}} }

func (f family) String() string {
	m, _ := model.Lookup(f.model)
	return f.model + " " + m.Format(f.values)
}

func (f family) sample(n, replicate int) *graph.Graph {
	m, _ := model.Lookup(f.model)
	sampler, err := m.New(n, f.values)
	check(err)
	var stream model.Stream
	stream.Reset(model.NewFamily(1, model.Observed, m, f.values, n), replicate)
	g := new(graph.Graph)
	check(sampler.Sample(&stream, g))
	return g
}

func seconds(work func() error) float64 {
	start := time.Now()
	check(work())
	return time.Since(start).Seconds()
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	missed = true
	return "**missed**"
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
