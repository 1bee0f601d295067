package embedding

import (
	"context"
	"encoding/csv"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"specgrid/spectral/graph"
	"specgrid/spectral/graph/format"
	"specgrid/spectral/vector/cpu"
)

// sparseGraph is a random tree with n/2 more edges. Weights, if it has them, are powers of 3.
func sparseGraph(n int, weighted bool) *graph.Graph {
	random, g := rand.New(rand.NewPCG(1, 2)), &graph.Graph{N: n}
	for v := 1; v < n; v++ {
		g.Add(random.IntN(v), v)
		if v%2 == 0 {
			g.Add(random.IntN(v), v)
		}
	}
	g.Simplify()
	for range g.Edges {
		if weighted {
			g.Weights = append(g.Weights, []float64{1, 3, 9, 27, 81}[random.IntN(5)])
		}
	}
	return g
}

// similarities returns 0.15 · (I − 0.85 · D⁻¹A)⁻¹.
func similarities(t *testing.T, g *graph.Graph) *mat.Dense {
	a, s := mat.NewDense(g.N, g.N, nil), new(mat.Dense)
	for i, e := range g.Edges {
		w := 1.0
		if g.Weights != nil {
			w = g.Weights[i]
		}
		a.Set(int(e.U), int(e.V), w)
		a.Set(int(e.V), int(e.U), w)
	}
	s.Apply(func(u, v int, w float64) float64 {
		if u == v {
			return 1 / 0.15
		}
		return -0.85 / 0.15 * w / mat.Sum(a.RowView(u))
	}, a)
	if err := s.Inverse(s); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestStepsFollowPageRankAndNegativesAreUniform(t *testing.T) {
	const n, batches = 12, 4000
	for _, weighted := range []bool{false, true} {
		g := sparseGraph(n, weighted)
		c, want := newChain(g), similarities(t, g)
		s := &sampler{chain: c, aliases: c.aliases(), random: rand.New(rand.NewPCG(3, 4))}
		// The first quarter of a batch would hold the longest walks if they were not shuffled.
		const used = batch / 4
		var counts [targets][n][n]float64
		before := [targets]int{0, 0, 2, 3}
		for range batches {
			s.draw()
			for _, step := range s.steps[:used] {
				for k := range targets {
					counts[k][step[before[k]]][step[k+1]]++
				}
			}
		}
		for k := range targets {
			chiSquare := 0.0
			for cell := range n * n {
				u, v, expected := cell/n, cell%n, float64(batches*used)/(n*n)
				if k == 0 {
					expected *= n * want.At(u, v)
				}
				chiSquare += math.Pow(counts[k][u][v]-expected, 2) / expected
			}
			if chiSquare > 215 {
				t.Errorf("weighted %v, target %d: χ² = %.0f on 143 degrees of freedom", weighted, k, chiSquare)
			}
		}
	}
}

func TestDivergenceMatchesDenseAlgebra(t *testing.T) {
	const n = 43
	points := randomPoints(make([]point, n))
	w := mat.NewDense(n, dimensions, nil)
	w.Apply(func(v, i int, _ float64) float64 { return float64(points[v][i]) }, w)
	var softmax mat.Dense
	softmax.Mul(w, w.T())
	softmax.Apply(func(_, _ int, x float64) float64 { return math.Exp(x) }, &softmax)
	for _, weighted := range []bool{false, true} {
		g := sparseGraph(n, weighted)
		s := similarities(t, g)
		s.Apply(func(u, v int, p float64) float64 {
			return p * math.Log(p*mat.Sum(softmax.RowView(u))/softmax.At(u, v))
		}, s)
		for _, kernel := range cpu.Supported() {
			got, err := divergence(context.Background(), newPageRank(newChain(g), kernel), points, sources(n, 1))
			if want := mat.Sum(s) / n; err != nil || !(math.Abs(got/want-1) < 2e-5) {
				t.Errorf("weighted %v, %v: got %v, %v, want %v", weighted, kernel, got, err, want)
			}
		}
	}
}

func TestALargeGraphIsSampledThroughout(t *testing.T) {
	chosen := sources(10*MaxSources, 1)
	slices.Sort(chosen)
	if median := chosen[len(chosen)/2]; len(slices.Compact(chosen)) != MaxSources || math.Abs(float64(median)/MaxSources-5) > 0.3 {
		t.Errorf("%d sources with the median %d", len(chosen), median)
	}
}

func TestResultDependsOnTheSeedAndTheLargestComponentAlone(t *testing.T) {
	measure := func(g *graph.Graph, seed uint64) Result {
		result, err := Training{300, cpu.AVX512}.Of(context.Background(), g, seed)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	g := sparseGraph(60, true)
	want := measure(g, 1)
	slices.Reverse(g.Edges)
	slices.Reverse(g.Weights)
	g.N, g.Edges, g.Weights = 63, append(g.Edges, graph.Edge{U: 60, V: 61}, graph.Edge{U: 0, V: 60}), append(g.Weights, 1, 0)
	if got := measure(g, 1); got != want || got.Vertices != 60 || measure(g, 2) == want {
		t.Errorf("got %v, want %v, and another for another seed", got, want)
	}
}

func TestRefusals(t *testing.T) {
	long := &graph.Graph{N: MaxVertices + 1}
	for v := 1; v < long.N; v++ {
		long.Add(v-1, v)
	}
	edge := []graph.Edge{{U: 0, V: 1}}
	for g, want := range map[*graph.Graph]error{
		{}: ErrNoEdges, {N: 5}: ErrNoEdges, long: ErrTooLarge,
		{N: 2, Edges: edge}:                         nil,
		{N: 2, Edges: edge, Weights: []float64{0}}:  ErrNoEdges,
		{N: 2, Edges: edge, Weights: []float64{-1}}: graph.ErrNegativeWeight,
	} {
		if _, err := Of(context.Background(), g, 1); !errors.Is(err, want) {
			t.Errorf("%d vertices, weights %v: got %v, want %v", g.N, g.Weights, err, want)
		}
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer cancel()
	for _, steps := range []int{math.MaxInt32, 0} {
		if _, err := (Training{StepsPerVertex: steps}).Of(ctx, sparseGraph(100, false), 1); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%d steps: got %v", steps, err)
		}
	}
}

// The expected values are those of the authors' program. All of them take five minutes.
func TestPublishedNetworks(t *testing.T) {
	const shared = "../../../shared"
	file, err := os.Open(filepath.Join(shared, "reference", "embedding.csv"))
	if err != nil || cpu.Level() == cpu.Go {
		t.Skip("this needs the networks and a vector kernel")
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	if os.Getenv("SPECGRID_SLOW") == "" {
		rows = rows[:2]
	}
	for _, row := range rows[1:] {
		networks, err := format.ReadFile(filepath.Join(shared, row[0]), format.Options{})
		if err != nil {
			t.Fatal(err)
		}
		want, _ := strconv.ParseFloat(row[4], 64)
		got, err := Of(context.Background(), networks[0].Graph, 1)
		if err != nil || strconv.Itoa(got.Vertices) != row[1] || !(math.Abs(got.KL/want-1) <= 0.1) {
			t.Errorf("got %+v, %v, want %v", got, err, row)
		}
	}
}
