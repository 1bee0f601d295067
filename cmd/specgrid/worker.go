package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"specgrid/coordinator/supply"
	"specgrid/proto"
	"specgrid/sim"
	"specgrid/worker"
)

const defaultGiveUp = 10 * time.Minute

// computeFlags are shared by the commands that compute. `run` passes them on to its own workers.
type computeFlags struct {
	threads                int
	memory                 string
	allowCommands, verbose bool
}

func (f *computeFlags) register(cmd *cobra.Command, threadsUsage string) {
	f.registerResources(cmd, threadsUsage)
	flags := cmd.Flags()
	flags.BoolVar(&f.allowCommands, "allow-commands", false, "run the model commands that the study names")
	flags.BoolVar(&f.verbose, "verbose", false, "log details")
}

func (f *computeFlags) registerResources(cmd *cobra.Command, threadsUsage string) {
	flags := cmd.Flags()
	flags.IntVar(&f.threads, "threads", usableCores(), threadsUsage)
	flags.StringVar(&f.memory, "memory", "", "The `size` of the memory to use here, like 8GiB. The default is all that the machine, cgroup and job allow.")
}

var usableCores = sync.OnceValue(func() int { return worker.AvailableCores(supply.CurrentAllocation().Cores) })

func (f *computeFlags) check(leastThreads int) error {
	if f.threads < leastThreads || f.threads > proto.MaxThreads {
		return fmt.Errorf("--threads must be from %d to %d", leastThreads, proto.MaxThreads)
	}
	_, err := f.memoryBytes()
	return err
}

func (f *computeFlags) memoryBytes() (int64, error) {
	if f.memory == "" {
		return worker.AvailableMemory(supply.CurrentAllocation().Memory), nil
	}
	size, err := humanize.ParseBytes(f.memory)
	if err != nil || size < 1<<20 || size > math.MaxInt64 {
		return 0, fmt.Errorf("--memory %q is not a size like 512MiB or 8GiB", f.memory)
	}
	return int64(size), nil
}

func (f *computeFlags) workerSwitches() (args []string) {
	if f.allowCommands {
		args = append(args, "--allow-commands")
	}
	if f.verbose {
		args = append(args, "--verbose")
	}
	return args
}

type workerFlags struct {
	computeFlags
	name, job       string
	maxTime, giveUp time.Duration
	embedded, stdio bool
}

func init() {
	var f workerFlags
	cmd := &cobra.Command{
		Use:     "worker DIR/join.json",
		Short:   "Compute for a run that was started with --listen",
		Example: "  specgrid worker results/study/join.json\n  specgrid worker join.json --threads 8 --max-time 2h",
		Args: func(cmd *cobra.Command, args []string) error {
			if f.embedded || f.stdio {
				return nil
			}
			return cobra.ExactArgs(1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd.Context(), args) },
	}
	f.register(cmd, "threads that compute")
	flags := cmd.Flags()
	flags.StringVar(&f.name, "name", "", "name that the status command shows (default HOST-PID)")
	flags.DurationVar(&f.maxTime, "max-time", 0, "leave after this long, or just before the job's time limit if that comes first")
	flags.DurationVar(&f.giveUp, "give-up", defaultGiveUp, "exit after this long without a coordinator")
	flags.BoolVar(&f.stdio, "stdio", false, "serve the run that started this process, on standard input and output")
	flags.BoolVar(&f.embedded, "embedded", false, "the same on the run's own machine, where the run watches the time")
	flags.StringVar(&f.job, "job", "", "id of the job that a run has submitted for this worker")
	for _, name := range []string{"stdio", "embedded", "job"} {
		flags.Lookup(name).Hidden = true
	}
	root.AddCommand(cmd)
}

func (f *workerFlags) run(ctx context.Context, args []string) error {
	if err := f.check(1); err != nil {
		return badInput(err)
	}
	if f.maxTime < 0 || f.giveUp < 0 {
		return badInput(errors.New("--max-time and --give-up cannot be negative"))
	}
	defer outliveReaders()()
	config := worker.Config{Name: f.name, Threads: f.threads, AllowCommands: f.allowCommands, GiveUp: f.giveUp, Job: f.job, Log: newConsole(f.verbose).log}
	config.Memory, _ = f.memoryBytes() // check has seen to its errors.
	if config.Name == "" {
		host, _ := os.Hostname()
		config.Name = fmt.Sprintf("%s-%d", host, os.Getpid())
	}
	// The garbage collector keeps to the same threads and memory as the tasks.
	runtime.GOMAXPROCS(min(f.threads, runtime.GOMAXPROCS(0)))
	debug.SetMemoryLimit(config.Memory - config.Memory/16)
	limits := []time.Duration{f.maxTime}
	if !f.embedded {
		limits = append(limits, supply.CurrentAllocation().TimeToWork(ctx))
	}
	for _, limit := range limits {
		if limit > 0 {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, limit)
			defer cancel()
		}
	}
	if f.embedded || f.stdio {
		if !f.verbose {
			config.Log = slog.New(slog.DiscardHandler)
		}
		// The run hears of any error through the session, and reports it.
		if err := worker.Serve(ctx, config); err != nil {
			config.Log.Debug("the worker ends", "reason", err)
		}
		return nil
	}
	return join(ctx, args[0], config)
}

func join(ctx context.Context, path string, config worker.Config) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, proto.JoinFile)
	}
	switch err := worker.Join(ctx, path, config); {
	case errors.Is(err, sim.ErrCommandsNotAllowed), errors.Is(err, worker.ErrNoJoinFile):
		return badInput(err)
	case err == nil && errors.Is(context.Cause(ctx), errCtrlC):
		// SIGTERM is the ordinary end of a worker, but Ctrl-C exits as it does from every command.
		return context.Canceled
	default:
		return err
	}
}
