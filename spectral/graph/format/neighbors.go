package format

import "strings"

// readNeighbors reads rows of a vertex and its neighbours. In SIF, the kind of link lies between.
func (t *table) readNeighbors() error {
	if _, named := namedPair(t.rows[0].cells, endWords); named && !t.sharesVertex(t.rows[0]) {
		t.remark("line %d read as the header", t.rows[0].line)
		t.rows = t.rows[1:]
	}
	ids, rows := newVertexSet(), 0
	err := t.each(func(r row) error {
		from, neighbors := strings.TrimSuffix(r.cells[0], ":"), r.cells[1:max(1, r.width())]
		switch {
		case from == "":
			return errorAt(r.line, "the first cell is empty, where the vertex belongs")
		case r.attributes != "":
			return errorAt(r.line, "attributes in braces have no place in an adjacency list; save a multiline adjacency list as GraphML")
		case t.Format == sif && len(neighbors) == 1:
			return errorAt(r.line, "SIF needs a source, a kind of link and a target, found %s", r)
		case t.Format == sif && len(neighbors) > 0:
			neighbors = neighbors[1:]
		}
		rows++
		_, err := t.vertex(r.line, ids, from)
		for _, to := range neighbors {
			if err == nil && to != "" {
				err = t.link(r.line, ids, from, ids, to, 1)
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	if t.in.asked == "" && t.Format == adjacencyList && t.reader.separator == blanks && len(ids.names) > 0 && t.splitsNames(rows) {
		return t.refuse(t.rows[0].line, "not each name starts one row, as if names with spaces were split; put those in quotes, or use %s if there are none", asAdjacencyList)
	}
	t.sortVertices(ids)
	return t.finish()
}

// splitsNames looks for the signs of names with spaces. NetworkX, whose comment gives the time in GMT,
// writes one row for each vertex.
func (t *table) splitsNames(rows int) bool {
	byNetworkX := some(t.reader.comments, func(r row) bool { return strings.HasPrefix(r.cells[0], "# GMT") })
	inPairs := len(t.rows) > 2 && all(t.rows, func(r row) bool { return r.width()%2 == 0 })
	return !distinct(column(t.rows, 0)) || rows != t.Graph.N && (byNetworkX || inPairs)
}
