package slurm

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"specgrid/internal/shell"
)

const commandTimeout = 2 * time.Minute

// hiddenVariables start the names of environment variables that Slurm's commands must not see. Some filter the
// queue or change what sbatch does. The others describe the coordinator's own job, and workers would inherit them.
var hiddenVariables = []string{
	"SQUEUE_", "SCANCEL_", "SBATCH_ARRAY_INX=", "SBATCH_WAIT=", "SBATCH_CLUSTERS=", "SBATCH_ERROR=",
	"SLURM_JOB_", "SLURM_MEM_PER_", "SLURM_CPUS_",
}

// call runs one of Slurm's commands and returns its standard output.
func call(ctx context.Context, input, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(hiddenVariables, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	cmd.Stdin, cmd.Stderr, cmd.WaitDelay, cmd.SysProcAttr = strings.NewReader(input), &stderr, time.Second, ownGroup
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s failed (%w): %s", program, err, strings.TrimSpace(stderr.String()))
	}
	return string(output), nil
}

// selectJobs returns the arguments by which squeue and scancel find a run's jobs.
func selectJobs(name string) []string {
	return []string{"--user=" + strconv.Itoa(os.Getuid()), "--name=" + name}
}

// job is one line of the queue.
type job struct{ id, state, reason string }

// interruptedStates end a job through no fault of its own.
var interruptedStates = []string{"CANCELLED", "PREEMPTED", "NODE_FAIL", "BOOT_FAIL", "REVOKED"}

// impossible reports a job that can never start. By the site's choice, Slurm cancels it or leaves it pending.
func (j job) impossible() bool { return j.reason == "DependencyNeverSatisfied" }

func (j job) interrupted() bool {
	return slices.Contains(interruptedStates, j.state) && !j.impossible()
}

func (j job) ended() bool {
	return j.interrupted() || j.impossible() || slices.Contains([]string{"COMPLETED", "FAILED", "TIMEOUT", "OUT_OF_MEMORY", "DEADLINE"}, j.state)
}

// listJobs returns the jobs of that name by id, including those that ended within the last minutes.
func listJobs(ctx context.Context, name string) (map[string]job, error) {
	output, err := call(ctx, "", "squeue", append(selectJobs(name), "--all", "--states=all", "--noheader", "--format=%i|%T|%r")...)
	if err != nil {
		return nil, err
	}
	jobs := map[string]job{}
	for line := range strings.Lines(output) {
		if fields := strings.SplitN(strings.TrimSpace(line), "|", 3); len(fields) == 3 {
			jobs[fields[0]] = job{fields[0], fields[1], fields[2]}
		}
	}
	return jobs, nil
}

// submitJob queues one worker job and returns its id.
func submitJob(ctx context.Context, c Config, name, logs string) (string, error) {
	limit, err := c.timeLimit()
	if err != nil {
		return "", err
	}
	args := []string{"--parsable", "--nodes=1", "--ntasks=1", "--no-requeue"}
	for _, option := range [][2]string{{"--partition=", c.Partition}, {"--account=", c.Account}, {"--time=", limit}} {
		if option[1] != "" {
			args = append(args, option[0]+option[1])
		}
	}
	if c.CPUs > 0 {
		args = append(args, "--cpus-per-task="+strconv.Itoa(c.CPUs))
	}
	args = slices.Concat(args, []string{"--job-name=" + name, "--chdir=" + logs, "--output=" + outputPattern(logs), "--open-mode=append"}, c.Options)
	// An sbatch that is killed half way may queue its job after Cancel has run.
	output, err := call(context.WithoutCancel(ctx), script(c.Command, logs), "sbatch", args...)
	if err != nil {
		return "", err
	}
	// The last line is the id, with ";cluster" on some sites. Site wrappers print notices before it.
	output = strings.TrimSpace(output)
	id, _, _ := strings.Cut(output[strings.LastIndexByte(output, '\n')+1:], ";")
	if _, err := strconv.ParseUint(id, 10, 64); err != nil {
		return "", fmt.Errorf("sbatch printed %q instead of a job id", output)
	}
	return id, nil
}

// outputPattern sends Slurm's own messages about a job, such as that it ran out of memory, to the job's log.
// Slurm expands % even in the folder of a relative pattern, and a backslash cannot be escaped beside a %j.
func outputPattern(logs string) string {
	if strings.Contains(logs, `\`) {
		return os.DevNull
	}
	return strings.ReplaceAll(logs, "%", "%%") + "/%j.log"
}

// script returns a job script that becomes command, so that Slurm's SIGTERM reaches the worker itself.
func script(command []string, logs string) string {
	return "#!/bin/sh\nexec " + shell.POSIX(command...) + " >>" + shell.POSIX(logs) + `/"$SLURM_JOB_ID".log 2>&1` + "\n"
}

// Cancel cancels the run's jobs. Call it once Supply has returned. It works even if ctx has ended.
func Cancel(ctx context.Context, c Config) error {
	name, _, err := c.locate()
	if err != nil {
		return err
	}
	if _, err := call(context.WithoutCancel(ctx), "", "scancel", selectJobs(name)...); err != nil {
		return fmt.Errorf("%w; cancel the jobs with: scancel --name=%s", err, name)
	}
	return nil
}
