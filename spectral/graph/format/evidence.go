package format

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
)

// The two ends of edges draw on one set of vertices, so they share values, yet differ within a row.

// widestEdgeList is the most columns of vertices or whole numbers that need no name for the ends.
const widestEdgeList = 5

// overlap reports whether two columns share a value.
func overlap(a, b []string) bool {
	set := setOf(a)
	return some(b, func(cell string) bool { return cell != "" && set[cell] })
}

// implausible says why the sample does not show the first two open columns to be the ends, or returns "".
func (e *edgeReader) implausible(open []int) string {
	first, second := column(e.rows, open[0]), column(e.rows, open[1])
	joined, sameKind := overlap(first, second), most(first, isWord) == most(second, isWord)
	for k, j := range open[:min(len(open), maxLeadingRows)] {
		names := slices.DeleteFunc(column(e.rows, j), func(cell string) bool { return !isWord(cell) })
		for _, i := range open[:k] {
			if k > 1 && (!joined || i <= open[1]) && overlap(column(e.rows, i), names) {
				return fmt.Sprintf("columns %d and %d share names", e.margin+i+1, e.margin+j+1)
			}
		}
	}
	pairs := make([]string, len(first))
	for i := range pairs {
		pairs[i] = first[i] + "\n" + second[i]
	}
	_, passedOver := namedPair(e.header.cells, endWords)
	more, third := len(open) > 2, column(e.rows, open[min(2, len(open)-1)])
	isRelation := func(cells []string) bool { return len(setOf(cells)) == 1 && isWord(cells[0]) }
	switch {
	case passedOver, more && e.isIndex(open[0]):
		return "the names in the header leave it open"
	case e.header.cells == nil && e.width > max(3, len(e.rows)):
		return "there are more columns than rows, and each edge needs a row of its own"
	case len(open) > widestEdgeList && (most(second, isZero) || !joined):
		return "the table is wide, like a matrix or a table of data"
	case more && len(first) > 2 && most(e.rows, func(r row) bool { return r.cell(open[0]) == r.cell(open[1]) }):
		return "the first two mostly agree"
	case joined:
		return ""
	case open[1] > open[0]+1 && !sameKind, !sameKind && len(first) > 2 && (distinct(first) && e.header.cells == nil || distinct(first) && distinct(second)):
		return "one column has names and the other numbers, like a table of vertices"
	case more && len(pairs) > 1 && (all(third, isWord) || all(third, isWhole)) && (2*len(setOf(pairs)) <= len(pairs) || isRelation(second) && isWord(third[0]) && distinct(third)):
		return "the first two share no value, and repeat where a later one differs"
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

// rivals follows the first columns of whole numbers through the file. The top of a sorted list says little
// about the values that they share.
type rivals struct {
	columns []int
	sets    [widestEdgeList]numberSet
	// loops counts, for each pair of columns, the rows in which they agree.
	loops [widestEdgeList][widestEdgeList]int
	rows  int
}

// newRivals returns nil where the first two open columns have no rival.
func newRivals(rows []row, open []int) *rivals {
	r := &rivals{columns: slices.Clone(open[:2])}
	for _, i := range open[2:min(len(open), widestEdgeList)] {
		if all(column(rows, i), isWhole) {
			r.columns = append(r.columns, i)
		}
	}
	if len(r.columns) == 2 {
		return nil
	}
	return r
}

func (r *rivals) see(current row) {
	r.rows++
	for k, i := range r.columns {
		if value, ok := wholeNumber(current.cell(i)); ok {
			r.sets[k].add(value)
		}
		for l, j := range r.columns[:k] {
			if current.cell(i) == current.cell(j) {
				r.loops[l][k]++
			}
		}
	}
}

func byValue(a, b string) int { return cmp.Compare(weightOf(a), weightOf(b)) }

// checkRivals refuses the ends if another pair of columns has no more loops and shares far more values. It
// asks less of that pair where the first column could be a time, an index or the start of an adjacency list.
func (e *edgeReader) checkRivals() error {
	r := e.rivals
	if r == nil {
		return nil
	}
	first, second := column(e.sampled, e.ends[0]), column(e.sampled, e.ends[1])
	if !e.numbered && overlap(first, second) || hasNoun(e.header.cell(e.ends[0]), vertexNouns) {
		return nil
	}
	own := jaccard(r.sets[0], r.sets[1])
	// An index or an adjacency list has each value of the first column once, and so has a path.
	oneEach := r.rows > 3 && distinct(first) && !slices.Equal(first[1:], second[:len(second)-1])
	likeTime := own == 0 && first[0] != first[len(first)-1] && slices.IsSortedFunc(first, byValue)
	likeIndex := oneEach && running(first) && r.rows > widestEdgeList
	for k := 2; k < len(r.columns); k++ {
		for l := range k {
			shared := jaccard(r.sets[l], r.sets[k])
			plausible := shared >= 0.4 && shared > 2*own && r.sets[k].len() > 3 || oneEach && shared >= 0.5 || l == 1 && shared > 0 && (likeTime || likeIndex)
			if plausible && r.sets[k].len() > 1 && r.loops[l][k] <= r.loops[0][1] {
				return e.refuse(e.topLine(), "columns %d and %d could be the ends of the edges as well as %d and %d, as after a time or an index"+chooseColumns+orAdjacencyList,
					e.margin+r.columns[l]+1, e.margin+r.columns[k]+1, e.margin+e.ends[0]+1, e.margin+e.ends[1]+1)
			}
		}
	}
	return nil
}
