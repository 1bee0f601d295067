package external

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"specgrid/sim/model"
	"specgrid/spectral/graph"
)

// ErrCannotStart marks a command that this machine cannot run at all. It is no replicate's fault.
var ErrCannotStart = errors.New("cannot start the command")

// errSignalled marks a process that something outside ended.
var errSignalled = errors.New("was ended from outside")

// errUnread marks a process that never learned which graph was wanted, so that the graph cannot be the cause.
var errUnread = errors.New("never read its request")

// Runner keeps one process of a Definition alive. It serves one goroutine.
type Runner struct {
	definition Definition
	process    *process
	// Vertices are those of the network that the next requests are about. Draw passes over them.
	Vertices Vertices
}

// NewRunner returns a runner that starts its process when the first graph is wanted.
func NewRunner(d Definition) *Runner { return &Runner{definition: d} }

// Model returns the model whose samplers ask the process.
//
// Sample returns ctx.Err() once ctx ends, and wraps ErrCannotStart if the command cannot run here. Any other error
// is the failure of that one graph, in words fit for storing, and the next graph gets a new process.
func (r *Runner) Model(ctx context.Context) *model.Model {
	m := r.definition.Model()
	m.New = func(n int, values model.Values) (model.Sampler, error) {
		return &sampler{ctx: ctx, runner: r, n: n, parameters: m.Format(values)}, nil
	}
	return m
}

// Close ends the process and removes its folder.
func (r *Runner) Close() error {
	if r.process == nil {
		return nil
	}
	p := r.process
	r.process = nil
	p.hangUp()
	return p.close()
}

type sampler struct {
	ctx        context.Context
	runner     *Runner
	n          int
	parameters string
}

func (s *sampler) Sample(stream *model.Stream, g *graph.Graph) error {
	return s.runner.ask(s.ctx, s.runner.withVertices(s.n, graphRequest(s.n, SeedOf(stream.Uint64()), s.parameters, g)))
}

// Draw asks the process for one graph. Its errors are those of a Model's Sample.
func (r *Runner) Draw(ctx context.Context, n, seed int, parameters string, g *graph.Graph) error {
	return r.ask(ctx, graphRequest(n, seed, parameters, g))
}

func (r *Runner) ask(ctx context.Context, request request) error {
	err := r.try(ctx, request)
	if errors.Is(err, errSignalled) || errors.Is(err, errUnread) {
		// A scheduler signals every process of a job, and a process may end between two requests. Neither is the
		// graph's failure.
		err = r.try(ctx, request)
	}
	if errors.Is(err, errUnread) {
		return fmt.Errorf("%w on this machine: %w", ErrCannotStart, err)
	}
	return err
}

func (r *Runner) try(ctx context.Context, request request) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	d := r.definition
	fresh := r.process == nil
	if fresh {
		p, err := start(d)
		if err != nil {
			return r.cannotStart(err)
		}
		r.process = p
	}
	p := r.process

	timeout := d.Timeout
	if timeout <= 0 {
		timeout = DefaultTimeout
	}
	limited, cancel := context.WithCancel(ctx)
	defer cancel()
	go p.limitTime(limited, timeout, cancel)
	disarm := context.AfterFunc(limited, p.kill)
	if !fresh {
		p.forgetStderr()
	}
	err := p.exchange(request)
	inTime := disarm()
	if err == nil && inTime {
		return nil
	}

	r.process = nil
	exited := inTime && p.hangUp()
	unread := (exited || !inTime) && errors.Is(err, errNoReply) && p.leftUnread(request)
	// A folder that stays behind matters less than the failure.
	_ = p.close()
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case !inTime && unread:
		err = fmt.Errorf("gave no %s in time, and %w: raise timeout", request.word, errUnread)
	case !inTime:
		err = fmt.Errorf("gave no %s in time: flush standard output after end, or raise timeout", request.word)
	case exited && fresh && errors.Is(err, errNoReply) && notFound(p.cmd.ProcessState.ExitCode()):
		return r.cannotStart(fmt.Errorf("%s%s", status(p), p.stderrNote()))
	case unread:
		err = fmt.Errorf("%w (%s)", errUnread, status(p))
	case exited && signalled(p.cmd.ProcessState):
		err = fmt.Errorf("%w (%s)", errSignalled, status(p))
	case exited && errors.Is(err, errStopped):
		err = fmt.Errorf("%w (%s)", err, status(p))
	}
	return fmt.Errorf("the command of %s %w%s", d.Name, err, p.stderrNote())
}

func (r *Runner) cannotStart(cause error) error {
	return fmt.Errorf("%w of %s; install its program on this machine, or list it under files: %w", ErrCannotStart, r.definition.Name, cause)
}

// notFound recognises the exit codes by which env and shells report a program that they cannot run.
func notFound(code int) bool { return code == 126 || code == 127 }

// status leaves out what depends on the machine's settings.
func status(p *process) string {
	return strings.TrimSuffix(p.cmd.ProcessState.String(), " (core dumped)")
}
