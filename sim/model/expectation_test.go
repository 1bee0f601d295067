package model

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"specgrid/spectral/graph"
)

func TestEdgeCountsMatchClosedForms(t *testing.T) {
	ball := func(r float64) float64 { return 4 * math.Pi * r * r * r / 3 }
	for text, want := range map[string]float64{
		"er 3000 p=0.001":                 0.001 * pairs(3000),
		"er 131 p=0.77":                   0.77 * pairs(131),
		"grg 300 r=0.1":                   (math.Pi*0.01 - 8*0.001/3 + 0.0001/2) * pairs(300),
		"geometric 200 r=0.1 dimension=1": (0.2 - 0.01) * pairs(200),
		"geometric 300 r=0.2 dimension=3": (ball(0.2) - 1.5*math.Pi*math.Pow(0.2, 4) + 1.6*math.Pow(0.2, 5) - math.Pow(0.2, 6)/6) * pairs(300),
		"torus 200 r=0.1 dimension=1":     0.2 * pairs(200),
		"torus 200 r=0.2":                 math.Pi * 0.04 * pairs(200),
		"torus 300 r=0.2 dimension=3":     ball(0.2) * pairs(300),
		"torus 100 r=0.5 dimension=4":     math.Pi * math.Pi / 32 * pairs(100),

		"bm 300 sizes=100,200 within=0.5,0.01 between=0.1":           0.5*pairs(100) + 0.01*pairs(200) + 0.1*100*200,
		"sbm 200 blocks=4 within=0.5 between=0.1":                    (0.5/4 + 0.1*3/4) * pairs(200),
		"sgbm 200 r_within=0.2 r_between=0.1 within=0.5 between=0.8": 2*pairs(100)*0.4*0.5 + 100*100*0.2*0.8,
	} {
		checkMean(t, text, 500, edgeCount, want)
		p, _ := parsePoint(text)
		if got := p.model.Edges(p.n, p.values); math.Abs(got-want) > 1e-9*want {
			t.Errorf("%s: Edges = %g, want %g", text, got, want)
		}
	}
}

func TestTrianglesOnTheCircle(t *testing.T) {
	// Three points of a circle are pairwise closer than r < 1/3 with probability 3r².
	checkMean(t, "torus 60 r=0.15 dimension=1", 2000, triangles, 3*0.15*0.15*60*59*58/6)
	checkMean(t, "sgbm 60 r_within=0.15 r_between=0.3 within=0.5 between=0", 2000, triangles, 2*0.125*3*0.15*0.15*30*29*28/6)
}

func TestTreeLeaves(t *testing.T) {
	// A new vertex is childless, and ends the childlessness of a given vertex with probability (1+a)/total.
	const n, a = 500, 1.5
	want := 1.0
	for v := 1.0; v < n; v++ {
		want += 1 - want*(1+a)/(v-1+v*(1+a))
	}
	checkMean(t, "pa-tree 500 a=1.5", 2000, func(g *graph.Graph) float64 {
		parents := map[int32]bool{}
		for _, e := range g.Edges {
			parents[e.U] = true
		}
		return float64(g.N - len(parents))
	}, want)
}

func TestChungLuPowerLaw(t *testing.T) {
	const n, mean = 400, 6
	weights := make(Value, n)
	for v := range weights {
		weights[v] = math.Pow(float64(v+1), -1/1.5)
	}
	scale := n * mean / sum(weights)
	for _, u := range []int{0, 20, n - 1} {
		want := 0.0
		for v, w := range weights {
			if v != u {
				want += min(1, scale*scale*w*weights[u]/(n*mean))
			}
		}
		checkMean(t, "chung-lu 400 degrees=6 exponent=2.5", 500, func(g *graph.Graph) float64 { return float64(g.Degrees(nil)[u]) }, want)
	}
}

// The cells only save time: the graph is the one that comparing all pairs gives.
func TestCellsFindEveryClosePair(t *testing.T) {
	stream := testStream()
	var g graph.Graph
	for _, torus := range []bool{false, true} {
		for dimension := 1; dimension <= 4; dimension++ {
			for _, r := range []float64{0.02, 0.125, 0.19, 0.24, 0.4, 0.9} {
				const n = 520
				s := newSpace(n, dimension, r, torus)
				if err := s.Sample(stream, &g); err != nil {
					t.Fatal(err)
				}
				var got graph.Bits
				got.Load(&g)
				count := 0
				for v := range n {
					for u := range v {
						square := 0.0
						for axis := range dimension {
							gap := math.Abs(s.drawn[axis*n+u] - s.drawn[axis*n+v])
							if torus && gap > 0.5 {
								gap = 1 - gap
							}
							square += gap * gap
						}
						if square < r*r {
							count++
						}
						if got.Has(u, v) != (square < r*r) {
							t.Fatalf("torus %v, dimension %d, r = %g: wrong about %d and %d", torus, dimension, r, u, v)
						}
					}
				}
				if count != len(g.Edges) {
					t.Fatalf("torus %v, dimension %d, r = %g: %d edges for %d close pairs", torus, dimension, r, len(g.Edges), count)
				}
			}
		}
	}
}

// The chain of dr must agree with another algorithm from another start: the edge switches of fixed-degree.
// Short cycles are what a circulant start would leave behind.
func TestRegularChainIsLongEnough(t *testing.T) {
	for _, c := range []struct{ n, d int }{{40, 19}, {63, 6}, {200, 3}} {
		const samples = 1000
		text := fmt.Sprintf("dr %d d=%d", c.n, c.d)
		switched := fmt.Sprintf("fixed-degree %d %s", c.n, fixedDegree.Format(Values{"degrees": slices.Repeat(Value{float64(c.d)}, c.n)}))
		for name, statistic := range map[string]func(*graph.Graph) float64{"triangles": triangles, "4-cycles": squares} {
			mean, sd := moments(drawer(t, text), samples, statistic)
			wantMean, wantSD := moments(drawer(t, switched), samples, statistic)
			if math.Abs(mean-wantMean) > 4*math.Hypot(sd, wantSD)/math.Sqrt(samples) || math.Abs(sd-wantSD) > 0.15*wantSD {
				t.Errorf("%s: %s have mean %.2f and sd %.2f, want %.2f and %.2f", text, name, mean, sd, wantMean, wantSD)
			}
		}
	}
}
