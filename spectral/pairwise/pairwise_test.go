package pairwise

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/mds"
)

// cloud returns the l1 distances between random points.
func cloud(n int, random *rand.Rand) *Matrix {
	points := make([][]float64, n)
	for i := range points {
		points[i] = []float64{3 * random.NormFloat64(), 2 * random.NormFloat64(), random.NormFloat64()}
	}
	return New(n, func(i, j int) float64 { return floats.Distance(points[i], points[j], 1) })
}

func TestFormsAndProductsEqualThePlainSums(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, n := range []int{2, 37, 512, 513, 1100} {
		m, vectors, forms := cloud(n, random), make([][]float64, 3), make([]float64, 3)
		for k := range vectors {
			for range n {
				vectors[k] = append(vectors[k], random.NormFloat64())
			}
			centred(vectors[k])
		}
		m.Forms(forms, vectors)
		for k, product := range m.Products(vectors) {
			want := make([]float64, n)
			for i := range n {
				for j := range n {
					want[i] -= m.At(i, j) * vectors[k][j] / 2
				}
			}
			if form := floats.Dot(want, vectors[k]); !floats.EqualApprox(product, want, 1e-9) || math.Abs(forms[k]/form-1) > 1e-10 {
				t.Errorf("n = %d: the form is %v, want %v; or the products differ", n, forms[k], form)
			}
		}
	}
}

func TestScalingMatchesGonum(t *testing.T) {
	for _, n := range []int{3, 8, 9, 80} {
		m, roots := cloud(n, rand.New(rand.NewPCG(2, uint64(n)))), mat.NewSymDense(n, nil)
		for i := range n {
			for j := range i {
				roots.SetSym(i, j, math.Sqrt(m.At(i, j)))
			}
		}
		var want mat.Dense
		_, values := mds.TorgersonScaling(&want, make([]float64, n), roots)
		axes, err := m.Scale()
		if err != nil {
			t.Fatal(err)
		}
		for k, axis := range axes {
			column := mat.Col(nil, k, &want)
			floats.Scale(math.Copysign(1, floats.Dot(column, axis.Coordinates)), column)
			if math.Abs(axis.Squares/values[k]-1) > 1e-9 || floats.Distance(axis.Coordinates, column, 2) > 1e-6 {
				t.Errorf("n = %d, axis %d: %v, want %v and %v", n, k, axis, column, values[k])
			}
		}
	}
}

func TestTwoKindsOfItemLieOnOneAxis(t *testing.T) {
	for _, apart := range []float64{0, 4} {
		axes, err := New(10, func(i, j int) float64 { return apart * float64((i+j)%2) }).Scale()
		gap := math.Abs(axes[0].Coordinates[0] - axes[0].Coordinates[1])
		if err != nil || !(math.Abs(gap-math.Sqrt(apart)) < 1e-9 && floats.Norm(axes[1].Coordinates, 2) < 1e-6) {
			t.Errorf("%v apart: %v, %v", apart, axes, err)
		}
	}
}
