package model

import (
	"slices"
	"testing"

	"specgrid/spectral/graph"
)

func TestTheDefaultConventionChangesNoKey(t *testing.T) {
	for _, texts := range [][2]string{{"ba 30 power=1", "ba 30 power=1 offset=1"}, {"ws 30 p=0.2", "ws 30 p=0.2 ends=2"}} {
		if !slices.Equal(drawer(t, texts[0])(0).Edges, drawer(t, texts[1])(0).Edges) {
			t.Errorf("%s and %s draw different graphs", texts[0], texts[1])
		}
	}
}

func TestTheOffsetIsAddedToEachWeight(t *testing.T) {
	// The fourth vertex meets the degrees 2, 1 and 1, and makes a star if it joins the first.
	star := func(g *graph.Graph) float64 { return maxDegree(g) - 2 }
	checkMean(t, "ba 4 power=1 offset=0", 20_000, star, 2.0/4)
	checkMean(t, "ba 4 power=1 offset=3", 20_000, star, 5.0/13)
}

func TestWithOneEndEachVertexKeepsItsOwnEdges(t *testing.T) {
	draw := drawer(t, "ws 40 p=1 neighbors=3 ends=1")
	for replicate := range 50 {
		if least := slices.Min(draw(replicate).Degrees(nil)); least < 3 {
			t.Fatalf("a vertex has %d edges", least)
		}
	}
	// A triangle of the ring stays if none of its three edges moves. Chance adds a few.
	checkMean(t, "ws 600 p=0.2 ends=1", 20, triangles, 600*0.8*0.8*0.8+5)
}
