package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"specgrid/coordinator"
	"specgrid/coordinator/store"
	"specgrid/report"
	"specgrid/sim/study"
	"specgrid/sim/table"
)

func init() {
	var asJSON bool
	command := &cobra.Command{
		Use:   "report DIR",
		Short: "Write tables and figures from what is stored so far",
		Long: "Write the CSV files, report.html, figures/ and tables.tex from what is stored in an output folder,\n" +
			"and print the summary. It works during a run, or after an interrupted one, and marks the results as partial.",
		Example: "  specgrid report results/quick\n  specgrid report results/quick --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// A run that ends meanwhile writes newer files, which this report must not leave replaced.
			for {
				if err := writeReport(cmd, args[0], asJSON); !errors.Is(err, errSuperseded) {
					return err
				}
			}
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print one JSON object a line")
	root.AddCommand(command)
}

var errSuperseded = errors.New("a run has ended since the store was read")

// openResults opens an output folder, and says if its store is damaged.
func openResults(dir string) (*coordinator.Stored, error) {
	stored, err := coordinator.OpenResults(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, badInput(err)
	} else if err != nil {
		return nil, err
	}
	damage, _ := stored.Damage()
	for _, sentence := range damage {
		tell(dir + ": " + sentence)
	}
	return stored, nil
}

func writeReport(cmd *cobra.Command, dir string, asJSON bool) error {
	stored, err := openResults(dir)
	if err != nil {
		return err
	}
	defer func() { _ = stored.Close() }() // It was only read.
	s := reportSnapshot(stored.Snapshot())
	if err := report.CheckFolder(dir, s.Plan, true); err != nil {
		return err
	}
	tables, err := s.Plan.Tabulate(cmd.Context(), s.Results)
	if err != nil {
		return err
	}
	_, unmended := stored.Damage()
	damaged := unmended && tables.Partial()
	if damaged && report.Wrote(filepath.Join(dir, table.Replicates.Name+".csv")) {
		return fmt.Errorf("%w, so the tables in %s were left as they are: run the study again to mend it", store.ErrDamaged, dir)
	}
	var drafts report.Drafts
	defer drafts.Discard()
	if err = drafts.Prepare(dir, s, tables); err == nil && !stored.Superseded() {
		err = drafts.Commit()
	}
	if stored.Superseded() {
		return errSuperseded
	} else if err != nil {
		return err
	}
	for _, note := range study.Notes(s.Plan.Study) {
		tell(note)
	}
	defer fmt.Fprintln(cmd.ErrOrStderr(), "The report is", filepath.Join(dir, "report.html"))
	if err := printTables(cmd.OutOrStdout(), tables, asJSON); err != nil || !damaged {
		return err
	}
	return fmt.Errorf("%w, so the tables lack results: run the study again to mend it", store.ErrDamaged)
}

func printTables(out io.Writer, tables *table.Tables, asJSON bool) error {
	if asJSON {
		return report.PrintJSON(out, tables)
	}
	return errors.Join(printSummary(out, tables), report.PrintFindings(out, tables))
}

// printSummary leaves out the notes on reading, which standard error has had.
func printSummary(out io.Writer, tables *table.Tables) error {
	told := *tables
	told.Reading = nil
	return report.PrintSummary(out, &told)
}

func reportSnapshot(s coordinator.Snapshot) report.Snapshot {
	return report.Snapshot{Plan: s.Plan, Results: s.Results, Version: version,
		CoreSeconds: s.CoreSeconds, WallSeconds: s.WallSeconds, Problems: s.Problems}
}
