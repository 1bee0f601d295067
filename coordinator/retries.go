package coordinator

import (
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"specgrid/coordinator/store"
	"specgrid/internal/text"
)

// A failure may be the machine's fault and not the graph's. So the first is not stored: the graph is tried again with
// the same seed, and a failure is stored only if no connected worker is a better choice for that second try.

// unfitAfter is how many graphs must succeed elsewhere before a worker that fails on all their kind is sent away.
const unfitAfter = 3

// history is how the graphs of one class have fared on one worker.
type history struct {
	succeeded bool
	failure   string
}

// onlyFails says whether every graph of the class that the worker has tried has failed.
func (p *peer) onlyFails(c *class) bool {
	h := p.history[c]
	return h.failure != "" && !h.succeeded
}

// screen notes a worker's results, and returns false for a failure that is to be tried again. The lease may be nil.
func (l *ledger) screen(p *peer, t *lease, run store.Record) bool {
	a := l.accounts[run.Series]
	h := p.history[a.class]
	if run.Failure == "" {
		p.history[a.class] = history{succeeded: true, failure: h.failure}
		if t != nil && t.failedOn != nil {
			l.succeededElsewhere(t.failedOn, a, run.Count)
		}
		return true
	}
	p.history[a.class] = history{succeeded: h.succeeded, failure: run.Failure}
	switch {
	case l.oneWorker:
		return true
	case t == nil:
		return false // The graph went back to the queue when the lease ended.
	case t.failedOn != nil && l.bestForRetry(p, t):
		return true
	case h.failure == "":
		l.log.Warn("a graph failed and will be tried again", "series", a.Label, "worker", p.name, "reason", text.Printable(run.Failure))
	}
	l.queueRetry(t, a, run.First)
	return false
}

// queueRetry moves a graph from a lease to a second try, which it shares with the lease's other failures.
func (l *ledger) queueRetry(t *lease, a *account, index int) {
	i := slices.IndexFunc(t.parts, func(p part) bool { return p.account == a && p.from <= index && index < p.to })
	if i < 0 {
		return
	}
	before, after := part{a, interval{t.parts[i].from, index}}, part{a, interval{index + 1, t.parts[i].to}}
	t.parts = slices.Replace(t.parts, i, i+1, slices.DeleteFunc([]part{before, after}, func(p part) bool { return p.size() == 0 })...)

	if n := len(l.retries); n == 0 || l.retries[n-1].id != t.id {
		l.retries = append(l.retries, &lease{id: t.id, class: t.class, failedOn: t.holder})
	}
	retry := l.retries[len(l.retries)-1]
	if n := len(retry.parts); n > 0 && retry.parts[n-1].account == a && retry.parts[n-1].to == index {
		retry.parts[n-1].to++
	} else {
		retry.parts = append(retry.parts, part{a, interval{index, index + 1}})
	}
}

// succeededElsewhere counts graphs against the worker that they failed on, and sends it away if it is unfit.
func (l *ledger) succeededElsewhere(p *peer, a *account, graphs int) {
	if !p.onlyFails(a.class) || l.workers[p.instance] != p {
		return
	}
	if p.ownFailures += graphs; p.ownFailures >= unfitAfter {
		l.leave(p, false)
		p.evict(status.Errorf(codes.FailedPrecondition, "graphs that succeed on other workers all fail on it, such as %s: %s",
			a.Label, text.Printable(p.history[a.class].failure)))
	}
}

// bestForRetry says whether no connected worker is a better choice than p for graphs that have failed. Above all, a
// worker should not fail on their whole class. Next, it should not be the one that they failed on.
func (l *ledger) bestForRetry(p *peer, t *lease) bool {
	rank := func(q *peer) (r int) {
		if !q.onlyFails(t.class) {
			r += 2
		}
		if q.instance != t.failedOn.instance {
			r++
		}
		return r
	}
	for _, other := range l.workers {
		if other.memory >= t.class.need() && rank(other) > rank(p) {
			return false
		}
	}
	return true
}

// nextRetry removes and returns a second try for the worker, or nil. With own, it may be of the worker's own failures.
func (l *ledger) nextRetry(p *peer, own bool) *lease {
	for {
		i := slices.IndexFunc(l.retries, func(t *lease) bool {
			return (own || t.failedOn.instance != p.instance) && p.fits(t.class) && l.bestForRetry(p, t)
		})
		if i < 0 {
			return nil
		}
		t := l.retries[i]
		l.retries = slices.Delete(l.retries, i, i+1)
		if t.parts = t.missing(); len(t.parts) > 0 {
			return t
		}
	}
}
