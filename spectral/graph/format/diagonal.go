package format

import (
	"cmp"
	"slices"
)

// A matrix with a blank diagonal looks like one that is a vertex smaller. The empty row and column of a triangle
// look like margins, and the empty corner of a full matrix makes its first row and column look like names.

// mayLackDiagonal takes asMatrix.
const mayLackDiagonal = "the rows form a triangle, which may lack its diagonal; use %s if it has one that is not blank, or else add a diagonal of zeros"

// mayLackFirstRow reports whether a lower triangle stands below an empty row, a lone name or a name too many.
func (t *table) mayLackFirstRow(shape triangle) bool {
	if shape.top == 0 {
		return shape.lower && t.rows[0].afterGap
	}
	above := t.rows[shape.top-1].width()
	return shape.lower && (above == shape.labels || above == shape.labels+len(t.rows)-shape.top+1)
}

func (t *table) checkBlankDiagonal(m matrixLayout) error {
	upper, blank := t.margin > 0 && m.labels == 0 && !t.formatNamed(), m.labels == 1 && t.rows[0].cells[0] == ""
	for i, r := range t.rows {
		upper = upper && (&row{cells: r.cells[:min(i, len(r.cells))]}).width() == 0
		blank = blank && r.cell(i) == ""
	}
	rising := all(m.names, isWhole) && slices.IsSortedFunc(m.names, func(a, b string) int { return cmp.Compare(weightOf(a), weightOf(b)) })
	switch {
	case upper:
		return t.refuse(t.rows[0].line, mayLackDiagonal, asMatrix)
	case blank && all(m.names, isNumber) && !rising:
		return t.refuse(t.rows[0].line, "the diagonal is blank, so the first row and column could be names or weights; write 0 on the diagonal, and leave the top left cell empty only if they are names")
	}
	return nil
}
