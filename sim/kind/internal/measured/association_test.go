package measured

import (
	"math"
	"math/rand/v2"
	"testing"
)

func associated(x, y []float64) association {
	first, second := &column{values: x}, &column{values: y}
	first.sort()
	second.sort()
	return associate(first, second)
}

func TestSpearmanWithTiesAndGaps(t *testing.T) {
	// The ranks of the five whole pairs are 1, 2, 3, 4, 5 and 1, 2, 3.5, 5, 3.5.
	a := associated([]float64{1, 2, math.NaN(), 3, 4, 2.5, 5}, []float64{5, 6, 0, 7, 8, math.NaN(), 7})
	if a.count != 5 || math.Abs(a.spearman-8/math.Sqrt(95)) > 1e-12 {
		t.Errorf("got %+v", a)
	}
	if a := associated([]float64{1, 2, 3, 4}, []float64{3, 3 + 4e-16, 3 + 9e-16, 3 + 2e-15}); !math.IsNaN(a.spearman) || a.information != 0 {
		t.Errorf("rounding errors were ranked: %+v", a)
	}
}

func TestNormalPairsHaveTheirKnownAssociation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(count int, r float64) association {
		x, y := make([]float64, count), make([]float64, count)
		for i := range x {
			x[i] = random.NormFloat64()
			y[i] = math.Exp(r*x[i] + math.Sqrt(1-r*r)*random.NormFloat64())
		}
		return associated(x, y)
	}
	for _, r := range []float64{0, -0.5, 0.8} {
		spearman, information := 6/math.Pi*math.Asin(r/2), -math.Log(1-r*r)/2
		if a := draw(20_000, r); math.Abs(a.spearman-spearman) > 0.02 || math.Abs(a.information-information) > 0.005+0.06*information {
			t.Errorf("r = %v: got %v and %v, want %v and %v", r, a.spearman, a.information, spearman, information)
		}
		covered := 0
		for range 1000 {
			if a := draw(40, r); a.interval.Low <= spearman && spearman <= a.interval.High {
				covered++
			}
		}
		if covered < 930 || covered > 975 {
			t.Errorf("r = %v: %d of 1000 intervals cover", r, covered)
		}
	}
}
