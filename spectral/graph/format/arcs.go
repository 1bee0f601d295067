package format

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"specgrid/spectral/graph"
)

// arc is an entry of the file, from one vertex to another.
type arc struct {
	from, to int32
	weight   float64
}

func (a arc) edge() graph.Edge { return graph.Edge{U: min(a.from, a.to), V: max(a.from, a.to)} }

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
	// Where weights are used, arcs and edges hold the entries; edges are those stated to be undirected.
	arcs, edges []arc
	// Otherwise plain holds the pairs: undirected edges, arcs to a later vertex, and arcs to an earlier one.
	plain [3]graph.Graph
	// pairs counts the pairs of vertices that arcs join, and mutual those joined both ways.
	pairs, mutual int
}

func (e *entries) size() int {
	return len(e.arcs) + len(e.edges) + len(e.plain[0].Edges) + len(e.plain[1].Edges) + len(e.plain[2].Edges)
}

// addPlain returns the number of repeats that it merged to save memory.
func (e *entries) addPlain(u, v, n int, d direction) (merged int) {
	g := &e.plain[0]
	if d != undirected {
		if g = &e.plain[1]; u > v {
			g = &e.plain[2]
		}
	}
	if g.N = n; len(g.Edges) == cap(g.Edges) && len(g.Edges) > n*n {
		merged = g.Simplify() // most must be repeats
	} else if len(g.Edges) == cap(g.Edges) {
		// Doubling leaves less garbage than the small steps that append takes for large slices.
		g.Edges = slices.Grow(g.Edges, len(g.Edges))
	}
	g.Add(u, v)
	return merged
}

// renumber gives vertex v the number rank[v], and drops the entries of a vertex of rank -1.
func (e *entries) renumber(rank []int32) {
	for _, list := range []*[]arc{&e.arcs, &e.edges} {
		kept := (*list)[:0]
		for _, a := range *list {
			if from, to := rank[a.from], rank[a.to]; from >= 0 && to >= 0 {
				kept = append(kept, arc{from, to, a.weight})
			}
		}
		*list = kept
	}
	// Two opposite arcs stay in different lists, which is all that mergePlain needs.
	for i := range e.plain {
		g := &e.plain[i]
		edges := g.Edges
		g.Edges = edges[:0]
		for _, edge := range edges {
			if u, v := rank[edge.U], rank[edge.V]; u >= 0 && v >= 0 {
				g.Add(int(u), int(v))
			}
		}
	}
}

// mergePlain leaves one edge for each pair, in the order of Simplify.
func (e *entries) mergePlain(n int) []graph.Edge {
	for i := range e.plain {
		e.plain[i].N = n
		e.plain[i].Simplify()
	}
	forward, backward := e.plain[1].Edges, e.plain[2].Edges
	ofArcs := union(forward, backward)
	e.pairs, e.mutual = len(ofArcs), len(forward)+len(backward)-len(ofArcs)
	return union(e.plain[0].Edges, ofArcs)
}

func compareEdges(a, b graph.Edge) int {
	return cmp.Compare(int64(a.U)<<32|int64(a.V), int64(b.U)<<32|int64(b.V))
}

// union merges two sorted lists from their ends, in the storage of the longer.
func union(a, b []graph.Edge) []graph.Edge {
	if len(a) < len(b) {
		a, b = b, a
	}
	i, j := len(a)-1, len(b)-1
	for a = append(a, b...); j >= 0; {
		if i >= 0 && compareEdges(a[i], b[j]) > 0 {
			a[i+j+1] = a[i]
			i--
		} else {
			a[i+j+1] = b[j]
			j--
		}
	}
	return slices.Compact(a)
}

// mergeWeighted leaves one arc for each pair, in the order of Simplify. Undirected edges and the repeats
// of an arc add up, and two opposite arcs give their mean. If every pair cancels so, it gives their sizes instead.
func (e *entries) mergeWeighted() (merged []arc, antisymmetric bool) {
	const rounding = 1e-6
	var sizes []float64
	arcs := mergeByPair(e.arcs, func(forward, backward float64) float64 {
		if e.mutual++; forward != 0 && math.Abs(forward+backward) <= rounding*math.Abs(forward) {
			sizes = append(sizes, math.Abs(forward)/2+math.Abs(backward)/2)
		}
		return forward/2 + backward/2
	})
	if e.pairs = len(arcs); len(e.edges) == 0 {
		if antisymmetric = len(arcs) > 0 && len(sizes) == len(arcs); antisymmetric {
			for i, size := range sizes {
				arcs[i].weight = size
			}
		}
		return arcs, antisymmetric
	}
	for i, a := range e.edges {
		e.edges[i] = arc{min(a.from, a.to), max(a.from, a.to), a.weight}
	}
	return mergeByPair(append(e.edges, arcs...), nil), false
}

// mergeByPair adds up the repeats of each arc, and calls combine for a pair with arcs in both directions.
func mergeByPair(arcs []arc, combine func(forward, backward float64) float64) []arc {
	// Sorting by weight too makes the rounding of a sum independent of the order of the rows.
	slices.SortFunc(arcs, func(a, b arc) int {
		if x, y := a.edge(), b.edge(); x != y {
			return compareEdges(x, y)
		}
		return cmp.Compare(a.weight, b.weight)
	})
	merged := arcs[:0]
	for i := 0; i < len(arcs); {
		edge := arcs[i].edge()
		var forward, backward float64
		var hasForward, hasBackward bool
		for ; i < len(arcs) && arcs[i].edge() == edge; i++ {
			if arcs[i].from == edge.U {
				forward, hasForward = forward+arcs[i].weight, true
			} else {
				backward, hasBackward = backward+arcs[i].weight, true
			}
		}
		weight := forward + backward
		if hasForward && hasBackward {
			weight = combine(forward, backward)
		}
		merged = append(merged, arc{edge.U, edge.V, weight})
	}
	return merged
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
