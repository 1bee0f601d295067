package format

import "slices"

// pandas writes NaN as an empty cell. So a matrix has an empty row for a missing vertex, and above a lower triangle
// without its diagonal. Empty rows are passed over, and with one row less a header of numbers would complete the square.

// restoreEmptyRows puts back such rows, where the cells then have exactly the pattern of a matrix.
func (t *table) restoreEmptyRows() {
	top, last := t.rows[0], t.rows[len(t.rows)-1]
	names := top.cells[:top.width()]
	// No matrix lacks most of its rows, and the work on one grows with the square of its side.
	if side := max(len(names), last.width()); !t.complete || len(t.rows) < 3 || len(t.rows) > side || 4*len(t.rows) < side {
		return
	}
	if len(t.rows) <= len(names) && !slices.Contains(names, "") && distinct(names) && !some(names, isFraction) {
		// Words could also head a column of remarks that nobody filled, so the row of that must be in the file.
		body, numbered := t.rows[1:], all(names, isNumber)
		rows := placeByLines(body, top.line+1, len(names))
		found := (numbered || t.in.line >= top.line+len(names)) && hasMatrixPattern(rows)
		if !found && numbered {
			rows = placeByColumns(body, len(names))
			found = hasMatrixPattern(rows)
		}
		if found {
			t.rows = append(t.rows[:1:1], rows...)
			return
		}
	}
	if side := last.line - top.line + 1; side > len(t.rows) && side == last.width() {
		if rows := placeByLines(t.rows, top.line, side); hasMatrixPattern(rows) {
			t.rows = rows
		}
	}
}

// placeByLines returns a row for each of so many lines from the first, or nil if some row lies beyond them.
func placeByLines(body []row, first, side int) []row {
	rows := emptyRows(first, side)
	for _, r := range body {
		if r.line-first >= side {
			return nil
		}
		rows[r.line-first] = r
	}
	return rows
}

// placeByColumns leaves an empty row for each empty column, and returns nil unless the others fill the square.
func placeByColumns(body []row, side int) []row {
	rows, rest := emptyRows(body[0].line, side), body
	for v := range rows {
		if isEmptyColumn(body, v) {
			continue
		} else if len(rest) == 0 {
			return nil
		}
		rows[v], rest = rest[0], rest[1:]
	}
	// Below its first row, any upper triangle looks as if it lacked its first vertex.
	if len(rest) > 0 || rows[0].width() == 0 && rows[side-1].cell(1) == "" {
		return nil
	}
	return rows
}

func emptyRows(first, side int) []row {
	rows, cells := make([]row, side), make([]string, side)
	for v := range rows {
		rows[v] = row{line: first + v, cells: cells}
	}
	return rows
}

func isEmptyColumn(rows []row, v int) bool {
	return all(rows, func(r row) bool { return r.cell(v) == "" })
}

// hasMatrixPattern reports whether values fill the square or one triangle, but for the vertices whose row and column
// are empty.
func hasMatrixPattern(rows []row) bool {
	isEmpty := func(r row) bool { return r.width() == 0 }
	if rows == nil || some(rows, func(r row) bool { return r.width() > len(rows) }) {
		return false
	}
	var present []int
	for v, r := range rows {
		if !isEmpty(r) || !isEmptyColumn(rows, v) {
			present = append(present, v)
		}
	}
	full, lower, upper := true, true, true
	for _, u := range present {
		upper = upper && !isEmpty(rows[u]) // Otherwise the header may be the first row of the triangle.
		for _, v := range present {
			if filled := rows[u].cell(v) != ""; u != v {
				full, lower, upper = full && filled, lower && filled == (v < u), upper && filled == (v > u)
			}
			if !full && !lower && !upper || isWord(rows[u].cell(v)) {
				return false
			}
		}
	}
	return len(present) > 2
}
