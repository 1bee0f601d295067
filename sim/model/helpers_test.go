package model

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/spectral/graph"
)

// point is a model with values and a size, written like "er 60 p=0.1".
type point struct {
	model  *Model
	n      int
	values Values
}

func plainNumber(text string) (float64, error) { return strconv.ParseFloat(text, 64) }

func parsePoint(text string) (point, error) {
	words := strings.Fields(text)
	m, _ := Lookup(words[0])
	n, _ := strconv.Atoi(words[1])
	values, err := m.Parse(words[2:], plainNumber)
	return point{m, n, values}, err
}

// drawer returns a function that draws a numbered replicate. The graph is valid until the next call.
func drawer(t testing.TB, text string) func(replicate int) *graph.Graph {
	t.Helper()
	p, err := parsePoint(text)
	if err != nil {
		t.Fatal(text, err)
	}
	sampler, err := p.model.New(p.n, p.values)
	if err != nil {
		t.Fatal(text, err)
	}
	family := NewFamily(1, Observed, p.model, p.values, p.n)
	var stream Stream
	var g graph.Graph
	return func(replicate int) *graph.Graph {
		stream.Reset(family, replicate)
		if err := sampler.Sample(&stream, &g); err != nil {
			t.Fatal(text, err)
		}
		return &g
	}
}

func testStream() *Stream {
	var s Stream
	s.Reset(Family{}, 0)
	return &s
}

func checkSimple(t testing.TB, name string, g *graph.Graph) {
	t.Helper()
	seen := make(map[graph.Edge]bool, len(g.Edges))
	for _, e := range g.Edges {
		if e.U < 0 || e.U >= e.V || int(e.V) >= g.N || seen[e] {
			t.Fatalf("%s: bad or repeated edge %v", name, e)
		}
		seen[e] = true
	}
}

func edgeCount(g *graph.Graph) float64 { return float64(len(g.Edges)) }

func maxDegree(g *graph.Graph) float64 { return float64(slices.Max(g.Degrees(nil))) }

// commonNeighbors returns the off-diagonal entries of A², for u < v, and whether u and v are joined.
func commonNeighbors(g *graph.Graph, visit func(count int, joined bool)) {
	var m graph.Bits
	m.Load(g)
	for u := range g.N {
		for v := range u {
			count := 0
			for i, word := range m.Row(u) {
				count += bits.OnesCount64(word & m.Row(v)[i])
			}
			visit(count, m.Has(u, v))
		}
	}
}

func triangles(g *graph.Graph) float64 {
	total := 0
	commonNeighbors(g, func(count int, joined bool) {
		if joined {
			total += count
		}
	})
	return float64(total / 3)
}

func squares(g *graph.Graph) float64 {
	total := 0
	commonNeighbors(g, func(count int, _ bool) { total += count * (count - 1) / 2 })
	return float64(total / 2)
}

// moments returns the mean and standard deviation of a statistic.
func moments(draw func(int) *graph.Graph, samples int, statistic func(*graph.Graph) float64) (mean, sd float64) {
	values := make([]float64, samples)
	for i := range values {
		values[i] = statistic(draw(i))
	}
	return stat.MeanStdDev(values, nil)
}

func checkMean(t *testing.T, text string, samples int, statistic func(*graph.Graph) float64, want float64) {
	t.Helper()
	mean, sd := moments(drawer(t, text), samples, statistic)
	if se := sd / math.Sqrt(float64(samples)); !(math.Abs(mean-want) <= 4*se+1e-9) {
		t.Errorf("%s: mean %.6g ± %.2g, want %.6g", text, mean, se, want)
	}
}

// code packs a graph of up to 11 vertices into a bit for each pair.
type code uint64

func pairCode(u, v int) code { return 1 << (max(u, v)*(max(u, v)-1)/2 + min(u, v)) }

func encode(g *graph.Graph) code {
	var c code
	for _, e := range g.Edges {
		c |= pairCode(int(e.U), int(e.V))
	}
	return c
}

func (c code) degree(n, u int) int {
	degree := 0
	for v := range n {
		if v != u && c&pairCode(u, v) != 0 {
			degree++
		}
	}
	return degree
}

// checkDistribution compares how often each labelled graph is drawn with its chance, by Pearson's test.
func checkDistribution(t *testing.T, name string, draw func(int) *graph.Graph, samples int, chances map[code]float64) {
	t.Helper()
	counts := map[code]float64{}
	for i := range samples {
		c := encode(draw(i))
		if counts[c]++; chances[c] == 0 {
			t.Fatalf("%s: replicate %d is the impossible graph %b", name, i, c)
		}
	}
	// Rare graphs share one class.
	var chi2, classes, rareCount, rareWant float64
	for c, chance := range chances {
		if want := chance * float64(samples); want < 4 {
			rareCount, rareWant = rareCount+counts[c], rareWant+want
		} else {
			chi2, classes = chi2+(counts[c]-want)*(counts[c]-want)/want, classes+1
		}
	}
	chi2 += (rareCount - rareWant) * (rareCount - rareWant) / max(rareWant, 4)
	if p := (distuv.ChiSquared{K: classes}).Survival(chi2); !(p > 1e-4) {
		t.Errorf("%s: χ² = %.1f over %.0f graphs, p = %.2g", name, chi2, classes, p)
	}
}
