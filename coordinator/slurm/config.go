// Package slurm keeps worker jobs queued on a Slurm cluster through sbatch, squeue and scancel.
// It stores nothing: a run's jobs are the user's jobs whose name is derived from the output folder.
package slurm

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const maxJobs = 10_000

// Config describes the worker jobs of one run.
type Config struct {
	// Dir is the run's output folder. The jobs run, and write their logs, in its subfolder "slurm".
	Dir string
	// Jobs is the most jobs that are pending or running at once.
	Jobs int
	// Command is the worker's program and arguments. Its paths must be absolute.
	Command []string
	// Partition, Account, Time and CPUs are left to the cluster's defaults when zero.
	// Time is in one of sbatch's forms, or like 2h.
	Partition, Account, Time string
	CPUs                     int
	// Options are more arguments for sbatch, one option each.
	Options []string
	Log     *slog.Logger
	// Joined reports whether a worker with this SLURM_JOB_ID has reached the coordinator and can work for it.
	Joined func(jobID string) bool
	// Wanted returns the number of jobs that the remaining work can use.
	Wanted func() int
}

var timeForm = regexp.MustCompile(`^((\d+-)?\d+(:\d+){0,2}|(?i:unlimited|infinite))$`)

// reservedOptions would hide jobs or their logs from Supply, or make sbatch do something else than queue one job.
var reservedOptions = []string{
	"--job-name", "-J", "--output", "-o", "--error", "-e", "--chdir", "-D", "--open-mode", "--array", "-a",
	"--clusters", "-M", "--wrap", "--wait", "-W", "--test-only", "--quiet", "-Q", "--uid",
	"--help", "-h", "--usage", "--version", "-V",
}

// Check reports mistakes in the user's settings, and Slurm commands that are missing.
func (c Config) Check() error {
	switch {
	case c.Jobs < 1 || c.Jobs > maxJobs:
		return fmt.Errorf("cannot keep %d Slurm jobs; ask for 1 to %d", c.Jobs, maxJobs)
	case c.CPUs < 0:
		return errors.New("the CPUs of a Slurm job cannot be negative; ask for 1 or more")
	}
	if _, err := c.timeLimit(); err != nil {
		return err
	}
	for _, option := range c.Options {
		if err := checkOption(option); err != nil {
			return err
		}
	}
	for _, program := range []string{"sbatch", "squeue", "scancel"} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%w; run on a node from which you submit Slurm jobs", err)
		}
	}
	return nil
}

func checkOption(option string) error {
	name, _, _ := strings.Cut(option, "=")
	if len(name) < 2 || name == "--" || name[0] != '-' || strings.ContainsAny(name, " \t") {
		return fmt.Errorf("%q is not one sbatch option; give each by itself, such as --mem=4G", option)
	}
	// sbatch takes any prefix of a long option, and a short option behind those that have no value, as in -HJmine.
	if name[1] != '-' {
		name = fmt.Sprintf("-%.1s", strings.TrimLeft(name[1:], "HOsv"))
	}
	for _, reserved := range reservedOptions {
		if name != "-" && strings.HasPrefix(reserved, name) {
			return fmt.Errorf("with the sbatch option %s the run would lose track of its jobs; leave out %s", reserved, option)
		}
	}
	return nil
}

// timeLimit returns Time as sbatch reads it.
func (c Config) timeLimit() (string, error) {
	if c.Time == "" || timeForm.MatchString(c.Time) {
		return c.Time, nil
	}
	limit, err := time.ParseDuration(c.Time)
	if err != nil || limit < time.Second {
		return "", fmt.Errorf("%q is not a time limit; give one such as 90 (minutes), 2:00:00, 1-12 or 2h", c.Time)
	}
	return fmt.Sprintf("%d:%02d", int(limit.Minutes()), int(limit.Seconds())%60), nil
}

// locate returns the name of the run's jobs and the folder of their logs, however Dir is spelt.
func (c Config) locate() (name, logs string, err error) {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return "", "", err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", "", err
	}
	digest := sha256.Sum256([]byte(dir))
	return fmt.Sprintf("specgrid-%x", digest[:6]), filepath.Join(dir, "slurm"), nil
}
