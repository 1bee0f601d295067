package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"specgrid/internal/option"
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/model/external"
	"specgrid/spectral/eigen"
	"specgrid/spectral/eigen/lanczos"
	"specgrid/spectral/graph"
)

// Inputs supplies what an Engine cannot make itself.
type Inputs interface {
	// Values returns those of a complete series' successful results, joined in index order.
	Values(ctx context.Context, k Key) ([]float64, error)
	// Graph returns the binary form of a network.
	Graph(ctx context.Context, hash Key) ([]byte, error)
}

// EngineOptions set what an Engine may use.
type EngineOptions struct {
	// AllowCommands lets it run the user's own models.
	AllowCommands bool
	// CacheBytes bounds the loaded Needs that it keeps. The one used last is kept whatever its size.
	CacheBytes int64
}

// ErrCommandsNotAllowed is returned for a study with external models unless they are allowed.
var ErrCommandsNotAllowed = option.Errorf("the study runs commands of its own; pass %s if you trust it", option.Switch("allow-commands"))

// Engine computes the results of a plan. It is safe for concurrent use.
type Engine struct {
	plan  *Plan
	cache needsCache

	mutex sync.Mutex
	idle  []*workspace
}

// workspace is what one Compute call uses and the next reuses.
type workspace struct {
	study   *design.Study
	exact   eigen.Solver
	lanczos lanczos.Solver
	runners map[string]*external.Runner
	// Resamples are drawn while a batch of observed graphs is still in use.
	observed, resampled batch
}

// NewEngine returns an engine for a plan. Close it after the last Compute has returned.
func NewEngine(p *Plan, o EngineOptions) (*Engine, error) {
	if len(p.Study.Commands) > 0 && !o.AllowCommands {
		return nil, ErrCommandsNotAllowed
	}
	return &Engine{plan: p, cache: needsCache{limit: o.CacheBytes}}, nil
}

// Compute emits, in order, the results of count graphs of a series from first on. A result is valid only
// during emit. Threads above 1 help only with large matrices. An error is never the fault of one graph.
func (e *Engine) Compute(ctx context.Context, s *Series, first, count, threads int, in Inputs, emit func(index int, r Result) error) error {
	return e.compute(ctx, s, first, count, threads, in, func(d Draw, r Result) error { return emit(d.Index, r) })
}

func (e *Engine) compute(ctx context.Context, s *Series, first, count, threads int, in Inputs, emit func(Draw, Result) error) (err error) {
	if reason := e.superseded(s); reason != "" {
		return fmt.Errorf("%s %s; run the study again to compute it anew", s.Label, reason)
	}
	w := e.acquire()
	defer e.release(w)
	w.exact.Threads, w.exact.Context, w.lanczos.Context = threads, ctx, ctx
	for _, runner := range w.runners {
		if runner.Vertices = ""; s.Identity.Vertices != (Key{}) {
			runner.Vertices = s.Source.Vertices
		}
	}

	task := &Task{Solver: &w.exact, Context: ctx, workspace: w}
	if s.Needs != nil {
		task.Loaded, err = e.cache.get(ctx, s.Needs, in)
	}
	if err != nil && !IsFailure(err) {
		return err
	}
	unloaded := err
	var analyse Analysis
	if s.Analyse != nil && unloaded == nil {
		analyse = s.Analyse(task)
	}
	visit := func(d Draw) error {
		values, err := d.Spectrum, cmp.Or(d.err, unloaded)
		if err == nil && analyse != nil {
			values, err = analyse(d)
		}
		if ctx.Err() != nil {
			return ctx.Err() // A solver that was cut short is no failure of the graph.
		}
		if err == nil {
			return emit(d, Result{Values: values})
		}
		if IsFailure(err) {
			return emit(d, Result{Failure: err.Error()})
		}
		return err
	}
	switch {
	case s.Source.Model != nil:
		return w.draw(ctx, &w.observed, s.Source, first, count, visit)
	case s.Source.Like != nil && unloaded == nil:
		return w.drawLike(task, s, first, count, in, visit)
	case s.Source.Network != nil && s.Source.Like == nil:
		return w.load(ctx, s, first, count, in, visit)
	}
	for index := first; index < first+count; index++ {
		if err := visit(Draw{Index: index}); err != nil {
			return err
		}
	}
	return nil
}

// superseded returns s.Superseded, or the reason that holds for approximate spectra in every kind of study.
func (e *Engine) superseded(s *Series) string {
	if study := e.plan.Study; s.Source.Approximate && lanczos.LastChange(lanczos.Revision, study.Matrix, s.Source.N) > study.Approximation {
		return "has spectra from the Lanczos method of an earlier release"
	}
	return s.Superseded
}

// Task is what an Analysis may use. It serves one goroutine.
type Task struct {
	// Loaded holds the results of the series' Needs.
	Loaded  Loader
	Solver  *eigen.Solver
	Context context.Context
	// Network is that of a Source with Like.
	Network *graph.Graph
	// Shared is for analyses that are Together.
	Shared any

	workspace *workspace
}

// Runner returns the process of one of the study's Commands.
func (t *Task) Runner(name string) *external.Runner { return t.workspace.runners[name] }

// Resample visits count further graphs from first on. If one of them fails, so does the graph being analysed.
func (t *Task) Resample(from Source, first, count int, visit func(Draw)) error {
	return t.workspace.draw(t.Context, &t.workspace.resampled, from, first, count, func(d Draw) error {
		if d.err != nil {
			return fmt.Errorf("a resample of %s %s: %w", from.Model.Name, from.Model.Format(from.Values), d.err)
		}
		visit(d)
		return nil
	})
}

// Model returns the form of a model whose samplers run in this task.
func (t *Task) Model(m *model.Model) *model.Model { return t.workspace.runnable(t.Context, m) }

// Simulate is Resample for graphs that the analysis makes itself, of the size of like and with its kind of spectrum.
// It makes and visits them in order, and passes over those for which sample returns model.ErrImpossible.
func (t *Task) Simulate(like Source, family model.Family, first, count int, sample Sample, visit func(Draw)) error {
	return t.workspace.drawWith(t.Context, &t.workspace.resampled, like, family, first, count, sample, func(d Draw) error {
		if d.err == nil {
			visit(d)
		} else if !errors.Is(d.err, model.ErrImpossible) {
			return d.err
		}
		return nil
	})
}

type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// Failed makes an error the failure of one graph, which is recorded as that graph's result. It passes nil through.
func Failed(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

// IsFailure says whether an error comes from Failed.
func IsFailure(err error) bool { return errors.As(err, new(failure)) }

func (e *Engine) acquire() *workspace {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	if last := len(e.idle) - 1; last >= 0 {
		w := e.idle[last]
		e.idle = e.idle[:last]
		return w
	}
	return newWorkspace(e.plan)
}

func newWorkspace(p *Plan) *workspace {
	w := &workspace{study: p.Study, runners: map[string]*external.Runner{}}
	for _, command := range p.Study.Commands {
		w.runners[command.Name] = external.NewRunner(command)
	}
	return w
}

func (e *Engine) release(w *workspace) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.idle = append(e.idle, w)
}

// Close ends the processes of the user's own models.
func (e *Engine) Close() error {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	var errs []error
	for _, w := range e.idle {
		for _, runner := range w.runners {
			errs = append(errs, runner.Close())
		}
	}
	e.idle = nil
	return errors.Join(errs...)
}

// runnable returns the model whose samplers really run.
func (w *workspace) runnable(ctx context.Context, m *model.Model) *model.Model {
	if runner := w.runners[m.Name]; runner != nil {
		return runner.Model(ctx)
	}
	return m
}
