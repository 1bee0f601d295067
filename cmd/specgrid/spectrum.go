package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"specgrid/internal/floatbytes"
	"specgrid/internal/ordered"
	"specgrid/internal/text"
	"specgrid/report"
	"specgrid/sim/kind/spectra"
)

type spectrumCommand struct {
	networkCommand
	plots       plotFiles
	eigenvalues bool
}

func init() {
	var c spectrumCommand
	cmd := &cobra.Command{
		Use:   "spectrum FILE...",
		Short: "Print the eigenvalues and spectral entropy of networks",
		Long: "Print the eigenvalues and spectral entropy of networks. Eigenvalues are ascending and unscaled.\n" +
			"The entropy and the plot are those of the density of the scaled eigenvalues.",
		Example: "  specgrid spectrum karate.gml --eigenvalues\n" +
			"  specgrid spectrum networks/ --plot densities.svg\n" +
			"  specgrid sample er p=0.1 --n 200 | specgrid spectrum - --matrix laplacian --json",
		RunE: c.run,
	}
	c.register(cmd, spectra.Kind)
	c.plots.register(cmd, "the densities")
	cmd.Flags().BoolVar(&c.eigenvalues, "eigenvalues", false, "Lists every eigenvalue below the table, as --json always does.")
}

func (c *spectrumCommand) run(cmd *cobra.Command, args []string) error {
	plan, refused := c.plan(cmd, args)
	if plan == nil {
		return refused
	}
	results, err := c.compute(cmd.Context(), plan)
	if err != nil {
		return errors.Join(refused, err)
	}
	all, failed := spectra.Spectra(plan, results)
	spectra.SetEntropies(all, c.threads)
	switch {
	case cmd.Flags().Changed("frames"):
		err = printLines(cmd.OutOrStdout(), packSpectra(all))
	case c.json:
		err = printLines(cmd.OutOrStdout(), all)
	default:
		err = printSpectra(cmd.OutOrStdout(), all, c.eigenvalues)
	}
	if err == nil && len(all) > 0 {
		err = c.plots.write(figureData{Spectra: all})
	}
	return errors.Join(refused, failed, err)
}

// packedSpectrum is a line of --json for the Python and R packages.
type packedSpectrum struct {
	spectra.Spectrum
	Eigenvalues report.Packed `json:"eigenvalues"`
}

func packSpectra(all []spectra.Spectrum) (packed []packedSpectrum) {
	for _, s := range all {
		packed = append(packed, packedSpectrum{s, report.Packed{Bytes: floatbytes.Append(nil, s.Eigenvalues)}})
	}
	return packed
}

// printLines prints one JSON object a line. Spelling the numbers takes long enough to be shared among the threads.
func printLines[T any](out io.Writer, objects []T) error {
	type lines struct {
		bytes.Buffer
		err error
	}
	groups := slices.Collect(slices.Chunk(objects, 16))
	return ordered.Map(context.Background(), len(groups), runtime.GOMAXPROCS(0), func(i int) *lines {
		l := new(lines)
		for _, object := range groups[i] {
			l.err = cmp.Or(l.err, json.NewEncoder(l).Encode(object))
		}
		return l
	}, func(_ int, l *lines) error {
		_, err := l.WriteTo(out)
		return cmp.Or(l.err, err)
	})
}

func printSpectra(out io.Writer, all []spectra.Spectrum, everyEigenvalue bool) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "file\tvertices\tedges\tsmallest\tlargest\tentropy\tspectrum")
	for _, s := range all {
		fmt.Fprintf(w, "%s\t%d\t%d\t%s\t%s\t%s\t%s\n", text.Printable(s.File), s.Vertices, s.Edges,
			sixPlaces(s.Eigenvalues[0]), sixPlaces(s.Eigenvalues[s.Vertices-1]), sixPlaces(s.Entropy), exactness(s.Approximate))
	}
	if everyEigenvalue {
		fmt.Fprintln(w, "\nfile\trank\teigenvalue")
		for _, s := range all {
			name := text.Printable(s.File)
			for i, value := range s.Eigenvalues {
				fmt.Fprintf(w, "%s\t%d\t%s\n", name, i+1, sixPlaces(value))
			}
		}
	}
	return w.Flush()
}

// sixPlaces prints a rounding error below zero as 0.000000, without a sign.
func sixPlaces(x float64) string {
	if math.Abs(x) < 5e-7 {
		x = 0
	}
	return fmt.Sprintf("%.6f", x)
}

func exactness(approximate bool) string {
	if approximate {
		return "approximate"
	}
	return "exact"
}
