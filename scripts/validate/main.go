// Command validate measures the statistical claims of the docs and prints them as Markdown.
// Its arguments name the checks to run; without any it runs them all, in about an hour on two cores.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/coordinator"
	"specgrid/sim"
	_ "specgrid/sim/kind"
	"specgrid/sim/study"
	"specgrid/sim/table"
)

var checks = map[string]func(){
	"adaptive": adaptive, "coverage": coverage, "goodness": goodness, "likelihood": likelihood,
	"calibration": calibration, "intervals": intervals, "ends": ends, "estimates": estimates, "ladder": ladder, "real": realFits, "blocks": blocks, "time": fitTime,
}

var (
	share      = flag.Float64("share", 1, "draw this share of the graphs in calibration, intervals, estimates, ladder and blocks")
	onlySize   = flag.Int("n", 0, "the one size for calibration and intervals")
	onlyModels = flag.String("models", "", "the rows of calibration, intervals and estimates, with commas between")
	shared     = flag.String("shared", filepath.Join("..", "shared"), "the folder with the public networks")
	released   = flag.String("released", os.Getenv("RELEASED"), "a binary of commit 442bd88")
)

func scaled(count int) int { return max(1, int(math.Round(*share*float64(count)))) }

func chosen(model string) bool {
	return *onlyModels == "" || slices.Contains(strings.Split(*onlyModels, ","), model)
}

func main() {
	flag.Parse()
	names := flag.Args()
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(checks))
	}
	for _, name := range names {
		if checks[name] == nil {
			log.Fatalf("there is no check %q: use %s", name, strings.Join(slices.Sorted(maps.Keys(checks)), ", "))
		}
		fmt.Printf("\n## %s\n\n", name)
		checks[name]()
	}
	if missed != nil {
		log.Fatalf("these results miss their bounds:\n%s", strings.Join(missed, "\n"))
	}
}

var missed []string

// expect records a result that misses its bound. The bounds hold for the full number of graphs.
func expect(holds bool, format string, args ...any) {
	if !holds && *share >= 1 {
		missed = append(missed, fmt.Sprintf(format, args...))
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// run computes a study, and returns its tables and its number of reference spectra.
func run(format string, args ...any) (tables *table.Tables, references int) {
	plan := must(sim.NewPlan(must(study.Parse("study.yaml", fmt.Appendf(nil, format, args...)))))
	for _, s := range plan.Series {
		if s.Reference {
			references += s.Limit()
		}
	}
	results := must(coordinator.Local{}.Run(context.Background(), plan))
	return must(plan.Tabulate(context.Background(), results)), references
}

func summaries(t *table.Tables) []table.Record { return must(t.Records(table.Summary.Name)) }

func header(columns ...string) {
	fmt.Printf("| %s |\n|%s\n", strings.Join(columns, " | "), strings.Repeat("---|", len(columns)))
}
