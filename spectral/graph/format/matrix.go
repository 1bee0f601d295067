package format

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

func (t *table) readMatrix(m matrixLayout) error {
	t.Format = matrix
	t.in.expectCells(int64(m.side) * int64(m.side))
	top, twoKinds := t.rows[0].line, t.in.asked == bipartite
	if err := t.checkBlankDiagonal(m); err != nil {
		return err
	}
	if m.names != nil {
		t.remark("line %d read as the header", top)
	}
	t.rows = m.body
	key := plainLabel
	if !distinct(plainLabels(m.names)) {
		key = tidy // CD4+ and CD4- are two names
	}
	columnVertex, err := t.columnVertices(m, top, key)
	if err == nil {
		err = t.declare(top, int64(m.side))
	}
	if err != nil {
		return err
	}
	entries, rows, names := t.newSquareMatrix(), 0, make([]string, m.side)
	copy(names, m.names)
	// R changes the names of columns, so those of the rows are preferred unless they only count.
	byRows := m.labels == 1 && (m.names == nil || columnVertex != nil || !running(column(m.body, 0)))
	set := t.joinIfNonzero
	if !twoKinds {
		t.checkAsMatrix()
		set = entries.set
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
			from, known = columnVertex[key(r.cells[0])]
			delete(columnVertex, key(r.cells[0]))
		} else if from >= m.side {
			return nil // counted for the message below
		}
		if !known {
			return errorAt(r.line, "no column is left for the row %s; match rows to columns in order with %s, or take them as two kinds of vertices with %s", shown(r.cells[0]), asMatrix, asBipartite)
		}
		cells := r.cells[m.labels:min(len(r.cells), m.labels+m.side)]
		if twoKinds {
			names = append(names, strings.Join(r.cells[:m.labels], ""))
		} else if entries.noteBlanks(from, cells); byRows {
			names[from] = r.cells[0]
		}
		return matrixRow(r.line, cells, !twoKinds, func(to int, value float64) error { return set(from, to, value) })
	})
	switch {
	case err != nil:
		return err
	case twoKinds:
		t.remarkTwoKinds(rows, m.side)
	case rows != m.side:
		return t.refuse(top, notSquare+", or %s if each row is an edge", rows, m.side, asBipartite, withEnds)
	}
	if m.names != nil || m.labels == 1 {
		t.nameVertices(names)
	}
	return entries.finish()
}

// columnVertices maps the names of the columns to their vertices, so that rows may come in any order.
// It returns nil where rows are matched to columns in order.
func (t *table) columnVertices(m matrixLayout, top int, key func(string) string) (map[string]int, error) {
	if m.labels == 0 || m.names == nil || t.in.asked == bipartite {
		return nil, nil
	}
	names, labels := plainLabels(m.names), column(m.body, 0)
	if t.complete && len(labels) != m.side {
		inRows, inColumns := setOf(plainLabels(labels)), setOf(names)
		unmatched := slices.DeleteFunc(slices.Concat(labels, m.names), func(name string) bool { return inRows[plainLabel(name)] && inColumns[plainLabel(name)] })
		if len(unmatched) == 1 {
			return nil, errorAt(top, "%s names a row or a column of the matrix, but not both; remove it, or add the other", shown(unmatched[0]))
		}
		return nil, errorAt(top, notSquare, len(labels), m.side, asBipartite)
	}
	unnamed := running(names) || running(plainLabels(labels))
	inOrder := !distinct(m.names) && slices.Equal(names[:min(len(labels), m.side)], plainLabels(labels))
	if inOrder || (unnamed || t.formatNamed()) && !sameLabels(m.names, labels) {
		return nil, nil
	}
	vertices := make(map[string]int, m.side)
	for v, name := range m.names {
		vertices[key(name)] = v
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
