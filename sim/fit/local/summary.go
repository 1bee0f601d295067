package local

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/numeric"
	"specgrid/spectral"
	"specgrid/spectral/graph"
)

// Summariser makes and compares the summaries of spectra of one size.
type Summariser struct {
	matrix graph.Matrix
	n      int
	// cells is nil if no criterion compares densities.
	cells spectral.Cells
}

// Summary is what the criteria and the test need of one spectrum.
type Summary struct {
	// Vector holds the scaled eigenvalues, and then the features.
	Vector []float64
	masses []float64
}

// NewSummariser returns a summariser for the named criteria, and for l1-cdf.
func NewSummariser(m graph.Matrix, n int, criteria []string) *Summariser {
	s := &Summariser{matrix: m, n: n}
	for _, name := range criteria {
		if c := spectral.CriterionNamed(name); c != nil && c.Smoothed {
			s.cells = spectral.CellsFor(m, n)
		}
	}
	return s
}

// Summarise takes ascending, unscaled eigenvalues.
func (s *Summariser) Summarise(spectrum []float64) *Summary {
	g := &Summary{Vector: make([]float64, s.n+fit.FeatureWidth)}
	floats.ScaleTo(g.Values(), spectral.Scale(s.matrix, s.n), spectrum)
	*g.features() = fit.FeaturesOf(spectrum, s.matrix)
	if s.cells != nil {
		g.masses = make([]float64, s.cells.Count())
		spectral.Estimate(g.Values()).AddMasses(g.masses, s.cells, 1)
	}
	return g
}

// Values returns the scaled eigenvalues.
func (s *Summary) Values() []float64 { return s.Vector[:len(s.Vector)-fit.FeatureWidth] }

func (s *Summary) features() *fit.FeatureVector {
	return (*fit.FeatureVector)(s.Vector[len(s.Vector)-fit.FeatureWidth:])
}

func (s *Summary) form(c *spectral.Criterion) []float64 {
	if c.Smoothed {
		return s.masses
	}
	return s.Values()
}

// distanceFrom returns the distance from a graph to a reference in the criterion's form, which it may overwrite.
func (s *Summariser) distanceFrom(c *spectral.Criterion, observed *Summary) func(reference []float64) float64 {
	var offset float64
	if c.Offset != nil {
		offset = c.Offset(observed.masses, s.cells)
	}
	return func(reference []float64) float64 {
		if c.Prepare != nil {
			c.Prepare(reference, s.cells)
		}
		return max(0, offset+c.Distance(observed.form(c), reference))
	}
}

// Between returns the distance from one graph to another.
func (s *Summariser) Between(c *spectral.Criterion, observed, other *Summary) float64 {
	return s.distanceFrom(c, observed)(slices.Clone(other.form(c)))
}

// Compare returns the distance from a graph to the reference that a model's graphs make, and the distance from
// each of those to the reference that the others make.
func (s *Summariser) Compare(c *spectral.Criterion, observed *Summary, graphs []*Summary) (distance float64, own []float64) {
	const enough = 100
	count, tried := float64(len(graphs)), graphs[:min(enough, len(graphs))]
	share := count / max(1, count-1)
	if !c.Smoothed {
		var all []float64
		for _, g := range graphs {
			all = append(all, g.Values()...)
		}
		new(numeric.Merger).MergeRuns(all, s.n)
		// Leaving a graph out of a mean of CDFs multiplies its gap to that mean by share.
		for _, g := range tried {
			own = append(own, share*c.Distance(g.Values(), all))
		}
		return c.Distance(observed.Values(), all), own
	}
	mean, others := make([]float64, len(observed.masses)), make([]float64, len(observed.masses))
	for _, g := range graphs {
		floats.AddScaled(mean, 1/count, g.masses)
	}
	for _, g := range tried {
		for i, mass := range g.masses {
			others[i] = max(0, share*(mean[i]-mass/count))
		}
		own = append(own, s.distanceFrom(c, g)(others))
	}
	return s.distanceFrom(c, observed)(mean), own
}
