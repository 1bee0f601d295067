package format

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// takeHeader removes the header and the rows above it from the sample, if there certainly is one, and
// returns its names, one for each column. A comment serves as the header if it names the ends.
func (t *table) takeHeader() (header row, found bool) {
	at := t.headerIndex()
	if at < 0 {
		return t.commentedHeader()
	}
	for range at {
		t.skipTitle()
	}
	header, t.rows = t.rows[0], t.rows[1:]
	// R's header has no cell above the row names.
	if first := column(t.rows, 0); len(first) > 0 && header.width() > 1 && len(header.cells) == usualWidth(t.rows)-1 && distinct(first) {
		second, third := column(t.rows, 1), column(t.rows, 2)
		if all(second, isWord) && all(third, isWord) && !overlap(tallyOf(first), tallyOf(second)) || (running(first) || t.rows[0].quotedFirst) && (all(third, isWhole) || all(third, isWord)) {
			header.cells = append([]string{""}, header.cells...)
		}
	}
	return header, true
}

// headerIndex tries the signs of a header from the surest down. It returns -1 if no row has any.
func (t *table) headerIndex() int {
	// Only rows above the first that shares a vertex with another can be titles.
	last := 0
	for last < min(len(t.rows)-1, maxLeadingRows) && !t.sharesVertex(t.rows[last]) {
		last++
	}
	for i, r := range t.rows[:last+1] {
		if _, named := namedPair(r.cells, endWords); named || t.hasChosenNames(r) {
			return i
		}
	}
	for i, r := range slices.Backward(t.rows[:max(last, 1)]) {
		if t.standsOverNumbers(r, t.rows[i+1:]) {
			return i
		}
	}
	// R and pandas leave the corner above the row names empty, and pandas numbers unnamed columns.
	first, below := t.rows[0], t.rows[1:]
	corner := first.cells[0] == "" && first.cell(1) != "" && first.width() > 2 && distinct(column(below, 0))
	numbered := first.cells[0] == "0" && running(first.cells) && all(column(below, 0), isWord) && all(column(below, 1), isWord)
	if t.in.asked == edgeListHeader || len(below) > 0 && (corner || numbered) {
		return 0
	}
	return slices.IndexFunc(t.rows[:last], func(r row) bool { return t.namesEnds(r, t.rows[last:]) })
}

func (t *table) sharesVertex(r row) bool {
	return isNumber(r.cell(0)) && isNumber(r.cell(1)) || t.recurs(r, 0) || t.recurs(r, 1)
}

// hasChosenNames reports whether r holds a name that Options.Columns gives.
func (t *table) hasChosenNames(r row) bool {
	return some(t.in.options.Columns, func(name string) bool { return !allDigits(name) && columnCalled(r, name) >= 0 })
}

// standsOverNumbers reports whether r is all words, and one of them heads a column of numbers.
func (t *table) standsOverNumbers(r row, below []row) bool {
	if r.width() < 2 || !some(r.cells[:2], isWord) || some(r.cells, isNumber) || t.recurs(r, 0) && t.recurs(r, 1) {
		return false
	}
	for i, name := range r.cells[:min(len(r.cells), widestHeader)] {
		// Beyond the ends, one odd value in an edge must not make it a header.
		if isWord(name) && !t.recurs(r, i) && (!t.sharesVertex(r) || isAttributeName(name)) && most(column(below, i), isNumber) {
			return true
		}
	}
	return false
}

// namesEnds reports whether r reads like the names of columns and unlike the names below it.
func (t *table) namesEnds(r row, below []row) bool {
	if !isWord(r.cell(1)) || some(r.cells, isNumber) || resembles(r, below) || isLetter(r.cell(0)) && some(column(below, 0), isLetter) {
		return false
	}
	_, marked := namedPair(r.cells, endMarks)
	nouns := howMany(r.cells, func(name string) bool {
		return hasNoun(name, vertexNouns) || isAttributeName(name) && t.lastUse(name) == r.line
	})
	const fewestRows = 5
	vertices := slices.Concat(column(below, 0), column(below, 1))
	lacksStyle := func(style func(string) bool) bool { return !some(r.cells[:2], style) && all(vertices, style) }
	isCapitalised := func(name string) bool { first, _ := utf8.DecodeRuneInString(name); return unicode.IsUpper(first) }
	isCapitals := func(name string) bool { return name == strings.ToUpper(name) }
	return marked || nouns > 1 || len(below) >= fewestRows && some([]func(string) bool{hasDigit, isCapitalised, isCapitals, isLetter}, lacksStyle)
}

func isLetter(name string) bool { return len(name) == 1 && !allDigits(name) }

// resembles reports whether the first two cells of r belong among the names below: n1 among n2 and n3, or
// a letter that comes before others in use.
func resembles(r row, below []row) bool {
	vertices := slices.Concat(column(below, 0), column(below, 1))
	return all([]string{r.cell(0), r.cell(1)}, func(name string) bool {
		family := familyOf(name)
		return some(vertices, func(other string) bool {
			return family != "" && family == familyOf(other) || isLetter(name) && isLetter(other) && name < other
		})
	})
}

func (t *table) commentedHeader() (row, bool) {
	if len(t.reader.comments) == 0 {
		return row{}, false
	}
	header := t.reader.comments[len(t.reader.comments)-1]
	header.cells = splitPlain(nil, strings.TrimLeft(header.cells[0], "#% "), t.reader.separator)
	pair, ok := namedPair(header.cells, slices.Concat(endWords, endMarks))
	if chosen := t.hasChosenNames(header); chosen || !ok || header.width() != usualWidth(t.rows) {
		return header, chosen
	}
	// Between blanks any sentence splits into cells, so the words before the ends must be known ones.
	known := func(name string) bool { return isAttributeName(name) || indexNames[plainName(name)] }
	return header, t.reader.separator != blanks || all(header.cells[:min(pair[0], pair[1])], known) && max(pair[0]-pair[1], pair[1]-pair[0]) == 1
}
