package grid

import (
	"slices"

	"specgrid/sim/fit"
	"specgrid/spectral"
)

// distance scores by a criterion of package spectral.
type distance struct {
	*spectral.Criterion
	set *ReferenceSet
	// width is the length of a coarse form.
	width      int
	candidates []references
}

// references holds the reference of each knot as one vector in three parts: the fine form, which gives the distance;
// the coarse form, a low-resolution copy that gives a lower bound; and the coarse form without each jackknife group.
type references struct {
	// lattice is the candidate's, or its full grid if densities are mixed for every point.
	lattice Lattice
	// raw vectors can be blended; ready ones have been through the criterion's Prepare.
	raw, ready [][]float64
	// coarse repeats the ready coarse forms in one block.
	coarse []float64
	boxes
}

func newDistance(r *ReferenceSet, criterion *spectral.Criterion) *distance {
	d := &distance{Criterion: criterion, set: r, width: r.N, candidates: make([]references, len(r.candidates))}
	if d.Smoothed {
		d.width, r.smoothed = r.coarse.Count(), append(r.smoothed, d)
	}
	for i := range r.candidates {
		if c := &r.candidates[i]; !c.byLaw() && c.design == nil {
			lattice := c.lattice.forCriterion(criterion)
			knots := lattice.Knots()
			d.candidates[i] = references{lattice: lattice, raw: make([][]float64, knots), ready: make([][]float64, knots), coarse: make([]float64, knots*d.width)}
			if knots > len(c.graphs) {
				c.unmixed = make([][][]float64, len(c.graphs))
			}
		}
	}
	return d
}

func (d *distance) load(candidate, knot int, _ []float64, p *pooler) {
	if !d.Smoothed {
		d.keep(candidate, knot, p.poolValues(p.scaled, d.set.N, d.set.Groups))
	}
}

func (d *distance) seal(candidate int) {
	r := &d.candidates[candidate]
	r.boxes = d.enclose(r)
}

func (d *distance) keep(candidate, knot int, raw []float64) {
	r, ready := &d.candidates[candidate], raw
	if d.Prepare != nil {
		ready = slices.Clone(raw)
		d.prepare(d.part(ready, fineForm), fineForm)
		d.prepare(d.part(ready, coarseForms), coarseForms)
	}
	copy(r.coarse[knot*d.width:], d.part(ready, coarseForms)[:d.width])
	r.ready[knot] = ready
	if r.lattice.interpolated() {
		r.raw[knot] = raw
	}
}

// part is the fine form in a vector, or its 1 + Groups coarse forms.
type part int

const (
	fineForm part = iota
	coarseForms
)

func (d *distance) part(vector []float64, of part) []float64 {
	at := len(vector) - (1+d.set.Groups)*d.width
	if of == fineForm {
		return vector[:at]
	}
	return vector[at:]
}

func (d *distance) prepare(forms []float64, of part) {
	cells := d.set.fine
	if of == coarseForms {
		cells = d.set.coarse
	}
	for form := range slices.Chunk(forms, cells.Count()) {
		d.Prepare(form, cells)
	}
}

func (d *distance) penalty(candidate int) float64 {
	return d.set.Penalty * float64(len(d.set.Candidates[candidate].Axes))
}

func (d *distance) choose(f *Fitter, choice *fit.Choice) {
	best := f.minimiser.minimise(f, d, 0, len(d.candidates), d.set.Groups)
	f.minimiser.describe(best, &choice.BestPoint)
	choice.Distance = best.distance
	copyToLeftOut(choice)
	if d.set.Groups > 0 {
		f.minimiser.jackknife(best, len(d.candidates) > 1, choice)
	}
}

func (d *distance) least(f *Fitter, candidate int) float64 {
	return f.minimiser.minimise(f, d, candidate, candidate+1, 0).distance
}
