package fit

import (
	"gonum.org/v1/gonum/floats"

	"specgrid/spectral"
)

// Fitter fits one observed spectrum at a time. It allocates nothing once it is warm.
type Fitter struct {
	set *ReferenceSet

	eigenvalues  []float64 // the caller's
	scaled       []float64
	density      spectral.Density
	fine, coarse []float64 // the density's masses

	search     search
	laws       lawSearch
	posterior  posterior
	regression regression
}

// NewFitter returns a fitter for a sealed set.
func (r *ReferenceSet) NewFitter() *Fitter { return &Fitter{set: r} }

// Observe sets the graph to fit by its ascending, unscaled eigenvalues, which must stay unchanged meanwhile.
func (f *Fitter) Observe(eigenvalues []float64) {
	r := f.set
	f.eigenvalues = eigenvalues
	f.scaled = floats.ScaleTo(resize(f.scaled, r.N), r.scale, eigenvalues)
	if len(r.smoothed) > 0 {
		f.density.Smooth(f.scaled, nil, spectral.Bandwidth(f.scaled))
		f.fine, f.coarse = resize(f.fine, r.fine.Count()), resize(f.coarse, r.coarse.Count())
		f.density.AddMasses(f.fine, r.fine, 1)
		spectral.Coarsen(f.coarse, f.fine)
	}
}

// Select finds the best candidate and parameters under a criterion. Ties go to the first.
func (f *Fitter) Select(criterion int, choice *Choice) {
	f.set.scorers[criterion].choose(f, 0, len(f.set.candidates), f.set.Groups, choice)
}

// Each fits every candidate on its own, without the jackknife, and returns the one that Select would.
func (f *Fitter) Each(criterion int, choices []Choice) (selected int) {
	s := f.set.scorers[criterion]
	for i := range choices {
		s.choose(f, i, i+1, 0, &choices[i])
	}
	return s.compare(choices)
}

// Distance returns the least distance to one candidate, which is the statistic of the goodness-of-fit test.
func (f *Fitter) Distance(criterion, candidate int) float64 {
	return f.set.scorers[criterion].least(f, candidate)
}

// Profile sets distances[knot] for each knot of a simulated candidate, or leaves it if the knot is empty.
func (f *Fitter) Profile(criterion, candidate int, distances []float64) {
	for knot, graphs := range f.set.candidates[candidate].graphs {
		if graphs > 0 {
			distances[knot] = f.set.scorers[criterion].knot(f, candidate, knot)
		}
	}
}
