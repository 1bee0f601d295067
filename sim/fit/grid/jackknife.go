package grid

import (
	"slices"

	"specgrid/sim/fit"
)

// jackknife repeats the choice among the trials near the best, without each group of reference graphs.
// Recomputing each distance without a group is slow, so we add the change seen in the low-resolution reference.
func (s *minimiser) jackknife(best trial, selecting bool, choice *fit.Choice) {
	cutoff := s.cutoff(best)
	if selecting && !slices.ContainsFunc(s.trials, func(t trial) bool { return t.candidate != best.candidate && t.score <= cutoff }) {
		return
	}
	s.tryDeferred()
	s.trials = slices.DeleteFunc(s.trials, func(t trial) bool { return t.score > cutoff })
	if len(s.trials) == 1 && s.refined[best.candidate] == nil {
		return
	}
	var winners [fit.MaxGroups]trial
	rows := s.rows[:1+s.d.set.Groups]
	for i, t := range s.trials {
		clear(rows)
		refined := s.refined[t.candidate]
		if refined == nil && !s.d.set.candidates[t.candidate].byLaw() {
			s.d.Rows(rows, s.coarse, s.reference(t.candidate, t.point, coarseForms))
		}
		for g, without := range rows[1:] {
			if refined == nil && i > 0 && t.score+(without-rows[0]) > winners[g].score {
				continue
			}
			moved := t
			moved.score += without - rows[0]
			if refined != nil {
				moved.leftOut = refined.Without(g, len(rows)-1, s.observed)
				moved.score += moved.leftOut.Distance - refined.Distance
			}
			if i == 0 || compareTrials(moved, winners[g]) < 0 {
				winners[g] = moved
			}
		}
	}
	for g := range choice.LeftOut {
		s.describe(winners[g], &choice.LeftOut[g])
	}
}
