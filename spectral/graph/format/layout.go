package format

import (
	"math"
	"strings"
)

// matrixLayout is how a table would be read if it is a matrix.
type matrixLayout struct {
	// names are the column names, or nil without a header row.
	names []string
	// labels is 1 if each row starts with its name, and else 0.
	labels int
	side   int
	body   []row
}

func (t *table) matrixLayout() matrixLayout {
	top, rest := t.rows[0].cells[:t.rows[0].width()], t.rows[1:]
	left, width := column(rest, 0), 0
	for i := range t.rows {
		width = max(width, t.rows[i].width())
	}
	if usual := usualWidth(rest); t.reader.separator == blanks && usual > 0 || len(rest) > 1 && usual == len(top) {
		width = usual // a longer row is the mistake
	}
	mayBeNames := len(rest) > 0 && distinct(top) && !some(top, isFraction)
	// Names may be numbers. Then a row or column too many, and where the diagonal lies, give them away.
	numbered := func(names, across []string, spare int, m matrixLayout) bool {
		return width > 2+m.labels && distinct(names) && (len(t.rows) == width+spare || !t.complete) && (m.zeroDiagonal() || running(names) && !running(across))
	}
	hasWords := len(rest) > 0 && (some(top[1:], isWord) || isWord(top[0]) && !some(left, isWord))
	switch {
	case mayBeNames && distinct(left) && len(top) == width-1 && len(t.rows[0].cells) < len(rest[0].cells):
		return matrixLayout{names: top, labels: 1, side: len(top), body: rest} // R leaves out the corner
	case mayBeNames && distinct(left) && top[0] == "",
		hasWords && (sameLabels(top[1:], left) && !some(top, isFraction) || most(left, isWord) || len(rest) == width-1 && running(left)):
		return matrixLayout{names: top[1:], labels: 1, side: len(top) - 1, body: rest}
	case hasWords, mayBeNames && numbered(top, column(t.rows, 0), 1, matrixLayout{body: rest}):
		return matrixLayout{names: top, side: len(top), body: rest}
	case most(column(t.rows, 0), isWord), numbered(column(t.rows, 0), top, -1, matrixLayout{labels: 1, body: t.rows}):
		return matrixLayout{labels: 1, side: width - 1, body: t.rows}
	}
	return matrixLayout{side: width, body: t.rows}
}

// looksLikeMatrix also says yes to tables that are matrices but not square, so that they are refused.
func (t *table) looksLikeMatrix(m matrixLayout) (bool, error) {
	top, left := t.rows[0], column(m.body, 0)
	isBitRow := func(cell string) bool { return len(cell) >= max(len(t.rows), 5) && strings.Trim(cell, "01") == "" }
	square, named := t.complete && len(m.body) == m.side, m.labels == 1 && sameLabels(m.names, left)
	if all(t.rows, func(r row) bool { return isBitRow(r.cell(0)) }) {
		return false, errorAt(top.line, "the rows are runs of 0 and 1, like a matrix without separators; put a space between its entries, and nothing after them")
	} else if m.side < 3 && !named {
		return false, nil
	}
	var cells, words, zeros, bits int
	values := make([]float64, 0, t.cells)
	for i := range m.body {
		r := &m.body[i]
		r.values = appendValues(values, r.cells)
		values = r.values[len(r.cells):]
		for k := m.labels; k < min(len(r.cells), m.labels+m.side); k++ {
			switch cells++; {
			case r.values[k] == 0 || r.cells[k] == "":
				zeros, bits = zeros+1, bits+1
			case r.values[k] == 1:
				bits++
			case math.IsNaN(r.values[k]) && !isMissing(r.cells[k]):
				words++
			}
		}
	}
	switch {
	case named && 2*words < cells && (some(left, isWord) || square && m.zeroDiagonal()):
		return true, nil
	case m.side < 3 || len(m.body) < 2 || 10*words > cells:
		return false, nil
	case bits == cells, square && m.side > 4 && 2*bits > cells && sameLabels(top.cells[1:], left[1:]), m.side > widestEdgeList && (square || !t.complete && m.side >= len(m.body)):
		return true, nil
	case describeEdges(m.names):
		return false, nil
	case len(m.body) > 2 && (m.side > widestEdgeList || 2*zeros > cells), m.names != nil && most(left, isWord) && distinct(left):
		return true, nil
	case !square:
		return false, nil
	}
	// A small square holds weights, or as many edges as it has columns.
	first, second, symmetric := column(m.body, m.labels), column(m.body, m.labels+1), true
	for i, r := range m.body {
		for j, other := range m.body {
			symmetric = symmetric && r.cell(m.labels+j) == other.cell(m.labels+i)
		}
	}
	if !all(first, isWhole) || !all(second, isWhole) || symmetric && m.zeroDiagonal() {
		return true, nil
	}
	if symmetric || m.zeroDiagonal() || flaws(tallyOf(first), tallyOf(second)) > 0 {
		return false, errorAt(m.body[0].line, "these %d rows of %d numbers could be a weighted matrix or a list of edges; say which with %s or %s", m.side, m.side, asMatrix, asEdgeList)
	}
	return false, nil
}

// describeEdges reports whether columns are named like those of a list of edges.
func describeEdges(names []string) bool {
	_, hasEnds := namedPair(names, endWords)
	_, marked := namedPair(names[:min(2, len(names))], endMarks)
	return hasEnds || some(names, isAttributeName) || marked && len(names) > 2 && familyOf(names[0]) != familyOf(names[2])
}

func (m matrixLayout) zeroDiagonal() bool {
	for i, r := range m.body {
		if cell := r.cell(m.labels + i); m.labels+i >= len(r.cells) || !isZero(cell) && !isMissing(cell) {
			return false
		}
	}
	return true
}
