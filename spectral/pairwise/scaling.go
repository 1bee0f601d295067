package pairwise

import (
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Axis is one axis of a classical scaling.
type Axis struct {
	Coordinates []float64
	// Squares is the eigenvalue of G, and the sum of the squared coordinates.
	Squares float64
}

// Scale returns the two leading axes, each with its largest coordinate positive. It takes subspace iteration,
// as the full decomposition in gonum's mds costs N³.
func (m *Matrix) Scale() (axes [2]Axis, err error) {
	const width, mostRounds, tolerance = 8, 300, 1e-9
	random := rand.New(rand.NewPCG(1, 1))
	block := mat.NewDense(min(width, m.N), m.N, nil)
	block.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, block)
	for round := 1; ; round++ {
		// The singular vectors are an orthonormal basis even where G has a low rank.
		var svd mat.SVD
		var basis mat.Dense
		if !svd.Factorize(block, mat.SVDThinV) {
			return axes, errors.New("the map of the distances did not converge")
		}
		svd.VTo(&basis)
		vectors := make([][]float64, block.RawMatrix().Rows)
		for k := range vectors {
			vectors[k] = centred(mat.Col(nil, k, &basis))
		}
		for k, product := range m.Products(vectors) {
			block.SetRow(k, centred(product))
		}
		// Once the basis has settled, its vectors are the eigenvectors in order.
		worst := 0.0
		for k := range axes {
			value := max(0, floats.Dot(vectors[k], block.RawRowView(k)))
			worst = max(worst, floats.Distance(floats.ScaleTo(make([]float64, m.N), value, vectors[k]), block.RawRowView(k), 2))
			floats.Scale(math.Copysign(math.Sqrt(value), floats.Max(vectors[k])+floats.Min(vectors[k])), vectors[k])
			axes[k] = Axis{vectors[k], value}
		}
		if worst <= tolerance*axes[0].Squares || round == mostRounds {
			return axes, nil
		}
	}
}

func centred(x []float64) []float64 {
	floats.AddConst(-stat.Mean(x, nil), x)
	return x
}
