package format

import (
	"cmp"
	"slices"
)

// The two ends of edges draw on one set of vertices, so they are of one kind and share values. Yet they
// differ within a row, and the same two seldom come twice.

// widestEdgeList is the most columns of vertices or whole numbers that need no name for the ends.
const widestEdgeList = 5

// overlap reports whether two columns share a value.
func overlap(a, b []string) bool {
	set := setOf(a)
	return some(b, func(cell string) bool { return cell != "" && set[cell] })
}

// sameKind reports whether both columns hold names, whole numbers or other numbers.
func sameKind(a, b []string) bool {
	isInteger := func(cell string) bool { return allDigits(cell) || isWhole(cell) }
	return most(a, isWord) == most(b, isWord) && most(a, isInteger) == most(b, isInteger)
}

// flaws counts the rows in which two columns would give a loop or repeat an arc.
func flaws(a, b []string) int {
	arcs := map[[2]string]bool{}
	for i := range a {
		if a[i] != b[i] {
			arcs[[2]string{a[i], b[i]}] = true
		}
	}
	return len(a) - len(arcs)
}

// jaccard is the share of the values in either column that are in both.
func jaccard(a, b []string) float64 {
	either := len(setOf(slices.Concat(a, b)))
	return float64(len(setOf(a))+len(setOf(b))-either) / float64(either)
}

// rivalPair finds two open columns that could be the ends as well as the first two. Of names it is enough
// that they share one. Numbers may be weights, so those must also have no more flaws and share more.
func (e *edgeReader) rivalPair(open []int) (i, j int, found bool) {
	first, second := column(e.rows, open[0]), column(e.rows, open[1])
	own, ownFlaws := jaccard(first, second), flaws(first, second)
	numbered := most(first, isWhole) && most(second, isWhole) && !hasNoun(e.header.cell(open[0]), vertexNouns)
	// An index or an adjacency list has each value of the first column once, and so has a path.
	oneEach := len(first) > 3 && distinct(first) && !slices.Equal(first[1:], second[:len(second)-1])
	rises := first[0] != first[len(first)-1] && slices.IsSortedFunc(first, func(a, b string) int { return cmp.Compare(weightOf(a), weightOf(b)) })
	likeTime, likeIndex := rises && own == 0, oneEach && running(first) && len(first) > widestEdgeList
	for k, j := range open[2:min(len(open), widestEdgeList+1)] {
		b := column(e.rows, j)
		names := slices.DeleteFunc(slices.Clone(b), func(cell string) bool { return !isWord(cell) })
		values := len(setOf(b))
		for _, i := range open[:k+2] {
			a := column(e.rows, i)
			shared, itsFlaws := jaccard(a, b), flaws(a, b)
			const timestamp = 1e9 // seconds since 1970, which tell apart the repeats of an edge
			cleaner := 4*itsFlaws < ownFlaws && (shared > max(own/2, 0.1) || own < 0.1 && weightOf(b[0]) < timestamp && (rises || 2*ownFlaws > len(a)))
			closer := shared >= max(2*own, 0.4) && values > 3 || oneEach && shared >= 0.5 ||
				i == open[1] && (likeTime && shared > 0.05 || likeIndex && shared > 0)
			// Contacts after a time may repeat, but make no loops, as the time and a vertex do.
			contacts := i == open[1] && rises && shared > 0.05 && (ownFlaws > 0 || shared > 2*own) && !some(e.rows, func(r row) bool { return r.cell(i) == r.cell(j) })
			byName := overlap(a, names) && (own == 0 || i <= open[1])
			byNumber := numbered && values > 1 && all(b, isWhole) && (contacts || cleaner || closer && itsFlaws <= ownFlaws)
			if byName || byNumber {
				return i, j, true
			}
		}
	}
	return 0, 0, false
}
