package model

import (
	"math"

	"specgrid/spectral/graph"
)

// pairs returns the number of pairs among n vertices.
func pairs(n int) float64 { return float64(n * (n - 1) / 2) }

// start empties g and makes room for that many edges.
func start(g *graph.Graph, n, edges int) {
	g.Edges = resize(g.Edges, edges)
	g.Reset(n)
}

// roomFor returns an edge count that independent pairs with that expectation exceed about once in 10⁹ graphs.
func roomFor(n int, expected float64) int {
	return int(min(pairs(n), expected+6*math.Sqrt(expected)+16))
}

// resize returns a slice of length n with any content, in the storage of s if that is large enough.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}

// edge returns the edge between two distinct vertices.
func edge(u, v int32) graph.Edge { return graph.Edge{U: min(u, v), V: max(u, v)} }

// relabel renames each vertex v of g to names[v].
func relabel(g *graph.Graph, names []int32) {
	for i, e := range g.Edges {
		g.Edges[i] = edge(names[e.U], names[e.V])
	}
}

// inverse returns the names that undo a relabelling.
func inverse(names []int32) []int32 {
	former := make([]int32, len(names))
	for v, name := range names {
		former[name] = int32(v)
	}
	return former
}

// sortByKey lists the indices of keys in order, stably. Those with key k end up at order[first[k]:first[k+1]].
// first has two more entries than there are different keys.
func sortByKey(order, first, keys []int32) {
	clear(first)
	for _, k := range keys {
		first[k+2]++
	}
	for k := 2; k < len(first); k++ {
		first[k] += first[k-1]
	}
	for i, k := range keys {
		order[first[k+1]] = int32(i)
		first[k+1]++
	}
}
