package pilot

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// nullCohorts is the number of cohorts without an effect that stand in for the bootstrap's distribution.
	nullCohorts = 10_000
	// LeastLevel is the least significance level that so many resolve.
	LeastLevel = 0.005
)

// Study is a planned study with two groups of given sizes. It may serve several goroutines.
type Study struct {
	pilot *Pilot
	sizes [2]int
	// null holds each statistic without an effect, and leastP the lesser of each cohort's two p-values. All ascend.
	null   [2][]float64
	leastP []float64
}

// PValues are as in package wild.
type PValues struct{ Combined, Distance, LargestFeature float64 }

// Study prepares the test of two groups of at least 2 subjects each.
func (p *Pilot) Study(random *rand.Rand, sizes [2]int) *Study {
	cohorts := make([]*cohort, nullCohorts)
	for k := range cohorts {
		cohorts[k] = p.draw(random, sizes)
	}
	s := &Study{pilot: p, sizes: sizes, null: withoutEffect(cohorts, p.statistics)}
	slices.Sort(s.null[0])
	slices.Sort(s.null[1])
	for _, c := range cohorts {
		s.leastP = append(s.leastP, min(s.tails(p.statistics(c, 0))))
	}
	slices.Sort(s.leastP)
	return s
}

// tails returns the share of cohorts without an effect in which each statistic is at least as large.
func (s *Study) tails(observed statistics) (distance, feature float64) {
	share := func(k int) float64 {
		below, _ := slices.BinarySearch(s.null[k], observed[k])
		return float64(nullCohorts-below) / nullCohorts
	}
	return share(0), share(1)
}

// Replicate simulates one cohort. For each factor of the pilot's difference, it returns the p-values that a bootstrap
// of so many draws would give.
func (s *Study) Replicate(random *rand.Rand, draws int, factors ...float64) (all []PValues) {
	c, seed := s.pilot.draw(random, s.sizes), random.Uint64()
	// All p-values share the luck of the draws, as they do in the bootstrap.
	drawn := func(exact float64) float64 {
		if exact == 1 {
			return 1
		}
		return (distuv.Binomial{N: float64(draws), P: exact, Src: rand.NewPCG(seed, 0)}.Rand() + 1) / float64(draws+1)
	}
	for _, factor := range factors {
		distance, feature := s.tails(s.pilot.statistics(c, factor))
		smaller, _ := slices.BinarySearch(s.leastP, min(distance, feature))
		all = append(all, PValues{drawn(float64(smaller) / nullCohorts), drawn(distance), drawn(feature)})
	}
	return all
}
