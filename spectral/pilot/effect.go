package pilot

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const (
	// repeats is the number of simulated pilots against which the real one is set.
	repeats = 4000
	// tail is the share of repeats beyond each end of an interval. A factor leaves out that the difference's direction
	// is uncertain too. With 0.025, scripts/validate-pilot finds a coverage as low as 85%, and with this about 95%.
	tail = 0.01
	// critical is about the quantile at which either statistic alone makes the test reject.
	critical = 0.975
)

// Effect is the true difference between the groups, as a factor of the pilot's, with its 95% interval.
type Effect struct{ Estimate, Low, High float64 }

// Effect repeats the pilot by simulation under each factor, so that the repeats differ by chance as the pilot does.
// At the estimate, their mean evidence is the pilot's. At the ends of the interval, 1% and 99% of them have more.
func (p *Pilot) Effect(random *rand.Rand) Effect {
	cohorts := make([]*cohort, repeats)
	for k := range cohorts {
		cohorts[k] = p.draw(random, [2]int{p.groups[0].size, p.groups[1].size})
	}
	evidence := p.newEvidence(cohorts)
	meanOf := func(factor float64, score func(evidence float64) float64) (mean float64) {
		for _, c := range cohorts {
			mean += score(evidence(c, factor)) / repeats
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
	seen := evidence(p.observed(), 1)
	return Effect{
		Estimate: leastFactor(func(factor float64) bool { return meanOf(factor, same) >= seen }),
		Low:      limit(seen, tail),
		// Groups that are more alike than chance makes them would otherwise rule out every effect, however small.
		High: limit(max(seen, meanOf(0, same)), 1-tail),
	}
}

// newEvidence joins the two statistics as the test does, but goes on rising where a p-value has reached its least.
// Without an effect, each counts 0 at its mean and 1 at its critical value. The evidence is the larger.
func (p *Pilot) newEvidence(cohorts []*cohort) func(c *cohort, factor float64) float64 {
	// Power depends on the effect over the noise, so the distances are studentised by it: the pilot only estimates it.
	studentised := func(c *cohort, factor float64) statistics {
		s := p.statistics(c, factor)
		return statistics{(s[0] - 1) * c.variance / c.noise, s[1]}
	}
	var mean, scale statistics
	for k, values := range withoutEffect(cohorts, studentised) {
		slices.Sort(values)
		mean[k] = stat.Mean(values, nil)
		scale[k] = max(negligible, stat.Quantile(critical, stat.Empirical, values, nil)-mean[k])
	}
	return func(c *cohort, factor float64) float64 {
		s := studentised(c, factor)
		return max((s[0]-mean[0])/scale[0], (s[1]-mean[1])/scale[1])
	}
}

// withoutEffect returns each of the two statistics for each cohort.
func withoutEffect(cohorts []*cohort, of func(c *cohort, factor float64) statistics) (values [2][]float64) {
	for _, c := range cohorts {
		for k, statistic := range of(c, 0) {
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
