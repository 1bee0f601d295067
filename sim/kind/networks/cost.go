package networks

import "specgrid/sim/design"

// spectra returns about how many graphs an analysis solves.
func (s *sizedCandidate) spectra() int {
	rounds, graphs := s.rounds()
	each := rounds*graphs + s.resamples
	total := each
	if s.model.Convention != nil {
		total += rounds * graphs
	}
	if s.estimatesEdges() {
		total += s.slopeGraphs()
	}
	if s.model.Built != nil && s.model.Built.Drifts {
		total += s.resamples
	}
	for _, criterion := range s.criteria {
		if criterion == design.Likelihood && (rounds > 0 || s.estimatesEdges()) {
			total += s.windowGraphs()
		} else if distanceFor(criterion) != testCriterion && rounds > 0 {
			total += each + densityRounds*graphs
		}
	}
	return total
}

// effort returns the work of an analysis beside its spectra, in numbers that a search would read in that time.
func (s *sizedCandidate) effort(edges int) float64 {
	perEdge := 300.0
	if s.model.Built != nil {
		perEdge = 12_000
	}
	return float64(s.spectra()) * (perEdge*float64(edges) + 1000*float64(s.n))
}
