package dimension

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"specgrid/spectral/eigen/lanczos"
	"specgrid/spectral/graph"
)

// logNormal gives g weights around unit whose logarithms have that sd.
func logNormal(g *graph.Graph, unit, sd float64) *graph.Graph {
	random := rand.New(rand.NewPCG(3, 4))
	g.Weights = make([]float64, len(g.Edges))
	for i := range g.Weights {
		g.Weights[i] = unit * math.Exp(sd*random.NormFloat64())
	}
	return g
}

// A torus with one weight along each axis has its eigenvalues in closed form.
func TestWeightedTorus(t *testing.T) {
	for _, side := range []int{30, 75} {
		for _, unit := range []float64{1e-8, 1e8} {
			g, _ := torus(side, 2)
			var values []float64
			for v := range g.N {
				g.Weights = append(g.Weights, unit, 30*unit)
				angle := 2 * math.Pi / float64(side)
				values = append(values, 1-(math.Cos(angle*float64(v%side))+30*math.Cos(angle*float64(v/side)))/31)
			}
			slices.Sort(values)
			want := fitted(g.N, func(rank int) float64 { return values[rank-1] })
			expect(t, g, g.N, want)
		}
	}
}

func TestApproximateWeightedDimensionsMatchExactOnes(t *testing.T) {
	for _, c := range []struct {
		g         *graph.Graph
		thin      bool
		tolerance float64
	}{
		{logNormal(sparseGraph(1200, 0), 1e-8, 2), true, 0.002},
		{logNormal(sparseGraph(1200, 100), 1e8, 3), true, 0.002},
		{logNormal(sparseGraph(1200, 5000), 1e-8, 1), false, 0.05},
		{logNormal(sparseGraph(1200, 5000), 1e8, 2), false, 0.05},
	} {
		if _, thin := planFactor(c.g); thin != c.thin {
			t.Fatalf("%d edges take the other method", len(c.g.Edges))
		}
		want, err := Of(context.Background(), c.g)
		eigenvalue, lowestErr := lowest(context.Background(), c.g, newWindow(c.g.N, DefaultCutoff))
		if err != nil || lowestErr != nil {
			t.Fatal(err, lowestErr)
		}
		if got := fitted(c.g.N, eigenvalue); !(math.Abs(got/want.Dimension-1) <= c.tolerance) {
			t.Errorf("%d edges: got %v, want %v", len(c.g.Edges), got, want.Dimension)
		}
	}
}

func TestAnEdgeOfWeightZeroJoinsNothing(t *testing.T) {
	g := logNormal(sparseGraph(200, 50), 1, 1)
	want, _ := Of(context.Background(), g)
	g.N, g.Edges, g.Weights = 201, append(g.Edges, graph.Edge{U: 0, V: 200}), append(g.Weights, 0)
	if got, err := Of(context.Background(), g); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func TestWeightedRefusals(t *testing.T) {
	if _, err := Of(context.Background(), logNormal(sparseGraph(100, 0), -1, 1)); !errors.Is(err, graph.ErrNegativeWeight) {
		t.Errorf("negative weights gave %v", err)
	}
	for _, n := range []int{500, ExactLimit + 1} {
		if _, err := Of(context.Background(), logNormal(sparseGraph(n, 0), 1, 15)); !errors.Is(err, ErrUnresolved) {
			t.Errorf("a tree of %d vertices gave %v", n, err)
		}
	}
	if err := new(lanczos.Solver).Lowest(logNormal(sparseGraph(500, 0), 1, 15), 1, make([]float64, 11)); !errors.Is(err, ErrUnresolved) {
		t.Errorf("the Lanczos method gave %v", err)
	}
}
