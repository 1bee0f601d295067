package grid

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim/design"
	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/numeric"
	"specgrid/sim/fit/internal/synthetic"
)

// likelihood scores candidates by their mean synthetic likelihood: each is equally likely beforehand, and so is
// each of its knots. That mean already charges for each parameter, so no penalty is added.
type likelihood struct {
	set        *ReferenceSet
	candidates []candidateLikelihood
}

// posterior is the workspace of likelihood.
type posterior struct {
	synthetic.Workspace
	observed        fit.FeatureVector
	terms, evidence []float64
	groups          int
}

// decisive is a gap in log evidence that leaving out a group of reference graphs does not close.
const decisive = 15

func newLikelihood(r *ReferenceSet) *likelihood {
	l := &likelihood{set: r}
	for i, c := range r.candidates {
		l.candidates = append(l.candidates, candidateLikelihood{
			lattice: c.lattice, design: c.design, neighbors: cmp.Or(r.Candidates[i].Neighbors, design.MostNeighbors), features: make([][]fit.FeatureVector, len(c.graphs)),
		})
	}
	return l
}

func (l *likelihood) load(candidate, knot int, spectra []float64, _ *pooler) {
	s := &l.candidates[candidate]
	for spectrum := range slices.Chunk(spectra, l.set.N) {
		s.features[knot] = append(s.features[knot], fit.FeaturesOf(spectrum, l.set.Matrix))
	}
}

func (l *likelihood) seal(candidate int) {
	groups := l.set.Groups
	if len(l.candidates) == 1 {
		groups = 0 // no selection to repeat
	}
	l.candidates[candidate].fitDensities(groups)
	l.candidates[candidate].standardise()
}

func (l *likelihood) observe(f *Fitter) *posterior {
	f.posterior.observed = fit.FeaturesOf(f.eigenvalues, l.set.Matrix)
	f.posterior.groups = l.set.Groups
	return &f.posterior
}

func (l *likelihood) choose(f *Fitter, choice *fit.Choice) {
	p, candidates, groups := l.observe(f), l.candidates, l.set.Groups
	p.evidence = numeric.Resize(p.evidence, len(candidates))
	choice.Candidate, choice.Distance = 0, math.Inf(1)
	for i := range candidates {
		c := &candidates[i]
		if p.evidence[i] = p.logEvidence(c, 0); -p.evidence[i] < choice.Distance {
			choice.Candidate, choice.Distance = i, -p.evidence[i]
			if c.design == nil {
				c.lattice.locate(choice.Estimates, c.lattice.pointOf(floats.MaxIdx(p.terms)))
			}
		}
	}
	choice.Probability = math.Exp(-choice.Distance - floats.LogSumExp(p.evidence))
	copyToLeftOut(choice)
	if len(candidates) > 1 {
		p.jackknife(candidates, choice)
		groups = 0
	}
	if d := l.candidates[choice.Candidate].design; d != nil {
		d.Estimate(&p.observed, groups, choice)
		return
	}
	f.regression.estimate(&l.candidates[choice.Candidate], l.set.Models[choice.Candidate], &p.observed, groups, choice)
}

// jackknife repeats the selection among the candidates near the best, without each group of reference graphs.
func (p *posterior) jackknife(candidates []candidateLikelihood, choice *fit.Choice) {
	nearBest := func(evidence float64) bool { return evidence > -choice.Distance-decisive }
	if floats.Count(nearBest, p.evidence) == 1 {
		return
	}
	for g := range p.groups {
		best := math.Inf(-1)
		for i := range candidates {
			if !nearBest(p.evidence[i]) {
				continue
			}
			if evidence := p.logEvidence(&candidates[i], 1+g); evidence > best {
				best, choice.LeftOut[g].Candidate = evidence, i
			}
		}
	}
}

func (l *likelihood) least(f *Fitter, candidate int) float64 {
	return -l.observe(f).logEvidence(&l.candidates[candidate], 0)
}

// logEvidence returns the logarithm of a candidate's mean likelihood, and leaves that of each knot in terms.
// Density 0 is fitted to all reference graphs, and density 1+g to those outside group g.
func (p *posterior) logEvidence(c *candidateLikelihood, density int) float64 {
	if c.design != nil {
		return c.design.LogEvidence(&p.observed, density-1, p.groups)
	}
	p.terms = p.terms[:0]
	var knots float64
	for _, densities := range c.densities {
		term := math.Inf(-1)
		if densities != nil {
			term, knots = p.LogDensity(&densities[density], &p.observed), knots+1
		}
		p.terms = append(p.terms, term)
	}
	return floats.LogSumExp(p.terms) - math.Log(knots)
}
