package graph

import (
	"cmp"
	"slices"
)

// Simplify sorts the edges by U and then V, keeps one of each repeated edge and returns how many it removed. The
// weights of repeats add up. Its memory is in proportion to the edges, however many vertices there are.
func (g *Graph) Simplify() (removed int) {
	before := len(g.Edges)
	if g.Weights == nil {
		sortByEdge(g.Edges, g.N, func(e Edge) Edge { return e })
		g.Edges = slices.Compact(g.Edges)
		return before - len(g.Edges)
	}
	type weighted struct {
		Edge
		weight float64
	}
	list := make([]weighted, before)
	for i, e := range g.Edges {
		list[i] = weighted{e, g.Weights[i]}
	}
	sortByEdge(list, g.N, func(w weighted) Edge { return w.Edge })
	g.Edges, g.Weights = g.Edges[:0], g.Weights[:0]
	for i, w := range list {
		if i > 0 && w.Edge == list[i-1].Edge {
			g.Weights[len(g.Weights)-1] += w.weight
		} else {
			g.Edges, g.Weights = append(g.Edges, w.Edge), append(g.Weights, w.weight)
		}
	}
	return before - len(g.Edges)
}

// sortByEdge sorts by U and then V, and keeps the order of repeats.
func sortByEdge[T any](list []T, n int, edge func(T) Edge) {
	if len(list) < n/8 {
		// A counter for each vertex would cost far more than the edges do.
		slices.SortStableFunc(list, func(a, b T) int { return cmp.Compare(edge(a).rank(), edge(b).rank()) })
		return
	}
	scratch, nextU, nextV := make([]T, len(list)), make([]int32, n+1), make([]int32, n+1)
	for _, item := range list {
		e := edge(item)
		nextU[e.U+1]++
		nextV[e.V+1]++
	}
	for v := range n {
		nextU[v+1] += nextU[v]
		nextV[v+1] += nextV[v]
	}
	for _, item := range list {
		next := &nextV[edge(item).V]
		scratch[*next] = item
		*next++
	}
	for _, item := range scratch {
		next := &nextU[edge(item).U]
		list[*next] = item
		*next++
	}
}

func (e Edge) rank() int64 { return int64(e.U)<<32 | int64(e.V) }

// Sorted returns a copy of g with its edges sorted by U and then V.
func (g *Graph) Sorted() *Graph {
	sorted := &Graph{N: g.N, Edges: slices.Clone(g.Edges), Weights: slices.Clone(g.Weights)}
	sorted.Simplify()
	return sorted
}

// InOrder is Sorted for callers that only read: it returns g itself if that is sorted already.
func (g *Graph) InOrder() *Graph {
	for i := 1; i < len(g.Edges); i++ {
		if g.Edges[i-1].rank() >= g.Edges[i].rank() {
			return g.Sorted()
		}
	}
	return g
}
