package main

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"specgrid/internal/text"
	"specgrid/sim/kind/spectra"
	"specgrid/spectral/dimension"
)

type dimensionCommand struct {
	networkCommand
	plots plotFiles
}

func init() {
	var c dimensionCommand
	cmd := &cobra.Command{
		Use:   "dimension FILE...",
		Short: "Print the spectral dimension of networks",
		Long: "Print the spectral dimension of each network's largest connected component, from the lowest\n" +
			fmt.Sprintf("eigenvalues of its normalized Laplacian. Above %d vertices it is approximate.", dimension.ExactLimit),
		Example: "  specgrid dimension roads.mtx\n" +
			"  specgrid dimension roads.mtx --cutoff 0.05 --plot line.svg\n" +
			"  specgrid sample grg r=0.03 --n 4000 | specgrid dimension - --json",
		RunE: c.run,
	}
	c.register(cmd, spectra.DimensionKind)
	c.plots.register(cmd, "the eigenvalues and their fitted line")
}

func (c *dimensionCommand) run(cmd *cobra.Command, args []string) error {
	plan, refused := c.plan(cmd, args)
	if plan == nil {
		return refused
	}
	results, err := c.compute(cmd.Context(), plan)
	if err != nil {
		return errors.Join(refused, err)
	}
	all, unsuitable, failed := spectra.Dimensions(plan, results)
	if len(all) > 0 {
		err = errors.Join(c.print(cmd.OutOrStdout(), all), c.plots.write(figureData{Figure: spectra.DimensionFigure(all)}))
	}
	return errors.Join(refused, badInput(unsuitable), failed, err)
}

func (c *dimensionCommand) print(out io.Writer, all []spectra.Dimension) error {
	if c.json {
		return printLines(out, all)
	}
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(w, "file\tvertices\tedges\tvertices used\tdimension\tspectrum")
	for _, d := range all {
		fmt.Fprintf(w, "%s\t%d\t%d\t%d\t%.4f\t%s\n", text.Printable(d.File), d.Vertices, d.Edges, d.VerticesUsed, d.Dimension, exactness(d.Approximate))
	}
	return w.Flush()
}
