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

	"specgrid/internal/progress"
	"specgrid/report"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/networks"
	"specgrid/spectral/graph"
)

type fitFlags struct {
	graphFlags
	criterion, seed, plot string
	models                []string
	penalty               float64
}

func init() {
	var f fitFlags
	cmd := &cobra.Command{
		Use:   "fit FILE...",
		Short: "Find the model and parameters that fit each network, and test the fit",
		Long: "Fit er, grg, ws and ba to each network, and dr to a regular one, and select the closest.\n" +
			"Each fit gets the p-value of a goodness-of-fit test.\n\n" + graphFilesHelp,
		Example: "  specgrid fit karate.gml\n" +
			"  specgrid fit networks/ --criterion likelihood --models er,ws --plot figures",
		RunE: f.run,
	}
	f.register(cmd)
	f.registerSpectrum(cmd, networks.ExactLimit)
	flags := cmd.Flags()
	flags.StringVar(&f.criterion, "criterion", design.DefaultCriterion, "`name` of the criterion: "+strings.Join(design.Criteria(), ", "))
	flags.StringSliceVar(&f.models, "models", nil, "`names` of the candidates, among "+strings.Join(networks.Models(), ", "))
	flags.Float64Var(&f.penalty, "penalty", 0, "`distance` added for each searched parameter when models are compared")
	flags.StringVar(&f.seed, "seed", "1", "seed of the reference graphs, a whole `number`")
	flags.StringVar(&f.plot, "plot", "", "draw each network against its fits, and distance against parameter, into this `folder`")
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
	var models []string
	for _, name := range f.models {
		if name = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(models, name) {
			models = append(models, name)
		}
	}
	s := networks.Kind.NewStudy("fit")
	s.Seed, s.Criteria, s.Matrix, s.Penalty = seed, []string{criterion}, graph.Matrix(f.matrix), f.penalty
	s.Files, s.Options = new(design.Files), &networks.Options{Models: models, Spectrum: f.spectrum}
	return s, nil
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
	tables.Notes = nil // Standard error has had them.
	if f.json {
		err = report.PrintObjects(cmd.OutOrStdout(), tables)
	} else {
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
