package coordinator

import "time"

// rate returns what turns a class's priors into seconds.
func (l *ledger) rate(c *class) float64 {
	switch {
	case c.ratio > 0:
		return c.ratio
	case l.expected > 0:
		return l.measured / l.expected
	}
	return 1
}

// secondsLeft estimates the thread time that the study still needs.
func (l *ledger) secondsLeft() float64 {
	total := 0.0
	for _, c := range l.classes {
		total += max(0, c.work) * l.rate(c)
	}
	return total
}

func (l *ledger) workLeft() float64 {
	total := 0.0
	for _, c := range l.classes {
		total += max(0, c.work)
	}
	return total
}

// forecast is secondsLeft, but no less than the prior at first: a search begins with its sparsest graphs, which can be
// a hundred times cheaper than the rest. The prior fades over the first tenth of the work, or the first minute.
func (l *ledger) forecast(elapsed time.Duration) float64 {
	prior := l.workLeft()
	if prior == 0 {
		return 0
	}
	trust := max(10*l.expected/(l.expected+prior), elapsed.Minutes())
	return max(l.secondsLeft(), (1-trust)*prior)
}

// secondsToEnd spreads the forecast over the threads that can be kept busy.
func (l *ledger) secondsToEnd(elapsed time.Duration) float64 {
	return l.forecast(elapsed) / float64(max(1, min(int64(l.threads), l.total-l.done)))
}

// percent weighs graphs by their priors, since the largest graphs take most of the time. It is less if what is
// left has proved slower than what is done, as a user's command can. Only the end is 100.
func (l *ledger) percent() int {
	if l.done == l.total {
		return 100
	}
	done := l.work - l.workLeft()
	left := max(l.workLeft(), l.secondsLeft()/l.rate(new(class)))
	return min(max(int(100*done/(done+left)), 0), 99)
}
