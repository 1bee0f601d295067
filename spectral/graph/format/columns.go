package format

import (
	"fmt"
	"slices"
	"strings"
)

// The ends of an edge are the columns that the user or the header names. Failing that, they are the first
// two that could hold vertices, provided that no other pair is as plausible.

const chooseColumns = "; choose the two ends of an edge with --columns A,B, by name or by number from 1"

// chooseEnds sets ends, and weight if the user names it.
func (e *edgeReader) chooseEnds() error {
	if chosen := e.in.options.Columns; len(chosen) > 0 {
		return e.takeColumns(chosen)
	}
	var open []int // the columns that could hold vertices
	for i := range min(e.width, widestHeader) {
		cells := column(e.rows, i)
		isAttribute := isAttributeName(e.header.cell(i)) && (e.width > 2 || !isLetter(e.header.cell(i)))
		if !isAttribute && (!some(cells, isFraction) || e.formatNamed() && e.header.cells == nil) {
			open = append(open, i)
		}
	}
	if e.named = e.endsByName(open); e.named {
		return nil
	}
	if len(open) > 2 && e.numbersRows(open) {
		open = open[1:]
	}
	top := e.topLine()
	switch {
	case e.width < 2:
		return nil // each row will say that it lacks an end
	case e.header.cells == nil && (len(open) < 2 || open[0] > 1 || open[1]-open[0] > 1 || open[0] == 1 && !running(column(e.rows, 0))):
		return e.refuse(top, "the rows start with measurements, not vertices, and the table is not a square matrix"+chooseColumns)
	case len(open) < 2:
		return e.refuse(top, "the header %s names no two columns of vertices"+chooseColumns, e.header)
	}
	e.ends = [2]int{open[0], open[1]}
	if e.formatNamed() || e.isKONECT() {
		return nil
	}
	e.rivals = e.findRivals(open)
	if reason := e.implausible(open); reason != "" {
		return e.refuse(top, "it is not clear which columns hold the vertices: %s"+chooseColumns+e.orQuote(), reason)
	}
	return nil
}

func (e *edgeReader) takeColumns(chosen []string) error {
	at := []int{-1, -1, -1}
	for k, name := range chosen {
		if at[k] = columnCalled(e.header, name); allDigits(name) {
			position, _ := count(name)
			at[k] = int(min(position, maxCells+1)) - 1 - e.margin
		}
		if at[k] < 0 || !some(e.rows, func(r row) bool { return at[k] < len(r.cells) }) || slices.Contains(at[:k], at[k]) {
			return e.refuse(e.topLine(), "--columns names %s, but the table has no such column, or it is named twice", shown(name))
		}
	}
	e.ends, e.weight, e.named = [2]int{at[0], at[1]}, at[2], true
	return nil
}

// columnCalled prefers a column of exactly that name to one in another letter case. It returns -1 for none.
func columnCalled(header row, name string) int {
	if i := slices.Index(header.cells, tidy(name)); i >= 0 {
		return i
	}
	return slices.IndexFunc(header.cells, func(cell string) bool { return strings.EqualFold(cell, tidy(name)) })
}

// endsByName sets ends if the header marks them.
func (e *edgeReader) endsByName(open []int) bool {
	names := e.header.cells
	joined := func(pair [2]int) bool { return overlap(column(e.rows, pair[0]), column(e.rows, pair[1])) }
	sure, isSure := namedPair(names, endWords)
	marked, isMarked := namedPair(names, endMarks)
	isMarked = isMarked && slices.Contains(open, marked[0]) && slices.Contains(open, marked[1])
	inFront := isMarked && max(marked[0], marked[1]) == open[1]
	switch {
	case isSure && inFront && joined(marked) && (!joined(sure) || plainName(names[sure[0]]) != "source"):
		e.ends = marked // after "person1, person2", a "from" and a "to" are dates
	case isSure && sure[0] > sure[1] && len(open) > 2 && open[1] == sure[1] && !joined(sure) && !distinct(column(e.rows, open[0])):
		return false // in "regulator, target, source" the source is where the fact came from
	case isSure:
		e.ends = sure
	case inFront, isMarked && e.outranksFront(marked, open):
		e.ends = marked
	default:
		for i, name := range names {
			if strings.HasSuffix(plainName(name), "name") && all(column(e.rows, i), cytoscapeName.MatchString) {
				e.ends = [2]int{i, i}
				return true
			}
		}
		return false
	}
	return true
}

// outranksFront reports whether a pair with marks such as 1 and 2 is the ends, though it stands further right.
func (e *edgeReader) outranksFront(pair [2]int, open []int) bool {
	first, marked := column(e.rows, open[0]), column(e.rows, pair[0])
	noun, names := hasNoun(e.header.cell(pair[0]), vertexNouns), most(marked, isWord)
	frontIsOut := e.isIndex(open[0]) || !overlap(first, column(e.rows, open[1]))
	return noun && names && !most(first, isWord) || frontIsOut && (noun || overlap(marked, column(e.rows, pair[1])) && (names || len(open) == 3))
}

// numbersRows reports whether the first open column is certainly the row names of R or the index of pandas.
func (e *edgeReader) numbersRows(open []int) bool {
	first, second, third := column(e.rows, open[0]), column(e.rows, open[1]), column(e.rows, open[2])
	if e.header.cells != nil && e.header.cell(open[0]) == "" || e.header.cells == nil && e.formatNamed() {
		return e.header.cells != nil
	}
	beforeNames := all(second, isWord) && all(third, isWord) && overlap(second, third) && !overlap(first, second)
	quoted := all(e.rows, func(r row) bool { return r.quotedFirst }) && all(second, isWhole) && all(third, isWhole)
	return len(first) > 1 && (running(first) && (beforeNames || quoted) || beforeNames && e.isIndex(open[0]))
}

func (e *edgeReader) isIndex(i int) bool {
	name := e.header.cell(i)
	return name != "" && distinct(column(e.rows, i)) && (indexNames[plainName(name)] || slices.Contains(wordsOf(name), "id"))
}

// chooseWeight takes the column that is named as a weight, or else the first of numbers after the ends.
func (e *edgeReader) chooseWeight() error {
	var candidates []int
	for i := range min(e.width, widestHeader) {
		name := e.header.cell(i)
		switch {
		case e.weight >= 0, i == e.ends[0], i == e.ends[1]:
		case isWeightName(name):
			e.weight = i
		case (i > max(e.ends[0], e.ends[1]) || attributeNames[plainName(name)]) && !timeNames[plainName(name)] && !e.isIndex(i) && some(column(e.rows, i), isValue):
			candidates = append(candidates, i)
		}
	}
	if e.weight >= 0 || len(candidates) == 0 {
		return nil
	}
	sole := len(candidates) == 1 && (len(e.in.options.Columns) == 0 || candidates[0] == e.width-1 && e.width <= 4) || e.isKONECT()
	if !sole && e.in.options.usesWeights() {
		return e.refuse(e.topLine(), "it is not clear which column holds the weights; give it third in --columns %d,%d,W", e.margin+e.ends[0]+1, e.margin+e.ends[1]+1)
	}
	if sole || len(e.in.options.Columns) == 0 {
		e.weight = candidates[0]
	}
	return nil
}

// remarkColumns says which columns were used, where there was a choice.
func (e *edgeReader) remarkColumns() {
	name := func(i int) string {
		if called := e.header.cell(i); called != "" {
			return fmt.Sprintf("%d (%s)", e.margin+i+1, shown(called))
		}
		return fmt.Sprint(e.margin + i + 1)
	}
	if e.header.cells != nil {
		e.remark("line %d read as the header", e.header.line)
	}
	if e.weight >= 0 {
		e.remark("columns %s and %s read as the ends, and %s as the weight", name(e.ends[0]), name(e.ends[1]), name(e.weight))
	} else if some(e.rows, func(r row) bool { return len(r.cells) > 2 }) {
		e.remark("columns %s and %s read as the ends", name(e.ends[0]), name(e.ends[1]))
	}
}
