package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"specgrid/internal/text"
	"specgrid/sim/network"
	"specgrid/sim/table"
	"specgrid/spectral/dimension"
	"specgrid/spectral/graph"
)

type dimensionFlags struct {
	graphFlags
	cutoff float64
	plots  plotFiles
}

func init() {
	f := dimensionFlags{graphFlags: graphFlags{matrix: string(graph.NormalizedLaplacian)}}
	cmd := &cobra.Command{
		Use:   "dimension FILE...",
		Short: "Print the spectral dimension of networks",
		Long: "Print the spectral dimension of each network's largest connected component, from the lowest\n" +
			fmt.Sprintf("eigenvalues of its normalized Laplacian. Above %d vertices it is approximate.\n\n", dimension.ExactLimit) + graphFilesHelp,
		Example: "  specgrid dimension roads.mtx\n" +
			"  specgrid dimension roads.mtx --cutoff 0.05 --plot line.svg\n" +
			"  specgrid sample grg r=0.03 --n 4000 | specgrid dimension - --json",
		RunE: f.run,
	}
	f.register(cmd)
	cmd.Flags().Float64Var(&f.cutoff, "cutoff", dimension.DefaultCutoff, "fit this `share` of the eigenvalues, and at least 10 of them")
	cmd.Flags().StringArrayVar((*[]string)(&f.plots), "plot", nil, "draw the eigenvalues and their fitted line into this `file`, ending in .svg or .pdf; may be repeated")
	root.AddCommand(cmd)
}

func (f *dimensionFlags) run(cmd *cobra.Command, args []string) error {
	if err := dimension.CheckCutoff(f.cutoff); err != nil {
		return badInput(err)
	}
	if err := f.plots.check(); err != nil {
		return badInput(err)
	}
	graphs, unread, err := f.loadReadable(cmd, args)
	if err != nil {
		return err
	}
	measured, err := f.printDimensions(cmd, graphs)
	if len(f.plots) > 0 && len(measured) > 0 && cmd.Context().Err() == nil {
		err = errors.Join(f.plots.write(dimensionFigure(measured)), err)
	}
	return errors.Join(unread, err)
}

// graphDimension is a line of `dimension --json`.
type graphDimension struct {
	network.Graph
	VerticesUsed int     `json:"vertices_used"`
	Approximate  bool    `json:"approximate"`
	Dimension    float64 `json:"dimension"`
	Cutoff       float64 `json:"cutoff"`
	fit          dimension.Result
}

// noDimension lists the faults of the graph, as opposed to those of the computation.
var noDimension = []error{dimension.ErrTooSmall, dimension.ErrFlat, dimension.ErrUnresolved}

// printDimensions goes on past a graph that has no dimension, and names it in the error at the end.
func (f *dimensionFlags) printDimensions(cmd *cobra.Command, graphs []network.Graph) (measured []graphDimension, _ error) {
	encoder, w := json.NewEncoder(cmd.OutOrStdout()), tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	header := "file\tvertices\tedges\tvertices used\tdimension\tspectrum\n"
	var problems []error
	unsuitable := 0
	err := computeInOrder(cmd.Context(), "measuring dimensions", len(graphs), f.threads,
		func(i int) (dimension.Result, error) {
			return dimension.Below(cmd.Context(), graphs[i].Graph, f.cutoff)
		},
		func(i int, result dimension.Result, err error) error {
			g := graphs[i]
			if err != nil {
				if slices.ContainsFunc(noDimension, func(e error) bool { return errors.Is(err, e) }) {
					unsuitable++
				}
				problems = append(problems, printableError(fmt.Errorf("%s: %w", g.File, err)))
				return nil
			}
			d := graphDimension{g, result.Vertices, result.Approximate, result.Dimension, result.Cutoff, result}
			measured = append(measured, d)
			if f.json {
				return encoder.Encode(d)
			}
			fmt.Fprintf(w, "%s%s\t%d\t%d\t%d\t%.4f\t%s\n", header, text.Printable(g.File), g.Vertices, g.Edges,
				result.Vertices, result.Dimension, exactness(result.Approximate))
			header = ""
			return nil
		})
	if err := errors.Join(err, w.Flush()); err != nil {
		return nil, err
	}
	if unsuitable == len(problems) {
		return measured, badInput(errors.Join(problems...))
	}
	return measured, errors.Join(problems...)
}

// dimensionFigure marks the sampled eigenvalues of each graph, and draws the line that was fitted to them.
func dimensionFigure(measured []graphDimension) table.Figure {
	var f table.Figure
	panel := table.Panel{Title: "Lowest eigenvalues of the normalized Laplacian"}
	var shares, values []float64
	for i, d := range measured {
		ends := []float64{d.fit.Shares[0], d.Cutoff}
		line := table.Line{Style: table.Plain(i), X: ends, Y: []float64{d.fit.Fitted(ends[0]), d.fit.Fitted(ends[1])}}
		marks := table.Line{Style: table.Style{Colour: i, Shape: i, Radius: 1}, X: d.fit.Shares, Y: d.fit.Eigenvalues}
		panel.Lines = append(panel.Lines, marks, line)
		shares, values = append(shares, ends...), append(append(values, line.Y...), marks.Y...)
		f.Legend = append(f.Legend, table.Key{Label: fmt.Sprintf("d = %.2f, %s", d.Dimension, d.File), Style: table.Marked(i)})
		if d.Approximate {
			f.Notices = []string{fmt.Sprintf("Above %d vertices the eigenvalues are approximate.", dimension.ExactLimit)}
		}
	}
	panel.X = table.Axis{Label: "rank / vertices", Log: true}.Around(shares, 0.04)
	panel.Y = table.Axis{Label: "eigenvalue", Log: true}.Around(values, 0.04)
	f.Panels = []table.Panel{panel}
	return f
}
