package format

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"specgrid/internal/lazy"
	"specgrid/internal/option"
)

// edgeReader reads a table in which each row is an edge.
type edgeReader struct {
	*table
	header row
	// ends and weight are columns. The weight is -1 if there is none, and the ends are the same where one
	// column holds both. named is set if the user or the header marks the ends.
	ends   [2]int
	weight int
	named  bool
	// kind is the column in which Gephi says whether an edge is directed, or -1.
	kind int
	// sampled is the sample below the header, and width its usual number of cells.
	sampled []row
	width   int
	tallies map[int]*tally
	// sources and targets are one set, unless the graph is bipartite.
	sources, targets *vertexSet
	// numbered is set if the vertices go by numbers, so that a word among them is suspect.
	numbered bool
	// anyShape is set if the cells beyond the ends cannot be vertices or parts of their names.
	anyShape bool
	listed   int
}

// cytoscapeName is the name of an edge in Cytoscape's edge table: "a (interacts with) b".
var cytoscapeName = lazy.Regexp(`^(.+) \([^()]*\) (.+)$`)

// orAdjacencyList takes asAdjacencyList.
const orAdjacencyList = "; use %s if each row is a vertex and then its neighbours"

func (t *table) readEdges() error {
	t.Format, t.in.columnsUsed = edgeList, true
	stated, err := t.statedCounts()
	if err != nil {
		return err
	}
	e := &edgeReader{table: t, ends: [2]int{0, 1}, weight: -1, sources: newVertexSet(), tallies: map[int]*tally{}}
	e.targets, e.direction = e.sources, t.statedDirection()
	if t.in.asked == bipartite || t.konectKind() == "bip" {
		e.targets = newVertexSet()
	}
	held, err := e.layOut()
	if e.ends == [2]int{0, 1} && e.margin == 0 && e.kind < 0 && (e.width == 2 && e.weight < 0 || e.width == 3 && e.weight == 2) {
		e.takePlainRows = e.takeNumberedEdges
	}
	if err == nil {
		err = e.each(e.edge)
	}
	for _, r := range held {
		if e.in.line = r.line; err == nil {
			err = e.settle(r, &stated)
		}
	}
	if err == nil {
		err = cmp.Or(e.checkNames(), e.checkUnweighted("call it weight"))
	}
	if err != nil {
		return err
	}
	e.sortVertices(slices.Compact([]*vertexSet{e.sources, e.targets})...)
	if err := e.applyCounts(stated); err != nil {
		return err
	}
	return e.finish()
}

// layOut chooses the columns. It holds back the first rows if only the whole file can show what they are.
func (e *edgeReader) layOut() (held []row, err error) {
	if header, found := e.takeHeader(); found {
		e.header = header
		if len(e.rows) > 1 && all(e.rows[0].cells, isMissing) {
			e.remark("line %d skipped as a row of units", e.rows[0].line)
			e.rows = e.rows[1:]
		}
	}
	if len(e.rows) == 0 {
		return nil, errors.New("the file has a header but no edges")
	}
	for e.header.cells == nil && len(held) < 2 && len(e.rows) > 1 && e.rows[0].width() == 1 && allDigits(e.rows[0].cells[0]) {
		held, e.rows = append(held, e.rows[0]), e.rows[1:]
	}
	e.sampled, e.width = e.rows, max(usualWidth(e.rows), e.header.width())
	if all(e.rows, func(r row) bool { return len(r.cells) == len(e.rows[0].cells) }) {
		for _, r := range e.rows { // the rows have one shape, even if a last column is seldom filled
			e.width = max(e.width, r.width())
		}
	}
	if err := e.chooseEnds(); err != nil {
		return nil, err
	}
	if err := e.chooseWeight(); err != nil {
		return nil, err
	}
	e.remarkColumns()
	e.kind = columnCalled(e.header, "type")
	e.numbered = 3*(e.tally(e.ends[0]).howMany(isNumber)+e.tally(e.ends[1]).howMany(isNumber)) > 2*2*len(e.rows)
	beyond := max(e.ends[0], e.ends[1]) + 1
	settled := e.named || e.header.cells != nil || some(e.rows, func(r row) bool { return r.cell(beyond) != "" && !isWhole(r.cell(beyond)) })
	e.anyShape = e.formatNamed() || e.isKONECT() || e.numbered && settled || len(e.in.options.Columns) > 0 && e.reader.separator != blanks
	from, to := e.header.cell(e.ends[0]), e.header.cell(e.ends[1])
	switch {
	case e.formatNamed() || e.isKONECT():
	case e.numbered && namesTwoKinds(from, to):
		return nil, errorAt(e.header.line, "%s and %s could be two kinds of vertices that use the same numbers; use %s if they are, or %s if a number means one vertex", shown(from), shown(to), asBipartite, asEdgeList)
	case e.header.cells == nil && len(e.titles) > 0 && !e.numbered && !e.rows[0].afterGap && e.rows[0].width() > 1:
		return nil, e.refuse(e.titles[0].line, "%s could be a title or part of the network; start the line with # if it is a title"+e.orQuote()+orAdjacencyList, e.titles[0], asAdjacencyList)
	}
	if e.header.cells == nil && len(held) == 0 && len(e.rows) > 1 && !e.isKONECT() {
		held, e.rows = e.rows[:1], e.rows[1:]
	}
	return held, nil
}

func (e *edgeReader) topLine() int {
	if e.header.cells != nil {
		return e.header.line
	}
	return e.sampled[0].line
}

// orQuote is the advice for rows that a name with a space in it may have shifted.
func (e *edgeReader) orQuote() string {
	if e.reader.separator == blanks && some(e.sampled[0].cells, isWord) {
		return "; names with spaces need quotes, or tabs between them"
	}
	return ""
}

func (e *edgeReader) edge(r row) error {
	u, v := r.cell(e.ends[0]), r.cell(e.ends[1])
	if e.ends[0] == e.ends[1] {
		match := cytoscapeName().FindStringSubmatch(u)
		if match == nil {
			return errorAt(r.line, `expected an edge such as "a (interacts with) b", found %s`, shown(u))
		}
		u, v = match[1], match[2]
	}
	switch {
	case u == "" || v == "":
		return errorAt(r.line, "an edge needs a vertex in column %d and one in column %d, found %s; mend or remove the line"+orAdjacencyList, e.margin+e.ends[0]+1, e.margin+e.ends[1]+1, r, asAdjacencyList)
	case u == e.header.cell(e.ends[0]) && v == e.header.cell(e.ends[1]) && isWord(u) && !isLetter(e.sampled[0].cell(e.ends[0])):
		return nil // the header again, where files were joined
	case r.afterHash && e.listed > 0 && running(column(e.sampled[:min(e.listed+1, len(e.sampled))], 0)) && !e.formatNamed():
		return errorAt(r.line-1, "a line of just # after numbered rows marks Trivial Graph Format; remove the lines down to here, or save the graph as GraphML")
	}
	if err := e.checkShape(r); err != nil {
		return err
	}
	if !allDigits(u) || !allDigits(v) {
		if err := e.checkEnds(r, u, v); err != nil {
			return err
		}
	}
	if e.listed++; e.kind >= 0 && isWord(r.cell(e.kind)) {
		e.direction = directionOf(r.cell(e.kind), unstated)
	}
	return e.link(r.line, e.sources, u, e.targets, v, e.weightIn(r))
}

// takeNumberedEdges is edge for lines of two whole numbers and perhaps a weight, in a third of the time. Nearly all large
// files are such.
func (e *edgeReader) takeNumberedEdges() error {
	in, separator := e.in, e.reader.separator
	separates := func(c byte) bool { return c == separator || separator == blanks && c == '\t' }
	for {
		first, length := leadingNumber(in.lines)
		if length == 0 || length == len(in.lines) || !separates(in.lines[length]) {
			return nil
		}
		rest := in.lines[length+1:]
		second, length := leadingNumber(rest)
		if rest = rest[length:]; length == 0 {
			return nil
		}
		weight, end := 1.0, 0
		if e.weight >= 0 && rest != "" && separates(rest[0]) {
			var ok bool
			end = max(1, strings.IndexByte(rest, '\n'))
			if weight, ok = shortDecimal(rest[1:end]); !ok {
				return nil
			}
		}
		if end >= len(rest) || rest[end] != '\n' || (e.weight >= 0) != (end > 0) {
			return nil
		}
		in.lines, in.line, e.listed = rest[end+1:], in.line+1, e.listed+1
		u, err := e.numberedVertex(in.line, e.sources, first)
		if err != nil {
			return err
		}
		v, err := e.numberedVertex(in.line, e.targets, second)
		if err == nil {
			err = e.joinWeighted(u, v, weight)
		}
		if err != nil {
			return err
		}
	}
}

// checkShape asks for rows of one width. Between marks, the last cells may be empty.
func (e *edgeReader) checkShape(r row) error {
	width := r.width()
	mayEndEarly := e.reader.separator != blanks && (e.header.cells != nil || !e.numbered)
	if width == e.width || e.anyShape || mayEndEarly && width < e.width {
		return nil
	}
	advice := errors.New("put names with spaces or separators in quotes")
	if e.numbered {
		advice = option.Errorf("use %s if the further cells describe the edge", option.Named("columns", "1", "2"))
	}
	return e.refuse(r.line, "%s has %d cells where %d belong; %w"+orAdjacencyList, r, width, e.width, advice, asAdjacencyList)
}

func (e *edgeReader) isVertex(id string) bool { return e.sources.has(id) || e.targets.has(id) }
