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
	"specgrid/spectral/dimension"
	"specgrid/spectral/graph"
)

func init() {
	f := graphFlags{matrix: string(graph.NormalizedLaplacian)}
	cmd := &cobra.Command{
		Use:   "dimension FILE...",
		Short: "Print the spectral dimension of networks",
		Long: "Print the spectral dimension of each network's largest connected component, from the lowest 1% of\n" +
			fmt.Sprintf("the eigenvalues of its normalized Laplacian. Above %d vertices it is approximate.\n\n", dimension.ExactLimit) + graphFilesHelp,
		Example: "  specgrid dimension roads.mtx\n" +
			"  specgrid sample grg r=0.03 --n 4000 | specgrid dimension - --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			graphs, unread, err := f.loadReadable(cmd, args)
			if err != nil {
				return err
			}
			return errors.Join(unread, printDimensions(cmd, &f, graphs))
		},
	}
	f.register(cmd)
	root.AddCommand(cmd)
}

// graphDimension is a line of `dimension --json`.
type graphDimension struct {
	network.Graph
	VerticesUsed int     `json:"vertices_used"`
	Approximate  bool    `json:"approximate"`
	Dimension    float64 `json:"dimension"`
}

// noDimension lists the faults of the graph, as opposed to those of the computation.
var noDimension = []error{dimension.ErrTooSmall, dimension.ErrFlat, dimension.ErrUnresolved}

// printDimensions goes on past a graph that has no dimension, and names it in the error at the end.
func printDimensions(cmd *cobra.Command, f *graphFlags, graphs []network.Graph) error {
	encoder, w := json.NewEncoder(cmd.OutOrStdout()), tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	header := "file\tvertices\tedges\tvertices used\tdimension\tspectrum\n"
	var problems []error
	unsuitable := 0
	err := computeInOrder(cmd.Context(), "measuring dimensions", len(graphs), f.threads,
		func(i int) (dimension.Result, error) { return dimension.Of(cmd.Context(), graphs[i].Graph) },
		func(i int, result dimension.Result, err error) error {
			g := graphs[i]
			switch {
			case err != nil:
				if slices.ContainsFunc(noDimension, func(e error) bool { return errors.Is(err, e) }) {
					unsuitable++
				}
				problems = append(problems, printableError(fmt.Errorf("%s: %w", g.File, err)))
			case f.json:
				return encoder.Encode(graphDimension{g, result.Vertices, result.Approximate, result.Dimension})
			default:
				fmt.Fprintf(w, "%s%s\t%d\t%d\t%d\t%.4f\t%s\n", header, text.Printable(g.File), g.Vertices, g.Edges,
					result.Vertices, result.Dimension, exactness(result.Approximate))
				header = ""
			}
			return nil
		})
	if err := errors.Join(err, w.Flush()); err != nil {
		return err
	}
	if unsuitable == len(problems) {
		return badInput(errors.Join(problems...))
	}
	return errors.Join(problems...)
}
