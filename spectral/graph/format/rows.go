package format

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"specgrid/internal/lazy"
)

// blanks is the separator of tables whose cells lie between runs of spaces and tabs.
const blanks = ' '

// row is one record of a table.
type row struct {
	line  int
	cells []string
	// afterGap is set if an empty row lies above it, and afterHash if a line of just # does.
	afterGap, afterHash bool
	// attributes is the dictionary that NetworkX appends to an edge.
	attributes string
	// quotedFirst is set if the first cell is in quotes and the last is not, as in R's row names.
	quotedFirst bool
	// values, if set, holds what appendValues makes of the cells.
	values []float64
}

// appendValues appends the value of each cell, or NaN where it has none.
func appendValues(values []float64, cells []string) []float64 {
	values = slices.Grow(values, len(cells))
	for _, cell := range cells {
		value, ok := matrixValue(cell)
		if !ok {
			value = math.NaN()
		}
		values = append(values, value)
	}
	return values
}

// cell returns "" beyond the end of the row.
func (r *row) cell(i int) string {
	if i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// width counts the cells up to the last that is not empty.
func (r *row) width() int {
	n := len(r.cells)
	for n > 0 && r.cells[n-1] == "" {
		n--
	}
	return n
}

func (r row) String() string { return shown(strings.Join(r.cells[:r.width()], " | ")) }

// isComment takes a trimmed line. Code fences and Excel's sep= line count as comments, and #N/A does not.
func isComment(line string) bool {
	if strings.HasPrefix(line, "#") {
		return !isMissing(line[:strings.IndexAny(line+" ", " \t,;|")])
	}
	return strings.HasPrefix(line, "%") || strings.HasPrefix(line, "// ") || strings.HasPrefix(line, "```") || strings.HasPrefix(line, "sep=")
}

// isTag reports whether text starts like a hashtag, which could be a name as well as a comment.
func isTag(text string) bool {
	return len(text) > 1 && text[0] == '#' && !strings.ContainsAny(text[1:2], "# \t-=*!,;")
}

// cutAttributes splits off a trailing Python dictionary, whose commas and blanks separate no cells.
func cutAttributes(line string) (rest, attributes string) {
	if strings.IndexByte(line, '}') < 0 {
		return line, ""
	}
	if trimmed := strings.TrimRight(line, " \t\""); strings.HasSuffix(trimmed, "}") {
		at := strings.Index(trimmed, "{'")
		if at < 0 && strings.HasSuffix(trimmed, "{}") {
			at = len(trimmed) - 2
		}
		if rest = strings.TrimSuffix(line[:max(at, 0)], `"`); rest != "" && strings.ContainsAny(rest[len(rest)-1:], " \t,;|") {
			return rest[:len(rest)-1], trimmed[at:]
		}
	}
	return line, ""
}

// rowReader splits lines into cells, and passes over comments and empty rows.
type rowReader struct {
	in        *input
	separator byte
	// presplit, if set, gives the rows in place of the text.
	presplit func() ([]string, error)
	// tagsAreNames is set for files in which vertex names start with #.
	tagsAreNames bool
	// comments holds the last comments above the first row; tagged, the first that could be edges.
	comments, tagged []row
	started          bool

	quoted *csv.Reader
	unread string // what quoted has yet to be given of its line
	taken  int    // bytes given to quoted for the current row
	cells  []string
}

// keptComments bounds the comments that are remembered.
const keptComments = 1000

// next returns io.EOF after the last row. The cells are valid until the next call.
func (r *rowReader) next() (row, error) {
	var result row
	for result.width() == 0 {
		result.afterGap = result.line > 0
		if err := r.read(&result); err != nil {
			return row{}, err
		}
	}
	if len(result.cells) > maxCells {
		return row{}, errorAt(result.line, "%w", errTooWide)
	}
	r.started = true
	return result, nil
}

// read fills result from the next line that is no comment.
func (r *rowReader) read(result *row) error {
	for r.presplit != nil {
		cells, err := r.presplit()
		r.in.line++
		result.line, result.cells = r.in.line, cells
		for i, cell := range cells {
			cells[i] = tidy(cell)
		}
		if err != nil || !strings.HasPrefix(result.cell(0), "# ") {
			return err
		}
	}
	for {
		line, ok := r.in.nextLine()
		if !ok {
			return io.EOF
		}
		if r.splitBare(line) {
			result.line, result.cells, result.attributes, result.quotedFirst = r.in.line, r.cells, "", false
			return nil
		}
		trimmed := strings.TrimLeft(line, " \t")
		isEdge := r.tagsAreNames && isTag(trimmed) && len(splitPlain(nil, line, r.separator)) > 1
		if isComment(trimmed) && !isEdge {
			r.remember(trimmed)
			result.afterHash = trimmed == "#"
			continue
		}
		if r.separator != ';' {
			line = strings.TrimSuffix(strings.TrimRight(line, " "), ";")
		}
		line, result.attributes = cutAttributes(line)
		result.line, result.quotedFirst = r.in.line, strings.HasPrefix(line, `"`) && !strings.HasSuffix(line, `"`)
		if err := r.split(line); err != nil {
			return errorAt(result.line, "%w", err)
		}
		result.cells = r.cells
		return nil
	}
}

func (r *rowReader) remember(comment string) {
	if !r.started {
		if len(r.comments) == keptComments {
			r.comments = r.comments[:keptComments-1]
		}
		r.comments = append(r.comments, row{line: r.in.line, cells: []string{comment}})
	}
	if len(r.tagged) < keptComments && isTag(comment) {
		r.tagged = append(r.tagged, row{line: r.in.line, cells: splitPlain(nil, comment, r.separator)})
	}
}

var (
	errQuote   = errors.New("a quote is not closed, or text follows its closing quote")
	errTooWide = fmt.Errorf("the row has more than %d cells, which is the limit", maxCells)
)

func (r *rowReader) split(line string) error {
	if len(line) > maxCells && strings.Count(line, string(rune(r.separator)))+strings.Count(line, "\t") > 2*maxCells {
		return errTooWide // before the cells take their memory
	}
	r.cells = splitPlain(r.cells[:0], line, r.separator)
	if !strings.Contains(line, `"`) || !some(r.cells, func(cell string) bool { return strings.HasPrefix(cell, `"`) }) {
		return nil
	}
	if r.separator == blanks {
		return r.splitQuotedWords(line)
	}
	if r.quoted == nil {
		r.quoted = csv.NewReader(r)
		r.quoted.Comma, r.quoted.FieldsPerRecord, r.quoted.ReuseRecord = rune(r.separator), -1, true
		r.quoted.TrimLeadingSpace = r.separator != '\t'
	}
	r.unread, r.taken = strings.TrimRight(line, " ")+"\n", 0
	cells, err := r.quoted.Read()
	if err != nil {
		return errQuote
	}
	r.cells = r.cells[:0]
	for _, cell := range cells {
		r.cells = append(r.cells, tidy(cell))
	}
	return nil
}

// Read feeds the CSV reader one line, and more only while a quoted cell runs on.
func (r *rowReader) Read(p []byte) (int, error) {
	if r.unread == "" {
		line, ok := r.in.nextLine()
		if !ok || r.taken > maxTokenBytes {
			return 0, io.EOF
		}
		r.unread = line + "\n"
	}
	n := copy(p, r.unread)
	r.unread, r.taken = r.unread[n:], r.taken+n
	return n, nil
}

// word matches a cell between blanks. Within quotes R writes a quote as \" and others as "".
var word = lazy.Regexp(`"(?:[^"\\]|\\.|"")*"(?:[ \t]|$)|[^ \t]+`)

func (r *rowReader) splitQuotedWords(line string) error {
	r.cells = r.cells[:0]
	for _, cell := range word().FindAllString(line, -1) {
		cell = strings.TrimRight(cell, " \t")
		if cell == "#" && len(r.cells) >= 2 {
			break
		}
		if cell[0] == '"' {
			if len(cell) < 2 || !strings.HasSuffix(cell, `"`) {
				return errQuote
			}
			cell = cell[1 : len(cell)-1]
		}
		r.cells = append(r.cells, tidy(cell))
	}
	return nil
}

// splitPlain appends the cells of line without regard to quotes, and leaves out a trailing comment.
func splitPlain(cells []string, line string, separator byte) []string {
	if separator != blanks {
		for cell := range strings.SplitSeq(line, string(rune(separator))) {
			if value, _, commented := strings.Cut(cell, " #"); commented && isNumber(tidy(value)) {
				return append(cells, tidy(value))
			}
			cells = append(cells, tidy(cell))
		}
		return cells
	}
	for cell := range strings.FieldsFuncSeq(tidy(line), func(c rune) bool { return c == ' ' || c == '\t' }) {
		if len(cells) >= 2 && (cell[0] == '#' || cell[0] == '%') {
			break
		}
		cells = append(cells, tidy(cell))
	}
	return cells
}
