package lanczos

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"specgrid/spectral/graph"
)

func TestBitsGiveTheSpectrumOfTheirEdges(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 7))
	// Of every 20 vertices, nine are in a dense part, nine in a sparse one and one in a small one.
	part := func(v int) int { return v%20/9 + v%20/19 }
	var s Solver
	var b graph.Bits
	for name, g := range map[string]*graph.Graph{
		"none": {}, "no edges": {N: 70}, "small": randomGraph(130, 0.5, 1), "dense": randomGraph(450, 0.8, 1), "sparse": randomGraph(450, 0.02, 1),
		"parts": where(1000, func(u, v int) bool {
			return part(u) == part(v) && random.Float64() < []float64{0.6, 0.02, 0.3, 0}[part(u)]
		}),
	} {
		for _, m := range graph.Matrices() {
			got := make([]float64, g.N)
			b.Load(g)
			if err := s.SpectrumOfBits(&b, m, 3, got); err != nil || !slices.Equal(got, new(Solver).mustSolve(t, g, m, 3)) {
				t.Errorf("%s, %s: the bits give another spectrum, or the error %v", name, m, err)
			}
		}
	}
	if s.SpectrumOfBits(&b, graph.Adjacency, 1, make([]float64, b.N+1)) == nil || s.SpectrumOfBits(&b, "signless", 1, make([]float64, b.N)) == nil {
		t.Error("a long output or an unknown matrix was accepted")
	}
}

// The complete graph on parts of c vertices has the eigenvalue n − c once, −c once for each further part, and otherwise 0.
func TestMomentsOfADenseGraphComeFromItsComplement(t *testing.T) {
	const n, parts = 2100, 3
	var r recurrence
	r.load(where(n, func(u, v int) bool { return u%parts != v%parts }), graph.Adjacency)
	words, got := slices.Clone(r.dense.words), r.extend(r.traces(), 0)
	for k := 1.0; k < 5; k++ {
		if want := math.Pow(n-n/parts, k) + (parts-1)*math.Pow(-n/parts, k); got[int(k)] != want {
			t.Errorf("moment %v is %v, want %v", k, got[int(k)], want)
		}
	}
	if !slices.Equal(r.dense.words, words) {
		t.Error("counting changed the matrix")
	}
}

func TestBulkOnlyStopsEarlyJustWhereTheLawIsExact(t *testing.T) {
	const n = 1024
	random := rand.New(rand.NewPCG(8, 9))
	for name, c := range map[string]struct {
		g     *graph.Graph
		early bool
	}{
		"dense":  {randomGraph(n, 0.3, 9), true},
		"denser": {randomGraph(n, 0.9, 9), true},
		"blocks": {where(n, func(u, v int) bool { return random.Float64() < []float64{0.6, 0.3}[(v-u)%2] }), true},
		"sparse": {randomGraph(n, 0.004, 2), false},
		"uneven": {where(n, func(u, v int) bool { return random.Float64() < float64(u*v)/(n*n)+0.01 }), false},
		"tree":   {preferentialTree(n), false},
		"cube":   {where(n, func(u, v int) bool { return bits.OnesCount(uint(u^v)) == 1 }), false},
	} {
		s := Solver{BulkOnly: true}
		got := s.mustSolve(t, c.g, graph.Adjacency, 1)
		if !c.early {
			if !slices.Equal(got, new(Solver).mustSolve(t, c.g, graph.Adjacency, 1)) {
				t.Errorf("%s: BulkOnly changed the spectrum", name)
			}
			continue
		}
		want := exactSpectrum(t, c.g, graph.Adjacency)
		if s.recurrence.steps >= fewestSmoothSteps || math.Abs(got[n-1]-want[n-1]) > 1e-9*want[n-1] {
			t.Errorf("%s: the largest is %v after %d steps, want %v", name, got[n-1], s.recurrence.steps, want[n-1])
		}
		if distance := floats.Distance(got, want, 1) / n / stat.StdDev(want[:n-2], nil); distance > 0.005 {
			t.Errorf("%s: the Wasserstein distance is %.4f sd", name, distance)
		}
	}
}

// The Tracy-Widom law of the orthogonal ensemble has the mean −1.2065 and the sd 1.268.
func TestDrawnEdgesFollowTracyAndWidom(t *testing.T) {
	const n, centre, radius = 1000, 3, 10
	law, values := smoothLaw{centre: centre, radius: radius}, make([]float64, n)
	pieces, _ := jacobi{}.measure(centre, radius/2)
	quantiles(pieces, n, values)
	random := rand.New(rand.NewPCG(10, 11))
	var beyond []float64
	for range 400 {
		bottom, top := law.drawEdges(values, random)
		beyond = append(beyond, centre-radius-bottom.values[0], top.values[0]-centre-radius)
	}
	floats.Scale(math.Pow(n, 2.0/3)/(radius/2), beyond)
	if mean, sd := stat.MeanStdDev(beyond, nil); math.Abs(mean+1.2065) > 0.15 || math.Abs(sd-1.268) > 0.12 {
		t.Errorf("the mean is %.3f and the sd %.3f", mean, sd)
	}
}
