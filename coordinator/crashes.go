package coordinator

import "slices"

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
