package fit

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim/design"
	"specgrid/spectral/vector"
)

// likelihood scores candidates by their mean synthetic likelihood: each is equally likely beforehand, and so is
// each of its knots. That mean already charges for each parameter, so no penalty is added.
type likelihood struct {
	set        *ReferenceSet
	candidates []synthetic
}

// posterior is the workspace of likelihood.
type posterior struct {
	observed, offset, white features
	terms, evidence         []float64
	groups                  int
}

// decisive is a gap in log evidence that leaving out a group of reference graphs does not close.
const decisive = 15

func newLikelihood(r *ReferenceSet) *likelihood {
	l := &likelihood{set: r}
	for i, c := range r.candidates {
		l.candidates = append(l.candidates, synthetic{
			lattice: c.lattice, cloud: c.cloud, neighbors: cmp.Or(r.Candidates[i].Neighbors, design.MostNeighbors), features: make([][]features, len(c.graphs)),
		})
	}
	return l
}

func (l *likelihood) load(candidate, knot int, spectra []float64, _ *pooler) {
	s := &l.candidates[candidate]
	for spectrum := range slices.Chunk(spectra, l.set.N) {
		s.features[knot] = append(s.features[knot], featuresOf(spectrum, l.set.Matrix))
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
	f.posterior.observed = featuresOf(f.eigenvalues, l.set.Matrix)
	f.posterior.groups = l.set.Groups
	return &f.posterior
}

func (l *likelihood) choose(f *Fitter, from, to, groups int, choice *Choice) {
	p, candidates := l.observe(f), l.candidates[from:to]
	p.evidence = resize(p.evidence, len(candidates))
	choice.Candidate, choice.Distance = from, math.Inf(1)
	for i := range candidates {
		c := &candidates[i]
		if p.evidence[i] = p.logEvidence(c, 0); -p.evidence[i] < choice.Distance {
			choice.Candidate, choice.Distance = from+i, -p.evidence[i]
			if c.cloud == nil {
				c.lattice.locate(choice.Estimates, c.lattice.pointOf(floats.MaxIdx(p.terms)))
			}
		}
	}
	choice.Probability = math.Exp(-choice.Distance - floats.LogSumExp(p.evidence))
	choice.settle()
	if len(candidates) > 1 {
		p.jackknife(candidates, from, groups, choice)
		groups = 0
	}
	if cloud := l.candidates[choice.Candidate].cloud; cloud != nil {
		cloud.estimate(&p.observed, groups, choice)
		return
	}
	f.regression.estimate(&l.candidates[choice.Candidate], l.set.Models[choice.Candidate], &p.observed, groups, choice)
}

// jackknife repeats the selection among the candidates near the best, without each group of reference graphs.
func (p *posterior) jackknife(candidates []synthetic, first, groups int, choice *Choice) {
	contends := func(evidence float64) bool { return evidence > -choice.Distance-decisive }
	if floats.Count(contends, p.evidence) == 1 {
		return
	}
	for g := range groups {
		best := math.Inf(-1)
		for i := range candidates {
			if !contends(p.evidence[i]) {
				continue
			}
			if evidence := p.logEvidence(&candidates[i], 1+g); evidence > best {
				best, choice.LeftOut[g].Candidate = evidence, first+i
			}
		}
	}
}

func (l *likelihood) least(f *Fitter, candidate int) float64 {
	return -l.observe(f).logEvidence(&l.candidates[candidate], 0)
}

func (l *likelihood) knot(f *Fitter, candidate, knot int) float64 {
	p := l.observe(f)
	return -p.logDensity(&l.candidates[candidate].densities[knot][0], &p.observed)
}

func (*likelihood) compare(choices []Choice) (best int) {
	for i := range choices {
		if choices[i].Distance < choices[best].Distance {
			best = i
		}
	}
	var total float64
	for i := range choices {
		total += math.Exp(choices[best].Distance - choices[i].Distance)
	}
	for i := range choices {
		choices[i].Probability = math.Exp(choices[best].Distance-choices[i].Distance) / total
	}
	return best
}

// logEvidence leaves the log likelihood of each knot in terms. Density 0 is that of all reference graphs.
func (p *posterior) logEvidence(c *synthetic, density int) float64 {
	if c.cloud != nil {
		return c.cloud.logEvidence(&p.observed, density-1, p.groups)
	}
	p.terms = p.terms[:0]
	var knots float64
	for _, densities := range c.densities {
		term := math.Inf(-1)
		if densities != nil {
			term, knots = p.logDensity(&densities[density], &p.observed), knots+1
		}
		p.terms = append(p.terms, term)
	}
	return floats.LogSumExp(p.terms) - math.Log(knots)
}

func (p *posterior) logDensity(t *studentT, x *features) float64 {
	for j := range x {
		p.offset[j] = x[j] - t.mean[j]
	}
	vector.DotRows(p.white[:featureCount], p.offset[:], t.whitening[:])
	squared := vector.Dot(p.white[:], p.white[:])
	return t.logScale - (degreesOfFreedom+featureCount)/2.0*math.Log(1+squared/degreesOfFreedom)
}
