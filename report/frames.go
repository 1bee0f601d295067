package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Frame is a table by columns, from which the Python and R packages make a data frame.
type Frame struct {
	Name    string    `json:"name"`
	Columns []*Column `json:"columns"`
	rows    int
}

// Packed is a list of numbers as little-endian float64s, which is written and read many times faster than their digits.
type Packed struct {
	Bytes []byte `json:"bytes"`
}

// Column has a type of Description, "numbers" for a list of them in each row, or "packed". A number that does not apply is null.
type Column struct {
	Name   string            `json:"name"`
	Type   string            `json:"type"`
	Values []json.RawMessage `json:"values"`
}

var (
	// JSON writes the real number 1 as it does the integer.
	integerColumns = map[string][]string{"networks": {"vertices", "edges", "vertices_used"}, "models": {"rung", "vertices"},
		"nulls": {"replicates", "undefined"}}
	firstColumns = []string{"network", "reference", "candidate"}
	lastColumns  = []string{"matrix", "approximate", "off", "notes", "reference_notes"}
)

// field is a key of a JSON object, with its value.
type field struct {
	key   string
	value json.RawMessage
}

// fields keeps the order of an object's keys, which a map would lose.
func fields(object []byte) (all []field, err error) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	for _, err = decoder.Token(); err == nil && decoder.More(); {
		var key json.Token
		var f field
		if key, err = decoder.Token(); err == nil {
			f.key, _ = key.(string)
			err = decoder.Decode(&f.value)
		}
		all = append(all, f)
	}
	return all, err
}

func newField(key string, value any) field {
	raw, _ := json.Marshal(value) // It was read from JSON.
	return field{key, raw}
}

// Frames lays out the lines that a command on networks prints with --json. The frame "networks" has a row for each
// line. The fits in these make the frames "models", "parameters" and "partitions". The lines of null make "nulls" alone.
func Frames(lines []byte) ([]*Frame, error) {
	networks, models, parameters := &Frame{Name: "networks"}, &Frame{Name: "models"}, &Frame{Name: "parameters"}
	partitions := &Frame{Name: "partitions"}
	models.column("off").Type = "text"
	for _, name := range []string{"network", "candidate", "parameter"} {
		parameters.column(name).Type = "text"
	}
	for _, name := range []string{"estimate", "ci_low", "ci_high"} {
		parameters.column(name)
	}
	for line := range bytes.Lines(lines) {
		row, err := fields(line)
		if err == nil && slices.ContainsFunc(row, func(f field) bool { return f.key == "models" }) {
			err = addFits(line, models, parameters, partitions)
		}
		if err != nil {
			return nil, err
		}
		if bytes.HasPrefix(line, []byte(`{"table":"nulls"`)) {
			networks.Name = "nulls"
		}
		networks.add(row, "table", "format", "models", "partition")
	}
	frames := []*Frame{networks}
	if models.rows > 0 {
		frames = append(frames, models, parameters)
	}
	if partitions.rows > 0 {
		frames = append(frames, partitions)
	}
	for _, f := range frames {
		f.finish()
	}
	return frames, nil
}

func addFits(line []byte, models, parameters, partitions *Frame) error {
	var network struct {
		File, Selected string
		Models         []json.RawMessage
		Partition      [][]string
	}
	if err := json.Unmarshal(line, &network); err != nil {
		return err
	}
	for block, vertices := range network.Partition {
		for _, vertex := range vertices {
			partitions.add([]field{newField("network", network.File), newField("vertex", vertex), newField("block", block+1)})
		}
	}
	for _, object := range network.Models {
		var model struct {
			Name       string
			Parameters map[string]float64
			Intervals  map[string][2]*float64
		}
		row, err := fields(object)
		if err := cmp.Or(err, json.Unmarshal(object, &model)); err != nil {
			return err
		}
		key := []field{newField("network", network.File), newField("candidate", model.Name)}
		models.add(slices.Concat(key, []field{newField("selected", model.Name == network.Selected)}, row), "name", "parameters", "intervals", "other_convention")
		for _, name := range slices.Sorted(maps.Keys(model.Parameters)) {
			parameters.add(slices.Concat(key, []field{newField("parameter", name), newField("estimate", model.Parameters[name]),
				newField("ci_low", model.Intervals[name][0]), newField("ci_high", model.Intervals[name][1])}))
		}
	}
	return nil
}

func (f *Frame) column(name string) *Column {
	if i := slices.IndexFunc(f.Columns, func(c *Column) bool { return c.Name == name }); i >= 0 {
		return f.Columns[i]
	}
	f.Columns = append(f.Columns, &Column{Name: name, Type: "number", Values: []json.RawMessage{}})
	return f.Columns[len(f.Columns)-1]
}

// add appends a row, and names its columns as attributes can be named.
func (f *Frame) add(row []field, without ...string) {
	for _, cell := range row {
		if cell.key == "file" {
			cell.key = "network"
		}
		if !slices.Contains(without, cell.key) {
			f.column(strings.ReplaceAll(cell.key, "-", "_")).set(f.rows, cell.value)
		}
	}
	f.rows++
}

func (c *Column) pad(rows int) {
	c.Values = append(c.Values, make([]json.RawMessage, rows-len(c.Values))...)
}

// set joins a list of sentences into one text.
func (c *Column) set(row int, value json.RawMessage) {
	var sentences []string
	switch first := value[0]; {
	case first == 'n':
		return // A column that is null in every row stays one of numbers.
	case first == '"':
		c.Type = "text"
	case first == 't' || first == 'f':
		c.Type = "boolean"
	case first == '{':
		c.Type = "packed"
	case first != '[':
		c.Type = "number"
	case (value[1] == '"' || value[1] == ']') && json.Unmarshal(value, &sentences) == nil:
		c.Type, value = "text", newField("", strings.Join(sentences, "; ")).value
	default:
		c.Type = "numbers"
	}
	c.pad(row)
	c.Values = append(c.Values, value)
}

func (f *Frame) finish() {
	for _, c := range f.Columns {
		c.pad(f.rows)
		whole := slices.Contains(integerColumns[f.Name], c.Name)
		for i, value := range c.Values {
			if whole = whole && value != nil; value == nil && c.Type == "text" {
				c.Values[i] = json.RawMessage(`""`)
			}
		}
		if whole {
			c.Type = "integer"
		}
	}
	place := func(c *Column) int {
		if i := slices.Index(firstColumns, c.Name); i >= 0 {
			return i - len(firstColumns)
		}
		return slices.Index(lastColumns, c.Name) + 1
	}
	slices.SortStableFunc(f.Columns, func(a, b *Column) int { return place(a) - place(b) })
}
