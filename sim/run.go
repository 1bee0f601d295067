package sim

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"specgrid/internal/group"

	"golang.org/x/sync/errgroup"
)

// RunOptions set how Plan.Run works.
type RunOptions struct {
	// Threads defaults to GOMAXPROCS.
	Threads       int
	AllowCommands bool
	// Progress, if set, is told the share of the work that is done, by one goroutine at a time.
	Progress func(share float64)
}

// Run computes a plan in this process and keeps the results in memory. It suits work that is over in
// minutes, such as fitting a network; a study that must survive a crash goes through the coordinator.
func (p *Plan) Run(ctx context.Context, o RunOptions) (_ Results, err error) {
	engine, err := NewEngine(p, EngineOptions{AllowCommands: o.AllowCommands})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	if o.Threads < 1 {
		o.Threads = runtime.GOMAXPROCS(0)
	}
	r := &localRun{RunOptions: o, engine: engine, results: map[Key][]Result{}, users: map[*Series]int{}}
	for _, s := range p.Series {
		r.total += s.Work * float64(s.Limit())
		for _, needed := range s.Needed() {
			r.users[needed]++
		}
	}
	if err := r.complete(ctx, p.Cells); err != nil {
		return nil, err
	}
	return r, nil
}

// localRun is the Inputs and the Results of a run in memory.
type localRun struct {
	RunOptions
	engine  *Engine
	results map[Key][]Result
	// users counts the series that still need each one.
	users map[*Series]int

	mutex       sync.Mutex
	done, total float64
}

// complete goes through series by their Needs, so that a reference is dropped as soon as its last user is done.
func (r *localRun) complete(ctx context.Context, series []*Series) error {
	for _, alike := range group.Split(series, func(s *Series) *Needs { return s.Needs }) {
		needed := alike[0].Needed()
		if err := r.complete(ctx, needed); err != nil {
			return err
		}
		alike = slices.DeleteFunc(alike, func(s *Series) bool { return r.results[s.Key] != nil })
		if err := r.compute(ctx, alike); err != nil {
			return err
		}
		for _, s := range needed {
			if r.users[s] -= len(alike); r.users[s] == 0 && s.Reference {
				for i := range r.results[s.Key] {
					r.results[s.Key][i].Values = nil
				}
			}
		}
	}
	return nil
}

// compute takes series through their stages until each has enough results.
func (r *localRun) compute(ctx context.Context, series []*Series) error {
	for stage := 0; len(series) > 0; stage++ {
		firsts := make([]int, len(series))
		for i, s := range series {
			firsts[i] = len(r.results[s.Key])
			r.results[s.Key] = append(r.results[s.Key], make([]Result, s.Stages[stage]-firsts[i])...)
		}
		tasks, tasksCtx := errgroup.WithContext(ctx)
		tasks.SetLimit(r.Threads)
		for i, s := range series {
			size := s.Batch * max(1, int(0.1/s.Work)/s.Batch)
			for first := firsts[i]; first < s.Stages[stage] && tasksCtx.Err() == nil; first += size {
				tasks.Go(func() error {
					return r.engine.Compute(tasksCtx, s, first, min(size, s.Stages[stage]-first), 1, r, r.keeper(s))
				})
			}
		}
		if err := errors.Join(tasks.Wait(), ctx.Err()); err != nil {
			return err
		}
		var unfinished []*Series
		for _, s := range series {
			if enough, err := r.engine.plan.Enough(s, s.Stages[stage], r); err != nil {
				return err
			} else if !enough {
				unfinished = append(unfinished, s)
			}
		}
		series = unfinished
	}
	return nil
}

func (r *localRun) keeper(s *Series) func(int, Result) error {
	return func(index int, result Result) error {
		r.results[s.Key][index] = Result{slices.Clone(result.Values), result.Failure}
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.done += s.Work; r.Progress != nil {
			r.Progress(r.done / r.total)
		}
		return s.Check(index, result)
	}
}

func (r *localRun) Scan(k Key, count int, visit func(int, Result) error) error {
	for index, result := range r.results[k][:min(count, len(r.results[k]))] {
		if err := visit(index, result); err != nil {
			return err
		}
	}
	return nil
}

func (r *localRun) Values(_ context.Context, k Key) ([]float64, error) {
	var values []float64
	for _, result := range r.results[k] {
		values = append(values, result.Values...)
	}
	return values, nil
}

func (r *localRun) Graph(_ context.Context, hash Key) ([]byte, error) {
	if content, ok := r.engine.plan.Study.Graphs[hash]; ok {
		return content, nil
	}
	return nil, fmt.Errorf("no graph has the hash %x", hash)
}
