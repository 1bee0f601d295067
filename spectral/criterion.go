package spectral

import "slices"

// Criterion is a distance from an observed spectrum to a reference. It works on one of two forms:
// cell masses of the smoothed densities, or the sorted values themselves. Joining cells, or averaging
// blocks of sorted values, must never increase it: searches use that to skip references.
type Criterion struct {
	Name     string
	Smoothed bool
	// Prepare, if set, rewrites a reference's masses into the form that Distance and Rows take.
	Prepare func(masses []float64, cells Cells)
	// Offset, if set, is the part of the distance that depends on the observed masses alone.
	Offset func(masses []float64, cells Cells) float64
	// Distance is the rest. A reference of sorted values may be a whole multiple longer than observed.
	Distance func(observed, reference []float64) float64
	// Rows is Distance for len(out) references of the observed length, stored one after another.
	Rows func(out, observed, references []float64)
	// Least bounds Distance from below, for every reference whose entries lie between those of two others.
	// It takes the Distance to each of the two, and that across from the one to the other.
	Least func(toLow, toHigh, across float64) float64
}

var criteria = []*Criterion{l1Density, l1CDF, kl}

// Criteria lists every criterion.
func Criteria() []*Criterion { return slices.Clone(criteria) }

// CriterionNamed returns nil for an unknown name.
func CriterionNamed(name string) *Criterion {
	for _, c := range criteria {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Between returns the distance between two spectra of any lengths, each smoothed with its own bandwidth.
func (c *Criterion) Between(observed, reference []float64) float64 {
	if !c.Smoothed {
		return wasserstein(observed, reference)
	}
	return new(Comparer).Densities(c, Estimate(observed), Estimate(reference))
}
