// Package graph holds simple undirected graphs.
package graph

import (
	"math/bits"
	"slices"
)

// Edge joins two distinct vertices, with U < V.
type Edge struct{ U, V int32 }

// Graph is a simple undirected graph on the vertices 0 … N-1. Edges lists each edge once, in any order.
type Graph struct {
	N     int
	Edges []Edge
	// Weights is nil in an unweighted graph. Otherwise it holds a finite weight for each of Edges.
	// An edge of weight 0 is listed like any other, but joins nothing in a matrix or a component.
	Weights []float64
}

// Reset makes g the empty, unweighted graph on n vertices and keeps its storage.
func (g *Graph) Reset(n int) {
	g.N, g.Edges, g.Weights = n, g.Edges[:0], nil
}

// Add joins u and v in an unweighted graph. The caller ensures that they differ and are not joined yet.
func (g *Graph) Add(u, v int) {
	g.Edges = append(g.Edges, Edge{int32(min(u, v)), int32(max(u, v))})
}

// AddWord is Add for u and first+i, for each bit i of word. They must be above u.
func (g *Graph) AddWord(u, first int, word uint64) {
	before, count := len(g.Edges), bits.OnesCount64(word)
	if before+count > cap(g.Edges) {
		g.Edges = slices.Grow(g.Edges, count)
	}
	g.Edges = g.Edges[:before+count]
	added := g.Edges[before:]
	for i := range added {
		added[i] = Edge{int32(u), int32(first + bits.TrailingZeros64(word))}
		word &= word - 1
	}
}

// Degrees counts the edges at each vertex, in the storage of buffer if that is large enough.
func (g *Graph) Degrees(buffer []int32) []int32 {
	degrees := append(buffer[:0], make([]int32, g.N)...)
	for _, e := range g.Edges {
		degrees[e.U]++
		degrees[e.V]++
	}
	return degrees
}
