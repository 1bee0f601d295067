package format

import (
	"slices"
	"strings"
	"unicode"
)

// The names of a matrix's rows and columns, whether a table holds them or Options do.

// rowMatcher gives each row the vertex of the column with its name, so that rows may come in any order.
type rowMatcher struct {
	key func(string) string
	// unmatched holds the columns that no row has taken.
	unmatched map[string]int
}

// newRowMatcher returns nil where rows are matched to columns in order. The rows may be only the first of them.
// mayDiffer allows other names than those of the columns.
func newRowMatcher(rows, columns []string, mayDiffer bool) *rowMatcher {
	plain := plainLabels(columns)
	repeatInOrder := !distinct(columns) && slices.Equal(plain[:min(len(rows), len(plain))], plainLabels(rows))
	if repeatInOrder || mayDiffer && !sameLabels(columns, rows) {
		return nil
	}
	m := &rowMatcher{plainLabel, make(map[string]int, len(columns))}
	if !distinct(plain) {
		m.key = tidy // CD4+ and CD4- are two names
	}
	for v, name := range columns {
		m.unmatched[m.key(name)] = v
	}
	return m
}

func (m *rowMatcher) vertex(line int, row string) (int, error) {
	key := m.key(row)
	v, known := m.unmatched[key]
	if !known {
		return 0, errorAt(line, "no column is left for the row %s; match rows to columns in order with %s, or take them as two kinds of vertices with %s", shown(row), asMatrix, asBipartite)
	}
	delete(m.unmatched, key)
	return v, nil
}

// namedByRows reports whether the rows name the vertices. R changes the names of columns, so those of the rows are
// preferred unless they only count.
func namedByRows(rows, columns []string, matcher *rowMatcher) bool {
	return columns == nil || matcher != nil || !running(rows)
}

// onlyCount reports whether labels are those that R or pandas make up where they are given none.
func onlyCount(labels []string) bool { return running(plainLabels(labels)) }

// useGivenNames applies Options.RowNames and ColumnNames to a matrix of this size, whose vertices are declared.
func (b *builder) useGivenNames(rowCount, columnCount int) (err error) {
	rows, columns := tidied(b.in.options.RowNames), tidied(b.in.options.ColumnNames)
	var matcher *rowMatcher
	switch {
	case rows == nil && columns == nil:
		return nil
	case rows != nil && len(rows) != rowCount, columns != nil && len(columns) != columnCount:
		return errorAt(0, "the matrix has %d rows and %d columns, but %d and %d names for them", rowCount, columnCount, len(rows), len(columns))
	case b.FirstKind > 0:
		if rows != nil && columns != nil {
			b.nameVertices(slices.Concat(rows, columns))
		}
		return nil
	case b.in.asked != matrix && columnCount <= widestEdgeList && !some(rows, isWord) && describeEdges(columns):
		return errorAt(0, "the columns are named like those of a list of edges; make a graph of the list, or use %s if it is a matrix", asMatrix)
	case rows != nil && columns != nil:
		// Rows 1 to 5 and columns 2 to 6 are different vertices.
		unnamed := onlyCount(rows) && (onlyCount(columns) || some(columns, isWord)) || onlyCount(columns) && some(rows, isWord)
		matcher = newRowMatcher(rows, columns, unnamed || b.in.asked == matrix)
	}
	names := columns
	if matcher != nil {
		b.rowVertices = make([]int, rowCount)
		for i, row := range rows {
			if b.rowVertices[i], err = matcher.vertex(0, row); err != nil {
				return err
			}
			names[b.rowVertices[i]] = row
		}
	} else if rows != nil && namedByRows(rows, columns, matcher) {
		names = rows
	}
	b.nameVertices(names)
	return nil
}

// rowVertex returns the vertex of a matrix's row.
func (b *builder) rowVertex(row int) int {
	if b.rowVertices == nil {
		return row
	}
	return b.rowVertices[row]
}

func tidied(names []string) (all []string) {
	for _, name := range names {
		all = append(all, tidy(name))
	}
	return all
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
