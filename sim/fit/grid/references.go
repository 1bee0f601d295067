package grid

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim/design"
	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/numeric"
	"specgrid/sim/fit/local"
	"specgrid/spectral"
)

// scorer is one criterion, with what it keeps of the reference graphs. Its workspace is in the Fitter.
type scorer interface {
	// load takes the ascending spectra of a knot, one after another. The pooler holds them scaled.
	load(candidate, knot int, spectra []float64, p *pooler)
	seal(candidate int)
	// choose finds the best candidate and point, and repeats that without each jackknife group.
	choose(f *Fitter, choice *fit.Choice)
	// least returns the least distance to a candidate.
	least(f *Fitter, candidate int) float64
}

// ReferenceSet holds what the criteria need of the candidates' reference graphs.
// Load each knot, from any goroutines, then Seal it; after that it is read-only.
type ReferenceSet struct {
	*Problem
	scale        float64
	fine, coarse spectral.Cells
	candidates   []candidate
	scorers      []scorer
	// smoothed lists the scorers that compare densities, which they share.
	smoothed []*distance
}

type candidate struct {
	lattice Lattice
	// graphs counts the spectra loaded at each knot. A knot without any is left out of searches.
	graphs []int
	// unmixed holds, until Seal, the density of each graph of each knot, if mix is to make the points between knots from them.
	unmixed [][][]float64
	// design is set, and lattice is not, for a space-filling design. Each of its points is loaded as a knot.
	design *local.Design
}

// NewReferenceSet returns an empty set.
func (p *Problem) NewReferenceSet() *ReferenceSet {
	r := &ReferenceSet{Problem: p, scale: spectral.Scale(p.Matrix, p.N), fine: spectral.CellsFor(p.Matrix, p.N)}
	if p.Unscaled {
		r.scale = 1
	}
	r.coarse = r.fine.Coarse()
	for _, spec := range p.Candidates {
		var c candidate
		if spec.Points > 0 {
			r.candidates = append(r.candidates, candidate{graphs: make([]int, spec.Points), design: r.newDesign(spec)})
			continue
		}
		for _, axis := range spec.Axes {
			c.lattice = append(c.lattice, axis.Expanded())
		}
		if spec.Graphs > 0 {
			c.graphs = make([]int, c.lattice.Knots())
		}
		r.candidates = append(r.candidates, c)
	}
	for _, name := range p.Criteria {
		if name == design.Likelihood {
			r.scorers = append(r.scorers, newLikelihood(r))
		} else {
			r.scorers = append(r.scorers, newDistance(r, spectral.CriterionNamed(name)))
		}
	}
	return r
}

func (r *ReferenceSet) newDesign(spec design.Candidate) *local.Design {
	d := local.NewDesign(local.NewSummariser(r.Matrix, r.N, r.Criteria), spec.Axes)
	for i := range spec.Points {
		d.Add(d.Space.Halton(i, nil, 1), nil)
	}
	return d
}

func (c *candidate) byLaw() bool { return c.graphs == nil }

// Load gives a knot its reference graphs: their ascending, unscaled spectra, one after another.
func (r *ReferenceSet) Load(candidate, knot int, spectra []float64) {
	c := &r.candidates[candidate]
	if c.graphs[knot] = len(spectra) / r.N; c.graphs[knot] == 0 {
		return
	}
	if c.design != nil {
		c.design.SetGraph(knot, c.design.Summarise(spectra))
		return
	}
	p := poolers.Get().(*pooler)
	defer poolers.Put(p)
	p.scaled = floats.ScaleTo(numeric.Resize(p.scaled, len(spectra)), r.scale, spectra)
	for _, s := range r.scorers {
		s.load(candidate, knot, spectra, p)
	}
	if c.unmixed != nil {
		c.unmixed[knot] = new(pooler).densitiesOf(p.scaled, r.N, r.fine)
	} else if len(r.smoothed) > 0 {
		r.keepDensities(p, candidate, knot, p.densitiesOf(p.scaled, r.N, r.fine))
	}
}

// keepDensities makes the mean of densities a knot's reference under every smoothed criterion.
func (r *ReferenceSet) keepDensities(p *pooler, candidate, knot int, densities [][]float64) {
	raw := p.poolDensities(densities, r.Groups)
	for _, d := range r.smoothed {
		d.keep(candidate, knot, raw)
	}
}

// Seal ends the loading. It fails if a candidate has no reference graph at all.
func (r *ReferenceSet) Seal() error {
	for i, c := range r.candidates {
		if c.byLaw() {
			continue
		}
		if slices.Max(c.graphs) == 0 {
			return fmt.Errorf("every reference graph of %s failed", r.Candidates[i].Model)
		}
		if c.design != nil {
			continue
		}
		if c.unmixed != nil {
			r.mix(i)
		}
		for _, s := range r.scorers {
			s.seal(i)
		}
	}
	return nil
}
