package grid

import "slices"

// refine searches between the knots of a candidate, whose trials start at first. It descends from the best
// knot, and from the best knot that is not next to it, which may lead to a lower minimum.
func (s *minimiser) refine(lattice Lattice, first int) {
	best := slices.MinFunc(s.trials[first:], compareTrials)
	second := best
	for _, t := range s.trials[first:] {
		apart := false
		for a, axis := range lattice {
			gap := lattice.index(t.point, a) - lattice.index(best.point, a)
			apart = apart || max(gap, -gap) > axis.Stride
		}
		if apart && (second == best || compareTrials(t, second) < 0) {
			second = t
		}
	}
	s.descend(lattice, best, first)
	if second != best {
		s.descend(lattice, second, first)
	}
}

// descend is a pattern search on the full grid: it moves to the best neighbour, and halves its steps
// when there is none.
func (s *minimiser) descend(lattice Lattice, best trial, first int) {
	s.steps = s.steps[:0]
	neighbors := 1
	for _, axis := range lattice {
		s.steps, neighbors = append(s.steps, (axis.Stride+1)/2), 3*neighbors
	}
	for {
		centre := best.point
		for neighbor := range neighbors {
			point, ok := lattice.neighbor(centre, neighbor, s.steps)
			if !ok || slices.ContainsFunc(s.trials[first:], func(t trial) bool { return t.point == point }) {
				continue
			}
			if reference := s.reference(best.candidate, point, fineForm); reference != nil {
				if t := s.record(trial{candidate: best.candidate, point: point, distance: s.distanceTo(reference)}); compareTrials(t, best) < 0 {
					best = t
				}
			}
		}
		if best.point != centre {
			continue
		}
		if slices.Max(s.steps) == 1 {
			return
		}
		for a, step := range s.steps {
			s.steps[a] = (step + 1) / 2
		}
	}
}

// neighbor moves a point by a step down, none or a step up along each axis, by the base-3 digits of which: 0, 1 or 2.
func (l Lattice) neighbor(centre, which int, steps []int) (point int, inside bool) {
	spacing := 1
	for a, axis := range slices.Backward(l) {
		index := l.index(centre, a) + (which%3-1)*steps[a]
		if index < 0 || index >= axis.Size() {
			return 0, false
		}
		point, which, spacing = point+spacing*index, which/3, spacing*axis.Size()
	}
	return point, true
}
