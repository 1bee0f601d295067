package pilot

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	// repeats is the number of simulated pilots against which the real one is set.
	repeats = 4000
	// tail is the probability beyond each end of an interval.
	tail = 0.025
)

// Effect is the true difference between the groups, as a factor of the pilot's, with its 95% interval.
type Effect struct{ Estimate, Low, High float64 }

// Effect repeats the pilot by simulation under each factor, so that the repeats differ by chance as the pilot does.
// At the estimate, their mean evidence is the pilot's. At the ends of the interval, 2.5% and 97.5% of them have more.
func (p *Pilot) Effect(random *rand.Rand) Effect {
	cohorts := make([]*cohort, repeats)
	for k := range cohorts {
		cohorts[k] = p.draw(random, [2]int{p.groups[0].size, p.groups[1].size})
	}
	evidence := p.newEvidence(cohorts)
	meanOf := func(factor float64, score func(evidence float64) float64) (mean float64) {
		for _, c := range cohorts {
			mean += score(evidence(p.statistics(c, factor))) / repeats
		}
		return mean
	}
	same := func(e float64) float64 { return e }
	limit := func(seen, share float64) float64 {
		return leastFactor(func(factor float64) bool {
			return share <= meanOf(factor, func(e float64) float64 {
				if e >= seen {
					return 1
				}
				return 0
			})
		})
	}
	seen := evidence(p.observed())
	return Effect{
		Estimate: leastFactor(func(factor float64) bool { return meanOf(factor, same) >= seen }),
		Low:      limit(seen, tail),
		// Groups that are more alike than chance makes them would otherwise rule out every effect, however small.
		High: limit(max(seen, meanOf(0, same)), 1-tail),
	}
}

// newEvidence joins the two statistics as the test does, but goes on rising where a p-value has reached its least.
// Without an effect, each counts 0 at its mean and 1 at its upper tail. The evidence is the larger.
func (p *Pilot) newEvidence(cohorts []*cohort) func(statistics) float64 {
	var mean, scale statistics
	for k, values := range p.withoutEffect(cohorts) {
		slices.Sort(values)
		mean[k] = stat.Mean(values, nil)
		scale[k] = max(negligible, stat.Quantile(1-tail, stat.Empirical, values, nil)-mean[k])
	}
	return func(s statistics) float64 { return max((s[0]-mean[0])/scale[0], (s[1]-mean[1])/scale[1]) }
}

// withoutEffect returns each of the two statistics for each cohort.
func (p *Pilot) withoutEffect(cohorts []*cohort) (values [2][]float64) {
	for _, c := range cohorts {
		for k, statistic := range p.statistics(c, 0) {
			values[k] = append(values[k], statistic)
		}
	}
	return values
}

// leastFactor finds by bisection where a condition starts to hold.
func leastFactor(holds func(factor float64) bool) float64 {
	if holds(0) {
		return 0
	}
	low, high := 0.0, 1.0
	for high < 1/negligible && !holds(high) {
		low, high = high, 2*high
	}
	for range 12 {
		if middle := (low + high) / 2; holds(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}
