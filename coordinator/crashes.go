package coordinator

import (
	"fmt"
	"slices"

	"specgrid/sim"
)

// When a worker crashes, any graph that it held may be the cause. Such suspects are tried again after all other work,
// one batch a task.
const (
	// After isolateAfter crashes, a suspect runs one graph at a time and alone on its worker, so that further crashes
	// can only be its own. After abandonAfter crashes, this run does not try it again.
	isolateAfter = 2
	abandonAfter = 4

	// After so many crashes in a class with no result between them, its suspects go before other work, since every
	// other task of the class would probably crash a worker too.
	crashPatience = 8
	// After so many graphs in a row are abandoned, so is the rest of their series or class.
	seriesPatience = 3
	classPatience  = 12
)

type crash struct {
	// worker is the instance whose connection broke, or zero for a crash that a worker reported.
	worker uint64
	reason string
}

// suspect is graphs that a worker held at each of the crashes.
type suspect struct {
	part
	crashes []crash
}

// done says whether results have come in for all of the suspect's graphs.
func (s *suspect) done() bool { return len(s.account.unclaimed(s.interval)) == 0 }

func (s *suspect) urgent() bool { return s.account.class.crashes >= crashPatience }

func (p *peer) isolated() bool {
	for _, t := range p.leases {
		if len(t.crashes) >= isolateAfter {
			return true
		}
	}
	return false
}

// takeBack queues or abandons the graphs that a lease left undone, depending on their number of crashes.
func (l *ledger) takeBack(s *suspect) {
	switch {
	case len(s.crashes) == 0:
		l.requeue(s.account, s.interval)
	case len(s.crashes) < abandonAfter:
		l.suspects = append(l.suspects, s)
	default:
		l.abandon(s)
	}
}

func (l *ledger) abandon(s *suspect) {
	a := s.account
	l.log.Warn("a graph keeps crashing workers; going on without it", "series", a.Label, "replicate", s.from)
	l.abandoned = append(l.abandoned, s)
	a.givenUp++
	a.class.givenUp++
	hopeless := func(b *account) bool {
		return b == a && a.givenUp >= seriesPatience || b.class == a.class && a.class.givenUp >= classPatience
	}
	l.suspects = slices.DeleteFunc(l.suspects, func(other *suspect) bool {
		if hopeless(other.account) {
			l.abandoned = append(l.abandoned, other)
		}
		return hopeless(other.account)
	})
	for _, b := range a.class.queue {
		for hopeless(b) && len(b.todo) > 0 {
			l.abandoned = append(l.abandoned, &suspect{part: part{b, b.todo[0]}})
			b.dequeue(b.todo[0])
		}
	}
}

// retractCrashes forgets the crashes recorded for a worker that has reconnected: only its connection had broken.
func (l *ledger) retractCrashes(instance uint64) {
	without := func(crashes []crash) []crash {
		return slices.DeleteFunc(slices.Clone(crashes), func(c crash) bool { return c.worker != 0 && c.worker == instance })
	}
	for _, p := range l.workers {
		for _, t := range p.leases {
			t.crashes = without(t.crashes)
		}
	}
	var reopened []*suspect
	reopen := func(s *suspect) bool {
		left := without(s.crashes)
		if len(left) < len(s.crashes) {
			reopened = append(reopened, &suspect{s.part, left})
		}
		return len(left) < len(s.crashes)
	}
	l.suspects, l.abandoned = slices.DeleteFunc(l.suspects, reopen), slices.DeleteFunc(l.abandoned, reopen)
	for _, s := range reopened {
		l.takeBack(s)
	}
}

// nextSuspect returns a suspect that fits the worker, or nil. It prefers urgent ones, and then those with most crashes.
func (l *ledger) nextSuspect(p *peer) (next *suspect) {
	rank := func(s *suspect) int {
		if s.urgent() {
			return abandonAfter + len(s.crashes)
		}
		return len(s.crashes)
	}
	for _, s := range l.suspects {
		if (next == nil || rank(s) > rank(next)) && !s.done() && p.fits(s.account.class) {
			next = s
		}
	}
	return next
}

// nextTask takes one task from the front of a suspect.
func (s *suspect) nextTask() *lease {
	a, count := s.account, 1
	if len(s.crashes) < isolateAfter {
		count = max(1, a.Batch)
	}
	v := a.unclaimed(s.interval)[0]
	v.to = min(v.to, v.from+count)
	s.from = v.to
	return &lease{class: a.class, parts: []part{{a, v}}, crashes: s.crashes}
}

// Problem is a graph, or several, that a run could not compute.
type Problem struct {
	Text string
	// Replay, if set, follows `specgrid replay DIR` to compute the graph again.
	Replay []string
}

// crashes lists the graphs that were given up on.
func (l *ledger) crashes() []Problem {
	var problems []Problem
	untried := 0
	for _, s := range l.abandoned {
		switch {
		case s.done():
		case len(s.crashes) >= abandonAfter:
			problems = append(problems, Problem{Replay: s.account.ReplayArgs(s.from),
				Text: fmt.Sprintf("%s, replicate %d, keeps crashing workers: %s", s.account.Label, s.from, s.crashes[len(s.crashes)-1].reason)})
		default:
			untried += s.account.unclaimed(s.interval).size()
		}
	}
	if untried > 0 {
		problems = append(problems, Problem{Text: fmt.Sprintf("%d more graphs like those were not tried", untried)})
	}
	return problems
}

// problems explains why a ledger that has come to rest is not complete.
func (l *ledger) problems(cells []*sim.Series) []Problem {
	problems := l.crashes()
	for _, a := range l.stranded() {
		problems = append(problems, Problem{Text: fmt.Sprintf(
			"%s needs %d MiB for a task, more than any worker has to spare: use a machine or a Slurm job with more memory",
			a.Label, a.class.need()>>20+1)})
	}
	for _, cell := range cells {
		if a := l.accounts[cell.Key]; !a.complete && !a.class.ready() {
			problems = append(problems, Problem{Text: a.Label + " waits for references that could not be computed"})
		}
	}
	return problems
}

// stuck says that every worker is idle although there is work, which happens only for want of memory.
func (l *ledger) stuck() bool {
	if l.busy > 0 || len(l.workers) == 0 || !l.hasWork() {
		return false
	}
	for _, p := range l.workers {
		if !p.ready || p.used > 0 {
			return false
		}
	}
	return true
}

// stranded returns a series of each class that is ready but that no worker has taken.
func (l *ledger) stranded() []*account {
	var stranded []*account
	add := func(a *account) {
		if !slices.ContainsFunc(stranded, func(b *account) bool { return b.class == a.class }) {
			stranded = append(stranded, a)
		}
	}
	for _, c := range l.open {
		if i := slices.IndexFunc(c.queue, func(a *account) bool { return len(a.todo) > 0 }); i >= 0 && c.ready() {
			add(c.queue[i])
		}
	}
	for _, s := range l.suspects {
		if !s.done() {
			add(s.account)
		}
	}
	return stranded
}
