package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"sync/atomic"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"specgrid/internal/progress"
	"specgrid/internal/text"
	"specgrid/sim/kind/spectra"
)

type distanceCommand struct{ networkCommand }

func init() {
	var c distanceCommand
	c.register(&cobra.Command{
		Use:   "distance FILE FILE...",
		Short: "Print the spectral distances between each pair of networks",
		Long: "Print the spectral distances between each pair of networks, which may differ in size. kl is not\n" +
			"symmetric: the earlier network of a pair is the observed one, and the later its reference.",
		Example: "  specgrid distance karate.gml dolphins.net\n" +
			"  specgrid distance networks/ --matrix normalized-laplacian --json",
		RunE: c.run,
	}, spectra.DistanceKind)
}

func (c *distanceCommand) run(cmd *cobra.Command, args []string) error {
	plan, err := c.plan(cmd, args)
	if err != nil {
		return err
	}
	results, err := c.compute(cmd.Context(), plan)
	if err != nil {
		return err
	}
	all, err := spectra.Spectra(plan, results)
	if err != nil {
		return err
	}
	var done atomic.Int64
	defer progress.Log(func(elapsed time.Duration) {
		newConsole(false).log.Info("comparing", "done", done.Load(), "total", len(all)*(len(all)-1)/2, "elapsed", elapsed.Round(time.Second))
	})()
	printer := distanceTable
	if c.json {
		printer = distanceLines
	}
	printPair, flush := printer(cmd.OutOrStdout())
	err = spectra.Distances(cmd.Context(), all, c.threads, func(p spectra.Pair) error {
		done.Add(1)
		return printPair(p)
	})
	if err != nil {
		return err
	}
	return flush()
}

func distanceLines(out io.Writer) (printPair func(spectra.Pair) error, flush func() error) {
	w := bufio.NewWriter(out)
	encoder := json.NewEncoder(w)
	return func(p spectra.Pair) error {
		line := map[string]any{
			"file": p.Observed.File, "reference": p.Reference.File, "notes": p.Observed.Notes, "reference_notes": p.Reference.Notes,
			"matrix": p.Observed.Matrix, "scale": p.Observed.Scale, "approximate": p.Approximate(),
		}
		for k, c := range spectra.Criteria {
			line[c.Name] = p.Distances[k]
		}
		return encoder.Encode(line)
	}, w.Flush
}

func distanceTable(out io.Writer) (printPair func(spectra.Pair) error, flush func() error) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprint(w, "file\treference\t")
	for _, c := range spectra.Criteria {
		fmt.Fprint(w, c.Name, "\t")
	}
	fmt.Fprintln(w, "spectrum")
	return func(p spectra.Pair) error {
		fmt.Fprint(w, text.Printable(p.Observed.File), "\t", text.Printable(p.Reference.File), "\t")
		for _, distance := range p.Distances {
			fmt.Fprint(w, sixPlaces(distance), "\t")
		}
		_, err := fmt.Fprintln(w, exactness(p.Approximate()))
		return err
	}, w.Flush
}
