package component

import (
	"reflect"
	"testing"

	"specgrid/spectral/graph"
)

func TestSplit(t *testing.T) {
	g := &graph.Graph{N: 8}
	for _, e := range [][2]int{{6, 7}, {5, 1}, {3, 5}, {0, 4}} {
		g.Add(e[0], e[1])
	}
	want := []*graph.Graph{
		{N: 3, Edges: []graph.Edge{{U: 0, V: 2}, {U: 1, V: 2}}},
		{N: 2, Edges: []graph.Edge{{U: 0, V: 1}}},
		{N: 2, Edges: []graph.Edge{{U: 0, V: 1}}},
		{N: 1, Edges: []graph.Edge{}},
	}
	if got := Split(g); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := Split(new(graph.Graph)); len(got) != 0 {
		t.Errorf("the empty graph has %d components", len(got))
	}
}

func TestBridgeBetweenCliquesIsNotSampledAway(t *testing.T) {
	g := &graph.Graph{N: 400}
	for v := range g.N {
		for u := v / 200 * 200; u < v; u++ {
			g.Add(u, v)
		}
	}
	if got := len(Split(g)); got != 2 {
		t.Fatalf("%d components, want 2", got)
	}
	g.Add(0, 399)
	last := len(g.Edges) - 1
	g.Edges[1], g.Edges[last] = g.Edges[last], g.Edges[1]
	if got := Split(g); len(got) != 1 || got[0] != g {
		t.Errorf("%d components, want the graph itself", len(got))
	}
}
