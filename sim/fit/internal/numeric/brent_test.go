package numeric

import (
	"math"
	"testing"
)

func TestBrentReachesItsTolerance(t *testing.T) {
	for name, f := range map[string]func(float64) float64{
		"kink":   func(x float64) float64 { return math.Abs(x - 0.3) },
		"smooth": func(x float64) float64 { return math.Pow(math.Sin(x-0.3), 2) },
		"edge":   func(x float64) float64 { return x },
	} {
		low := map[bool]float64{true: 0.3}[name == "edge"]
		if x, _ := Brent(f, low, 1, 0.9, f(0.9)); math.Abs(x-0.3) > 2e-8 {
			t.Errorf("%s: minimum at %v", name, x)
		}
	}
}
