package fit

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral"
	"specgrid/spectral/graph"
)

// View makes the summaries of spectra of one size.
type View struct {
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

// NewView returns a view for the named criteria, and for l1-cdf.
func NewView(m graph.Matrix, n int, criteria []string) *View {
	v := &View{matrix: m, n: n}
	for _, name := range criteria {
		if c := spectral.CriterionNamed(name); c != nil && c.Smoothed {
			v.cells = spectral.CellsFor(m, n)
		}
	}
	return v
}

// Summarise takes ascending, unscaled eigenvalues.
func (v *View) Summarise(spectrum []float64) *Summary {
	s, x := &Summary{Vector: make([]float64, v.n+featureWidth)}, featuresOf(spectrum, v.matrix)
	floats.ScaleTo(s.Values(), spectral.Scale(v.matrix, v.n), spectrum)
	*s.features() = x
	if v.cells != nil {
		s.masses = new(pooler).densitiesOf(s.Values(), v.n, v.cells)[0]
	}
	return s
}

// Values returns the scaled eigenvalues.
func (s *Summary) Values() []float64 { return s.Vector[:len(s.Vector)-featureWidth] }

func (s *Summary) features() *features { return (*features)(s.Vector[len(s.Vector)-featureWidth:]) }

func (s *Summary) form(c *spectral.Criterion) []float64 {
	if c.Smoothed {
		return s.masses
	}
	return s.Values()
}

// distanceFrom returns the distance from a graph to a reference in the criterion's form, which it may overwrite.
func (v *View) distanceFrom(c *spectral.Criterion, observed *Summary) func(reference []float64) float64 {
	var offset float64
	if c.Offset != nil {
		offset = c.Offset(observed.masses, v.cells)
	}
	return func(reference []float64) float64 {
		if c.Prepare != nil {
			c.Prepare(reference, v.cells)
		}
		return max(0, offset+c.Distance(observed.form(c), reference))
	}
}

// Between returns the distance from one graph to another.
func (v *View) Between(c *spectral.Criterion, observed, other *Summary) float64 {
	return v.distanceFrom(c, observed)(slices.Clone(other.form(c)))
}

// Compare returns the distance from a graph to the reference that a model's graphs make, and the mean distance from
// one of those to the reference that the others make.
func (v *View) Compare(c *spectral.Criterion, observed *Summary, graphs []*Summary) (distance, own float64) {
	const enough = 100
	count, tried := float64(len(graphs)), graphs[:min(enough, len(graphs))]
	share := count / max(1, count-1)
	if !c.Smoothed {
		var all []float64
		for _, g := range graphs {
			all = append(all, g.Values()...)
		}
		new(merger).mergeRuns(all, v.n)
		// Leaving a graph out of a mean of CDFs multiplies its gap to that mean by share.
		for _, g := range tried {
			own += share * c.Distance(g.Values(), all) / float64(len(tried))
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
		own += v.distanceFrom(c, g)(others) / float64(len(tried))
	}
	return v.distanceFrom(c, observed)(mean), own
}
