// Package subjects reads the table that describes the subjects of a cohort, and matches its rows to their networks.
package subjects

import (
	"fmt"
	"slices"
	"strings"

	"specgrid/internal/text"
	"specgrid/spectral/graph/format"
)

// Table is a header and the rows below it.
type Table struct {
	Name string
	// Missing, unless it is nil, replaces the usual codes for a missing value. An empty cell is always missing.
	Missing []string
	// Subject names the column that says who each network belongs to, or several parted by commas. By default Match finds it.
	Subject string
	// Levels gives the groups of some columns in their order. Such a column may hold no others.
	Levels map[string][]string
	// Used names the columns that the analysis takes, as a term, a covariate, strata or pairs.
	Used []string

	header []string
	rows   []format.Row
}

// NewTable makes a table from cells in memory. Messages count the header as line 1.
func NewTable(name string, header []string, rows [][]string) *Table {
	tidy := func(cells []string) (all []string) {
		for _, cell := range cells {
			all = append(all, format.Tidy(cell))
		}
		return all
	}
	t := &Table{Name: name, header: tidy(header)}
	for i, cells := range rows {
		t.rows = append(t.rows, format.Row{Line: i + 2, Cells: tidy(cells)})
	}
	return t
}

// Read reads a text table or a workbook. The columns that are wanted tell the header from a title, and choose the sheet.
func Read(path, name string, wanted []string) (*Table, error) {
	sheets, err := format.ReadSheets(path)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(sheets, func(s format.Sheet) bool { return format.IsSubjectSheet(s.Name) }); i >= 0 {
		sheets = sheets[i : i+1]
	}
	var best []format.Sheet
	most := 0
	for _, sheet := range sheets {
		start, found := findHeader(sheet.Rows, wanted)
		if sheet.Rows = sheet.Rows[start:]; len(sheet.Rows) < 2 || found < most {
			continue
		}
		if found > most {
			best, most = nil, found
		}
		best = append(best, sheet)
	}
	if len(best) == 0 {
		return nil, fmt.Errorf("%s needs a header, and below it a row for each subject", name)
	}
	if len(best) > 1 && (most > 0 || len(wanted) == 0) {
		return nil, fmt.Errorf(`%s: the sheets %q and %q could both hold the subjects; name the right one "subjects"`, name, best[0].Name, best[1].Name)
	}
	t := &Table{Name: name, header: best[0].Rows[0].Cells, rows: best[0].Rows[1:]}
	for _, row := range t.rows {
		if len(row.Cells) > len(t.header) || best[0].Spaced && len(row.Cells) < len(t.header) {
			return nil, fmt.Errorf("%s:%d: the row has %d cells and the header on line %d has %d; name every column, and quote a value that holds the separator",
				name, row.Line, len(row.Cells), best[0].Rows[0].Line, len(t.header))
		}
	}
	return t, nil
}

// findHeader returns the first of the top rows that holds the most wanted names, and among those is the widest.
func findHeader(rows []format.Row, wanted []string) (header, found int) {
	const mostTitles = 50
	for i, row := range rows[:min(len(rows), mostTitles)] {
		count := 0
		for _, name := range wanted {
			if slices.ContainsFunc(row.Cells, func(cell string) bool { return SameName(cell, name) }) {
				count++
			}
		}
		if count > found || count == found && len(row.Cells) > len(rows[header].Cells) {
			header, found = i, count
		}
	}
	return header, found
}

var spacing = strings.NewReplacer("_", " ", "-", " ")

// SameName ignores letter case, and whether a space, - or _ joins words.
func SameName(a, b string) bool {
	return strings.EqualFold(spacing.Replace(format.Tidy(a)), spacing.Replace(format.Tidy(b)))
}

// Has reports whether there is such a column. A nil table has none.
func (t *Table) Has(name string) bool {
	return t != nil && slices.ContainsFunc(t.header, func(cell string) bool { return SameName(cell, name) })
}

// Find returns the place of a column.
func (t *Table) Find(name string) (int, error) {
	same := func(cell string) bool { return SameName(cell, name) }
	switch i := slices.IndexFunc(t.header, same); {
	case i < 0:
		return 0, fmt.Errorf("%s has no column %q; its columns are %s", t.Name, name, Some(t.header))
	case slices.ContainsFunc(t.header[i+1:], same):
		return 0, fmt.Errorf("%s has two columns named %q; rename one", t.Name, name)
	default:
		return i, nil
	}
}

func (t *Table) cell(row, column int) string {
	if cells := t.rows[row].Cells; column < len(cells) {
		return cells[column]
	}
	return ""
}

// Some lists names for a message, and counts those that would make it too long.
func Some(names []string) string {
	const most = 20
	var shown []string
	for _, name := range names[:min(most, len(names))] {
		shown = append(shown, text.Clip(name, 100))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}
