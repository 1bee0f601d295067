package model

import (
	"slices"
	"testing"

	"specgrid/spectral/graph"
	"specgrid/spectral/graph/component"
)

func TestBuiltModelsKeepConnectednessSidesAndEachVertexsDegree(t *testing.T) {
	for _, text := range []string{"er 300 p=0.007", "ba 200 power=1", "bm 300 sizes=100,200 within=0 between=0.015"} {
		network := drawer(t, text)(0)
		component.KeepLargest(network)
		base := Base{Graph: network, Connected: true, KeepJoined: true}
		for _, m := range append(OnNetworks(), TwoSidedER) {
			if base.Sides = component.Sides(network); !m.Built.TwoSided {
				base.Sides = nil
			} else if base.Sides == nil && m == TwoSidedER {
				continue
			}
			for _, g := range drawMany(t, m.Built.New(base, Values{"beta": {2}}), 5) {
				checkSimple(t, m.Name, g)
				crosses := base.Sides != nil && slices.ContainsFunc(g.Edges, func(e graph.Edge) bool { return base.Sides[e.U] == base.Sides[e.V] })
				keepsDegrees := m == TwoSidedER || m == cliques || slices.Equal(g.Degrees(nil), network.Degrees(nil))
				if component.Count(g) != 1 || len(g.Edges) != len(network.Edges) || crosses || !keepsDegrees || base.SharedEdges(g) > 0.7 {
					t.Errorf("%s on %s: %d components, %v shared, crosses %v, keeps degrees %v", m.Name, text, component.Count(g), base.SharedEdges(g), crosses, keepsDegrees)
				}
			}
		}
	}
}

func TestTwoSidedERIsUniform(t *testing.T) {
	// Vertices 0 and 1 are on one side. Of the 15 graphs with four edges, 12 leave no vertex isolated.
	network := &graph.Graph{N: 5, Edges: []graph.Edge{{U: 0, V: 2}, {U: 0, V: 3}, {U: 1, V: 3}, {U: 1, V: 4}}}
	for keepJoined, count := range map[bool]float64{false: 15, true: 12} {
		chances := map[code]float64{}
		for first := range 6 {
			for second := range first {
				g := &graph.Graph{N: 5}
				for pair := range 6 {
					if pair != first && pair != second {
						g.Add(pair%2, 2+pair/2)
					}
				}
				if !keepJoined || slices.Min(g.Degrees(nil)) > 0 {
					chances[encode(g)] = 1 / count
				}
			}
		}
		graphs := drawMany(t, TwoSidedER.Built.New(Base{Graph: network, Sides: component.Sides(network), KeepJoined: keepJoined}, nil), 3000)
		checkDistribution(t, "two-sided er", func(i int) *graph.Graph { return graphs[i] }, len(graphs), chances)
	}
}
