// Command solver times the exact eigensolver beside LAPACK and prints Markdown tables.
// Run it from the root of the repository.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"

	"specgrid/scripts/bench/peer"
	"specgrid/spectral/eigen"
)

var (
	tables = flag.String("tables", "dense,weighted,trees,models,avx2", "tables to print; threads and large add one spectrum at n = 6000 and 10000")
	sizes  = flag.String("sizes", "20,50,100,500,1000,4000", "sizes in the dense and avx2 tables")
	budget = flag.Float64("seconds", 2, "CPU seconds to spend on repeating each row")
	core   = flag.String("core", "", "OpenBLAS kernel, if not its own choice")
)

// targets are the ratios to LAPACK that the solver aims for on dense graphs.
var targets = map[int]string{20: "3", 50: "3", 100: "7", 500: "3", 1000: "3, or 2 with AVX2", 4000: "1.25"}

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() (err error) {
	p, err := peer.Start(*core)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.Close()) }()
	printers := map[string]func(*peer.Peer) error{
		"dense": denseTable, "weighted": weightedTable, "trees": treeTable, "models": modelTable,
		"avx2": avx2Table, "large": largeTable, "threads": threadTable,
	}
	for name := range strings.SplitSeq(*tables, ",") {
		printer, ok := printers[name]
		if !ok {
			return fmt.Errorf("no table %q; choose from dense, weighted, trees, models, avx2, threads and large", name)
		}
		if err := printer(p); err != nil {
			return err
		}
	}
	return nil
}

func heading(title string, p *peer.Peer, columns ...string) {
	fmt.Printf("\n### %s: %s kernel against OpenBLAS %s (%s), one thread\n\n", title, eigen.Kernel(), p.Version, p.Core)
	header(slices.Concat([]string{"Graphs", "specgrid"}, peer.Drivers, []string{"Ratio", "Difference / ‖A‖"}, columns)...)
}

func header(columns ...string) {
	row(columns...)
	row(slices.Repeat([]string{"---"}, len(columns))...)
}

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func denseTable(p *peer.Peer) error {
	var results []result
	rate := 0.0
	for size := range strings.SplitSeq(*sizes, ",") {
		n, err := strconv.Atoi(size)
		if err != nil || n < 2 {
			return fmt.Errorf("size %q is not a whole number above 1", size)
		}
		r, err := compare(p, workload{"er", "p", 0.5, n}, *budget)
		if err != nil {
			return err
		}
		latest, err := p.DgemmRate()
		if err != nil {
			return err
		}
		results, rate = append(results, r), max(rate, latest)
	}
	heading("Dense graphs", p, "Target", "Share of dgemm")
	for _, r := range results {
		share := 4.0 / 3 * math.Pow(float64(r.n), 3) / r.ours / rate
		r.print(targets[r.n], fmt.Sprintf("%.0f%%", 100*share))
	}
	fmt.Printf("\ndgemm runs at %.1f GFLOP/s. A spectrum counts as 4n³/3 operations.\n", rate/1e9)
	return nil
}

func weightedTable(p *peer.Peer) error {
	heading("Weighted graphs", p, "Weights", "Target")
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{100, 400} {
		for _, kind := range []struct {
			name    string
			density float64
			draw    func() float64
		}{
			{"normal", 1, random.NormFloat64},
			{"1e-8 to 1e8", 0.5, func() float64 { return math.Pow(10, 16*random.Float64()-8) }},
			{"uniform", 0.1, random.Float64},
		} {
			r, err := compareWeighted(p, workload{"er", "p", kind.density, n}, kind.draw, *budget)
			if err != nil {
				return err
			}
			r.print(kind.name, "1.5")
		}
	}
	return nil
}

func treeTable(p *peer.Peer) error {
	heading("Trees", p)
	powers, product := []float64{1.1, 1.5, 1.9}, 1.0
	for _, power := range powers {
		r, err := compare(p, workload{"ba", "power", power, 1000}, *budget)
		if err != nil {
			return err
		}
		r.print()
		product *= r.ratio()
	}
	fmt.Printf("\nThe geometric mean of the ratios is %.1f; the target is 10.\n", math.Pow(product, 1/float64(len(powers))))
	return nil
}

func modelTable(p *peer.Peer) error {
	heading("Other models", p)
	for _, n := range []int{100, 500} {
		for _, w := range []workload{
			{"dr", "d", 3, n}, {"ws", "p", 0.01, n}, {"ws", "p", 0.3, n}, {"grg", "r", 0.05, n},
			{"grg", "r", 0.5, n}, {"grg", "r", 1, n}, {"ba", "power", 4, n},
		} {
			r, err := compare(p, w, *budget/4)
			if err != nil {
				return err
			}
			r.print()
		}
	}
	return nil
}

// avx2Table repeats the dense table in a new process, because each side chooses its kernel as it starts.
func avx2Table(*peer.Peer) error {
	if eigen.Kernel() != "avx512" {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	command := exec.Command(self, "-tables=dense", "-core=Haswell", "-sizes="+*sizes, fmt.Sprint("-seconds=", *budget))
	command.Env, command.Stdout, command.Stderr = append(os.Environ(), "SPECGRID_KERNEL=avx2"), os.Stdout, os.Stderr
	return command.Run()
}
