package spectral_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/spectral"
)

func times(unit float64, values []float64) []float64 {
	return floats.ScaleTo(make([]float64, len(values)), unit, values)
}

func TestTheUnitOfTheWeightsDoesNotMatter(t *testing.T) {
	blurred := slices.Clone(named(t, "star-30"))
	floats.Add(blurred[1:29], normal(2, 28, 1e-15))
	other := normal(1, 50, 0.3)
	for _, values := range [][]float64{normal(3, 40, 1), blurred} {
		for _, unit := range []float64{1e-200, 1e-8, 1e-5, 1e5, 1e8, 1e100} {
			check := func(name string, got, want float64) {
				if !(math.Abs(got-want) <= 1e-9*math.Abs(want)) {
					t.Errorf("in units of %g, %s is %v, want %v", unit, name, got, want)
				}
			}
			scaled := times(unit, values)
			check("the bandwidth", spectral.Bandwidth(scaled)/unit, spectral.Bandwidth(values))
			check("the entropy", spectral.Estimate(scaled).Entropy()-math.Log(unit), spectral.Estimate(values).Entropy())
			l1 := spectral.CriterionNamed("l1-density")
			check("l1-density", l1.Between(scaled, times(unit, other)), l1.Between(values, other))
			if x, _ := spectral.Estimate(scaled).Outline(); !slices.IsSorted(x) || len(x) > 1000 {
				t.Errorf("in units of %g, the outline has %d points or is out of order", unit, len(x))
			}
		}
	}
}

// The floor of kl is absolute, so its value does depend on the unit.
func TestKLFollowsItsDefinitionInAnyUnit(t *testing.T) {
	for _, unit := range []float64{1e-8, 1, 1e8} {
		a, b := times(unit, normal(1, 30, 1)), times(unit, normal(2, 30, 0.15))
		density := func(points []float64, x float64) float64 {
			return mixture(points, spectral.Bandwidth(points), func(n distuv.Normal) float64 { return n.Prob(x) })
		}
		var want float64
		for _, x := range floats.Span(make([]float64, 2001), -10*unit, 10*unit) {
			f := density(a, x)
			want += 0.01 * unit * f * math.Log((f+1e-12)/(density(b, x)+1e-12))
		}
		if got := spectral.CriterionNamed("kl").Between(a, b); !(math.Abs(got/want-1) <= 0.002) {
			t.Errorf("in units of %g, kl is %v, want %v", unit, got, want)
		}
	}
}
