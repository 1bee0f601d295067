package spectral

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"
)

func TestJensenShannonMatchesQuadrature(t *testing.T) {
	a, b := []float64{-1, -0.4, 0, 0.3, 1.1}, []float64{-2, -0.1, 0.2, 0.9, 1.5, 3}
	density := func(points []float64, x float64) (sum float64) {
		for _, point := range points {
			sum += distuv.Normal{Mu: point, Sigma: Bandwidth(points)}.Prob(x) / float64(len(points))
		}
		return sum
	}
	want := quad.Fixed(func(x float64) float64 {
		f, g := density(a, x), density(b, x)
		return (f*math.Log(2*f/(f+g)) + g*math.Log(2*g/(f+g))) / 2
	}, -8, 8, 500, nil, 0)
	for _, c := range []struct{ got, want float64 }{
		{JensenShannon.Between(a, b), want}, {JensenShannon.Between(b, a), want},
		{JensenShannon.Between(a, a), 0}, {JensenShannon.Between(a, []float64{99, 100, 101}), math.Ln2},
	} {
		if !(math.Abs(c.got-c.want) <= 0.01*c.want) {
			t.Errorf("%v, want %v", c.got, c.want)
		}
	}
}
