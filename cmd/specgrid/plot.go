package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"specgrid/report"
	"specgrid/sim/table"
)

// plotFiles are the files that get the one figure of a command.
type plotFiles []string

func (p *plotFiles) register(cmd *cobra.Command, what string) {
	cmd.Flags().StringArrayVar((*[]string)(p), "plot", nil, "Draws "+what+" into this `file`, ending in .svg or .pdf. It may be repeated.")
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		*p = slices.DeleteFunc(*p, func(path string) bool { return path == "" })
		for _, path := range *p {
			err = errors.Join(err, report.CheckPlot(path))
		}
		return badInput(err)
	}
}

func (p plotFiles) write(f table.Figure) (err error) {
	for _, path := range p {
		err = errors.Join(err, report.WritePlot(path, f))
	}
	return err
}
