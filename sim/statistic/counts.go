package statistic

import "specgrid/spectral/graph"

// Edges counts the edges, whatever their weights.
var Edges = &Statistic{
	Name: "edges", Doc: "The number of edges.",
	New: plain(func(in Input, _ int) float64 { return float64(len(in.Graph.Edges)) }),
}

// Density ignores weights, and is undefined for a single vertex.
var Density = &Statistic{
	Name: "density", Doc: "The share of all pairs of vertices that are joined.",
	New: plain(func(in Input, _ int) float64 { return float64(len(in.Graph.Edges)) / pairs(in.Graph.N) }),
}

// Components counts isolated vertices too. An edge of weight 0 joins nothing, as in the matrices.
var Components = &Statistic{
	Name: "components", Doc: "The number of connected components.",
	New: func(int) Measure {
		var lists graph.Lists
		var seen []bool
		var stack []int32
		return func(in Input) (count float64, _ error) {
			lists.Load(in.Graph)
			seen = append(seen[:0], make([]bool, in.Graph.N)...)
			for first := range seen {
				if seen[first] {
					continue
				}
				count++
				for seen[first], stack = true, append(stack, int32(first)); len(stack) > 0; {
					u := int(stack[len(stack)-1])
					stack = stack[:len(stack)-1]
					for i, v := range lists.Of(u) {
						if !seen[v] && (lists.Weights == nil || lists.WeightsOf(u)[i] != 0) {
							seen[v], stack = true, append(stack, v)
						}
					}
				}
			}
			return count, nil
		}
	},
}

func pairs(n int) float64 { return float64(n) * float64(n-1) / 2 }
