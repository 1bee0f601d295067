package dimension

import (
	"context"
	"math"
	"testing"

	"specgrid/spectral/graph"
)

// grid returns the lattice without wrap-around.
func grid(side, dimensions int) *graph.Graph {
	g := &graph.Graph{N: int(math.Round(math.Pow(float64(side), float64(dimensions))))}
	for v := range g.N {
		for stride := 1; stride < g.N; stride *= side {
			if v/stride%side+1 < side {
				g.Add(v, v+stride)
			}
		}
	}
	return g
}

// These are the figures of docs/large-graphs.md, on which an independent implementation in NumPy agrees.
func TestBiasOnSmallLattices(t *testing.T) {
	for _, c := range []struct {
		side, dimensions int
		open, periodic   float64
	}{{1000, 1, 0.78, 0.91}, {32, 2, 1.29, 2.34}, {10, 3, 1.88, 3.83}} {
		wrapped, _ := torus(c.side, c.dimensions)
		for g, want := range map[*graph.Graph]float64{grid(c.side, c.dimensions): c.open, wrapped: c.periodic} {
			if got, err := Of(context.Background(), g); err != nil || math.Abs(got.Dimension-want) > 0.005 {
				t.Errorf("%d^%d with %d edges: got %v, %v, want %v", c.side, c.dimensions, len(g.Edges), got.Dimension, err, want)
			}
		}
	}
}

// With 100 whole ranks there is no interpolation, so the line is a plain regression on the closed form.
func TestCutoffChoosesThePointsAndTheLine(t *testing.T) {
	g, values := torus(20, 2)
	got, err := Below(context.Background(), g, 0.25)
	if err != nil || got.Cutoff != 0.25 || len(got.Shares) != 99 {
		t.Fatalf("got %+v, %v", got, err)
	}
	var sum, moment float64
	for i, share := range got.Shares {
		if math.Abs(share*400-float64(i+2)) > 1e-9 || math.Abs(got.Eigenvalues[i]-values[i+1]) > 1e-12 {
			t.Fatalf("point %d is (%v, %v)", i, share, got.Eigenvalues[i])
		}
		residual := math.Log(values[i+1] / got.Fitted(share))
		sum, moment = sum+residual, moment+residual*math.Log(share)
	}
	if !(math.Abs(sum)+math.Abs(moment) < 1e-8) {
		t.Errorf("the normal equations miss by %v and %v", sum, moment)
	}
	if got, _ := Below(context.Background(), g, 1e-300); got.Cutoff != 10.0/400 {
		t.Errorf("the least cutoff is %v, want ten eigenvalues", got.Cutoff)
	}
	for _, cutoff := range []float64{0, -1, 1.01, math.NaN()} {
		if _, err := Below(context.Background(), g, cutoff); err == nil {
			t.Errorf("the cutoff %v was accepted", cutoff)
		}
	}
}

func TestApproximateMethodsFollowTheCutoff(t *testing.T) {
	for _, lattice := range [][2]int{{6000, 1}, {75, 2}, {18, 3}} {
		g, values := torus(lattice[0], lattice[1])
		for _, cutoff := range []float64{0.001, 0.1, 1} {
			want := Result{Vertices: g.N}
			_ = want.fit(newWindow(g.N, cutoff), func(rank int) float64 { return values[rank-1] })
			got, err := Below(context.Background(), g, cutoff)
			if err != nil || !got.Approximate || !(math.Abs(got.Dimension/want.Dimension-1) <= 0.05) {
				t.Errorf("torus %v, cutoff %v: got %v, %v, want %v", lattice, cutoff, got.Dimension, err, want.Dimension)
			}
		}
	}
}
