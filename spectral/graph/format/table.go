package format

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"specgrid/internal/option"
)

// The layout of a table is told from its first rows.
const (
	sampleRows  = 10_000
	sampleCells = 1 << 20
	// maxLeadingRows bounds the titles and header rows above the data.
	maxLeadingRows = 20
)

// table is rows of cells: an edge list, an adjacency list or a matrix.
type table struct {
	*builder
	reader *rowReader
	// rows are the first rows, less those found to lie above the data. They are all if complete is set.
	rows     []row
	complete bool
	// cells counts those of the sample.
	cells int
	// margin counts the empty columns to the left of the table.
	margin int
	// lastUses is made by the first call of lastUse, which a matrix seldom needs.
	lastUses map[string]int
	// top is the sample as it was read, for messages.
	top []row
	// titles are the rows that were passed over at the top.
	titles []row
	// takePlainRows, if set, reads the next rows beyond the sample for as long as they need no care.
	takePlainRows func() error
}

func readTable(in *input) error { return readRows(in, newRowReader(in)) }

// readCells reads a table whose rows are split already, such as a sheet of a workbook. next returns each
// row in turn, empty ones too, and then io.EOF. The kind of table is detected unless the user named one.
func readCells(in *input, next func() ([]string, error)) error {
	return readRows(in, &rowReader{in: in, separator: '\t', presplit: next})
}

func readRows(in *input, reader *rowReader) error {
	t := &table{builder: in.newBuilder(), reader: reader}
	if err := t.sample(); err != nil {
		return err
	}
	if len(t.rows) == 0 {
		return errors.New("the file holds no edges, only comments or empty rows")
	}
	if bracketed := func(r row) bool { return isUnbalanced(r.cell(0)) || isUnbalanced(r.cell(1)) }; most(t.rows, bracketed) {
		return t.refuse(t.rows[0].line, "the cells hold parts of tuples or lists in brackets; give each vertex a plain name, or save the graph as GraphML")
	}
	listed := in.asked == edgeList || in.asked == edgeListHeader || len(in.options.Columns) > 0 || t.isKONECT()
	if len(in.options.Columns) == 0 && (in.format == adjacencyList || in.format == sif) {
		return t.readNeighbors()
	}
	if shape, found := t.findTriangle(); found && !listed {
		return t.readTriangle(shape)
	}
	if t.skipTitles(); !listed {
		t.restoreEmptyRows()
	}
	if layout := t.matrixLayout(); in.asked == matrix {
		return t.readMatrix(layout)
	} else if !listed {
		if isMatrix, err := t.looksLikeMatrix(layout); err != nil {
			return err
		} else if isMatrix {
			return t.readMatrix(layout)
		}
	}
	return t.readEdges()
}

func (t *table) sample() error {
	t.rows = make([]row, 0, min(sampleRows, strings.Count(t.in.head, "\n")+1))
	var room []string // for the cells of many rows
	for len(t.rows) < sampleRows && (t.cells < sampleCells || len(t.rows) < 3) {
		r, err := t.reader.next()
		if t.complete = errors.Is(err, io.EOF); t.complete {
			break
		}
		if err != nil {
			return err
		}
		if len(room) < len(r.cells) {
			room = make([]string, max(len(r.cells), min(t.cells, 1<<11)))
		}
		n := copy(room, r.cells)
		r.cells, room = room[:n:n], room[n:]
		t.rows, t.cells = append(t.rows, r), t.cells+n
	}
	_, named := t.commentedHeader() // then an empty column is not a margin, but lacks its values
	for !named && len(t.rows) > 0 && all(t.rows, func(r row) bool { return r.cells[0] == "" }) && t.margin < maxLeadingRows {
		t.margin++
		for i := range t.rows {
			t.rows[i].cells = t.rows[i].cells[1:]
		}
	}
	t.top = t.rows
	return nil
}

// lastUse returns the last line of the sample on which a text occurs.
func (t *table) lastUse(text string) int {
	if t.lastUses == nil {
		t.lastUses = map[string]int{}
		for _, r := range t.top {
			for _, cell := range r.cells {
				t.lastUses[cell] = r.line
			}
		}
	}
	return t.lastUses[text]
}

// each visits the rows of the sample and then the rest of the file.
func (t *table) each(visit func(row) error) error {
	reached := t.in.line
	for _, r := range t.rows {
		t.in.line = r.line // for the builder's errors
		if err := visit(r); err != nil {
			return err
		}
	}
	for t.in.line = reached; !t.complete; {
		if t.takePlainRows != nil {
			if err := t.takePlainRows(); err != nil {
				return err
			}
		}
		r, err := t.reader.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		if len(r.cells) <= t.margin || (&row{cells: r.cells[:t.margin]}).width() > 0 {
			return errorAt(r.line, "this row fills a first column that is empty in the rows above")
		}
		r.cells = r.cells[t.margin:]
		if err := visit(r); err != nil {
			return err
		}
	}
	return nil
}

// refuse adds the first rows to a message, as they were split.
func (t *table) refuse(line int, message string, args ...any) error {
	var rows strings.Builder
	top := t.top[len(t.titles):]
	for _, r := range top[:min(3, len(top))] {
		r.cells = append(make([]string, t.margin), r.cells...)
		fmt.Fprintf(&rows, "\n  line %d: %s", r.line, r)
	}
	return errorAt(line, "%w. The first rows were split as:%s", option.Errorf(message, args...), &rows)
}

// formatNamed reports whether the user has said what kind of table this is.
func (t *table) formatNamed() bool {
	return slices.Contains([]string{edgeList, edgeListHeader, matrix, bipartite}, t.in.asked)
}

// recurs reports whether a later row of the sample has the text of r's cell i.
func (t *table) recurs(r row, i int) bool {
	return r.cell(i) != "" && t.lastUse(r.cell(i)) > r.line
}

// skipTitles passes over leading text that does not have the shape of the rows below it.
func (t *table) skipTitles() {
	for len(t.rows) > 1 && len(t.titles) < maxLeadingRows {
		r, width := t.rows[0], usualWidth(t.rows[1:])
		filled := howMany(r.cells, func(cell string) bool { return cell != "" })
		misfit := len(r.cells) < width-1 || t.reader.separator == blanks && len(r.cells) > width
		// Names of groups of columns stand, with gaps, above the names of the columns.
		misfit = misfit || 2*filled < width && len(t.rows) > 2 && howMany(t.rows[1].cells, isWord) >= width-1 && most(t.rows[2].cells, isNumber)
		first := slices.IndexFunc(r.cells, func(cell string) bool { return cell != "" })
		if filled > 1 && (!misfit || t.recurs(r, 1) && isWord(r.cell(1)) || width < 2) || !isWord(r.cells[first]) || t.recurs(r, first) {
			return
		}
		t.skipTitle()
	}
}

func (t *table) skipTitle() {
	t.remark("line %d skipped as a title", t.rows[0].line)
	t.titles, t.rows = append(t.titles, t.rows[0]), t.rows[1:]
}

// usualWidth returns the most frequent width, and on a tie the greater.
func usualWidth(rows []row) (usual int) {
	frequency := map[int]int{}
	for first, end := 0, 0; first < len(rows); first = end {
		w := rows[first].width()
		for end < len(rows) && rows[end].width() == w {
			end++
		}
		if frequency[w] += end - first; frequency[w] > frequency[usual] || frequency[w] == frequency[usual] && w > usual {
			usual = w
		}
	}
	return usual
}

// column returns cell i of each row.
func column(rows []row, i int) []string {
	cells := make([]string, len(rows))
	for k := range rows {
		cells[k] = rows[k].cell(i)
	}
	return cells
}

func isUnbalanced(name string) bool {
	return !allDigits(name) && strings.Count(name, "(")+strings.Count(name, "[") != strings.Count(name, ")")+strings.Count(name, "]")
}
