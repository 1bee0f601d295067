package format

import (
	"fmt"
	"slices"
	"strings"
)

// chooseColumns takes withEnds.
const chooseColumns = "; choose the two ends of an edge with %s, by name or by number from 1"

// chooseEnds takes the columns that the user or the header names, or else the one plausible pair.
func (e *edgeReader) chooseEnds() error {
	if chosen := e.in.options.Columns; len(chosen) > 0 {
		return e.takeColumns(chosen)
	}
	headed, quoted := e.header.cells != nil, all(e.rows, func(r row) bool { return r.quotedFirst })
	if e.width < 2 || !headed && (e.formatNamed() || e.isKONECT()) {
		return nil
	}
	var open []int // the columns that could hold vertices
	for i := range min(e.width, widestHeader) {
		name, cells := e.header.cell(i), column(e.rows, i)
		isAttribute := isAttributeName(name) && (e.width > 2 || !isLetter(name))
		isRowName := i == 0 && e.width > 2 && (headed && name == "" || quoted && running(cells) && all(column(e.rows, 2), isWhole))
		switch measured := some(cells, isFraction); {
		case strings.HasSuffix(plainName(name), "name") && all(cells, cytoscapeName().MatchString):
			e.ends, e.named = [2]int{i, i}, true
		case measured && !headed && i < 2:
			return e.refuse(e.topLine(), "the rows start with measurements, not vertices, and the table is not a square matrix"+chooseColumns, withEnds)
		case !isAttribute && !isRowName && !measured:
			open = append(open, i)
		}
	}
	if e.endsByName(open); e.named {
		return nil
	}
	if len(open) < 2 {
		return e.refuse(e.topLine(), "the header %s names no two columns of vertices"+chooseColumns, e.header, withEnds)
	}
	if e.ends = [2]int{open[0], open[1]}; e.formatNamed() {
		return nil
	}
	if reason := e.endsByValues(open); reason != "" {
		return e.refuse(e.topLine(), "it is not clear which columns hold the vertices: %s"+chooseColumns+e.orQuote()+orAdjacencyList, reason, withEnds, asAdjacencyList)
	}
	return nil
}

func (e *edgeReader) joined(i, j int) bool { return overlap(e.tally(i), e.tally(j)) }

func (e *edgeReader) endsByName(open []int) {
	names := e.header.cells
	sure, isSure := namedPair(names, endWords)
	marked, isMarked := namedPair(names, endMarks)
	isMarked = isMarked && slices.Contains(open, marked[0]) && slices.Contains(open, marked[1])
	inFront := isMarked && max(marked[0], marked[1]) == open[1]
	frontIsOut := func() bool {
		return !e.joined(open[0], open[1]) || !sameKind(e.tally(open[0]), e.tally(marked[0])) && e.tally(marked[0]).most(isWord)
	}
	switch {
	// After "person1, person2", a "from" and a "to" are dates.
	case isSure && inFront && e.joined(marked[0], marked[1]) && (!e.joined(sure[0], sure[1]) || plainName(names[sure[0]]) != "source"),
		!isSure && (inFront || isMarked && hasNoun(names[marked[0]], vertexNouns) && frontIsOut()):
		e.ends, e.named = marked, true
	// In "regulator, target, source" the source is where the fact came from.
	case isSure && (sure[0] < sure[1] || len(open) < 3 || open[1] != sure[1] || e.joined(sure[0], sure[1])):
		e.ends, e.named = sure, true
	}
}

// endsByValues says why the values show no single pair of ends, or returns "".
func (e *edgeReader) endsByValues(open []int) string {
	first, second, headed := e.tally(open[0]), e.tally(open[1]), e.header.cells != nil
	joined := overlap(first, second)
	if len(open) == 2 {
		if !joined && !sameKind(first, second) && (open[1] > open[0]+1 || len(e.rows) > 2 && first.distinct() && (!headed || second.distinct())) {
			return "one column has names and the other numbers, like a table of vertices"
		}
		return ""
	}
	third, name := e.tally(open[2]), e.header.cell(open[0])
	isIndex := first.distinct() && (running(first.cells) && !hasNoun(name, ownerNouns) || headed && (indexNames[plainName(name)] || slices.Contains(wordsOf(name), "id")))
	if isIndex && !joined && all(second.values, isWord) && overlap(second, third) && (e.reader.separator != blanks || e.width == 3 || !most(column(e.rows, 3), isWord)) {
		e.ends = [2]int{open[1], open[2]}
		return ""
	}
	if i, j, found := e.rivalPair(open); found {
		return fmt.Sprintf("columns %d and %d could be the ends, as after a time, an index or a label", e.margin+i+1, e.margin+j+1)
	}
	_, passedOver := namedPair(e.header.cells, endWords)
	switch {
	case passedOver, headed && isIndex && sameKind(second, third):
		return "the header does not say"
	case !headed && e.width > max(3, len(e.rows)):
		return "there are more columns than rows, and each edge needs a row of its own"
	case !joined && len(open) > widestEdgeList:
		return "the table is wide, like a table of data"
	case !joined && !sameKind(first, second) && (sameKind(first, third) || sameKind(second, third)):
		return "the first two are not of one kind, as two others are"
	case !joined && third.most(isWord) && (len(third.values) > max(2, min(len(first.values), len(second.values))) || e.width > 3 && e.reader.separator == blanks):
		return "the first two share no value, and more names follow"
	}
	return ""
}
