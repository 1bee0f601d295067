package eigen

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"specgrid/spectral/graph"
)

// accuracy is a hundredth of the promised 1e-10·‖A‖.
const accuracy = 1e-12

func oracle(t *testing.T, n int, a []float64) []float64 {
	t.Helper()
	// gonum's own rescaling panics, so keep it away from extreme numbers.
	scale, scaled := max(slices.Max(a), -slices.Min(a)), make([]float64, len(a))
	for i, x := range a {
		if math.Abs(x) > 1e-30*scale {
			scaled[i] = x / scale
		}
	}
	var e mat.EigenSym
	if !e.Factorize(mat.NewSymDense(n, scaled), false) {
		t.Fatal("gonum did not converge")
	}
	values := e.Values(nil)
	floats.Scale(scale, values)
	return values
}

func checkClose(t *testing.T, name string, got, want []float64) {
	t.Helper()
	norm := max(-want[0], want[len(want)-1])
	for i := range want {
		if !(math.Abs(got[i]-want[i]) <= accuracy*norm) {
			t.Errorf("%s: eigenvalue %d is %g, want %g", name, i, got[i], want[i])
			return
		}
	}
}

func spectra(t testing.TB, s *Solver, m graph.Matrix, graphs ...*graph.Graph) [][]float64 {
	t.Helper()
	out := make([][]float64, len(graphs))
	for i, g := range graphs {
		out[i] = make([]float64, g.N)
	}
	if err := s.Spectra(graphs, m, out); err != nil {
		t.Fatal(err)
	}
	return out
}

func denseValues(t *testing.T, s *Solver, n int, a []float64) []float64 {
	t.Helper()
	out := make([]float64, n)
	if err := s.Dense(n, a, out); err != nil {
		t.Fatal(err)
	}
	return out
}

// everyMethod returns a solver for each kernel, and more that take the methods for large blocks at any size.
func everyMethod() map[string]*Solver {
	solvers := map[string]*Solver{}
	for _, k := range supported {
		narrow, wide := *k, *k
		narrow.directLimit, narrow.widePanelFrom = 0, math.MaxInt
		wide.directLimit, wide.widePanelFrom, wide.bisectFrom = 0, 0, 0
		solvers[k.name] = &Solver{kernels: k}
		solvers[k.name+"/panels-8"] = &Solver{kernels: &narrow}
		solvers[k.name+"/panels-16-bisection"] = &Solver{kernels: &wide}
	}
	return solvers
}

func checkGraph(t *testing.T, solvers map[string]*Solver, f family, n int, m graph.Matrix) {
	t.Helper()
	g := f.make(n, seeded(n))
	a := matrixOf(g, m)
	want := oracle(t, n, a)
	for name, s := range solvers {
		// The methods do not know which matrix they reduce, so one is enough for those that are forced.
		if name != s.kernels.name && m != graph.Adjacency {
			continue
		}
		name = fmt.Sprintf("%s, %s of %s, n=%d", name, m, f.name, n)
		checkClose(t, name, spectra(t, s, m, g)[0], want)
		// Dense merges no twins, so it meets the full rank deficiency.
		checkClose(t, name+", as a matrix", denseValues(t, s, n, a), want)
	}
}

func TestSmallGraphsAgreeWithGonum(t *testing.T) {
	solvers := everyMethod()
	for n := 1; n <= 70; n++ {
		for _, f := range families {
			for _, m := range graph.Matrices() {
				checkGraph(t, solvers, f, n, m)
			}
		}
	}
}

func TestLargerGraphsAgreeWithGonum(t *testing.T) {
	solvers := everyMethod()
	for i, f := range families {
		checkGraph(t, solvers, f, 100+3*i, graph.Laplacian)
		checkGraph(t, solvers, f, 165+i, graph.NormalizedLaplacian)
		checkGraph(t, solvers, f, 162+3*i, graph.Adjacency)
	}
	for i, m := range graph.Matrices() {
		checkGraph(t, solvers, dense, []int{385, 384, 601}[i], m)
		checkGraph(t, solvers, tree("tree", 1.1), 400, m)
	}
}

func TestSortValues(t *testing.T) {
	r := seeded(1)
	for name, draw := range map[string]func() float64{
		"spread":    r.NormFloat64,
		"equal":     func() float64 { return 3 },
		"clustered": func() float64 { return float64(r.IntN(3)) + 1e-15*r.NormFloat64() },
		"huge":      func() float64 { return math.MaxFloat64 * (2*r.Float64() - 1) },
		"subnormal": func() float64 { return 1e-320 * r.Float64() },
	} {
		for n := range bucketLimit + 3 {
			got := make([]float64, n)
			for i := range got {
				got[i] = draw()
			}
			want := slices.Sorted(slices.Values(got))
			if sortValues(got); !slices.Equal(got, want) {
				t.Fatalf("%d %s values are not sorted", n, name)
			}
		}
	}
}
