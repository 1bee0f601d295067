// Package component splits a graph into its connected components.
package component

import (
	"cmp"
	"slices"

	"specgrid/spectral/graph"
)

// Split returns the components of g, largest first and otherwise in the order of their first vertices.
// Each numbers its vertices from 0 in their order in g. A connected g is returned itself.
// An edge of weight 0 joins nothing, and is left out if its ends lie in different components.
func Split(g *graph.Graph) []*graph.Graph {
	f := forestOf(g)
	if f.trees == 1 {
		return []*graph.Graph{g}
	}

	graphs := make([]graph.Graph, 0, f.trees)
	owner, number := make([]int32, g.N), make([]int32, g.N)
	for v := range int32(g.N) {
		if root := f.root(v); root == v {
			owner[v] = int32(len(graphs))
			graphs = append(graphs, graph.Graph{})
		} else {
			owner[v] = owner[root]
		}
		number[v] = int32(graphs[owner[v]].N)
		graphs[owner[v]].N++
	}
	counts := make([]int, len(graphs))
	for _, e := range g.Edges {
		counts[owner[e.U]]++
	}
	components, storage := make([]*graph.Graph, len(graphs)), make([]graph.Edge, len(g.Edges))
	weights := make([]float64, len(g.Weights))
	for i, count := range counts {
		components[i], graphs[i].Edges, storage = &graphs[i], storage[:0:count], storage[count:]
		if g.Weights != nil {
			graphs[i].Weights, weights = weights[:0:count], weights[count:]
		}
	}
	for i, e := range g.Edges {
		if owner[e.U] != owner[e.V] {
			continue
		}
		part := &graphs[owner[e.U]]
		part.Add(int(number[e.U]), int(number[e.V]))
		if g.Weights != nil {
			part.Weights = append(part.Weights, g.Weights[i])
		}
	}
	slices.SortStableFunc(components, func(a, b *graph.Graph) int { return cmp.Compare(b.N, a.N) })
	return components
}

// Count returns the number of components.
func Count(g *graph.Graph) int { return forestOf(g).trees }

// Labels returns for each vertex the first vertex of its component.
func Labels(g *graph.Graph) []int32 {
	f := forestOf(g)
	for v := range int32(g.N) {
		f.parent[v] = f.root(v)
	}
	return f.parent
}

// KeepLargest drops all but the first component of Split, as graph.Graph.Drop does.
func KeepLargest(g *graph.Graph) (kept []int) {
	labels, sizes := Labels(g), make([]int, g.N)
	for _, label := range labels {
		sizes[label]++
	}
	var others []int
	largest := int32(slices.Index(sizes, slices.Max(sizes)))
	for v, label := range labels {
		if label != largest {
			others = append(others, v)
		}
	}
	return g.Drop(others)
}

// forest is a union-find structure in which the root of a tree is its first vertex.
type forest struct {
	parent []int32
	trees  int
}

func forestOf(g *graph.Graph) *forest {
	f := &forest{make([]int32, g.N), g.N}
	for v := range f.parent {
		f.parent[v] = int32(v)
	}
	// A thin sample of a dense graph's edges nearly always connects it already.
	stride := max(1, len(g.Edges)/(16*g.N+1))
	f.join(g, stride)
	if stride > 1 {
		f.join(g, 1)
	}
	return f
}

func (f *forest) root(v int32) int32 {
	for f.parent[v] != v {
		f.parent[v] = f.parent[f.parent[v]]
		v = f.parent[v]
	}
	return v
}

func (f *forest) join(g *graph.Graph, stride int) {
	for i := 0; i < len(g.Edges) && f.trees > 1; i += stride {
		if u, v := f.root(g.Edges[i].U), f.root(g.Edges[i].V); u != v && (g.Weights == nil || g.Weights[i] != 0) {
			f.parent[max(u, v)] = min(u, v)
			f.trees--
		}
	}
}
