package grid

import (
	"cmp"
	"math"
	"slices"

	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/numeric"
	"specgrid/sim/fit/local"
	"specgrid/spectral/vector"
)

// minimiser minimises one distance criterion over candidates. The coarse form of a reference gives a lower
// bound on its distance, so only the few knots whose bound is close to the best are compared in full.
type minimiser struct {
	d *distance
	// observed is made only when a candidate with a space-filling design needs it.
	observed *local.Summary
	// The observed graph in the criterion's two forms, with the criterion's Offset for each.
	fine, coarse             []float64
	fineOffset, coarseOffset float64
	// slack is the factor within which a trial might win once a group of reference graphs is left out.
	slack float64

	bounds  []bounds            // by candidate
	refined []*local.Regression // by candidate, for those with a design
	order   []ranked
	trials  []trial
	// deferred holds the candidates and knots that cannot win, but might in the jackknife.
	deferred [][2]int
	blend    []float64
	corners  []corner
	steps    []int
	rows     [1 + fit.MaxGroups]float64
}

type ranked struct {
	candidate int
	bound     float64
}

// trial is a point whose distance was computed.
type trial struct {
	candidate, point int
	// estimate replaces point for a candidate that is fitted by its law.
	estimate        float64
	distance, score float64 // without and with the penalty
	// leftOut is set in the jackknife of a candidate with a design.
	leftOut *local.Regression
}

// roundoff covers what rounding and the floor of kl can add to a lower bound.
const roundoff = 1e-9

func compareTrials(a, b trial) int {
	if a.score != b.score {
		return cmp.Compare(a.score, b.score)
	}
	return cmp.Or(a.candidate-b.candidate, a.point-b.point)
}

func (s *minimiser) begin(f *Fitter, d *distance, groups int) {
	r := d.set
	s.d, s.observed = d, nil
	s.fine, s.coarse, s.fineOffset, s.coarseOffset = f.scaled, f.scaled, 0, 0
	if s.d.Smoothed {
		s.fine, s.coarse = f.fine, f.coarse
	}
	if s.d.Offset != nil {
		s.fineOffset, s.coarseOffset = s.d.Offset(s.fine, r.fine), s.d.Offset(s.coarse, r.coarse)
	}
	s.slack = 1
	for _, c := range r.Candidates {
		// Leaving out a tenth of M graphs moves a reference by 1/(3√M) of one graph's own noise.
		if groups > 0 && c.Graphs > 0 {
			s.slack = max(s.slack, 1+1/math.Sqrt(float64(c.Graphs)))
		}
	}
	s.trials, s.deferred, s.order = s.trials[:0], s.deferred[:0], s.order[:0]
	if s.bounds == nil {
		s.bounds = make([]bounds, len(r.candidates))
		s.refined = make([]*local.Regression, len(r.candidates))
	}
}

// minimise returns the best point of the candidates from … to−1.
func (s *minimiser) minimise(f *Fitter, d *distance, from, to, groups int) trial {
	s.begin(f, d, groups)
	for i := from; i < to; i++ {
		s.order = append(s.order, ranked{i, s.bound(i) + d.penalty(i)})
	}
	best := trial{candidate: from, score: math.Inf(1), distance: math.Inf(1)}
	for len(s.order) > 0 {
		i, first := s.nextCandidate(s.cutoff(best)), len(s.trials)
		switch c := &d.set.candidates[i]; {
		case c.byLaw():
			estimate, distance := f.laws.minimise(f, d.Criterion, i)
			s.record(trial{candidate: i, estimate: estimate, distance: distance})
		case c.design != nil:
			if s.observed == nil {
				s.observed = c.design.Summarise(f.eigenvalues)
			}
			s.refined[i] = c.design.Refine(d.Criterion, s.observed, c.design.Neighbors())
			s.record(trial{candidate: i, distance: s.refined[i].PooledDistance(s.observed)})
		case d.candidates[i].lattice.interpolated():
			// Its knots may all be far from its best point, so other candidates cannot rule it out.
			s.scan(i, math.Inf(1))
			s.refine(c.lattice, first)
		default:
			s.scan(i, s.cutoff(best)-d.penalty(i))
		}
		for _, t := range s.trials[first:] {
			if compareTrials(t, best) < 0 {
				best = t
			}
		}
	}
	return best
}

func (s *minimiser) describe(t trial, o *fit.BestPoint) {
	c := &s.d.set.candidates[t.candidate]
	o.Candidate = t.candidate
	if c.lattice.locate(o.Estimates, t.point); c.byLaw() {
		o.Estimates[0] = t.estimate
	} else if c.design != nil {
		copy(o.Estimates, cmp.Or(t.leftOut, s.refined[t.candidate]).Estimates())
	}
}

// cutoff is the highest score that could beat t once a jackknife group is left out.
func (s *minimiser) cutoff(t trial) float64 {
	if math.IsInf(t.score, 1) {
		return t.score
	}
	return t.score + (s.slack-1)*t.distance + roundoff
}

// bound computes the lower bounds of a candidate's boxes and returns the least.
func (s *minimiser) bound(candidate int) float64 {
	if c := &s.d.set.candidates[candidate]; c.byLaw() || c.design != nil {
		return 0
	}
	s.bounds[candidate].reset(s, &s.d.candidates[candidate])
	bound, _ := s.bounds[candidate].lowest()
	return bound
}

// nextCandidate removes the candidate with the least lower bound from the order, and returns it. Unless that bound
// exceeds the cutoff, it has opened enough boxes to know the candidate's knot with the least bound.
func (s *minimiser) nextCandidate(cutoff float64) int {
	for {
		at := 0
		for i, r := range s.order {
			if r.bound < s.order[at].bound {
				at = i
			}
		}
		next := &s.order[at]
		candidate, b := next.candidate, &s.bounds[next.candidate]
		if b.references != nil && (next.bound <= cutoff || b.lattice.interpolated()) {
			if _, settled := b.lowest(); !settled {
				b.tighten(s)
				bound, _ := b.lowest()
				next.bound = bound + s.d.penalty(candidate)
				continue
			}
		}
		s.order = slices.Delete(s.order, at, at+1)
		return candidate
	}
}

// scan computes the distance to each knot whose lower bound is below ceiling, and within the slack of the candidate's
// best distance so far.
func (s *minimiser) scan(candidate int, ceiling float64) {
	b := &s.bounds[candidate]
	if bound, settled := b.lowest(); !settled || bound > ceiling {
		return
	}
	least := math.Inf(1)
	try := func(knot int) {
		if b.knots[knot] > least+roundoff && !b.lattice.interpolated() {
			s.deferred = append(s.deferred, [2]int{candidate, knot})
			return
		}
		least = min(least, s.try(candidate, knot).distance)
		ceiling = min(ceiling, least*s.slack+roundoff)
	}
	leastKnot := b.leastKnot
	try(leastKnot)
	for box, bound := range b.boxes {
		if bound <= ceiling {
			b.open(s, box)
		} else if !slices.Contains(b.opened, box) {
			continue
		}
		for knot, end := b.knotsOf(box); knot < end; knot++ {
			if knot != leastKnot && b.knots[knot] <= ceiling {
				try(knot)
			}
		}
	}
}

func (s *minimiser) try(candidate, knot int) trial {
	r := &s.d.candidates[candidate]
	return s.record(trial{candidate: candidate, point: r.lattice.pointOf(knot), distance: s.distanceTo(s.d.part(r.ready[knot], fineForm))})
}

// tryDeferred computes the distances that only the jackknife needs.
func (s *minimiser) tryDeferred() {
	for _, next := range s.deferred {
		s.try(next[0], next[1])
	}
}

func (s *minimiser) record(t trial) trial {
	t.score = t.distance + s.d.penalty(t.candidate)
	s.trials = append(s.trials, t)
	return t
}

func (s *minimiser) distanceTo(fine []float64) float64 {
	return max(0, s.fineOffset+s.d.Distance(s.fine, fine))
}

// reference returns a part of the ready vector at any point, by interpolation between knots. It returns nil if
// failed graphs leave those knots empty or of unequal length.
func (s *minimiser) reference(candidate, point int, of part) []float64 {
	r := &s.d.candidates[candidate]
	s.corners = r.lattice.corners(s.corners, point)
	corners := s.corners
	if len(corners) == 1 {
		return s.d.part(r.ready[corners[0].knot], of)
	}
	length := len(r.raw[corners[0].knot])
	if length == 0 || slices.ContainsFunc(corners, func(c corner) bool { return len(r.raw[c.knot]) != length }) {
		return nil
	}
	s.blend = numeric.Resize(s.blend, len(s.d.part(r.raw[corners[0].knot], of)))
	for pair := range slices.Chunk(corners, 2) {
		vector.AddBlend(s.blend, s.d.part(r.raw[pair[0].knot], of), s.d.part(r.raw[pair[1].knot], of), pair[0].weight, pair[1].weight)
	}
	if s.d.Prepare != nil {
		s.d.prepare(s.blend, of)
	}
	return s.blend
}
