package graph

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// drawEdges returns a graph whose edges may repeat, dense or far sparser than its vertices.
func drawEdges(t *rapid.T) *Graph {
	g := &Graph{N: rapid.SampledFrom([]int{2, 7, 40, 100_000}).Draw(t, "n")}
	for range rapid.IntRange(0, 60).Draw(t, "edges") {
		u := rapid.IntRange(0, g.N-2).Draw(t, "u")
		g.Add(u, rapid.IntRange(u+1, g.N-1).Draw(t, "v"))
	}
	return g
}

func TestSimplifyKeepsEachEdgeOnceInOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, set := drawEdges(t), map[Edge]bool{}
		for _, e := range g.Edges {
			set[e] = true
		}
		repeats := len(g.Edges) - len(set)
		if removed := g.Simplify(); removed != repeats || len(g.Edges) != len(set) {
			t.Fatalf("removed %d and kept %d, want %d and %d", removed, len(g.Edges), repeats, len(set))
		}
		for i, e := range g.Edges {
			if !set[e] || i > 0 && slices.Compare([]int32{g.Edges[i-1].U, g.Edges[i-1].V}, []int32{e.U, e.V}) >= 0 {
				t.Fatalf("edge %d is new or out of order in %v", i, g.Edges)
			}
		}
	})
}

func TestDropIsolatedKeepsOrder(t *testing.T) {
	g := &Graph{N: 7, Edges: []Edge{{4, 5}, {1, 4}}}
	if kept := g.DropIsolated(); !slices.Equal(kept, []int{1, 4, 5}) || g.N != 3 || !slices.Equal(g.Edges, []Edge{{1, 2}, {0, 1}}) {
		t.Errorf("kept %v, leaving %v", kept, g)
	}
}

func TestDropKeepsTheWeightsOfTheOtherEdges(t *testing.T) {
	g := &Graph{N: 5, Edges: []Edge{{0, 1}, {0, 2}, {1, 3}, {2, 3}}, Weights: []float64{2, 3, 5, 7}}
	kept := g.Drop([]int{1, 1})
	if !slices.Equal(kept, []int{0, 2, 3, 4}) || g.N != 4 || !slices.Equal(g.Edges, []Edge{{0, 1}, {1, 2}}) || !slices.Equal(g.Weights, []float64{3, 7}) {
		t.Errorf("kept %v, leaving %v", kept, g)
	}
}

func TestBinaryFormIgnoresEdgeOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := drawEdges(t).Sorted()
		shuffled := &Graph{N: g.N, Edges: rapid.Permutation(g.Edges).Draw(t, "order")}
		want, _ := g.MarshalBinary()
		got, err := shuffled.MarshalBinary()
		if err != nil || !bytes.Equal(got, want) {
			t.Fatalf("got %x, %v, want %x", got, err, want)
		}
		var back Graph
		if err := back.UnmarshalBinary(got); err != nil || back.N != g.N || !slices.Equal(back.Edges, g.Edges) {
			t.Fatalf("read back %v, %v, want %v", back, err, g)
		}
	})
}

// Stored studies know their graphs by the hash of these bytes.
const storedPath = "SGG\x01\x03\x02\x01\x04"

func TestBinaryFormIsStable(t *testing.T) {
	got, err := (&Graph{N: 3, Edges: []Edge{{1, 2}, {0, 1}}}).MarshalBinary()
	if err != nil || string(got) != storedPath {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestDamagedBinaryFormIsRefused(t *testing.T) {
	for name, data := range map[string]string{
		"later version": "SGG\x03\x03\x00",
		"no weights":    storedWeightedPath[:8],
		"half a weight": storedWeightedPath[:len(storedWeightedPath)-4],
		"NaN weight":    storedWeightedPath[:len(storedWeightedPath)-2] + "\xff\xff",
		"cut short":     storedPath[:len(storedPath)-1],
		"trailing byte": storedPath + "\x01",
		"loop":          "SGG\x01\x03\x01\x04",
		"repeated edge": "SGG\x01\x03\x02\x01\x00",
		"beyond n":      "SGG\x01\x03\x02\x05\x05",
		"padded number": "SGG\x01\x83\x00\x00",
		"huge n":        "SGG\x01\xff\xff\xff\xff\x0f\x00",
	} {
		if err := new(Graph).UnmarshalBinary([]byte(data)); err == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}

func FuzzBinary(f *testing.F) {
	f.Add([]byte(storedPath))
	f.Add([]byte(storedWeightedPath))
	f.Fuzz(func(t *testing.T, data []byte) {
		var g Graph
		if g.UnmarshalBinary(data) != nil {
			return
		}
		if again, err := g.MarshalBinary(); err != nil || !bytes.Equal(again, data) {
			t.Fatalf("%x came back as %x, %v", data, again, err)
		}
	})
}
