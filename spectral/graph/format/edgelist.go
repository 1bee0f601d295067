package format

import (
	"errors"
	"slices"
	"strings"
)

// edgeReader reads a table in which each row is an edge.
type edgeReader struct {
	*table
	// ends and weight are columns. The weight is -1 if there is none.
	ends   [2]int
	weight int
	header row
	// sources and targets are one set, unless the graph is bipartite.
	sources, targets *vertexSet
	// numbered is set if the vertices go by numbers, so that a word among them is suspect.
	numbered bool
	// width is the number of cells that each row must have, or 0 for any.
	width    int
	listed   int
	remarked bool
}

func (t *table) readEdges() error {
	stated, err := t.statedCounts()
	if err != nil {
		return err
	}
	e := &edgeReader{table: t, ends: [2]int{0, 1}, weight: 2, sources: newVertexSet()}
	e.targets = e.sources
	if t.in.asked == bipartite || t.konectKind() == "bip" {
		e.targets = newVertexSet()
	}
	held, err := e.layOut()
	if err != nil {
		return err
	}
	if err := e.each(e.edge); err != nil {
		return err
	}
	if err := e.settle(held, &stated); err != nil {
		return err
	}
	if e.listed == 0 {
		return errors.New("the file has a header but no edges")
	}
	if err := e.checkNames(); err != nil {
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
	var found bool
	if e.header, found = e.takeHeader(); found && len(e.rows) > 0 {
		if e.ends, err = e.endColumns(e.header); err != nil {
			return nil, err
		}
		e.weight = slices.IndexFunc(e.header.cells, isWeightName)
		names := []string{shown(e.header.cell(e.ends[0])), shown(e.header.cell(e.ends[1]))}
		e.remark("line %d read as the header, with the ends in %s", e.header.line, strings.Join(slices.Compact(names), " and "))
		if first := e.rows[0]; isMissing(first.cell(e.ends[0])) && isMissing(first.cell(e.ends[1])) && !some(first.cells, isNumber) {
			e.remark("line %d skipped as a row of units", first.line)
			e.rows = e.rows[1:]
		}
	} else if !found {
		e.header = row{}
		for len(held) < 2 && len(e.rows) > 1 && e.rows[0].width() == 1 && allDigits(e.rows[0].cells[0]) {
			held, e.rows = append(held, e.rows[0]), e.rows[1:]
		}
		if e.startsWithRowNumbers() {
			e.ends, e.weight = [2]int{1, 2}, 3
			e.remark("the first column read as row numbers")
		}
	}
	both := slices.Concat(column(e.rows, e.ends[0]), column(e.rows, e.ends[1]))
	e.numbered = 3*howMany(both, isNumber) > 2*len(both)
	if len(e.rows) == 0 {
		return nil, nil
	}
	if err := e.checkLayout(); err != nil {
		return nil, err
	}
	if !found && len(held) == 0 && len(e.rows) > 1 && e.ends[0] == 0 && !e.isKONECT() {
		held, e.rows = e.rows[:1], e.rows[1:]
	}
	return held, nil
}

// startsWithRowNumbers recognises a table without a header that R or pandas wrote with its index.
func (e *edgeReader) startsWithRowNumbers() bool {
	if e.trusting() || e.isKONECT() || len(e.rows) < 2 || usualWidth(e.rows) < 3 || !running(column(e.rows, 0)) {
		return false
	}
	second, third := column(e.rows, 1), column(e.rows, 2)
	return all(second, isWord) && all(third, isWord) && overlap(second, third) ||
		all(e.rows, func(r row) bool { return r.quotedFirst }) && all(second, isWhole) && all(third, isWhole)
}

func (e *edgeReader) edge(r row) error {
	u, v := r.cell(e.ends[0]), r.cell(e.ends[1])
	if e.ends[0] == e.ends[1] {
		match := cytoscapeName.FindStringSubmatch(u)
		if match == nil {
			return errorAt(r.line, `expected an edge such as "a (interacts with) b", found %s`, shown(u))
		}
		u, v = match[1], match[2]
	}
	if u == "" || v == "" {
		return errorAt(r.line, "an edge needs a vertex in column %d and one in column %d, found %s; mend or remove the line, or use --format adjlist if each line is a vertex and its neighbours",
			e.margin+e.ends[0]+1, e.margin+e.ends[1]+1, r)
	}
	if !allDigits(u) || !allDigits(v) {
		if e.header.cells != nil && u == e.header.cell(e.ends[0]) && v == e.header.cell(e.ends[1]) {
			return nil // the header again, where files were joined
		}
		if err := e.checkEnds(r, u, v); err != nil {
			return err
		}
	}
	e.listed++
	weight := 1.0
	if e.weight >= 0 {
		weight = weightOf(r.cell(e.weight))
	}
	return e.link(r.line, e.sources, u, e.targets, v, weight)
}

func (e *edgeReader) isVertex(id string) bool { return e.sources.has(id) || e.targets.has(id) }

// settle decides, now that the vertices are known, whether the held rows are edges, sizes or a header.
func (e *edgeReader) settle(held []row, stated *statedCounts) error {
	for _, r := range held {
		var err error
		switch {
		case r.width() == 1 && allDigits(r.cells[0]):
			err = e.settleCount(r)
		case e.trusting() && e.in.asked != bipartite:
			err = e.edge(r)
		case all(r.cells[:r.width()], allDigits):
			err = e.settleNumbers(r, stated)
		case e.belongs(r):
			err = e.edge(r)
		default:
			err = errorAt(r.line, "%s could be a header or an edge, as neither name occurs again; use --format edgelist-header for a header, or --format edgelist for an edge", r)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// settleCount takes a number that stands alone above the edges.
func (e *edgeReader) settleCount(r row) error {
	if n, _ := count(r.cells[0]); n != int64(e.Graph.N) && n != int64(e.listed) {
		return errorAt(r.line, "%s stands alone, but counts neither the %d vertices nor the %d edges; mend or remove the line, or use --format adjlist if it is a vertex", r, e.Graph.N, e.listed)
	}
	e.remark("line %d skipped as a count", r.line)
	return nil
}

// settleNumbers tells an edge from a size line: "vertices edges", or "rows columns entries".
func (e *edgeReader) settleNumbers(r row, stated *statedCounts) error {
	first, _ := count(r.cell(0))
	second, _ := count(r.cell(1))
	last, _ := count(r.cells[r.width()-1])
	covers := r.width() <= 3 && len(e.sources.names) == 0 && int64(e.sources.len()) <= max(first, second)
	for id := range e.sources.numbers {
		covers = covers && id <= first || covers && r.width() == 3 && id <= second
	}
	listed := int64(e.listed)
	fits := last == listed || r.width() == 2 && !e.isVertex(r.cell(1)) && (last == 2*listed || 2*last == listed)
	switch {
	case covers && r.width() == 3 && first == second && (fits || usualWidth(e.rows) == 2):
		e.remark("line %d read as the size", r.line)
		*stated = statedCounts{line: r.line, edges: last, vertices: [2]int64{first}}
		return nil
	case covers && fits && e.in.asked != bipartite:
		return errorAt(r.line, "%s could be an edge or the numbers of vertices and edges; use --format edgelist for an edge, or --format edgelist-header to skip it", r)
	}
	return e.edge(r)
}

// belongs reports whether something shows that the first row is an edge like the others.
func (e *edgeReader) belongs(r row) bool {
	u, v := r.cell(0), r.cell(1)
	if e.numbered && isWord(u) != isWord(v) {
		return e.isVertex(u) && e.isVertex(v) || e.resembles(r, e.rows)
	}
	if e.isVertex(u) || e.isVertex(v) || u == v || !isWord(u) || !isWord(v) || r.attributes != "" {
		return true
	}
	for i := 2; i < len(r.cells); i++ {
		if isNumber(r.cells[i]) || e.recurs(r, i) {
			return true
		}
	}
	if _, marked := namedPair(r.cells, endMarks[2:]); marked {
		return false
	}
	hasDigit := nameStyles[0].MatchString
	return e.resembles(r, e.rows) || hasDigit(u) && hasDigit(v) && most(column(e.rows, 0), hasDigit)
}
