package graph

import "slices"

// Lists holds the neighbours of each vertex as compressed rows. The zero value is ready for Load.
type Lists struct {
	// Start has N+1 entries: the neighbours of v are Neighbors[Start[v]:Start[v+1]].
	Start     []int
	Neighbors []int32
	// Weights is nil for an unweighted graph, and otherwise parallel to Neighbors.
	Weights []float64
}

// Load fills l from g and reuses l's storage. Neighbours keep the order of g.Edges.
func (l *Lists) Load(g *Graph) {
	start := append(l.Start[:0], make([]int, g.N+2)...)
	for _, e := range g.Edges {
		start[e.U+2]++
		start[e.V+2]++
	}
	for v := 2; v < len(start); v++ {
		start[v] += start[v-1]
	}
	l.Neighbors = slices.Grow(l.Neighbors[:0], 2*len(g.Edges))[:2*len(g.Edges)]
	if g.Weights == nil {
		l.Weights = nil
	} else {
		l.Weights = make([]float64, len(l.Neighbors))
		next := slices.Clone(start[1:])
		for i, e := range g.Edges {
			l.Weights[next[e.U]], l.Weights[next[e.V]] = g.Weights[i], g.Weights[i]
			next[e.U]++
			next[e.V]++
		}
	}
	// start[v+1] serves as the cursor of row v, and so ends as the start of row v+1.
	for _, e := range g.Edges {
		l.Neighbors[start[e.U+1]] = e.V
		start[e.U+1]++
		l.Neighbors[start[e.V+1]] = e.U
		start[e.V+1]++
	}
	l.Start = start[:g.N+1]
}

// Of returns the neighbours of v.
func (l *Lists) Of(v int) []int32 { return l.Neighbors[l.Start[v]:l.Start[v+1]] }

// WeightsOf returns the weights of the edges to the neighbours of v, in a weighted graph.
func (l *Lists) WeightsOf(v int) []float64 { return l.Weights[l.Start[v]:l.Start[v+1]] }
