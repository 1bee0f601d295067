package coordinator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"specgrid/coordinator/report"
	"specgrid/coordinator/store"
	"specgrid/sim"
	"specgrid/sim/study"
)

// Stored is an output folder as it was at one moment.
type Stored struct {
	plan   *sim.Plan
	reader *store.Reader
}

// OpenResults opens an output folder for reading. It takes no lock, so it works during a run and cannot disturb one.
// Without a store in the folder, its error matches fs.ErrNotExist.
func OpenResults(dir string) (*Stored, error) {
	reader, err := store.OpenReader(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not the output folder of a run: %w", dir, err)
	} else if err != nil {
		return nil, err
	}
	plan, err := storedPlan(reader)
	if err != nil {
		return nil, errors.Join(err, reader.Close())
	}
	hideOutdated(plan, reader)
	return &Stored{plan, reader}, nil
}

// hideOutdated makes the reader hide results that were computed from references with failures that have since been
// repaired. It returns the position of the last such repair in the log.
func hideOutdated(plan *sim.Plan, reader *store.Reader) (repair uint64) {
	dependants := map[*sim.Library][]sim.Key{}
	for _, s := range plan.Series {
		if s.Needs != nil {
			dependants[s.Needs] = append(dependants[s.Needs], s.Key)
		}
	}
	for library, keys := range dependants {
		needed := make([]sim.Key, len(library.Series))
		for i, s := range library.Series {
			needed[i] = s.Key
		}
		repair = max(repair, reader.Depend(keys, needed))
	}
	return repair
}

func storedPlan(reader *store.Reader) (*sim.Plan, error) {
	data, err := reader.Study()
	if err != nil {
		return nil, err
	}
	var s study.Study
	if err := json.Unmarshal(data, &s); err != nil {
		return nil, fmt.Errorf("reading the stored study: %w", err)
	}
	return sim.NewPlan(&s)
}

// Run returns the study that was run last, with its results. The caller adds the Version.
func (s *Stored) Run() report.Run { return reportRun(s.plan, s.reader) }

// Inputs returns the stored references and graphs.
func (s *Stored) Inputs() sim.Inputs { return storedInputs{s} }

// Close closes the store.
func (s *Stored) Close() error { return s.reader.Close() }

func reportRun(plan *sim.Plan, reader *store.Reader) report.Run {
	usage := reader.Usage()
	return report.Run{Plan: plan, Results: results{reader},
		CoreSeconds: usage.CoreSeconds, WallSeconds: usage.WallSeconds, Problems: usage.Problems}
}

// results shows a store to package sim.
type results struct{ reader *store.Reader }

func (r results) Scan(k sim.Key, count int, visit func(int, sim.Result) error) error {
	return r.reader.Scan(k, count, func(index int, values []float64, failure string) error {
		return visit(index, sim.Result{Values: values, Failure: failure})
	})
}

type storedInputs struct{ *Stored }

func (in storedInputs) Graph(_ context.Context, hash sim.Key) ([]byte, error) {
	return in.reader.Graph(hash)
}

func (in storedInputs) Reference(_ context.Context, k sim.Key) ([]float64, error) {
	s := in.plan.Find(k)
	if s == nil {
		return nil, errors.New("the stored study has no such reference")
	}
	var all []float64
	stored, wanted := 0, s.Limit()
	err := in.reader.Scan(k, wanted, func(_ int, values []float64, _ string) error {
		all, stored = append(all, values...), stored+1
		return nil
	})
	if err == nil && stored < wanted {
		err = fmt.Errorf("the reference %s is not complete yet: finish the run first", s.Label)
	}
	return all, err
}

func countFailures(spans []store.Span, below int) int {
	failures := 0
	for _, span := range spans {
		if span.Failed && span.First < below {
			failures++
		}
	}
	return failures
}

// Failures returns the stored failures among the results that the study uses, with the means to replay them.
func (c *Coordinator) Failures() ([]Problem, error) {
	var failures []Problem
	for _, s := range c.Plan.Series {
		c.ledger.mu.Lock()
		goal := c.ledger.accounts[s.Key].goal
		c.ledger.mu.Unlock()
		if countFailures(c.store.Spans(s.Key), goal) == 0 {
			continue
		}
		err := c.store.Scan(s.Key, goal, func(index int, _ []float64, failure string) error {
			if failure != "" {
				failures = append(failures, Problem{Replay: s.ReplayArgs(index),
					Text: fmt.Sprintf("%s, replicate %d, failed: %s", s.Label, index, failure)})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return failures, nil
}
