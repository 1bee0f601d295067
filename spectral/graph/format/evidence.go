package format

import (
	"cmp"
	"slices"
	"sync"

	"specgrid/spectral/graph"
)

// The two ends of edges draw on one set of vertices, so they are of one kind and share values. Yet they
// differ within a row, and the same two seldom come twice.

// widestEdgeList is the most columns of vertices or whole numbers that need no name for the ends.
const widestEdgeList = 5

// overlap reports whether two columns share a value.
func overlap(a, b *tally) bool {
	return some(b.values, func(cell string) bool { return cell != "" && a.has(cell) })
}

// sameKind reports whether both columns hold names, whole numbers or other numbers.
func sameKind(a, b *tally) bool {
	isInteger := func(cell string) bool { return allDigits(cell) || isWhole(cell) }
	return a.most(isWord) == b.most(isWord) && a.most(isInteger) == b.most(isInteger)
}

// flaws counts the rows in which two columns would give a loop or repeat an arc.
func flaws(a, b *tally) int {
	arcs := graph.Graph{N: max(len(a.values), len(b.values)), Edges: make([]graph.Edge, 0, len(a.cells))}
	for i, cell := range a.cells {
		if cell != b.cells[i] {
			arcs.Edges = append(arcs.Edges, graph.Edge{U: a.indexes[i], V: b.indexes[i]})
		}
	}
	arcs.Simplify()
	return len(a.cells) - len(arcs.Edges)
}

// jaccard is the share of the values in either column that are in both.
func jaccard(a, b *tally) float64 {
	both := howMany(a.values, b.has)
	return float64(both) / float64(len(a.values)+len(b.values)-both)
}

// rivalPair finds two open columns that could be the ends as well as the first two. Of names it is enough
// that they share one. Numbers may be weights, so those must also have no more flaws and share more.
func (e *edgeReader) rivalPair(open []int) (i, j int, found bool) {
	first, second := e.tally(open[0]), e.tally(open[1])
	own, ownFlaws, rows := jaccard(first, second), flaws(first, second), len(first.cells)
	numbered := first.most(isWhole) && second.most(isWhole) && !hasNoun(e.header.cell(open[0]), vertexNouns)
	// An index or an adjacency list has each value of the first column once, and so has a path.
	oneEach := rows > 3 && first.distinct() && !slices.Equal(first.cells[1:], second.cells[:rows-1])
	rises := first.cells[0] != first.cells[rows-1] &&
		slices.IsSortedFunc(slices.Compact(slices.Clone(first.cells)), func(a, b string) int { return cmp.Compare(weightOf(a), weightOf(b)) })
	likeTime, likeIndex := rises && own == 0, oneEach && running(first.cells) && rows > widestEdgeList
	for k, j := range open[2:min(len(open), widestEdgeList+1)] {
		b := e.tally(j)
		names := slices.DeleteFunc(slices.Clone(b.values), func(cell string) bool { return !isWord(cell) })
		couldBeNumbered := numbered && len(b.values) > 1 && all(b.values, isWhole)
		for _, i := range open[:k+2] {
			a := e.tally(i)
			if some(names, a.has) && (own == 0 || i <= open[1]) {
				return i, j, true
			} else if !couldBeNumbered {
				continue
			}
			shared, itsFlaws := jaccard(a, b), sync.OnceValue(func() int { return flaws(a, b) })
			const timestamp = 1e9 // seconds since 1970, which tell apart the repeats of an edge
			cleaner := ownFlaws > 0 && 4*itsFlaws() < ownFlaws && (shared > max(own/2, 0.1) || own < 0.1 && weightOf(b.cells[0]) < timestamp && (rises || 2*ownFlaws > rows))
			closer := shared >= max(2*own, 0.4) && len(b.values) > 3 || oneEach && shared >= 0.5 ||
				i == open[1] && (likeTime && shared > 0.05 || likeIndex && shared > 0)
			// Contacts after a time may repeat, but make no loops, as the time and a vertex do.
			contacts := i == open[1] && rises && shared > 0.05 && (ownFlaws > 0 || shared > 2*own) && !some(e.rows, func(r row) bool { return r.cell(i) == r.cell(j) })
			if contacts || cleaner || closer && itsFlaws() <= ownFlaws {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}
