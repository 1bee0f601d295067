package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"go.yaml.in/yaml/v3"

	"specgrid/internal/document"
	"specgrid/internal/group"
	"specgrid/internal/progress"
	"specgrid/report"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/networks"
	"specgrid/sim/model"
	"specgrid/spectral/graph"
)

type fitFlags struct {
	graphFlags
	criterion, seed, resamples, plot string
	models, candidates               []string
	penalty                          float64
	summary                          bool
}

func init() {
	var f fitFlags
	cmd := &cobra.Command{
		Use:   "fit FILE...",
		Short: "Find the model and parameters that fit each network, and test the fit",
		Long: "Fit models to each network, and test each fit. The candidates are er, grg, ws and ba, and dr for a regular\n" +
			"network; then degrees; then degrees-geometry, degrees-blocks and cliques. The nearest model that fits is\n" +
			"selected from the first of these rungs where one does, and otherwise the nearest of all.\n\n" + graphFilesHelp,
		Example: "  specgrid fit karate.gml\n" +
			"  specgrid fit networks/ --criterion likelihood --models er,grg,ws,ba --plot figures\n" +
			"  specgrid fit karate.gml --models bm --candidate '{model: bm, name: three, blocks: 3}'",
		RunE: f.run,
	}
	f.register(cmd)
	f.registerSpectrum(cmd, networks.ExactLimit)
	flags := cmd.Flags()
	names := group.Distinct(new(design.Study).Fittable(), func(m *model.Model) string { return m.Name })
	flags.StringVar(&f.criterion, "criterion", design.DefaultCriterion, "`name` of the criterion: "+strings.Join(design.Criteria(), ", "))
	flags.StringSliceVar(&f.models, "models", nil, "`names` of the candidates, among "+strings.Join(names, ", "))
	flags.StringArrayVar(&f.candidates, "candidate", nil, "a candidate with your own values and ranges, as a study's `mapping`; may be repeated")
	flags.StringVar(&f.resamples, "resamples", "", "`number` of graphs in each test (default 99, and 39 above 500 vertices)")
	flags.Float64Var(&f.penalty, "penalty", 0, "`distance` added for each searched parameter when models are compared")
	flags.StringVar(&f.seed, "seed", "1", "seed of the reference graphs, a whole `number`")
	flags.StringVar(&f.plot, "plot", "", "draw each network against its fits, and distance against parameter, into this `folder`")
	flags.BoolVar(&f.summary, "summary", false, "with --json, also print the tables for people, after the objects and an empty line")
	root.AddCommand(cmd)
}

// study returns the networks study that the flags describe, as yet without cells.
func (f *fitFlags) study() (*design.Study, error) {
	seed, err := wholeFlag("seed", f.seed, 0, math.MaxUint64)
	if err != nil {
		return nil, err
	}
	criterion := strings.ToLower(f.criterion)
	if !slices.Contains(design.Criteria(), criterion) {
		return nil, fmt.Errorf("--criterion cannot be %q: use one of %s", f.criterion, strings.Join(design.Criteria(), ", "))
	}
	if !(f.penalty >= 0 && f.penalty <= math.MaxFloat32) {
		return nil, fmt.Errorf("--penalty cannot be %v: give a number from 0 up", f.penalty)
	}
	s := networks.Kind.NewStudy("fit")
	s.Seed, s.Criteria, s.Matrix, s.Penalty = seed, []string{criterion}, graph.Matrix(f.matrix), f.penalty
	s.Files, s.Options = new(design.Files), &networks.Options{Spectrum: f.spectrum}
	if f.resamples != "" {
		// Fewer could never reject.
		resamples, err := wholeFlag("resamples", f.resamples, 1/design.DefaultLevel-1, design.MaxResamples)
		if err != nil {
			return nil, err
		}
		s.Test = &design.Bootstrap{Resamples: int(resamples), Level: design.DefaultLevel}
	}
	err = f.setCandidates(s)
	if mistake := new(document.Error); errors.As(err, &mistake) {
		err = printableError(errors.New(mistake.Message))
	}
	return s, err
}

// setCandidates reads the names and the mappings as one list of a study file.
func (f *fitFlags) setCandidates(s *design.Study) (err error) {
	defer document.Catch("", &err)
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, name := range group.Distinct(f.models, func(name string) string { return strings.ToLower(strings.TrimSpace(name)) }) {
		list.Content = append(list.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: name})
	}
	for _, candidate := range f.candidates {
		if strings.TrimSpace(candidate) == "" {
			return errors.New("--candidate is empty: give one such as '{model: bm, blocks: 3}'")
		}
		list.Content = append(list.Content, document.Read(candidate).Node)
	}
	if len(list.Content) > 0 {
		networks.SetCandidates(s, document.Value{Key: "candidates", Node: list})
	}
	return nil
}

func (f *fitFlags) run(cmd *cobra.Command, args []string) error {
	if strings.EqualFold(f.Weights, "keep") {
		return badInput(errors.New("the models have no weights, so fit cannot use --weights keep: choose the edges with --threshold or --density"))
	}
	graphs, err := f.load(cmd, args)
	if err != nil {
		return err
	}
	s, err := f.study()
	if err != nil {
		return badInput(err)
	}
	for _, g := range graphs {
		if err := networks.Kind.AddNetwork(s, g); err != nil {
			return badInput(printableError(err))
		}
		if s.Cells[len(s.Cells)-1].Approximate && f.spectrum == "" {
			tell(g.File, fmt.Sprintf("the spectra are approximate, as the graph has more than %d vertices", networks.ExactLimit))
		}
	}
	plan, err := sim.NewPlan(s)
	if err != nil {
		return badInput(err)
	}
	if f.plot != "" {
		if err := cmp.Or(report.CheckFigures(f.plot, plan, true), os.MkdirAll(f.plot, 0o777)); err != nil {
			return badInput(err)
		}
	}
	results, err := runLogged(cmd.Context(), "fitting", plan, f.threads)
	if err != nil {
		return err
	}
	tables, err := plan.Tabulate(cmd.Context(), results)
	if err != nil {
		return err
	}
	if len(tables.Failures) > 0 {
		return printableError(errors.New(tables.Failures[0].Model + ": " + tables.Failures[0].Message))
	}
	tables.Reading = nil // Standard error has had it.
	if f.json {
		err = report.PrintObjects(cmd.OutOrStdout(), tables)
	}
	if f.json && f.summary {
		fmt.Fprintln(cmd.OutOrStdout())
	}
	if err == nil && (!f.json || f.summary) {
		err = report.PrintSummary(cmd.OutOrStdout(), tables)
	}
	if err != nil || f.plot == "" {
		return err
	}
	return report.WriteFigures(f.plot, tables)
}

// runLogged runs a plan in memory, and logs progress once that takes a while.
func runLogged(ctx context.Context, what string, plan *sim.Plan, threads int) (sim.Results, error) {
	var done atomic.Uint64
	defer progress.Log(func(elapsed time.Duration) {
		if share := math.Float64frombits(done.Load()); share > 0 {
			eta := time.Duration(float64(elapsed) * (1 - share) / share)
			newConsole(false).log.Info(what, "percent", int(100*share), "eta", eta.Round(time.Second))
		}
	})()
	return plan.Run(ctx, sim.RunOptions{Threads: threads, Progress: func(share float64) { done.Store(math.Float64bits(share)) }})
}
