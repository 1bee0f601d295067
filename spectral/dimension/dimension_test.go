package dimension

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"specgrid/spectral/eigen/lanczos"
	"specgrid/spectral/graph"
	"specgrid/spectral/graph/format"
)

// torus returns the periodic lattice and the ascending eigenvalues of its normalized Laplacian, in closed form.
func torus(side, dimensions int) (*graph.Graph, []float64) {
	g := &graph.Graph{N: int(math.Round(math.Pow(float64(side), float64(dimensions))))}
	values := make([]float64, g.N)
	for v := range g.N {
		for stride := 1; stride < g.N; stride *= side {
			c := v / stride % side
			g.Add(v, v+((c+1)%side-c)*stride)
			values[v] += (1 - math.Cos(2*math.Pi*float64(c)/float64(side))) / float64(dimensions)
		}
	}
	slices.Sort(values)
	return g, values
}

// sparseGraph is a random tree with some more edges.
func sparseGraph(n, more int) *graph.Graph {
	random, g := rand.New(rand.NewPCG(1, 2)), &graph.Graph{N: n}
	for v := 1; v < n; v++ {
		g.Add(random.IntN(v), v)
	}
	for range more {
		v := 1 + random.IntN(n-1)
		g.Add(random.IntN(v), v)
	}
	g.Simplify()
	return g
}

// fitted returns the dimension of a spectrum, or 0.
func fitted(n int, eigenvalue func(rank int) float64) float64 {
	r := Result{Vertices: n}
	_ = r.fit(newWindow(n, DefaultCutoff), eigenvalue)
	return r.Dimension
}

func expect(t *testing.T, g *graph.Graph, vertices int, dimension float64) {
	t.Helper()
	got, err := Of(context.Background(), g)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%+v, reference %v", got, dimension)
	tolerance := 1e-3
	if got.Approximate {
		tolerance = 0.05 * dimension
	}
	if got.Vertices != vertices || got.Approximate != (vertices > ExactLimit) || !(math.Abs(got.Dimension-dimension) <= tolerance) {
		t.Errorf("got %+v, want %v on %d vertices", got, dimension, vertices)
	}
}

// The expected values come from an independent implementation in NumPy.
func TestLattices(t *testing.T) {
	for _, c := range []struct {
		side, dimensions int
		want             float64
	}{{10000, 1, 0.9702}, {100, 2, 1.9904}, {316, 2, 2.0148}, {22, 3, 3.0682}, {46, 3, 3.0701}} {
		g, values := torus(c.side, c.dimensions)
		if got := fitted(g.N, func(rank int) float64 { return values[rank-1] }); math.Abs(got-c.want) > 1e-4 {
			t.Errorf("the closed form of torus %d^%d gives %v, want %v", c.side, c.dimensions, got, c.want)
		}
		if g.N < 20000 || os.Getenv("SPECGRID_SLOW") != "" {
			expect(t, g, g.N, c.want)
		}
	}
}

func TestPublishedNetworks(t *testing.T) {
	const folder = "../../../shared/graphs"
	if _, err := os.Stat(folder); err != nil {
		t.Skip(err)
	}
	for _, c := range []struct {
		file     string
		vertices int
		want     float64
	}{
		{"powergrid.edgelist.txt", 4941, 1.7019},
		{"protein.edgelist.txt", 1647, 5.6422},
		{"metabolic.edgelist.txt", 1039, 5.7917},
		{"107.edges", 1034, 1.4836},
		{"road-euroroad.edges", 1039, 1.4351},
	} {
		t.Run(c.file, func(t *testing.T) {
			networks, err := format.ReadFile(filepath.Join(folder, c.file), format.Options{})
			if err != nil {
				t.Fatal(err)
			}
			expect(t, networks[0].Graph, c.vertices, c.want)
		})
	}
}

func TestLanczosFindsTheLowestEigenvalues(t *testing.T) {
	g, want := torus(12, 3)
	got := make([]float64, 300)
	if err := new(lanczos.Solver).Lowest(g, 1, got); err != nil {
		t.Fatal(err)
	}
	wrong := 0
	for i := range got {
		if math.Abs(got[i]-want[i]) > 1e-3*want[i]+1e-12 {
			wrong++
		}
	}
	// Only ranks where one repeated eigenvalue gives way to the next can be wrong.
	if wrong > len(got)/10 {
		t.Errorf("%d of %d eigenvalues are wrong", wrong, len(got))
	}
}

func TestEliminationCountsEigenvalues(t *testing.T) {
	lattice, _ := torus(12, 2)
	for _, g := range []*graph.Graph{sparseGraph(400, 0), sparseGraph(400, 120), lattice} {
		f, ok := planFactor(g)
		if !ok {
			t.Fatalf("%d vertices and %d edges were refused", g.N, len(g.Edges))
		}
		exact, err := all(context.Background(), g)
		if err != nil {
			t.Fatal(err)
		}
		for rank := 1; rank < g.N; rank++ {
			if low, high := exact(rank), exact(rank+1); high-low > 1e-6 {
				if got := f.countBelow(low + 0.4*(high-low)); got != rank {
					t.Fatalf("%d edges: counted %d eigenvalues, want %d", len(g.Edges), got, rank)
				}
			}
		}
	}
	if _, ok := planFactor(sparseGraph(5000, 20000)); ok {
		t.Error("an expander was accepted for elimination")
	}
}

func TestRefusals(t *testing.T) {
	star := func(n int) *graph.Graph {
		g := &graph.Graph{N: n}
		for v := 1; v < n; v++ {
			g.Add(0, v)
		}
		return g
	}
	scattered := sparseGraph(49, 10)
	scattered.N = 1000
	for _, c := range []struct {
		g    *graph.Graph
		want error
	}{{new(graph.Graph), ErrTooSmall}, {scattered, ErrTooSmall}, {sparseGraph(50, 10), nil}, {star(60), ErrFlat}, {star(6000), ErrFlat}} {
		if _, err := Of(context.Background(), c.g); !errors.Is(err, c.want) {
			t.Errorf("%d vertices: got %v, want %v", c.g.N, err, c.want)
		}
	}
}
