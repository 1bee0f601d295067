package fit

import "slices"

// jackknife repeats the choice among the trials near the best, without each group of reference graphs.
// A trial's distance moves as its coarse distance does.
func (s *search) jackknife(best trial, selecting bool, choice *Choice) {
	reach := s.reach(best)
	if selecting && !slices.ContainsFunc(s.trials, func(t trial) bool { return t.candidate != best.candidate && t.score <= reach }) {
		return
	}
	s.tryDeferred()
	s.trials = slices.DeleteFunc(s.trials, func(t trial) bool { return t.score > reach })
	if len(s.trials) == 1 && s.refined[best.candidate] == nil {
		return
	}
	var winners [MaxGroups]trial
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
				moved.leftOut = refined.without(g, len(rows)-1, s.observed)
				moved.score += moved.leftOut.distance - refined.distance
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
