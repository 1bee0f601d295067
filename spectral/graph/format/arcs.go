package format

import (
	"math"
	"slices"
	"strings"

	"specgrid/spectral/graph"
)

// direction is what a file says of an entry.
type direction int8

const (
	// unstated entries may list an edge at both its ends, so they are merged as arcs are.
	unstated direction = iota
	directed
	undirected
)

// directionOf reads the words of GraphML, GEXF and Gephi. Any other word leaves the direction as it is otherwise.
func directionOf(word string, otherwise direction) direction {
	switch {
	case strings.EqualFold(word, "directed"), word == "true", word == "1":
		return directed
	case strings.EqualFold(word, "undirected"), word == "mutual", word == "false", word == "0":
		return undirected
	}
	return otherwise
}

// entries holds what a file lists, until the graph is made of it.
type entries struct {
	// The lists have weights where the options use them. Two opposite arcs are never in the same list.
	edges, forward, backward graph.Graph
	// pairs counts the pairs of vertices that arcs join, and mutual those joined both ways.
	pairs, mutual int
}

func (e *entries) lists() [3]*graph.Graph { return [3]*graph.Graph{&e.edges, &e.forward, &e.backward} }

func (e *entries) size() int {
	return len(e.edges.Edges) + len(e.forward.Edges) + len(e.backward.Edges)
}

// listFor returns the list that takes an entry from u to v.
func (e *entries) listFor(u, v int, d direction) *graph.Graph {
	if d == undirected {
		return &e.edges
	}
	backward := uint64(v-u) >> 63 // without a branch, which rows in random order would defeat
	return [2]*graph.Graph{&e.forward, &e.backward}[backward]
}

// makeRoom lets a list take so many more entries, and returns the number of repeats that it merged to save memory.
// Once it must grow, it grows to the expected length or else doubles, which leaves less garbage than append does.
func (b *builder) makeRoom(list *graph.Graph, more, expected int) (merged int) {
	n, weighted := b.Graph.N, b.in.options.usesWeights()
	if list.N = n; !weighted && len(list.Edges) > n*n {
		merged = list.Simplify() // most must be repeats
	}
	if length := len(list.Edges); length+more > cap(list.Edges) {
		more = max(more, length, expected-length)
		if list.Edges = slices.Grow(list.Edges, more); weighted {
			list.Weights = slices.Grow(list.Weights, cap(list.Edges)-length)
		}
	}
	return merged
}

// renumber gives vertex v the number rank[v], and drops the entries of a vertex of rank -1.
func (e *entries) renumber(rank []int32) {
	for _, list := range e.lists() {
		for i, edge := range list.Edges {
			u, v := rank[edge.U], rank[edge.V]
			list.Edges[i] = graph.Edge{U: min(u, v), V: max(u, v)}
		}
		if slices.Contains(rank, -1) {
			list.KeepEdges(func(i int) bool { return list.Edges[i].U >= 0 })
		}
	}
}

// merge leaves one edge for each pair, in the order of Simplify. Undirected edges and the repeats of an arc add up,
// and two opposite arcs give their mean. If every pair cancels so, it gives their sizes instead.
func (e *entries) merge(n int) (merged *graph.Graph, antisymmetric bool) {
	for _, list := range e.lists() {
		list.N = n
	}
	e.forward.Simplify()
	e.backward.Simplify()
	arcs, reverses := e.forward, e.backward
	listed := len(arcs.Edges) + len(reverses.Edges)
	if antisymmetric = len(e.edges.Edges) == 0 && cancel(&arcs, &reverses); antisymmetric {
		for i, weight := range arcs.Weights {
			arcs.Weights[i], reverses.Weights[i] = math.Abs(weight), math.Abs(reverses.Weights[i])
		}
	}
	merged = union(&arcs, &reverses)
	if e.pairs, e.mutual = len(merged.Edges), e.mutual+listed-len(merged.Edges); len(e.edges.Edges) > 0 {
		merged.Edges, merged.Weights = append(e.edges.Edges, merged.Edges...), append(e.edges.Weights, merged.Weights...)
		merged.Simplify()
	}
	return merged, antisymmetric
}

// cancel reports whether each arc has a reverse of the opposite weight.
func cancel(arcs, reverses *graph.Graph) bool {
	const rounding = 1e-6
	opposite := func(x, y float64) bool { return x != 0 && math.Abs(x+y) <= rounding*math.Abs(x) }
	return len(arcs.Weights) > 0 && slices.EqualFunc(arcs.Weights, reverses.Weights, opposite) && slices.Equal(arcs.Edges, reverses.Edges)
}

// union merges two sorted lists, in the storage of the longer. An edge of both gets the mean of its weights.
func union(a, b *graph.Graph) *graph.Graph {
	if len(a.Edges) < len(b.Edges) {
		a, b = b, a
	}
	i, j := len(a.Edges)-1, len(b.Edges)-1
	edges, weights := append(a.Edges, b.Edges...), append(a.Weights, b.Weights...)
	// The merged list fills the storage from its end, and i+1 entries of a are left at its start.
	to := len(edges)
	for j >= 0 {
		from, at := b, j
		if to--; i >= 0 && edges[i].Rank() >= b.Edges[j].Rank() {
			if edges[i] == b.Edges[j] {
				if j--; weights != nil {
					a.Weights[i] = a.Weights[i]/2 + b.Weights[at]/2
				}
			}
			from, at, i = a, i, i-1
		} else {
			j--
		}
		if edges[to] = from.Edges[at]; weights != nil {
			weights[to] = from.Weights[at]
		}
	}
	if a.Edges = slices.Delete(edges, i+1, to); weights != nil {
		a.Weights = slices.Delete(weights, i+1, to)
	}
	return a
}

// remarkDirections follows the merging of the entries.
func (b *builder) remarkDirections() {
	oneWay, arcs := b.pairs-b.mutual, b.pairs+b.mutual
	switch {
	case b.FirstKind > 0 || arcs == 0:
	case b.hasDirected:
		b.remark("directions dropped: %d of %s (%.3g%%) had no reverse", oneWay, counted(arcs, "arc"), 100*float64(oneWay)/float64(arcs))
	case b.check != nil && !b.check.mirrored && (oneWay > 0 || b.check.isAsymmetric()):
		b.remark("the matrix is asymmetric, so directions were dropped: %d of %s (%.3g%%) had no reverse", oneWay, counted(arcs, "arc"), 100*float64(oneWay)/float64(arcs))
	}
}

// statedDirection reads the comments of KONECT and SNAP. SNAP's undirected graphs may list both ends of an edge.
func (t *table) statedDirection() direction {
	switch kind := t.konectKind(); {
	case kind == "sym":
		return undirected
	case kind == "asym", some(t.reader.comments, func(r row) bool { return strings.HasPrefix(r.cells[0], "# Directed") }):
		return directed
	}
	return unstated
}
