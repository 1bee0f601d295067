package grid

import (
	"gonum.org/v1/gonum/floats"

	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/numeric"
	"specgrid/spectral"
)

// Fitter fits one observed spectrum at a time. It allocates nothing after its first fits.
type Fitter struct {
	set *ReferenceSet

	eigenvalues  []float64 // unscaled, in the caller's storage
	scaled       []float64
	density      spectral.Density
	fine, coarse []float64 // the density's masses

	minimiser  minimiser
	laws       lawSearch
	posterior  posterior
	regression nearestRegression
}

// NewFitter returns a fitter for a sealed set.
func (r *ReferenceSet) NewFitter() *Fitter { return &Fitter{set: r} }

// Observe sets the graph to fit by its ascending, unscaled eigenvalues, which must stay unchanged meanwhile.
func (f *Fitter) Observe(eigenvalues []float64) {
	r := f.set
	f.eigenvalues = eigenvalues
	f.scaled = floats.ScaleTo(numeric.Resize(f.scaled, r.N), r.scale, eigenvalues)
	if len(r.smoothed) > 0 {
		f.density.Smooth(f.scaled, nil, spectral.Bandwidth(f.scaled))
		f.fine, f.coarse = numeric.Resize(f.fine, r.fine.Count()), numeric.Resize(f.coarse, r.coarse.Count())
		f.density.AddMasses(f.fine, r.fine, 1)
		spectral.Coarsen(f.coarse, f.fine)
	}
}

// Select finds the best candidate and parameters under a criterion. Ties go to the first.
func (f *Fitter) Select(criterion int, choice *fit.Choice) {
	f.set.scorers[criterion].choose(f, choice)
}

// Distance returns the least distance to one candidate, which is the statistic of the goodness-of-fit test.
func (f *Fitter) Distance(criterion, candidate int) float64 {
	return f.set.scorers[criterion].least(f, candidate)
}
