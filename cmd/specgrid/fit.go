package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"specgrid/report"
	"specgrid/sim/kind/networks"
	"specgrid/sim/table"
)

type fitCommand struct {
	networkCommand
	out, plot string
	summary   bool
}

func init() {
	var c fitCommand
	cmd := &cobra.Command{
		Use:   "fit FILE...",
		Short: "Find the model and parameters that fit each network, and test the fit",
		Long: "Fit models to each network, and test each fit. The candidates are er, grg, ws, ba and bm, and dr for a regular\n" +
			"network; then degrees; then degrees-geometry, degrees-blocks and cliques. A model that fits is selected from\n" +
			"the first of these rungs where one does, and otherwise the nearest.",
		Example: "  specgrid fit karate.gml\n" +
			"  specgrid fit networks/ --criterion likelihood --models er,grg,ws,ba --out fits\n" +
			"  specgrid fit karate.gml --models bm --candidate '{model: bm, name: three, blocks: 3}'",
		RunE: c.run,
	}
	c.register(cmd, networks.Kind)
	flags := cmd.Flags()
	flags.StringVar(&c.out, "out", "", "Stores the results, with CSV files and a report, in this `folder`. The same command then resumes an interrupted fit.")
	flags.StringVar(&c.plot, "plot", "", "Draws each network against its fits, and distance against parameter, into this `folder`.")
	flags.BoolVar(&c.summary, "summary", false, "With --json, also prints the tables for people, after the objects and an empty line.")
}

func (c *fitCommand) run(cmd *cobra.Command, args []string) error {
	plan, err := c.plan(cmd, args)
	if err != nil {
		return err
	}
	if c.plot != "" {
		if err := cmp.Or(report.CheckFigures(c.plot, plan, true), os.MkdirAll(c.plot, 0o777)); err != nil {
			return badInput(err)
		}
	}
	show := func(tables *table.Tables) error { return c.show(cmd.OutOrStdout(), tables) }
	if c.out != "" {
		grid := runFlags{computeFlags: c.computeFlags, out: c.out, lease: defaultLease}
		return grid.runPlan(cmd.Context(), plan, "", show)
	}
	_, tables, err := c.tabulate(cmd.Context(), plan)
	if err != nil {
		return err
	}
	return show(tables)
}

func (c *fitCommand) show(out io.Writer, tables *table.Tables) (err error) {
	if c.json {
		err = report.PrintObjects(out, tables)
	}
	if c.json && c.summary {
		fmt.Fprintln(out)
	}
	if err == nil && (!c.json || c.summary) {
		err = printSummary(out, tables)
	}
	if err != nil || c.plot == "" {
		return err
	}
	return report.WriteFigures(c.plot, tables)
}
