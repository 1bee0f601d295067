package report

import (
	"bufio"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/lazy"
	"specgrid/internal/safefile"
	"specgrid/internal/text"
	"specgrid/sim/table"
)

// bare marks the bytes that need no quoting and start no formula.
var bare = func() (set [256]bool) {
	for _, c := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._/" {
		set[c] = true
	}
	return set
}()

var (
	// Text that already starts with apostrophes gets one more, so that a reader can undo the guard.
	formula = lazy.Regexp(`^'*[\s\p{Z}]*[-=+@]`)
	numeral = lazy.Regexp(`^[-+](\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
)

func appendText(line []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; !bare[c] && (i == 0 || c != '=' && c != '-' && c != ' ') {
			return appendQuoted(line, s)
		}
	}
	return append(line, s...)
}

// appendQuoted writes text of any kind. An apostrophe keeps a spreadsheet from running it as a formula.
func appendQuoted(line []byte, s string) []byte {
	s = text.Escape(s, text.IsControl)
	line = append(line, '"')
	if formula().MatchString(s) && !numeral().MatchString(s) {
		line = append(line, '\'')
	}
	return append(append(line, strings.ReplaceAll(s, `"`, `""`)...), '"')
}

func appendValue(line []byte, v table.Value) []byte {
	switch {
	case v.Type == table.Text:
		return appendText(line, v.Text)
	case v.Type == table.Integer:
		return strconv.AppendInt(line, int64(v.Number), 10)
	case v.Type == table.Bool:
		return append(line, [2]string{"FALSE", "TRUE"}[int(v.Number)]...)
	case math.IsNaN(v.Number):
		return line
	case math.IsInf(v.Number, 1):
		return append(line, "Inf"...)
	}
	return strconv.AppendFloat(line, v.Number, 'g', -1, 64)
}

// rowWriter keeps the bytes of each field until its value changes, since most repeat over millions of rows.
type rowWriter struct {
	*bufio.Writer
	last   table.Row
	fields [][]byte
	types  []typeSet
}

func (w *rowWriter) write(row table.Row) {
	line := w.AvailableBuffer()
	for i, v := range row {
		if i == len(w.last) {
			w.last, w.fields, w.types = append(w.last, table.Value{Number: math.NaN()}), append(w.fields, nil), append(w.types, 0)
		}
		if v != w.last[i] || math.Signbit(v.Number) != math.Signbit(w.last[i].Number) {
			w.last[i], w.fields[i] = v, append(appendValue(w.fields[i][:0], v), ',')
			w.types[i].add(v)
		}
		line = append(line, w.fields[i]...)
	}
	line[len(line)-1] = '\n'
	_, _ = w.Write(line) // A failure shows again at the flush.
}

var failureSheet = table.NewSheet("failures", "model,n,parameters,reference,replicate,message,group")

// sheets adds to the study's own those that every folder holds, and the failures.
func sheets(t *table.Tables) []table.Sheet {
	all := table.Tables{Sheets: slices.Clone(t.Sheets)}
	for _, s := range table.Always {
		if !slices.ContainsFunc(t.Sheets, named(s.Name)) {
			all.Sheets = append(all.Sheets, s)
		}
	}
	table.AddRows(&all, failureSheet, t.Failures, func(f table.Failure) table.Row {
		return t.End(table.Row{}.Cell(f.Cell).Bool(f.Reference).Int(f.Replicate).Text(f.Message, f.Group), f.Cell)
	})
	return all.Sheets
}

func named(name string) func(table.Sheet) bool {
	return func(s table.Sheet) bool { return s.Name == name }
}

// gainedColumns follow the usual last ones.
var gainedColumns = lazy.Regexp(`(,spectrum(?:,run)?)(?:,.*)?`)

// ownSheet also knows a sheet from before it gained columns.
func ownSheet(s table.Sheet) safefile.Recogniser {
	released := gainedColumns().ReplaceAllString(s.Head(), "$1")
	return func(content *bufio.Reader) bool {
		return safefile.StartsWith(s.Head())(content) || safefile.StartsWith(released)(content)
	}
}

// addSheet drafts a sheet's CSV file. Of an optional sheet without rows, the earlier file is stale.
func (d *Drafts) addSheet(dir string, s table.Sheet) error {
	path := filepath.Join(dir, s.Name+".csv")
	if s.Rows == nil && !slices.ContainsFunc(table.Always, named(s.Name)) {
		if ownSheet(s).Owns(path) {
			d.stale = append(d.stale, path)
		}
		return nil
	}
	return d.add(path, ownSheet(s), func(w *bufio.Writer) error {
		if _, err := w.WriteString(s.Head()); err != nil || s.Rows == nil {
			return err
		}
		rows := rowWriter{Writer: w}
		err := s.Rows(rows.write)
		if rows.types != nil {
			d.descriptions = append(d.descriptions, describe(s, rows.types))
		}
		return err
	})
}
