package slurm

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	// The queue is read soon after a change, and ever less often while nothing changes.
	shortestPoll = time.Second
	longestPoll  = 15 * time.Second
	// patience is how many jobs in a row may die at start, or be refused, before the run stops.
	patience = 3
	// maxInterruptions is how often jobs may be cancelled before any joins. After that they count as dying at start,
	// since the queue does not tell a person's scancel from Slurm's own, which would go on for ever.
	maxInterruptions = 10
	// pause slows submissions after a refusal, and while some jobs work but others keep dying, as on one broken node.
	pause = time.Minute
	// burst bounds the submissions between two looks at the queue, so that few jobs are wasted if all die.
	burst    = 50
	logBytes = 4096
)

// Supply keeps up to c.Jobs worker jobs pending or running until ctx ends, and then returns nil. It adopts the jobs
// of an earlier run on the same folder, and leaves its own queued: see Cancel. It returns an error when Slurm refuses
// the jobs or they die at start. An outage of Slurm in mid-run is waited out.
func Supply(ctx context.Context, c Config) error {
	s, err := newSupplier(c)
	if err != nil {
		return err
	}
	for poll := shortestPoll; ; poll = min(2*poll, longestPoll) {
		before := s.summary
		err := s.step(ctx, time.Now())
		if ctx.Err() != nil {
			return nil //nolint:nilerr // The end of the run cuts Slurm's commands short.
		}
		if err != nil {
			return err
		}
		if s.summary != before {
			poll = shortestPoll
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(poll):
		}
	}
}

// summary is the state of the run's jobs, which is logged when it changes.
type summary struct {
	running, pending, submitted int
	// reason is why the oldest pending job waits.
	reason string
}

// standing is what is known of a job's worker.
type standing int

const (
	// unproven means that the job dies at start if it ends now.
	unproven standing = iota
	// inherited means that the job started under an earlier run, for which it may well have worked.
	inherited
	joined
)

type supplier struct {
	Config
	name, logs string
	// live holds the jobs that have not ended.
	live map[string]standing
	// listed and queued are set once squeue has worked, and once a job has been submitted or adopted.
	listed, queued bool
	// deaths counts the jobs that died at start since a job last joined. lastDeath describes the latest.
	deaths    int
	lastDeath string
	// interruptions counts the looks at the queue, since a job last joined, that found unproven jobs interrupted.
	interruptions int
	notBefore     time.Time
	refusals      int
	summary       summary
}

func newSupplier(c Config) (*supplier, error) {
	name, logs, err := c.locate()
	if err != nil {
		return nil, err
	}
	c.Log = cmp.Or(c.Log, slog.Default())
	return &supplier{Config: c, name: name, logs: logs, live: map[string]standing{}}, os.MkdirAll(logs, 0o777)
}

// step reads the queue once and fills it up.
func (s *supplier) step(ctx context.Context, now time.Time) error {
	jobs, err := listJobs(ctx, s.name)
	if err != nil {
		if !s.listed || ctx.Err() != nil {
			return err
		}
		s.Log.Warn("cannot read the Slurm queue; will try again", "error", err)
		return nil
	}
	s.listed = true
	s.adopt(jobs)
	working := s.review(jobs, now)
	if s.deaths >= patience && !working {
		return fmt.Errorf("%d Slurm jobs died at start. %s", s.deaths, s.lastDeath)
	}
	state := summarise(jobs)
	if !now.Before(s.notBefore) {
		if state.submitted, err = s.fill(ctx, now); err != nil {
			return err
		}
	}
	if state != s.summary {
		s.summary = state
		s.Log.Info("Slurm jobs", "name", s.name, "running", state.running, "pending", state.pending, "submitted", state.submitted, "reason", state.reason)
	}
	return nil
}

// adopt takes on the jobs of an earlier run, and any whose sbatch failed after queueing them.
func (s *supplier) adopt(jobs map[string]job) {
	for id, j := range jobs {
		if _, known := s.live[id]; !known && !j.ended() {
			s.live[id], s.queued = inherited, true
			if j.state == "PENDING" {
				s.live[id] = unproven
			}
			s.Log.Info("adopted a Slurm job", "job", id)
		}
	}
}

// review forgets the jobs that have ended and counts those that died at start. It reports whether a job is at work.
func (s *supplier) review(jobs map[string]job, now time.Time) (working bool) {
	for id, worker := range s.live {
		switch has := s.Joined(id); {
		case has && worker != joined:
			s.live[id], s.deaths, s.interruptions = joined, 0, 0
		case !has && worker == joined:
			s.live[id] = unproven
		}
	}
	interruptions := s.interruptions
	for id, worker := range s.live {
		j, listed := jobs[id]
		if listed && !j.ended() {
			working = working || worker == joined
			continue
		}
		delete(s.live, id)
		if worker != unproven {
			continue
		}
		if j.interrupted() && interruptions < maxInterruptions {
			s.interruptions = interruptions + 1
			continue
		}
		path := filepath.Join(s.logs, id+".log")
		s.Log.Warn("a Slurm job died at start", "job", id, "state", j.state, "reason", j.reason, "log", path)
		detail := describeLog(path)
		if j.interrupted() || j.impossible() {
			detail = fmt.Sprintf("Slurm gives the reason %s; check the --slurm flags and your SBATCH_ variables.", j.reason)
		}
		s.lastDeath = fmt.Sprintf("The last was job %s (%s). %s", id, cmp.Or(j.state, "no longer listed"), detail)
		if s.deaths++; s.deaths >= patience {
			s.notBefore = now.Add(pause)
		}
	}
	return working
}

// fill submits the jobs that are missing, and returns how many.
func (s *supplier) fill(ctx context.Context, now time.Time) (int, error) {
	missing := min(min(s.Jobs, s.Wanted())-len(s.live), burst)
	submitted := 0
	for ; submitted < missing && ctx.Err() == nil; submitted++ {
		id, err := submitJob(ctx, s.Config, s.name, s.logs)
		if err != nil {
			// With jobs in the queue, a refusal is most likely the site's limit on them.
			if len(s.live) == 0 {
				if s.refusals++; !s.queued || s.refusals >= patience {
					return submitted, err
				}
			}
			s.Log.Warn("cannot submit a Slurm job; will try again", "error", err)
			s.notBefore = now.Add(pause)
			break
		}
		s.live[id], s.queued, s.refusals = unproven, true, 0
	}
	return submitted, nil
}

func summarise(jobs map[string]job) summary {
	var state summary
	oldest := ""
	for id, j := range jobs {
		switch {
		case j.state == "PENDING":
			state.pending++
			if oldest == "" || id < oldest {
				oldest, state.reason = id, j.reason
			}
		case !j.ended():
			state.running++
		}
	}
	return state
}

// describeLog returns the end of a job's log.
func describeLog(path string) string {
	tail, err := readTail(path)
	switch {
	case err != nil:
		return fmt.Sprintf("It left no log (%v); the compute nodes must see the output folder at the same path.", err)
	case tail == "":
		return fmt.Sprintf("Its log, %s, is empty.", path)
	}
	return fmt.Sprintf("Its log, %s, ends:\n%s", path, tail)
}

func readTail(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	tail, err := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-logBytes), logBytes))
	return strings.TrimSpace(string(tail)), err
}
