package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"specgrid/coordinator"
	"specgrid/coordinator/store"
	"specgrid/coordinator/supply"
	"specgrid/internal/lazy"
	"specgrid/internal/progress"
	"specgrid/internal/shell"
	"specgrid/internal/text"
	"specgrid/report"
	"specgrid/sim"
	"specgrid/sim/table"
)

const (
	minLease, defaultLease = 100 * time.Millisecond, 30 * time.Second
	// maxPrintedProblems keeps a model that fails on every graph from flooding the terminal.
	maxPrintedProblems = 20
	// A plan of manySeries is most of the heap, so the default of collecting once the heap has doubled wastes much.
	manySeries, gcPercentOfMany = 20_000, 40
)

type runFlags struct {
	computeFlags
	out, listen, advertise string
	metrics, http          string
	lease                  time.Duration
	json                   bool
	supply                 supplyFlags
}

func init() {
	var f runFlags
	cmd := &cobra.Command{
		Use:   "run STUDY.yaml",
		Short: "Run a study; the same command resumes or extends it",
		Long:  "Run a study. The same command resumes or extends it.\n\n" + schedulersHelp(),
		Example: "  specgrid run quick.yaml\n" +
			"  specgrid run study.yaml --ssh node1,node2\n" +
			"  specgrid run study.yaml --out results/study --listen :7070\n" +
			"  specgrid run study.yaml --slurm-jobs 20 --slurm-cpus 8 --slurm-time 4:00:00",
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, args[0]) },
	}
	f.register(cmd, "threads that compute here; 0 only coordinates, and is the default with a scheduler's jobs")
	flags := cmd.Flags()
	flags.StringVar(&f.out, "out", "", "output `folder` (default results/NAME, after the study)")
	flags.BoolVar(&f.json, "json", false, "print the results as one JSON object a line")
	flags.StringVar(&f.listen, "listen", "", "accept workers at `host:port`, and write join.json; port 0 picks one")
	flags.StringVar(&f.advertise, "advertise", "", "`host` or host:port under which workers reach this machine")
	flags.DurationVar(&f.lease, "lease", defaultLease, "silence after which a worker's tasks go to others")
	flags.StringVar(&f.http, "http", "", "serve the live report at this `port` on loopback, or at host:port")
	flags.StringVar(&f.metrics, "metrics", "", "serve Prometheus metrics at this `port` on loopback, or at host:port")
	f.supply.register(flags)
	root.AddCommand(cmd)
}

func (f *runFlags) check() error {
	if f.supply.usesJobs() && f.listen == "" {
		f.listen = ":0"
	}
	if _, err := f.supply.chosenJobs(); err != nil {
		return err
	}
	switch {
	case f.threads == 0 && f.listen == "" && len(f.supply.hosts)+len(f.supply.commands) == 0:
		return errors.New("with --threads 0 nobody would compute: add --ssh, --worker-command, --listen or --slurm-jobs")
	case f.supply.giveUp < 0:
		return errors.New("--give-up cannot be negative")
	case f.advertise != "" && f.listen == "":
		return errors.New("--advertise needs --listen")
	case f.http != "" && !validToken().MatchString(os.Getenv(tokenVariable)):
		return fmt.Errorf("%s must be 16 or more letters, digits, - and _; unset it to get a random token", tokenVariable)
	case f.lease < minLease:
		return fmt.Errorf("--lease must be at least %v", minLease)
	}
	if f.listen != "" {
		_, port, _ := net.SplitHostPort(f.listen)
		if _, err := strconv.ParseUint(port, 10, 16); err != nil {
			return fmt.Errorf("--listen %q is not HOST:PORT: write :7070 for every interface, or 127.0.0.1:7070", f.listen)
		}
	}
	return f.computeFlags.check(0)
}

func (f *runFlags) run(cmd *cobra.Command, path string) error {
	if f.supply.usesJobs() && !cmd.Flags().Changed("threads") {
		f.threads = 0 // The login node is shared.
	}
	if err := f.check(); err != nil {
		return badInput(err)
	}
	plan, err := loadPlan(cmd.Context(), path, f.threads)
	if err != nil {
		return err
	}
	return f.runPlan(cmd.Context(), plan, path, func(t *table.Tables) error { return printTables(cmd.OutOrStdout(), t, f.json) })
}

// runPlan computes what the output folder lacks, writes the report and shows the tables. Only a study file has a path.
func (f *runFlags) runPlan(ctx context.Context, plan *sim.Plan, path string, show func(*table.Tables) error) error {
	if len(plan.Series) >= manySeries {
		debug.SetGCPercent(gcPercentOfMany)
		_ = os.Setenv("GOGC", strconv.Itoa(gcPercentOfMany)) // For the workers that this run starts.
	}
	screen := newConsole(f.verbose)
	config, err := f.configure(plan, screen)
	if err != nil {
		return err
	}
	if err := report.CheckFolder(f.out, plan, coordinator.Used(f.out)); err != nil {
		return err
	}
	if path != "" {
		plan.Study.Locations = coordinator.Locations(path, f.out)
	}
	c, err := coordinator.Open(config)
	if errors.Is(err, store.ErrChanged) || errors.Is(err, coordinator.ErrOtherStudy) {
		return badInput(err)
	} else if errors.Is(err, store.ErrDamaged) {
		return fmt.Errorf("%w; it was left as it is: restore a copy, or start afresh in another folder with --out", err)
	} else if err != nil {
		return err
	}
	return errors.Join(f.conduct(ctx, c, screen, show), c.Close())
}

// configure finds the last mistakes that can be found without touching the output folder.
func (f *runFlags) configure(plan *sim.Plan, screen *console) (config coordinator.Config, err error) {
	if len(plan.Study.Commands) > 0 && !f.allowCommands {
		return config, badInput(sim.ErrCommandsNotAllowed)
	}
	if f.out == "" {
		f.out = filepath.Join("results", folderName(plan.Study.Name))
	}
	config = coordinator.Config{Dir: f.out, Plan: plan, Listen: f.listen, Advertise: f.advertise, Lease: f.lease, Log: screen.log}
	err = f.addWorkers(&config, screen)
	return config, err
}

var notInFolderName = lazy.Regexp(`[^\pL\pN._-]+`)

// folderName keeps a study's name from reaching outside results/.
func folderName(name string) string {
	name = strings.Trim(fmt.Sprintf("%.60s", notInFolderName().ReplaceAllString(name, "-")), ".-")
	if !filepath.IsLocal(name) {
		return "study"
	}
	return name
}

func (f *runFlags) conduct(ctx context.Context, c *coordinator.Coordinator, screen *console, show func(*table.Tables) error) error {
	if f.metrics != "" {
		server, err := serve(screen, "--metrics", f.metrics, "metrics", "/metrics", c.Metrics())
		if err != nil {
			return err
		}
		defer func() { _ = server.Close() }() // The process is about to end.
	}
	stopLive, err := f.serveLive(c, screen)
	if err != nil {
		return err
	}
	var drafts report.Drafts
	defer drafts.Discard()
	status := c.Status()
	screen.log.Info("starting", "study", status.Study, "folder", f.out, "graphs", status.Total, "stored", status.Done)
	stopProgress := screen.follow(c.Status)
	problems, err := compute(ctx, c, screen)
	if stopProgress(); errors.Is(err, store.ErrChanged) {
		err = badInput(err)
	}
	if ctx.Err() != nil {
		fmt.Fprintln(screen, "The finished results are stored. Run the same command to go on.")
	}
	if err != nil {
		stopLive(ending(ctx, false), &drafts)
		return err
	}
	failures, err := c.Failures()
	var tables *table.Tables
	if err == nil {
		tables, err = f.publish(ctx, c, screen, &drafts)
	}
	stopLive(ending(ctx, err == nil && !tables.Partial()), &drafts)
	if err == nil {
		err = show(tables)
	}
	if problems = append(problems, failures...); len(problems) > 0 {
		err = errors.Join(err, problemsError(f.out, len(c.Plan.Study.Commands) > 0, problems))
	}
	return err
}

// compute runs the study. A run that is a job itself stops before its limit, as it would on the scheduler's warning.
func compute(ctx context.Context, c *coordinator.Coordinator, screen *console) ([]coordinator.Problem, error) {
	defer outliveReaders()()
	running, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		if left := supply.CurrentAllocation().TimeToWork(running); left > 0 {
			screen.log.Info("this run is a job, and will stop before its time limit", "after", left.Round(time.Second))
			select {
			case <-running.Done():
			case <-time.After(left):
				interrupt(supply.ErrTimeLimit)
			}
		}
	}()
	return c.Run(ctx)
}

func (f *runFlags) publish(ctx context.Context, c *coordinator.Coordinator, screen *console, drafts *report.Drafts) (*table.Tables, error) {
	stopProgress := progress.Log(func(elapsed time.Duration) {
		screen.log.Info("writing the tables", "elapsed", elapsed.Round(time.Second))
	})
	s := reportSnapshot(c.Snapshot())
	tables, err := s.Plan.Tabulate(ctx, s.Results)
	if err == nil {
		err = drafts.Prepare(f.out, s, tables)
	}
	if err == nil {
		err = drafts.Commit()
	}
	if stopProgress(); err == nil {
		screen.log.Info("wrote the tables and report.html", "folder", f.out)
	}
	return tables, err
}

// problemsError gives each cause once for each series, with the command that replays its first graph.
func problemsError(dir string, hasCommands bool, problems []coordinator.Problem) error {
	var consent []string
	if hasCommands {
		consent = []string{"--allow-commands"}
	}
	lines := []string{"some graphs gave no result; the tables hold all the others"}
	shown := map[string]bool{}
	for _, p := range problems {
		cause := p.Text
		if p.Failure != "" {
			cause = p.Series.Label + p.Failure
		}
		if !shown[cause] && len(shown) < maxPrintedProblems {
			shown[cause] = true
			for line := range strings.Lines(p.Text) {
				lines = append(lines, text.Printable(strings.TrimRight(line, "\r\n")))
			}
			if p.Series != nil {
				lines = append(lines, "  "+text.Printable(shell.Line(slices.Concat([]string{"specgrid", "replay", dir}, replayArgs(p.Series, p.Index), consent))))
			}
		}
	}
	if more := len(problems) - len(shown); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return errors.New(strings.Join(lines, "\n"))
}
