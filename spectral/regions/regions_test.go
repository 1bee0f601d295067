package regions

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"specgrid/spectral/graph"
)

func TestAgainstMatrixPowers(t *testing.T) {
	const n = 75
	random := rand.New(rand.NewPCG(1, 2))
	for _, p := range []float64{0, 0.08, 0.9} {
		for _, scale := range []float64{0, 1e-90, 1, 1e90} { // 0 stands for no weights.
			g, a := &graph.Graph{N: n}, mat.NewSymDense(n, nil)
			for u := range n {
				for v := range u {
					if random.Float64() < p {
						g.Add(u, v)
						if a.SetSym(u, v, 1); scale != 0 {
							a.SetSym(u, v, random.NormFloat64())
							g.Weights = append(g.Weights, scale*a.At(u, v))
						}
					}
				}
			}
			got, want := Features(g), make([]float64, 4*n)
			if scale != 0 {
				floats.Scale(1/scale, got)
			}
			for k := 1; k <= 4; k++ {
				var power mat.Dense
				power.Pow(a, k)
				for v := range n {
					want[4*v+k-1] = math.Copysign(math.Pow(math.Abs(power.At(v, v)), 1/float64(k)), power.At(v, v))
					if k == 1 {
						want[4*v] = floats.Sum(power.RawRowView(v))
					}
				}
			}
			if !floats.EqualApprox(got, want, 1e-10) {
				t.Errorf("at density %g and scale %g, got %v, want %v", p, scale, got[:8], want[:8])
			}
		}
	}
}
