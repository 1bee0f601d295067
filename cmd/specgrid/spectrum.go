package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"specgrid/internal/text"
	"specgrid/report"
	"specgrid/sim/network"
	"specgrid/sim/table"
	"specgrid/spectral"
	"specgrid/spectral/graph"
)

// sharedSolverVertices is the size from which threads share one matrix instead of taking a graph each.
const sharedSolverVertices = 2000

type spectrumFlags struct {
	graphFlags
	plots       plotFiles
	eigenvalues bool
}

func init() {
	var f spectrumFlags
	cmd := &cobra.Command{
		Use:   "spectrum FILE...",
		Short: "Print the eigenvalues and spectral entropy of networks",
		Long: "Print the eigenvalues and spectral entropy of networks. Eigenvalues are ascending and unscaled.\n" +
			"The entropy and the plot are those of the density of the scaled eigenvalues.\n\n" + graphFilesHelp,
		Example: "  specgrid spectrum karate.gml --eigenvalues\n" +
			"  specgrid spectrum networks/ --plot densities.svg\n" +
			"  specgrid sample er p=0.1 --n 200 | specgrid spectrum - --matrix laplacian --json",
		RunE: f.run,
	}
	f.register(cmd)
	f.registerSpectrum(cmd, network.ExactLimit)
	cmd.Flags().StringArrayVar((*[]string)(&f.plots), "plot", nil, "draw the densities into this `file`, ending in .svg or .pdf; may be repeated")
	cmd.Flags().BoolVar(&f.eigenvalues, "eigenvalues", false, "list every eigenvalue below the table; --json always does")
	root.AddCommand(cmd)
}

// graphSpectrum is a line of `spectrum --json`.
type graphSpectrum struct {
	network.Graph
	Matrix      graph.Matrix `json:"matrix"`
	Approximate bool         `json:"approximate"`
	Entropy     float64      `json:"entropy"`
	Eigenvalues []float64    `json:"eigenvalues"`
}

// scaled returns the eigenvalues in the form in which spectra are compared.
func (s graphSpectrum) scaled() []float64 {
	values, factor := slices.Clone(s.Eigenvalues), spectral.Scale(s.Matrix, s.Vertices)
	for i := range values {
		values[i] *= factor
	}
	return values
}

// spectra passes each graph's spectrum to emit, in order.
func (f *graphFlags) spectra(ctx context.Context, graphs []network.Graph, emit func(graphSpectrum) error) error {
	goroutines, threads := f.threads, 1
	if slices.ContainsFunc(graphs, func(g network.Graph) bool { return g.Vertices >= sharedSolverVertices }) {
		goroutines, threads = 1, f.threads
	}
	return computeInOrder(ctx, "computing spectra", len(graphs), goroutines,
		func(i int) (s graphSpectrum, err error) {
			s = graphSpectrum{Graph: graphs[i], Matrix: graph.Matrix(f.matrix)}
			s.Eigenvalues, s.Approximate, err = network.Spectrum(ctx, s.Graph.Graph, s.Matrix, f.spectrum, threads)
			return s, err
		},
		func(_ int, s graphSpectrum, err error) error {
			if err != nil {
				err = printableError(fmt.Errorf("%s: %w", s.File, err))
				if !s.Approximate && s.Vertices > network.MaxExactVertices {
					return badInput(err) // too large for an exact spectrum
				}
				return err
			}
			if s.Approximate && f.spectrum == "" {
				tell(s.File, fmt.Sprintf("the spectrum is approximate, as the graph has more than %d vertices", network.ExactLimit))
			}
			return emit(s)
		})
}

func (f *spectrumFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.plots.check(); err != nil {
		return badInput(err)
	}
	graphs, unread, err := f.loadReadable(cmd, args)
	if err != nil {
		return err
	}
	var spectra []graphSpectrum
	var curves []table.Curve
	encoder := json.NewEncoder(cmd.OutOrStdout())
	err = f.spectra(cmd.Context(), graphs, func(s graphSpectrum) error {
		density := spectral.Estimate(s.scaled())
		s.Entropy = density.Entropy()
		if len(f.plots) > 0 {
			x, y := density.Outline()
			curves = append(curves, table.Curve{Name: s.File, X: x, Y: y})
		}
		if f.json {
			return encoder.Encode(s)
		}
		spectra = append(spectra, s)
		return nil
	})
	if err == nil && !f.json {
		err = printSpectra(cmd.OutOrStdout(), spectra, f.eigenvalues)
	}
	if err == nil && len(f.plots) > 0 {
		err = f.plots.write(densityFigure(curves))
	}
	return errors.Join(unread, err)
}

// plotFiles are the files that get the one figure of a command.
type plotFiles []string

// check also drops the empty names, which ask for no figure.
func (p *plotFiles) check() (err error) {
	*p = slices.DeleteFunc(*p, func(path string) bool { return path == "" })
	for _, path := range *p {
		err = errors.Join(err, report.CheckPlot(path))
	}
	return err
}

func (p plotFiles) write(f table.Figure) (err error) {
	for _, path := range p {
		err = errors.Join(err, report.WritePlot(path, f))
	}
	return err
}

// densityFigure draws curves in one panel.
func densityFigure(curves []table.Curve) table.Figure {
	panel := table.DensityPanel("Spectral density", curves, table.Plain, math.Inf(1))
	f := table.Figure{Panels: []table.Panel{panel}}
	for i, c := range curves {
		f.Legend = append(f.Legend, table.Key{Label: c.Name, Style: table.Plain(i)})
		if len(c.X) > 0 && (c.X[0] < panel.X.Low || c.X[len(c.X)-1] > panel.X.High) {
			f.Notices = []string{table.BulkOnly}
		}
	}
	return f
}

func printSpectra(out io.Writer, spectra []graphSpectrum, everyEigenvalue bool) error {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "file\tvertices\tedges\tsmallest\tlargest\tentropy\tspectrum")
	for _, s := range spectra {
		fmt.Fprintf(w, "%s\t%d\t%d\t%s\t%s\t%s\t%s\n", text.Printable(s.File), s.Vertices, s.Edges,
			sixPlaces(s.Eigenvalues[0]), sixPlaces(s.Eigenvalues[s.Vertices-1]), sixPlaces(s.Entropy), exactness(s.Approximate))
	}
	if everyEigenvalue {
		fmt.Fprintln(w, "\nfile\trank\teigenvalue")
		for _, s := range spectra {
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
