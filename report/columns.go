package report

import (
	"bufio"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/internal/safefile"
	"specgrid/sim/table"
)

// columnsFile describes the CSV files of a folder, which cannot tell the name 007 from a number by themselves.
const columnsFile = "columns.specgrid.json"

const columnsHead = `{"specgrid tables":[`

// releasedColumns stands in for the columnsFile of folders that were written without one. It never changes.
//
//go:embed released_columns.json
var releasedColumns []byte

// Description says how to read the CSV file of a sheet.
type Description struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	// Types has "text", "integer", "number" or "boolean" for each column. Only text and numbers may be empty.
	Types []string `json:"types,omitempty"`
	// Square marks a matrix of numbers with names in its first row and column. Columns holds only its corner.
	Square bool `json:"square,omitzero"`
}

// typeSet has a bit for each table.Type among the values of a column.
type typeSet uint8

func (s *typeSet) add(v table.Value) {
	if v.Type == table.Integer && math.Abs(v.Number) > math.MaxInt32 { // R's integers end there.
		v.Type = table.Number
	}
	*s |= 1 << v.Type
}

func (s typeSet) String() string {
	switch s {
	case 1 << table.Integer:
		return "integer"
	case 1 << table.Number, 1<<table.Number | 1<<table.Integer:
		return "number"
	case 1 << table.Bool:
		return "boolean"
	}
	return "text"
}

func describe(s table.Sheet, types []typeSet) Description {
	names, square := strings.CutSuffix(s.Columns, ",")
	d := Description{Name: s.Name, Columns: strings.Split(names, ","), Square: square}
	if !square {
		for _, set := range types {
			d.Types = append(d.Types, set.String())
		}
	}
	return d
}

// addColumns follows the sheets, whose types are known once their rows are written.
func (d *Drafts) addColumns(dir string) error {
	var lines []string
	for _, description := range d.descriptions {
		line, _ := json.Marshal(description) // Strings and bools cannot fail.
		lines = append(lines, string(line))
	}
	content := columnsHead + "\n" + strings.Join(lines, ",\n") + "\n]}\n"
	return d.add(filepath.Join(dir, columnsFile), safefile.StartsWith(columnsHead), safefile.Bytes([]byte(content)))
}

// Describe lists the CSV files in dir that a report wrote and that have rows, in order of name. It needs no store.
func Describe(dir string) ([]Description, error) {
	path := filepath.Join(dir, columnsFile)
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		content = releasedColumns
	} else if err != nil {
		return nil, err
	}
	var listed struct {
		Tables []Description `json:"specgrid tables"`
	}
	if err := json.Unmarshal(content, &listed); err != nil {
		return nil, fmt.Errorf("%s is damaged (%w): remove it, and write the report again", path, err)
	}
	found := []Description{}
	for _, d := range listed.Tables {
		file, err := os.Open(filepath.Join(dir, d.Name+".csv"))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		if d, ok := d.matching(bufio.NewReader(file)); ok {
			found = append(found, d)
		}
		_ = file.Close() // It was only read.
	}
	slices.SortFunc(found, func(a, b Description) int { return strings.Compare(a.Name, b.Name) })
	return found, nil
}

// matching reports whether a file has the header of d, and rows. It leaves out the columns that d has gained since.
func (d Description) matching(content *bufio.Reader) (Description, bool) {
	s := table.Sheet{Columns: strings.Join(d.Columns, ",")}
	if d.Square {
		s.Columns += ","
	}
	if !ownSheet(s)(content) {
		return d, false
	}
	header, _ := content.ReadString('\n') // A failure shows again below.
	if width := strings.Count(header, ",") + 1; width < len(d.Types) {
		d.Columns, d.Types = d.Columns[:width], d.Types[:width]
	}
	_, err := content.Peek(1)
	return d, err == nil
}
