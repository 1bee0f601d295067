package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"specgrid/coordinator"
	"specgrid/internal/heap"
	"specgrid/internal/progress"
	"specgrid/internal/shell"
	"specgrid/internal/text"
	"specgrid/report"
	"specgrid/sim"
	"specgrid/sim/study"
	"specgrid/sim/table"
)

const networkFilesHelp = "FILE is an edge list, a matrix, or one of the formats that --format lists, plain or gzipped. A folder or a\n" +
	"pattern stands for its files, and - for standard input. Graphs are made simple and undirected, their\n" +
	"weights are ignored unless a flag uses them, and standard error says what was done."

// networkCommand is what the commands that read networks share: their flags are the keys of a kind of study.
type networkCommand struct {
	computeFlags
	json bool
	kind *sim.Kind
	keys keyFlags
	// computed holds the results so far.
	computed sim.Results
}

func (c *networkCommand) register(cmd *cobra.Command, kind *sim.Kind) {
	c.kind, c.keys = kind, addKeyFlags(cmd, kind.Keys, nil)
	c.registerResources(cmd, "Threads that read and compute.")
	cmd.Flags().BoolVar(&c.json, "json", false, "Prints one JSON object a line.")
	cmd.Long += "\n\n" + networkFilesHelp
	cmd.Args = func(_ *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New("name a network file, a folder of them, or - for standard input")
		}
		return c.check(1)
	}
	root.AddCommand(cmd)
}

// plan plans the study that the flags describe, on the networks in args. See planStudy for its errors.
func (c *networkCommand) plan(cmd *cobra.Command, args []string) (*sim.Plan, error) {
	s, err := c.keys.parse(&c.kind.Kind, cmd.Name(), args)
	if err != nil {
		return nil, badInput(err)
	}
	if len(s.Commands) > 0 && !c.allowCommands {
		return nil, badInput(sim.ErrCommandsNotAllowed)
	}
	runtime.GOMAXPROCS(min(c.threads, runtime.GOMAXPROCS(0))) // Waking idle cores would only cost time.
	heap.AllowGarbage()
	s.Source = shell.Line(append([]string{"specgrid"}, os.Args[1:]...))
	o := study.ReadOptions{Threads: c.threads}
	if c.kind.CommandOnly { // In these kinds, each network's result depends on that network alone.
		o.Use = func(latest *study.Study) error {
			plan, err := sim.NewPlan(latest)
			if err == nil {
				_, err = c.compute(cmd.Context(), plan)
			}
			return err
		}
	}
	return planStudy(cmd.Context(), s, o)
}

// planStudy reads a study's networks and plans it. If the kind can do without the networks that were refused, their
// error comes with a plan of the others.
func planStudy(ctx context.Context, s *study.Study, o study.ReadOptions) (*sim.Plan, error) {
	var done, total atomic.Int64
	stop := progress.Log(func(elapsed time.Duration) {
		newConsole(false).log.Info("reading", "done", done.Load(), "total", total.Load(), "elapsed", elapsed.Round(time.Second))
	})
	o.Ignore, o.Tell, o.Progress = isOutput, tell, func(files, of int) { done.Store(int64(files)); total.Store(int64(of)) }
	unread := study.ReadNetworks(ctx, s, o)
	stop()
	cobra.OnFinalize(func() { _ = s.Graphs.Close() }) // It only holds copies.
	if unread != nil && !errors.As(unread, new(study.PartlyRead)) {
		return nil, badInput(unread)
	}
	plan, err := sim.NewPlan(s)
	return plan, badInput(errors.Join(unread, err))
}

// isOutput says whether a run has written the file, as it may have beside its networks.
func isOutput(path string) bool {
	return coordinator.Used(filepath.Dir(path)) && (coordinator.Wrote(path) || report.Wrote(path))
}

// compute runs a plan in memory, and logs progress once that takes a while.
func (c *networkCommand) compute(ctx context.Context, plan *sim.Plan) (_ sim.Results, err error) {
	memory, _ := c.memoryBytes() // check has seen to its errors.
	c.computed, err = coordinator.Local{Threads: c.threads, Memory: memory, AllowCommands: c.allowCommands, Earlier: c.computed, Progress: func(percent int, left time.Duration) {
		newConsole(false).log.Info("computing", "percent", percent, "eta", etaText(left))
	}}.Run(ctx, plan)
	return c.computed, err
}

// tabulate is compute for a kind that has tables. A failed graph is an error.
func (c *networkCommand) tabulate(ctx context.Context, plan *sim.Plan) (sim.Results, *table.Tables, error) {
	results, err := c.compute(ctx, plan)
	if err != nil {
		return nil, nil, err
	}
	_ = plan.Study.Graphs.Close() // The tables need the memory more.
	tables, err := plan.Tabulate(ctx, results)
	if err != nil {
		return nil, nil, err
	}
	for _, failure := range tables.Failures[:min(len(tables.Failures), maxPrintedProblems)] {
		err = errors.Join(err, errors.New(failure.Model+": "+failure.Message))
	}
	return results, tables, err
}

// tell writes a note to standard error.
func tell(note string) { fmt.Fprintln(os.Stderr, text.Printable(note)) }
