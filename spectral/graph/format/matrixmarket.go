package format

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"specgrid/spectral/graph"
)

type marketReader struct {
	*builder
	array, pattern, complex, triangle, skew bool

	rows, columns int
	// offset is the first vertex of the columns: 0, or rows for a bipartite graph.
	offset  int
	entries int64
	// square takes the entries of an array that is not bipartite.
	square *squareMatrix

	words []string
	bare  rowReader
	// comment is the last comment line, where some collections leave the size.
	comment string
}

// readMatrixMarket reads coordinate and array files. The banner may be missing.
func readMatrixMarket(in *input) error {
	r := marketReader{builder: in.newBuilder(), bare: rowReader{separator: blanks}}
	if !r.next() {
		return errors.New("the Matrix Market file has no size line")
	}
	sizeLine := in.line
	size, more := r.words, r.next
	if commented := strings.Fields(strings.TrimLeft(r.comment, "%#")); r.sizeIsCommented(commented) {
		r.remark("the size was taken from a comment, as the size line is commented out")
		size = commented
		more = func() bool { more = r.next; return true }
	}
	if err := r.setSize(size); err != nil {
		return err
	}
	var seen, zeros int64
	row, column := r.firstRow(0), 0
	for ; more(); seen++ {
		if seen == r.entries {
			return errorAt(in.line, "there are more entries than the %d that the size line states", r.entries)
		}
		values := r.words
		var err error
		if !r.array {
			if row, column, err = r.coordinates(); err != nil {
				return err
			}
			values = values[2:]
		}
		value, err := r.value(values)
		if err == nil {
			err = r.set(r.rowVertex(row), column, value)
		}
		if err != nil {
			return err
		}
		if value == 0 && !r.array && !r.pattern {
			zeros++
		}
		if row++; row == r.rows {
			column++
			row = r.firstRow(column)
		}
	}
	if seen < r.entries {
		return errorAt(sizeLine, "the size line states %d entries, but the file ends after %d", r.entries, seen)
	}
	if zeros > 0 {
		r.remark("%s skipped", counted(int(zeros), "stored zero"))
	}
	if r.square != nil {
		return r.square.finish()
	}
	return r.finish()
}

// next moves to the next line that has content.
func (r *marketReader) next() bool {
	for {
		line, ok := r.in.nextLine()
		if !ok {
			return false
		}
		if r.bare.splitBare(line) {
			r.words = append(r.words[:0], r.bare.cells...)
			return true
		}
		line = tidy(line)
		if isComment(line) {
			if r.comment = line; r.rows == 0 && bannerStart().MatchString(line) {
				banner := strings.Fields(strings.ToLower(line))
				has := func(word string) bool { return slices.Contains(banner, word) }
				r.array, r.pattern, r.complex, r.skew = has("array"), has("pattern"), has("complex"), has("skew-symmetric")
				r.triangle = r.skew || has("symmetric") || has("hermitian")
			}
			continue
		}
		r.words = r.words[:0]
		for word := range strings.FieldsSeq(line) {
			r.words = append(r.words, word)
		}
		if len(r.words) > 0 {
			return true
		}
	}
}

func isSize(words []string, length int) bool {
	return len(words) == length && all(words, allDigits)
}

// sizeIsCommented reports whether the comment is the size and the current line an entry, which is so only
// if the current line does not fit as the size. A wrong choice cannot pass unseen, because the number of
// entries must match.
func (r *marketReader) sizeIsCommented(commented []string) bool {
	if r.array || !isSize(commented, 3) {
		return false
	}
	return !isSize(r.words, 3) || !r.fitsHead(r.words, r.in.line) && r.fitsHead(commented, r.in.line-1)
}

// fitsHead reports whether the entries below the given line agree with a size, as far as the head shows them.
func (r *marketReader) fitsHead(size []string, after int) bool {
	rows, _ := count(size[0])
	columns, _ := count(size[1])
	entries, _ := count(size[2])
	for line := range strings.Lines(r.in.head) {
		words := strings.Fields(line)
		if after--; after >= 0 || len(words) < 2 || isComment(words[0]) {
			continue
		}
		row, _ := count(words[0])
		column, _ := count(words[1])
		if entries--; row > rows || column > columns || entries < 0 {
			return false
		}
	}
	return entries == 0 || len(r.in.head) > headBytes/2
}

func (r *marketReader) setSize(size []string) error {
	line := r.in.line
	if r.array && !isSize(size, 2) || !r.array && !isSize(size, 3) {
		return errorAt(line, "expected the size line (rows, columns and, unless it is an array, entries), found %s; is it missing or commented out?",
			shown(strings.Join(size, " ")))
	}
	rows, _ := count(size[0])
	columns, _ := count(size[1])
	if err := r.declare(line, max(rows, columns)); err != nil {
		return err
	}
	r.rows, r.columns = int(rows), int(columns)
	switch twoKinds := r.in.asked == bipartite; {
	case r.triangle && (twoKinds || rows != columns):
		return errorAt(line, "a symmetric matrix must be square, with the same vertices as rows and as columns")
	case r.skew && r.in.options.usesWeights() && !r.in.options.Absolute:
		return errorAt(line, "%w", errAntisymmetric)
	case twoKinds:
		r.offset = r.rows
		r.remarkTwoKinds(r.rows, r.columns)
		if err := r.declare(line, rows+columns); err != nil {
			return err
		}
	case rows != columns:
		return errorAt(line, notSquare, r.rows, r.columns, asBipartite)
	}
	if err := r.useGivenNames(r.rows, r.columns); err != nil {
		return err
	}
	if r.checkAsMatrix(); r.triangle {
		r.check.mirrored = true
	}
	if !r.array {
		if r.entries, _ = count(size[2]); r.entries > graph.MaxEdges {
			return tooManyEdges(line)
		}
		return nil
	}
	if r.entries = rows * columns; r.entries > maxArrayCells {
		return errorAt(line, "the array has more than the limit of %d entries; save it in coordinate form", maxArrayCells)
	}
	if r.offset == 0 {
		r.square = r.newSquareMatrix()
	}
	if r.skew {
		r.entries = rows * (rows - 1) / 2
	} else if r.triangle {
		r.entries = rows * (rows + 1) / 2
	}
	r.in.expectCells(r.entries)
	return nil
}

// firstRow returns the row at which an array's column starts.
func (r *marketReader) firstRow(column int) int {
	switch {
	case r.skew:
		return column + 1
	case r.triangle:
		return column
	}
	return 0
}

func (r *marketReader) coordinates() (row, column int, err error) {
	if len(r.words) < 2 {
		return 0, 0, errorAt(r.in.line, "an entry needs a row and a column, found only %s", shown(r.words[0]))
	}
	if row, err = position(r.in.line, r.words[0], r.rows); err == nil {
		column, err = position(r.in.line, r.words[1], r.columns)
	}
	return row, column, err
}

// value returns the entry's value, or for a complex number a part that is not zero.
func (r *marketReader) value(words []string) (float64, error) {
	parts := 1
	if r.complex {
		parts = 2
	}
	switch {
	case r.array && len(words) != parts:
		return 0, errorAt(r.in.line, "an array has one entry a line, found %d numbers", len(words))
	case len(words) == 0:
		return 1, nil
	case r.pattern && !r.array:
		return r.weigh(words[0]), nil // some collections have weights under this banner
	}
	result := 0.0
	for i, word := range words[:min(parts, len(words))] {
		value, ok := number(word)
		if !ok {
			value, ok = number(fortranExponent.Replace(word))
		}
		if !ok && r.square != nil {
			var err error
			value, err = strconv.ParseFloat(word, 64) // NaN or infinite
			ok = err == nil
		}
		switch {
		case !ok:
			return 0, errorAt(r.in.line, "expected a number, found %s", shown(word))
		case value != 0 && i == 1 && r.in.options.usesWeights():
			return 0, errorAt(r.in.line, "a complex number cannot be a weight")
		case value != 0:
			result = value
		}
	}
	return result, nil
}

var fortranExponent = strings.NewReplacer("D", "e", "d", "e")

func (r *marketReader) set(row, column int, value float64) error {
	switch {
	case r.pattern && !r.array:
		return r.joinWeighted(row, r.offset+column, value)
	case r.square == nil:
		return r.joinIfNonzero(row, r.offset+column, value)
	case r.triangle && math.IsNaN(value):
		return cmp.Or(r.square.set(row, column, value), r.square.set(column, row, value))
	}
	return r.square.set(row, column, value)
}
