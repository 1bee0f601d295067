package eigen

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"specgrid/spectral/graph"
)

func symmetric(n int, entry func(i, j int) float64) []float64 {
	a := make([]float64, n*n)
	for i := range n {
		for j := range i + 1 {
			x := entry(i, j)
			a[i*n+j], a[j*n+i] = x, x
		}
	}
	return a
}

func tridiagonal(diagonal, beside func(i int) float64) func(i, j int) float64 {
	return func(i, j int) float64 {
		switch i - j {
		case 0:
			return diagonal(i)
		case 1:
			return beside(i)
		}
		return 0
	}
}

func TestAwkwardMatrices(t *testing.T) {
	r, solvers := seeded(1), everyMethod()
	one := func(int) float64 { return 1 }
	for _, c := range []struct {
		name  string
		entry func(i, j int) float64
	}{
		{"normal", func(_, _ int) float64 { return r.NormFloat64() }},
		{"huge", func(_, _ int) float64 { return 1e300 * r.NormFloat64() }},
		{"tiny", func(_, _ int) float64 { return 1e-300 * r.NormFloat64() }},
		{"wild", func(_, _ int) float64 { return math.Ldexp(r.NormFloat64(), -r.IntN(1000)) }},
		{"rank one", func(i, j int) float64 { return float64((i + 1) * (j + 1)) }},
		{"Hilbert", func(i, j int) float64 { return 1 / float64(i+j+1) }},
		{"graded down", func(i, j int) float64 { return math.Ldexp(r.NormFloat64(), -2*(i+j)) }},
		{"graded up", func(i, j int) float64 { return math.Ldexp(r.NormFloat64(), 2*(i+j)) }},
		{"near identity", tridiagonal(one, func(int) float64 { return 1e-13 * r.Float64() })},
		{"zero diagonal", tridiagonal(func(int) float64 { return 0 }, func(i int) float64 { return math.Ldexp(1, -i%3*20) })},
		{"glued Wilkinson", tridiagonal(func(i int) float64 { return math.Abs(float64(i%21 - 10)) },
			func(i int) float64 { return max(float64(min(i%21, 1)), 1e-9) })},
		{"small integers", tridiagonal(func(int) float64 { return float64(r.IntN(3) - 1) }, one)},
	} {
		for _, n := range []int{2, 3, 7, 21, 63, 130} {
			a := symmetric(n, c.entry)
			want := oracle(t, n, a)
			for name, s := range solvers {
				checkClose(t, fmt.Sprintf("%s, %s, n=%d", name, c.name, n), denseValues(t, s, n, a), want)
			}
		}
	}
}

// A cycle's power has a closed form, which reaches bandwidths and orders where gonum is slow.
func TestBandsAgainstClosedForm(t *testing.T) {
	for _, c := range []struct{ n, reach int }{{700, 1}, {500, 7}, {500, 15}, {2410, 11}} {
		g := joined(c.n, func(u, v int) bool { return min(v-u, c.n+u-v) <= c.reach })
		want := make([]float64, c.n)
		for i := range want {
			for d := 1; d <= c.reach; d++ {
				want[i] += 2 * math.Cos(2*math.Pi*float64(i*d)/float64(c.n))
			}
		}
		slices.Sort(want)
		for _, k := range supported {
			checkClose(t, fmt.Sprint(k.name, c), spectra(t, &Solver{kernels: k}, graph.Adjacency, g)[0], want)
		}
	}
}

func TestStructureChoosesTheMethod(t *testing.T) {
	for name, want := range map[string]struct {
		method method
		order  int
	}{
		"star": {alreadyTridiagonal, 2}, "path": {alreadyTridiagonal, 700}, "ring": {narrowBand, 700},
		"complete-multipartite": {oneStage, 4}, "three-parts": {oneStage, 233}, "bipartite": {bipartite, 700},
		"dense": {twoStage, 700},
	} {
		f := families[slices.IndexFunc(families, func(f family) bool { return f.name == name })]
		var s Solver
		spectra(t, &s, graph.Adjacency, f.make(700, seeded(1)))
		if s.block.method != want.method || s.block.n != want.order {
			t.Errorf("%s: method %d at order %d, want %v", name, s.block.method, s.block.n, want)
		}
	}
}

func TestBadInputIsRefused(t *testing.T) {
	var s Solver
	pair := func(u, v int32) []*graph.Graph { return []*graph.Graph{{N: 2, Edges: []graph.Edge{{U: u, V: v}}}} }
	out := [][]float64{make([]float64, 2)}
	for name, err := range map[string]error{
		"loop":           s.Spectra(pair(1, 1), graph.Adjacency, out),
		"missing vertex": s.Spectra(pair(0, 2), graph.Adjacency, out),
		"negative":       s.Spectra(pair(-1, 1), graph.Adjacency, out),
		"negative end":   s.Spectra(pair(0, -1), graph.Adjacency, out),
		"reversed":       s.Spectra(pair(1, 0), graph.Adjacency, out),
		"unknown matrix": s.Spectra(pair(0, 1), "other", out),
		"no room":        s.Spectra(pair(0, 1), graph.Adjacency, nil),
		"short room":     s.Spectra(pair(0, 1), graph.Adjacency, [][]float64{{0}}),
		"short matrix":   s.Dense(2, []float64{1}, out[0]),
		"NaN":            s.Dense(2, []float64{math.NaN(), 0, 0, 1}, out[0]),
		"infinity":       s.Dense(2, []float64{1, 0, 0, math.Inf(-1)}, out[0]),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	checkClose(t, "after errors", spectra(t, &s, graph.Adjacency, pair(0, 1)...)[0], []float64{-1, 1})
	spectra(t, &s, graph.Adjacency, &graph.Graph{})
	denseValues(t, &s, 0, nil)
}
