package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"specgrid/coordinator"
	"specgrid/report"
	"specgrid/sim/kind/cohort"
	"specgrid/sim/table"
)

type compareCommand struct {
	networkCommand
	out string
}

func init() {
	var c compareCommand
	cmd := &cobra.Command{
		Use:   "compare FILE... --subjects TABLE --term COLUMN",
		Short: "Test whether the networks of subjects differ by group, or change with a number",
		Long: "Test by a wild bootstrap whether the spectra of the subjects' networks depend on a column of the subject\n" +
			"table, and cluster the networks. A subject may have several networks. Files that carry weights need\n" +
			"--weights keep or --weights ignore.",
		Example: "  specgrid compare matrices/ --subjects participants.tsv --term group --adjust age,sex --weights keep\n" +
			"  specgrid compare scans/ --subjects scans.csv --term session --term group:session --regions --out results\n" +
			"  specgrid compare matrices/ --subjects participants.tsv --term group --weights ignore --density 0.1,0.2,0.3",
		RunE: c.run,
	}
	c.register(cmd, cohort.Kind)
	cmd.Flags().StringVar(&c.out, "out", "", "Writes the CSV files, figures and report.html into this `folder`.")
}

func (c *compareCommand) run(cmd *cobra.Command, args []string) error {
	start := time.Now()
	if c.out == "" {
		_ = cmd.Flags().Set("distances", "false") // No file is written, so none needs a note for being left out.
	} else if coordinator.Used(c.out) {
		return badInput(fmt.Errorf("%s holds the results of a run: choose another folder with --out", c.out))
	}
	plan, err := c.plan(cmd, args)
	if err == nil && c.out != "" {
		err = badInput(cmp.Or(report.CheckFolder(c.out, plan, true), os.MkdirAll(c.out, 0o777)))
	}
	if err != nil {
		return err
	}
	results, tables, err := c.tabulate(cmd.Context(), plan)
	if err != nil {
		return err
	}
	if c.json {
		err = printComparison(cmd.OutOrStdout(), tables)
	} else {
		err = printSummary(cmd.OutOrStdout(), tables)
	}
	if err != nil || c.out == "" {
		return err
	}
	var drafts report.Drafts
	defer drafts.Discard()
	snapshot := report.Snapshot{Plan: plan, Results: results, Version: version, CoreSeconds: math.NaN(), WallSeconds: time.Since(start).Seconds()}
	if err := drafts.Prepare(c.out, snapshot, tables); err != nil {
		return err
	}
	return drafts.Commit()
}

// printComparison prints the rows of each sheet as a list. The row of a single test also stands at the top.
func printComparison(w io.Writer, t *table.Tables) error {
	object := map[string]any{"notes": append([]string{}, t.AllNotes()...)}
	for _, sheet := range cohort.Lists {
		records, err := t.Records(sheet)
		if err != nil {
			return err
		}
		rows := []map[string]any{}
		for _, record := range records {
			row := map[string]any{}
			for name, value := range record {
				if name != "run" && (name != "spectrum" || sheet == "comparisons") {
					row[name] = report.JSONValue(value)
				}
			}
			rows = append(rows, row)
		}
		if object[strings.ReplaceAll(sheet, "-", "_")] = rows; sheet == "comparisons" && len(rows) == 1 {
			maps.Copy(object, rows[0])
		}
	}
	return json.NewEncoder(w).Encode(object)
}
