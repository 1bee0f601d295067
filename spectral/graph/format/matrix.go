package format

import (
	"math"
	"slices"
	"strings"
	"unicode"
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
	first, rest := t.rows[0], t.rows[1:]
	width := 0
	for _, r := range t.rows {
		width = max(width, r.width())
	}
	if usual := usualWidth(rest); t.reader.separator == blanks && usual > 0 || len(rest) > 1 && usual == first.width() {
		width = usual // a longer row is the mistake
	}
	firstColumn := column(rest, 0)
	// R leaves out the corner above the row names.
	short := len(rest) > 0 && first.width() == width-1 && (len(first.cells) < len(rest[0].cells)) && distinct(first.cells) && distinct(firstColumn)
	names := first.cells[min(1, first.width()):first.width()]
	if short {
		names = first.cells[:first.width()]
	}
	measured := some(first.cells, isFraction)
	named := len(names) > 1 && distinct(names) && sameLabels(names, firstColumn)
	emptyCorner := first.cells[0] == "" && distinct(first.cells[:first.width()]) && distinct(firstColumn)
	header := len(rest) > 0 && !measured && (short || emptyCorner || some(names, isWord) || isWord(first.cells[0]) && (named || !some(firstColumn, isWord)))
	// Names may be numbers. Then a row or column too many, and where the diagonal lies, give them away.
	numbered := width > 2 && !measured && distinct(first.cells[:first.width()]) && (len(rest) == width || !t.complete) &&
		(matrixLayout{body: rest}.zeroDiagonal() || running(first.cells[:first.width()]) && !running(column(t.rows, 0)))
	numberedRows := width > 3 && distinct(column(t.rows, 0)) && (len(t.rows) == width-1 || !t.complete) &&
		(matrixLayout{labels: 1, body: t.rows}.zeroDiagonal() || running(column(t.rows, 0)) && !running(first.cells))
	switch {
	case header && (short || emptyCorner || named || most(firstColumn, isWord) || len(rest) == width-1 && running(firstColumn)):
		return matrixLayout{names: names, labels: 1, side: len(names), body: rest}
	case header || numbered:
		return matrixLayout{names: first.cells[:first.width()], side: first.width(), body: rest}
	case most(column(t.rows, 0), isWord) || numberedRows:
		return matrixLayout{labels: 1, side: width - 1, body: t.rows}
	}
	return matrixLayout{side: width, body: t.rows}
}

// plainLabel undoes what R does to column names: "1" becomes X1 or V1, and "a b" becomes a.b.
func plainLabel(label string) string {
	label = strings.ToLower(label)
	if len(label) > 1 && (label[0] == 'x' || label[0] == 'v') && allDigits(label[1:2]) {
		label = label[1:]
	}
	return strings.Join(strings.FieldsFunc(label, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }), "")
}

func plainLabels(labels []string) []string {
	plain := make([]string, len(labels))
	for i, label := range labels {
		plain[i] = plainLabel(label)
	}
	return plain
}

// sameLabels reports whether the rows, or the first of them, are named after the columns.
func sameLabels(columns, rows []string) bool {
	set := setOf(plainLabels(columns))
	return len(rows) > 1 && len(rows) <= len(columns) && distinct(rows) && all(plainLabels(rows), func(label string) bool { return set[label] })
}

// looksLikeMatrix also says yes to tables that are matrices but not square, so that they are refused.
func (t *table) looksLikeMatrix(m matrixLayout) (bool, error) {
	isBitRow := func(cell string) bool {
		return len(cell) > widestEdgeList-1 && (len(cell) == len(t.rows) || len(cell) > sampleRows/2) && strings.Trim(cell, "01") == ""
	}
	if all(column(t.rows, 0), isBitRow) {
		return false, errorAt(t.rows[0].line, "the rows are runs of 0 and 1, like a matrix without separators; put a space between its entries, and nothing after them")
	}
	if m.side < 2 {
		return false, nil
	}
	var cells, words, zeros, binary, zeroStarts int
	for _, r := range m.body {
		values := r.cells[min(m.labels, len(r.cells)):min(len(r.cells), m.labels+m.side)]
		cells += len(values)
		words += howMany(values, isWord)
		zeros += howMany(values, isZero)
		binary += howMany(values, func(cell string) bool { v, _ := matrixValue(cell); return v == 0 || v == 1 })
		if len(values) > 1 && isZero(values[0]) && isZero(values[1]) {
			zeroStarts++
		}
	}
	square := t.complete && len(m.body) == m.side
	named := m.labels == 1 && m.names != nil && sameLabels(m.names, column(m.body, 0))
	_, headsEdges := namedPair(m.names, endWords)
	switch {
	case named && 2*words < cells && some(m.names, isWord) && some(column(m.body, 0), isWord):
		return true, nil
	case 10*words > cells:
		return false, nil
	case m.side == 2:
		return named && square && m.zeroDiagonal(), nil
	case headsEdges && (!square || m.side <= widestEdgeList), len(m.body) == 1:
		return false, nil
	case m.names == nil && m.labels == 0 && m.side > 4 && distinct(t.rows[0].cells[1:]) && sameLabels(t.rows[0].cells[1:], column(t.rows[1:], 0)) && 2*binary > cells:
		return false, errorAt(t.rows[0].line, "the first row and column could be names or weights; empty the top left cell, or use --format matrix for weights")
	case binary == cells, 3*zeroStarts >= len(m.body) && zeroStarts > 1, square && m.side > widestEdgeList && !m.startsWithPair():
		return true, nil
	case m.startsWithPair() || some(m.names, isAttributeName):
		return false, nil
	case m.side > widestEdgeList:
		return named || 3*zeros >= cells || m.side > 4*widestEdgeList, nil
	case m.names != nil && most(column(m.body, 0), isWord) && distinct(column(m.body, 0)):
		return true, nil
	case !square:
		return false, nil
	}
	return m.smallSquareIsMatrix(named)
}

// startsWithPair reports whether the names go like "node1, node2, score", not like "V1, V2, V3".
func (m matrixLayout) startsWithPair() bool {
	if len(m.names) < 3 {
		return false
	}
	_, marked := namedPair(m.names[:2], endMarks)
	return marked && familyOf(m.names[2]) != familyOf(m.names[0]) || marked && isLetter(m.names[0]) && !isLetter(m.names[2])
}

// smallSquareIsMatrix tells a weighted matrix from as many edges as the list has columns.
func (m matrixLayout) smallSquareIsMatrix(named bool) (bool, error) {
	symmetric, whole, pairs := true, true, map[[2]string]bool{}
	for i, r := range m.body {
		for j, other := range m.body {
			symmetric = symmetric && r.cell(m.labels+j) == other.cell(m.labels+i)
		}
		u, v := r.cell(m.labels), r.cell(m.labels+1)
		whole = whole && isWhole(u) && isWhole(v)
		if u != "0" || v != "0" {
			pairs[[2]string{u, v}] = true
		}
	}
	switch zeroDiagonal := m.zeroDiagonal(); {
	case !whole, zeroDiagonal && (symmetric || named):
		return true, nil
	case zeroDiagonal || symmetric || len(pairs) < m.side:
		return false, errorAt(m.body[0].line, "these %d rows of %d numbers could be a weighted matrix or a list of edges; say which with --format matrix or --format edgelist", m.side, m.side)
	}
	return false, nil
}

func (m matrixLayout) zeroDiagonal() bool {
	for i, r := range m.body {
		if cell := r.cell(m.labels + i); m.labels+i >= len(r.cells) || !isZero(cell) && !isMissing(cell) {
			return false
		}
	}
	return true
}

func (t *table) readMatrix(m matrixLayout) error {
	t.Format = matrix
	t.in.expectCells(int64(m.side) * int64(m.side))
	top, twoKinds := t.rows[0].line, t.in.asked == bipartite
	if m.names != nil {
		t.remark("line %d read as the header", top)
	}
	t.rows = m.body
	columnVertex, err := t.columnVertices(m, top)
	if err == nil {
		err = t.declare(top, int64(m.side))
	}
	if err != nil {
		return err
	}
	entries, rows := t.newSquareMatrix(), 0
	set := entries.set
	if twoKinds {
		set = t.joinIfNonzero
	}
	err = t.each(func(r row) error {
		// A workbook does not store the empty cells that end a row.
		if len(r.cells) < m.labels+m.side && t.reader.presplit == nil || r.width() > m.labels+m.side {
			return t.refuse(r.line, "this row of the matrix has %d cells where %d belong", r.width(), m.labels+m.side)
		}
		from, known := rows, true
		if rows++; twoKinds {
			from += m.side
			if err := t.declare(r.line, int64(from+1)); err != nil {
				return err
			}
		} else if columnVertex != nil {
			from, known = columnVertex[plainLabel(r.cells[0])]
			delete(columnVertex, plainLabel(r.cells[0]))
		} else if from >= m.side {
			return nil // counted for the message below
		}
		if !known {
			return errorAt(r.line, "no column is left for the row %s; match rows to columns in order with --format matrix, or take them as two kinds of vertices with --format bipartite", shown(r.cells[0]))
		}
		return matrixRow(r.line, r.cells[m.labels:min(len(r.cells), m.labels+m.side)], !twoKinds, func(to int, value float64) error { return set(from, to, value) })
	})
	switch {
	case err != nil:
		return err
	case twoKinds:
		t.remarkTwoKinds(rows, m.side)
	case rows != m.side:
		return t.refuse(top, notSquare+", or --columns A,B if each row is an edge", rows, m.side)
	}
	return entries.finish()
}

// columnVertices maps the names of the columns to their vertices, so that rows may come in any order.
// It returns nil where rows are matched to columns in order.
func (t *table) columnVertices(m matrixLayout, top int) (map[string]int, error) {
	if m.labels == 0 || m.names == nil || t.in.asked == bipartite {
		return nil, nil
	}
	names, labels := plainLabels(m.names), column(m.body, 0)
	if t.complete && len(labels) < m.side && sameLabels(m.names, labels) && some(labels, isWord) {
		hasRow := setOf(plainLabels(labels))
		spare := slices.IndexFunc(names, func(name string) bool { return !hasRow[name] })
		return nil, errorAt(top, "the column %s of the matrix has no row of that name; remove the column, or add its row", shown(m.names[max(spare, 0)]))
	}
	if t.complete && len(labels) != m.side {
		return nil, errorAt(top, notSquare, len(labels), m.side)
	}
	unnamed := running(names) || running(plainLabels(labels))
	if !distinct(names) || (unnamed || t.formatNamed()) && !sameLabels(m.names, labels) {
		return nil, nil
	}
	vertices := make(map[string]int, m.side)
	for v, name := range names {
		vertices[name] = v
	}
	return vertices, nil
}

// matrixRow visits the values of a row. An empty cell is 0, and a missing value NaN where that is allowed.
func matrixRow(line int, cells []string, mayMiss bool, visit func(column int, value float64) error) error {
	for i, cell := range cells {
		value, ok := matrixValue(cell)
		if !ok && cell != "" {
			if !mayMiss || !isMissing(cell) {
				return errorAt(line, "expected a number in column %d of the matrix, found %s; write 0 where there is no edge", i+1, shown(cell))
			}
			if value = math.NaN(); strings.Contains(strings.ToLower(cell), "inf") {
				value = math.Inf(1)
			}
		}
		if err := visit(i, value); err != nil {
			return err
		}
	}
	return nil
}
