package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"specgrid/coordinator"
	"specgrid/internal/group"
	"specgrid/report"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/cohort"
	"specgrid/sim/network"
	"specgrid/sim/table"
	"specgrid/spectral/graph"
)

type compareFlags struct {
	graphFlags
	options         cohort.Options
	test            cohort.Test
	correlation     cohort.Correlation
	autocorrelation cohort.Autocorrelation
	seed, out       string
	distances       bool
}

func init() {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare FILE... --subjects TABLE --term COLUMN",
		Short: "Test whether the networks of subjects differ by group, or change with a number",
		Long: "Test by permutation whether the spectra of the subjects' networks depend on a column of the subject\n" +
			"table, and cluster the networks. Files that carry weights need --weights keep or --weights ignore.\n\n" + graphFilesHelp,
		Example: "  specgrid compare matrices/ --subjects participants.tsv --term group --adjust age,sex --weights keep\n" +
			"  specgrid compare scans/ --subjects scans.csv --term session --within subject --out results",
		RunE: f.run,
	}
	f.register(cmd)
	f.registerSpectrum(cmd, network.ExactLimit)
	flags, o := cmd.Flags(), &f.options
	flags.StringVar(&o.Table.Path, "subjects", "", "`table` with a row for each network: CSV, TSV or .xlsx")
	flags.StringVar(&f.test.Term, "term", "", "`column` to test")
	flags.StringSliceVar(&f.test.Adjust, "adjust", nil, "covariates: `columns`, or density, edges or vertices")
	flags.StringVar(&f.test.Within, "within", "", "`column` of the pairs or strata within which subjects are compared")
	flags.StringSliceVar(&o.Table.Match, "match", nil, "`columns` that match rows to files, or order (default the column that does)")
	flags.StringSliceVar(&o.Table.Groups, "groups", nil, "`columns` to take as groups")
	flags.StringSliceVar(&o.Table.Numbers, "numbers", nil, "`columns` to take as numbers")
	flags.BoolVar(&o.DropIncomplete, "drop-incomplete", false, "leave out, and name, the subjects that lack a network, a row or a value")
	flags.IntVar(&o.Permutations, "permutations", cohort.DefaultPermutations, "permutations for each test")
	flags.StringVar(&f.seed, "seed", "1", "seed of the permutations, a whole `number`")
	flags.IntVar(&o.Clusters, "clusters", 0, "`number` of clusters (default that with the best silhouettes)")
	flags.StringVar(&o.Clustering, "clustering", cohort.Clusterings[0], "`method`: "+strings.Join(cohort.Clusterings, ", "))
	flags.StringVar(&f.correlation.Statistic, "correlate", "", "`statistic` to correlate between two paired lists, such as largest")
	flags.StringVar(&f.correlation.Between, "between", "", "`column` with the two lists of --correlate")
	flags.StringVar(&f.correlation.Pairs, "pairs", "", "`column` that pairs their networks")
	flags.StringVar(&f.autocorrelation.Statistic, "autocorrelate", "", "`statistic` to correlate along a time series")
	flags.StringVar(&f.autocorrelation.Order, "order", "", "`column` of the times of --autocorrelate; a stack of matrices needs none")
	flags.IntVar(&f.autocorrelation.Lags, "lags", cohort.DefaultLags, "largest lag of --autocorrelate")
	flags.StringVar(&f.out, "out", "", "write the CSV files, figures and report.html into this `folder`")
	flags.BoolVar(&f.distances, "distances", false, "with --out, write distances.csv (default up to 2000 networks)")
	cmd.MarkFlagsRequiredTogether("correlate", "between", "pairs")
	root.AddCommand(cmd)
}

func (f *compareFlags) check(cmd *cobra.Command) error {
	o, given := &f.options, cmd.Flags().Changed
	o.Clustering = strings.ToLower(o.Clustering)
	switch {
	case f.test.Term == "" && (given("term") || given("adjust") || given("within")):
		return errors.New("name the column to test with --term")
	case f.autocorrelation.Statistic == "" && (given("order") || given("lags")):
		return errors.New("--order and --lags need --autocorrelate")
	case slices.Contains(f.test.Adjust, "") || given("correlate") && (f.correlation.Between == "" || f.correlation.Pairs == ""):
		return errors.New("the name of a column is empty")
	case o.Permutations < cohort.MinPermutations || o.Permutations > cohort.MaxPermutations:
		return fmt.Errorf("--permutations cannot be %d: give from %d to %d", o.Permutations, cohort.MinPermutations, cohort.MaxPermutations)
	case given("clusters") && (o.Clusters < 2 || o.Clusters > cohort.MaxClusters):
		return fmt.Errorf("--clusters cannot be %d: give from 2 to %d", o.Clusters, cohort.MaxClusters)
	case f.autocorrelation.Lags < 1 || f.autocorrelation.Lags > cohort.MaxLags:
		return fmt.Errorf("--lags cannot be %d: give from 1 to %d", f.autocorrelation.Lags, cohort.MaxLags)
	case !slices.Contains(cohort.Clusterings, o.Clustering):
		return fmt.Errorf("--clustering cannot be %q: use one of %s", o.Clustering, strings.Join(cohort.Clusterings, ", "))
	case f.out != "" && coordinator.Used(f.out):
		return fmt.Errorf("%s holds the results of a run: choose another folder with --out", f.out)
	}
	return f.graphFlags.check(cmd)
}

// study returns the cohort study that the flags describe, as yet without cells.
func (f *compareFlags) study(cmd *cobra.Command, args []string) (*design.Study, error) {
	seed, err := wholeFlag("seed", f.seed, 0, math.MaxUint64)
	if err := cmp.Or(err, f.check(cmd)); err != nil {
		return nil, err
	}
	sources, err := graphSources(args)
	if err != nil {
		return nil, err
	}
	s, o := cohort.Kind.NewStudy("compare"), &f.options
	s.Seed, s.Matrix, s.Options, s.Files, o.Spectrum = seed, graph.Matrix(f.matrix), o, &design.Files{Sources: sources, Options: f.Options}, f.spectrum
	s.Source = "specgrid " + strings.Join(os.Args[1:], " ")
	if f.test.Term != "" {
		o.Tests = []cohort.Test{f.test}
	}
	if cmd.Flags().Changed("correlate") {
		o.Correlations = []cohort.Correlation{f.correlation}
	}
	if f.autocorrelation.Statistic != "" {
		o.Autocorrelations = []cohort.Autocorrelation{f.autocorrelation}
	}
	if cmd.Flags().Changed("distances") || f.out == "" {
		o.Distances = &f.distances
	}
	arrangeCohort(s, o)
	return s, nil
}

// plan reads the networks one at a time, since together their graphs would take twice the memory of their stored form.
func (f *compareFlags) plan(cmd *cobra.Command, args []string) (*sim.Plan, error) {
	s, err := f.study(cmd, args)
	if err != nil {
		return nil, err
	}
	err = computeInOrder(cmd.Context(), "reading", len(s.Files.Sources), f.threads,
		func(i int) ([]network.Graph, error) { return network.Read(s.Files.Sources[i], f.Options) },
		func(_ int, graphs []network.Graph, err error) error {
			for i := 0; i < len(graphs) && err == nil; i++ {
				err, graphs[i].Graph = cohort.Kind.AddNetwork(s, graphs[i]), nil
			}
			return err
		})
	if err != nil {
		return nil, err
	}
	tellOnce(s.Cells)
	plan, err := sim.NewPlan(s)
	if err == nil && f.out != "" {
		err = cmp.Or(report.CheckFolder(f.out, plan, true), os.MkdirAll(f.out, 0o777))
	}
	return plan, err
}

// tellOnce gives one line to the networks whose notes differ only in the counts that start them.
func tellOnce(cells []design.Cell) {
	uncounted := func(c design.Cell) (notes string) {
		for _, note := range c.Network.Notes {
			notes += strings.TrimLeft(note, "0123456789")
		}
		return notes
	}
	for _, alike := range group.Split(cells, uncounted) {
		name := alike[0].Network.Name
		if len(alike) > 1 {
			name += fmt.Sprintf(" (and %d like it)", len(alike)-1)
		}
		tell(name, alike[0].Network.Notes...)
	}
}

func (f *compareFlags) run(cmd *cobra.Command, args []string) error {
	start := time.Now()
	plan, err := f.plan(cmd, args)
	if err != nil {
		return badInput(printableError(err))
	}
	results, err := runLogged(cmd.Context(), "comparing", plan, f.threads)
	if err != nil {
		return err
	}
	plan.Study.Graphs = nil
	tables, err := plan.Tabulate(cmd.Context(), results)
	if err != nil {
		return err
	}
	if len(tables.Failures) > 0 {
		return printableError(errors.New(tables.Failures[0].Model + ": " + tables.Failures[0].Message))
	}
	told := *tables
	if told.Reading = nil; f.json { // Standard error has had it.
		err = printComparison(cmd.OutOrStdout(), tables)
	} else {
		err = report.PrintSummary(cmd.OutOrStdout(), &told)
	}
	if err != nil || f.out == "" {
		return err
	}
	var drafts report.Drafts
	defer drafts.Discard()
	snapshot := report.Snapshot{Plan: plan, Results: results, Version: version, CoreSeconds: math.NaN(), WallSeconds: time.Since(start).Seconds()}
	if err := drafts.Prepare(f.out, snapshot, tables); err != nil {
		return err
	}
	return drafts.Commit()
}

// printComparison prints the row of comparisons.csv, if there is one, with the rows of the other sheets as lists.
func printComparison(w io.Writer, t *table.Tables) error {
	object := map[string]any{"notes": append([]string{}, t.AllNotes()...)}
	for _, sheet := range []string{"comparisons", "features", "pairs", "positions", "silhouettes", "paired-correlations", "autocorrelations"} {
		records, err := t.Records(sheet)
		if err != nil {
			return err
		}
		rows := []map[string]any{}
		for _, record := range records {
			row, repeated := object, []string{"run"}
			if sheet != "comparisons" {
				row, repeated = map[string]any{}, []string{"run", "spectrum", "term", "adjust", "within"}
			}
			for name, value := range record {
				if !slices.Contains(repeated, name) {
					row[name] = report.JSONValue(value)
				}
			}
			rows = append(rows, row)
		}
		if sheet != "comparisons" {
			object[strings.ReplaceAll(sheet, "-", "_")] = rows
		}
	}
	return json.NewEncoder(w).Encode(object)
}
