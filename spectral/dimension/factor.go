package dimension

import (
	"math"
	"slices"

	"specgrid/spectral/graph"
)

// These limit the multiplications and the new entries of one factorization, and so keep time and memory linear.
const (
	workPerVertex = 200
	fillPerVertex = 12
)

// factor is the plan of a sparse LDLᵀ factorization of (1−σ)·D − A. By Sylvester's law of inertia, its negative
// pivots count the eigenvalues of the normalized Laplacian below σ. A weighted graph's matrix is normalized first,
// so that its degrees are all 1 whatever the sizes of the weights.
type factor struct {
	// degrees and ends are in the order of elimination, in which vertices are numbered too.
	degrees []float64
	// Column k of L has the entries ends[k-1]:ends[k], in ascending rows.
	ends, rows []int32
	// links is −A for an entry that is an edge and 0 for fill.
	links []float64
	// targets lists, for each column and each pair of its entries, the entry that their product changes.
	targets []int32

	pivots, entries []float64
}

// planFactor orders the vertices of a connected graph by minimum degree. It gives up if the work is too much.
func planFactor(g *graph.Graph) (*factor, bool) {
	budget := workPerVertex * g.N
	// Even a band, which has no fill, would cost more.
	if band := len(g.Edges) / g.N; band*band/2 > workPerVertex {
		return nil, false
	}
	var lists graph.Lists
	lists.Load(g)
	order, columns, ok := eliminate(&lists, g.N, budget)
	if !ok {
		return nil, false
	}
	position := make([]int32, g.N)
	for k, v := range order {
		position[v] = int32(k)
	}
	f := new(factor)
	for _, v := range order {
		for i, u := range columns[v] {
			columns[v][i] = position[u]
		}
		slices.Sort(columns[v])
		f.rows = append(f.rows, columns[v]...)
		f.ends = append(f.ends, int32(len(f.rows)))
		f.degrees = append(f.degrees, float64(len(lists.Of(int(v)))))
	}
	f.links = make([]float64, len(f.rows))
	var strengths []float64
	if g.Weights != nil {
		g = g.InOrder()
		strengths, f.degrees = g.Strengths(nil), slices.Repeat([]float64{1}, g.N)
	}
	for i, e := range g.Edges {
		u, v, link := position[e.U], position[e.V], -1.0
		if g.Weights != nil {
			link = -g.Weights[i] / math.Sqrt(strengths[e.U]) / math.Sqrt(strengths[e.V])
		}
		f.links[f.entry(max(u, v), min(u, v))] = link
	}
	for _, v := range order {
		for i, column := range columns[v] {
			for _, row := range columns[v][i+1:] {
				f.targets = append(f.targets, f.entry(row, column))
			}
		}
	}
	return f, true
}

func (f *factor) entry(row, column int32) int32 {
	start := int32(0)
	if column > 0 {
		start = f.ends[column-1]
	}
	i, _ := slices.BinarySearch(f.rows[start:f.ends[column]], row)
	return start + int32(i)
}

// eliminate removes a vertex of the least degree and joins its neighbours, until none is left or the budget is spent.
// It returns the order, and for each vertex the neighbours that it had when it was removed.
func eliminate(lists *graph.Lists, n, budget int) (order []int32, columns [][]int32, ok bool) {
	// Removed vertices stay in the lists of neighbours, or a hub would cost its degree for each of its leaves.
	neighbors, degrees, removed := make([][]int32, n), make([]int, n), make([]bool, n)
	joined := make(map[graph.Edge]struct{}, len(lists.Neighbors)/2)
	// byDegree[d] queues the vertices that at some time had degree d.
	byDegree := make([][]int32, n)
	for v := range int32(n) {
		neighbors[v] = slices.Clip(lists.Of(int(v)))
		slices.Sort(neighbors[v])
		degrees[v] = len(neighbors[v])
		byDegree[degrees[v]] = append(byDegree[degrees[v]], v)
		for _, u := range neighbors[v] {
			joined[graph.Edge{U: min(u, v), V: max(u, v)}] = struct{}{}
		}
	}
	for least := 0; len(order) < n; {
		if len(byDegree[least]) == 0 {
			least++
			continue
		}
		v := byDegree[least][0]
		byDegree[least] = byDegree[least][1:]
		if removed[v] || degrees[v] != least {
			continue
		}
		if budget -= least * least / 2; budget < 0 || len(joined) > len(lists.Neighbors)/2+fillPerVertex*n {
			return nil, nil, false
		}
		order, removed[v] = append(order, v), true
		neighbors[v] = slices.DeleteFunc(neighbors[v], func(u int32) bool { return removed[u] })
		for i, a := range neighbors[v] {
			for _, b := range neighbors[v][:i] {
				e := graph.Edge{U: min(a, b), V: max(a, b)}
				if _, ok := joined[e]; !ok {
					joined[e] = struct{}{}
					neighbors[a], neighbors[b] = append(neighbors[a], b), append(neighbors[b], a)
					degrees[a]++
					degrees[b]++
				}
			}
		}
		for _, u := range neighbors[v] {
			degrees[u]--
			byDegree[degrees[u]] = append(byDegree[degrees[u]], u)
			least = min(least, degrees[u])
		}
	}
	return order, neighbors, true
}

// countBelow returns the number of eigenvalues of the normalized Laplacian below sigma.
func (f *factor) countBelow(sigma float64) (count int) {
	pivots, entries := append(f.pivots[:0], f.degrees...), append(f.entries[:0], f.links...)
	f.pivots, f.entries = pivots, entries
	start, targets := int32(0), f.targets
	for k, end := range f.ends {
		pivot := pivots[k] - sigma*f.degrees[k]
		if pivot == 0 {
			pivot = 0x1p-52
		}
		if pivot < 0 {
			count++
		}
		column, inverse := entries[start:end], 1/pivot
		for i, entry := range column {
			multiplier := entry * inverse
			pivots[f.rows[int(start)+i]] -= multiplier * entry
			for j, other := range column[i+1:] {
				entries[targets[j]] -= multiplier * other
			}
			targets = targets[len(column)-i-1:]
		}
		start = end
	}
	return count
}
