package spectral

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// blockKinds give the variance between blocks m ≤ k of count.
var blockKinds = map[string]func(m, k, count int, r *rand.Rand) float64{
	"equal":     func(m, k, _ int, _ *rand.Rand) float64 { return when(m == k, 1, 0.2) },
	"own":       func(m, k, _ int, r *rand.Rand) float64 { return when(m == k, r.Float64(), 0.3) },
	"weak":      func(m, k, count int, r *rand.Rand) float64 { return when(m == k, r.Float64(), 0.1/float64(count)) },
	"apart":     func(m, k, _ int, r *rand.Rand) float64 { return when(m == k, r.Float64(), 0) },
	"general":   func(_, _, _ int, r *rand.Rand) float64 { return 1e4 * r.Float64() },
	"sparse":    func(_, _, count int, r *rand.Rand) float64 { return when(r.IntN(count) < 4, r.Float64(), 0) },
	"chain":     func(m, k, count int, _ *rand.Rand) float64 { return when(k-m <= 1, float64(1+m)/float64(count), 0) },
	"two sides": func(m, k, _ int, r *rand.Rand) float64 { return when((m%3 == 0) != (k%3 == 0), r.Float64(), 0) },
	"hubs":      func(m, k, _ int, _ *rand.Rand) float64 { return 1 / float64((1+m)*(1+k)) },
}

func when(condition bool, a, b float64) float64 {
	if condition {
		return a
	}
	return b
}

func blockLawOf(kind string, count int) BlockLaw {
	r, l := rand.New(rand.NewPCG(1, 2)), BlockLaw{}
	for k := range count {
		l.Shares, l.Variances = append(l.Shares, when(kind == "equal", 1, 1+4*r.Float64())), append(l.Variances, make([]float64, count))
		for m := range k + 1 {
			v := blockKinds[kind](m, k, count, r)
			l.Variances[m][k], l.Variances[k][m] = v, v
		}
	}
	floats.Scale(1/floats.Sum(l.Shares), l.Shares)
	return l
}

func TestManyBlocksAgreeWithThePlainIteration(t *testing.T) {
	for kind := range blockKinds {
		l := blockLawOf(kind, 24)
		x := floats.Span(make([]float64, 100), -1.05*l.Radius(), 0.9*l.Radius())
		curve, err := l.Curve(t.Context(), x)
		if err != nil {
			t.Fatal(err)
		}
		for i := range x {
			if want := l.iterate(x[i]); !(max(math.Abs(curve[i]-want), math.Abs(l.At(x[i])-want)) <= 1e-4/l.Radius()) {
				t.Errorf("%s at %g: the curve has %g and At gives %g, want %g", kind, x[i], curve[i], l.At(x[i]), want)
			}
		}
	}
}

func TestAThousandEqualBlocksGiveASemicircle(t *testing.T) {
	points, weights := blockLawOf("equal", 1000).Atoms()
	want := Semicircle(0.001 + 0.999*0.2)
	for i, x := range points {
		if got := weights[i] / (points[1] - points[0]); !(math.Abs(got-want.At(x)) <= 1e-5) {
			t.Fatalf("the density at %g is %g, want %g", x, got, want.At(x))
		}
	}
}

// The second moment of the law is wᵀζw.
func TestManyBlocksHaveTheRightVariance(t *testing.T) {
	for kind, count := range map[string]int{"own": 1000, "weak": 300, "general": 300, "two sides": 3, "sparse": 30} {
		l := blockLawOf(kind, count)
		var got, want float64
		for m, row := range l.Variances {
			want += l.Shares[m] * floats.Dot(row, l.Shares)
		}
		points, weights := l.Atoms()
		for i, x := range points {
			got += weights[i] * x * x
		}
		if !(math.Abs(got/want-1) <= 1e-3) {
			t.Errorf("%s: the variance is %g, want %g", kind, got, want)
		}
	}
}

func TestABlockLawCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, _, err := blockLawOf("chain", 1000).AtomsContext(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
