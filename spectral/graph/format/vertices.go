package format

import (
	"maps"
	"slices"
	"strings"

	"specgrid/spectral/graph"
)

// vertexSet gives consecutive indexes to the names and numbers by which a file knows its vertices.
// Its memory depends on how many they are, not on how large.
type vertexSet struct {
	numbers map[int64]int32
	names   map[string]int32
}

func newVertexSet() *vertexSet {
	return &vertexSet{numbers: map[int64]int32{}, names: map[string]int32{}}
}

func (s *vertexSet) len() int { return len(s.numbers) + len(s.names) }

func (s *vertexSet) has(id string) (known bool) {
	if value, ok := wholeNumber(id); ok {
		_, known = s.numbers[value]
	} else {
		_, known = s.names[id]
	}
	return known
}

// vertex returns the index of id in s, and adds a vertex to the graph if id is new.
func (b *builder) vertex(line int, s *vertexSet, id string) (int, error) {
	value, numbered := wholeNumber(id)
	var index int32
	var known bool
	if numbered {
		index, known = s.numbers[value]
	} else {
		index, known = s.names[id]
	}
	if known {
		return int(index), nil
	}
	index = int32(b.Graph.N)
	if numbered {
		s.numbers[value] = index
	} else {
		s.names[strings.Clone(id)] = index
	}
	return int(index), b.declare(line, int64(index)+1)
}

// link joins the vertex u of from to the vertex v of to.
func (b *builder) link(line int, from *vertexSet, u string, to *vertexSet, v string, weight float64) error {
	first, err := b.vertex(line, from, u)
	if err != nil {
		return err
	}
	second, err := b.vertex(line, to, v)
	if err != nil {
		return err
	}
	return b.joinWeighted(first, second, weight)
}

// sortVertices renumbers the vertices set by set, numbers before names and each ascending, so that the
// graph does not depend on the order of the file's rows and columns.
func (b *builder) sortVertices(sets ...*vertexSet) {
	total := 0
	for _, s := range sets {
		total += s.len()
	}
	rank, next := make([]int32, total), int32(0)
	for _, s := range sets {
		for _, value := range slices.Sorted(maps.Keys(s.numbers)) {
			rank[s.numbers[value]] = next
			next++
		}
		for _, name := range slices.Sorted(maps.Keys(s.names)) {
			rank[s.names[name]] = next
			next++
		}
	}
	b.renumber(rank)
}

func (b *builder) renumber(rank []int32) {
	for i, a := range b.arcs {
		b.arcs[i] = arc{rank[a.from], rank[a.to], a.weight}
	}
	for i, e := range b.Graph.Edges {
		u, v := rank[e.U], rank[e.V]
		b.Graph.Edges[i] = graph.Edge{U: min(u, v), V: max(u, v)}
	}
}

// declaredGraph builds a graph whose file declares each node, before or after the edges that use it.
type declaredGraph struct {
	*builder
	ids *vertexSet
	// awaited holds, by index, the first use of each node that is not declared yet.
	awaited map[int]mention
}

type mention struct {
	line int
	id   string
}

func (in *input) newDeclaredGraph() *declaredGraph {
	return &declaredGraph{in.newBuilder(), newVertexSet(), map[int]mention{}}
}

func (d *declaredGraph) node(line int, id string) error {
	if id == "" {
		return errorAt(line, "the node has no id")
	}
	before := d.Graph.N
	index, err := d.vertex(line, d.ids, id)
	if _, awaited := d.awaited[index]; index < before && !awaited {
		return errorAt(line, "a second node has the id %s", shown(id))
	}
	delete(d.awaited, index)
	return err
}

func (d *declaredGraph) edge(line int, source, target string, weight float64) error {
	var ends [2]int
	for i, id := range [2]string{source, target} {
		if id == "" {
			return errorAt(line, "the edge lacks its source or its target")
		}
		before := d.Graph.N
		var err error
		if ends[i], err = d.vertex(line, d.ids, id); err != nil {
			return err
		}
		if ends[i] == before {
			d.awaited[before] = mention{line, id}
		}
	}
	return d.joinWeighted(ends[0], ends[1], weight)
}

func (d *declaredGraph) finish() error {
	if len(d.awaited) > 0 {
		first := d.awaited[slices.Min(slices.Collect(maps.Keys(d.awaited)))]
		return errorAt(first.line, "the edge uses %s, but no node has that id", shown(first.id))
	}
	d.sortVertices(d.ids)
	return d.builder.finish()
}
