package format

import (
	"cmp"
	"fmt"
	"math/bits"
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

// implausible says why the sample does not show the first two open columns to be the ends, or returns "".
func (e *edgeReader) implausible(open []int) string {
	first, second := column(e.rows, open[0]), column(e.rows, open[1])
	joined, headed := overlap(first, second), e.header.cells != nil
	for k := 2; k < min(len(open), maxLeadingRows); k++ {
		names := slices.DeleteFunc(column(e.rows, open[k]), func(cell string) bool { return !isWord(cell) })
		for _, i := range open[:k] {
			if (!joined || i <= open[1]) && overlap(column(e.rows, i), names) {
				return fmt.Sprintf("columns %d and %d share names", e.margin+i+1, e.margin+open[k]+1)
			}
		}
	}
	if len(open) == 2 {
		if !joined && !sameKind(first, second) && (open[1] > open[0]+1 || len(first) > 2 && distinct(first) && (!headed || distinct(second))) {
			return "one column has names and the other numbers, like a table of vertices"
		}
		return ""
	}
	third := column(e.rows, open[2])
	_, passedOver := namedPair(e.header.cells, endWords)
	switch {
	case passedOver, e.isIndex(open[0]), headed && len(first) > 3 && running(first) && !hasNoun(e.header.cell(open[0]), vertexNouns) && sameKind(second, third):
		return "the header does not say"
	case !headed && e.width > max(3, len(e.rows)):
		return "there are more columns than rows, and each edge needs a row of its own"
	case len(open) > widestEdgeList && (most(second, isZero) || !joined):
		return "the table is wide, like a matrix or a table of data"
	case joined:
		return ""
	case !sameKind(first, second) && (sameKind(first, third) || sameKind(second, third)):
		return "the first two are not of one kind, as two others are"
	case most(third, isWord) && (len(setOf(third)) > max(2, min(len(setOf(first)), len(setOf(second)))) || e.width > 3 && e.reader.separator == blanks):
		return "the first two share no value, and more names follow"
	}
	return ""
}

// numberSet holds whole numbers as bits. Large ones wrap around, which bounds its size.
type numberSet []uint64

func (s *numberSet) add(value int64) {
	const wrap = 1 << 24
	at := uint64(value) % wrap
	for int(at/64) >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[at/64] |= 1 << (at % 64)
}

func (s numberSet) len() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}

// jaccard is the share of the numbers in either set that are in both.
func jaccard(a, b numberSet) float64 {
	both := 0
	for i := range min(len(a), len(b)) {
		both += bits.OnesCount64(a[i] & b[i])
	}
	return float64(both) / float64(max(1, a.len()+b.len()-both))
}

// rival is a column of whole numbers, with its values in the whole file: the top of a sorted list says
// little about those that it shares.
type rival struct {
	column int
	values numberSet
}

// findRivals lists the ends and the columns that could take the place of one, or nothing if there is none.
func (e *edgeReader) findRivals(open []int) (rivals []rival) {
	for _, i := range open[:min(len(open), widestEdgeList)] {
		if cells := column(e.rows, i); most(cells, isWhole) && (len(rivals) < 2 || len(setOf(cells)) > 1 && all(cells, isWhole)) {
			rivals = append(rivals, rival{column: i})
		}
	}
	if len(rivals) < 3 || rivals[1].column != open[1] || hasNoun(e.header.cell(open[0]), vertexNouns) {
		return nil
	}
	return rivals
}

func byValue(a, b string) int { return cmp.Compare(weightOf(a), weightOf(b)) }

// checkRivals refuses the ends if another pair of columns has no more flaws and shares more values. It
// asks less of that pair where the first column could be a time, an index or the start of an adjacency list.
func (e *edgeReader) checkRivals() error {
	if e.rivals == nil {
		return nil
	}
	first, second := column(e.sampled, e.ends[0]), column(e.sampled, e.ends[1])
	own, ownFlaws := jaccard(e.rivals[0].values, e.rivals[1].values), flaws(first, second)
	// An index or an adjacency list has each value of the first column once, and so has a path.
	oneEach := len(first) > 3 && distinct(first) && !slices.Equal(first[1:], second[:len(second)-1])
	rises := first[0] != first[len(first)-1] && slices.IsSortedFunc(first, byValue)
	likeIndex := oneEach && running(first) && len(first) > widestEdgeList
	for k, b := range e.rivals[2:] {
		for l, a := range e.rivals[:k+2] {
			cells := column(e.sampled, b.column)
			shared, itsFlaws := jaccard(a.values, b.values), flaws(column(e.sampled, a.column), cells)
			const timestamp = 1e9 // seconds since 1970, which tell apart the repeats of an edge
			cleaner := 4*itsFlaws < ownFlaws && (shared > own/2 && shared > 0.1 || own < 0.1 && weightOf(cells[0]) < timestamp && (rises || 2*ownFlaws > len(first)))
			closer := shared >= 0.4 && shared > 2*own && b.values.len() > 3 || oneEach && shared >= 0.5 || l == 1 && shared > 0 && (rises && own == 0 || likeIndex)
			if cleaner || closer && itsFlaws <= ownFlaws {
				return e.refuse(e.topLine(), "columns %d and %d could be the ends of the edges as well as %d and %d, as after a time or an index"+chooseColumns+orAdjacencyList,
					e.margin+a.column+1, e.margin+b.column+1, e.margin+e.ends[0]+1, e.margin+e.ends[1]+1)
			}
		}
	}
	return nil
}
