package format

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// vertexSet gives consecutive indexes to the names and numbers by which a file knows its vertices.
// Its memory depends on how many they are, not on how large.
type vertexSet struct {
	// small holds 1 + the index of each number below its length, or 0. It is far faster than a map.
	small   []int32
	numbers map[int64]int32
	names   map[string]int32
	count   int
}

func newVertexSet() *vertexSet {
	return &vertexSet{numbers: map[int64]int32{}, names: map[string]int32{}}
}

func (s *vertexSet) len() int { return s.count }

func (s *vertexSet) ofNumber(value int64) (index int32, known bool) {
	if uint64(value) < uint64(len(s.small)) {
		return s.small[value] - 1, s.small[value] > 0
	}
	index, known = s.numbers[value]
	return index, known
}

func (s *vertexSet) addNumber(value int64, index int32) {
	const mostPerVertex = 16
	if value >= int64(len(s.small)) && value < mostPerVertex*int64(s.count+1) {
		s.small = append(s.small, make([]int32, max(len(s.small), int(value)+1-len(s.small)))...)
		maps.DeleteFunc(s.numbers, func(other int64, index int32) bool {
			fits := uint64(other) < uint64(len(s.small))
			if fits {
				s.small[other] = index + 1
			}
			return fits
		})
	}
	if uint64(value) < uint64(len(s.small)) {
		s.small[value] = index + 1
	} else {
		s.numbers[value] = index
	}
}

// sortedNumbers lists the numbers of the vertices that have one.
func (s *vertexSet) sortedNumbers() []int64 {
	numbers := slices.AppendSeq(make([]int64, 0, s.count-len(s.names)), maps.Keys(s.numbers))
	for value, index := range s.small {
		if index > 0 {
			numbers = append(numbers, int64(value))
		}
	}
	slices.Sort(numbers)
	return numbers
}

func (s *vertexSet) has(id string) (known bool) {
	if value, ok := wholeNumber(id); ok {
		_, known = s.ofNumber(value)
	} else {
		_, known = s.names[id]
	}
	return known
}

// vertex returns the index of id in s, and adds a vertex to the graph if id is new.
func (b *builder) vertex(line int, s *vertexSet, id string) (int, error) {
	if value, numbered := wholeNumber(id); numbered {
		return b.numberedVertex(line, s, value)
	}
	index, known := s.names[id]
	if known {
		return int(index), nil
	}
	s.names[strings.Clone(id)] = int32(b.Graph.N)
	return b.addVertex(line, s)
}

func (b *builder) numberedVertex(line int, s *vertexSet, number int64) (int, error) {
	if index, known := s.ofNumber(number); known {
		return int(index), nil
	}
	s.addNumber(number, int32(b.Graph.N))
	return b.addVertex(line, s)
}

func (b *builder) addVertex(line int, s *vertexSet) (int, error) {
	index := b.Graph.N
	s.count++
	return index, b.declare(line, int64(index)+1)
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
// graph does not depend on the order of the file's rows and columns. It returns the new number of each.
func (b *builder) sortVertices(sets ...*vertexSet) []int32 {
	total := 0
	for _, s := range sets {
		total += s.len()
	}
	rank, next := make([]int32, total), int32(0)
	numbers, texts := make([][]int64, len(sets)), make([][]string, len(sets))
	for i, s := range sets {
		numbers[i] = s.sortedNumbers()
		for _, value := range numbers[i] {
			index, _ := s.ofNumber(value)
			rank[index] = next
			next++
		}
		texts[i] = slices.Sorted(maps.Keys(s.names))
		for _, name := range texts[i] {
			rank[s.names[name]] = next
			next++
		}
	}
	b.renumber(rank)
	b.names = func() (names []string) {
		for i := range numbers {
			for _, value := range numbers[i] {
				names = append(names, strconv.FormatInt(value, 10))
			}
			names = append(names, texts[i]...)
		}
		return names
	}
	return rank
}

// nameVertices takes a name for each vertex.
func (b *builder) nameVertices(names []string) {
	b.names = func() []string { return slices.Clone(names) }
}

// nameUnlisted gives the name "" to the vertices that a file counts but does not list.
func (b *builder) nameUnlisted(n int) {
	listed := b.names
	b.names = func() []string {
		names := listed()
		return append(names, make([]string, n-len(names))...)
	}
}

// leaveOut drops the vertices that Options.Without asks for.
func (b *builder) leaveOut() error {
	if b.in.options.Without == nil {
		return nil
	}
	n := b.Graph.N
	dropped := b.in.options.Without(b.VertexNames(), n)
	if len(dropped) == 0 {
		return nil
	}
	if slices.Min(dropped) < 0 || slices.Max(dropped) >= n {
		return fmt.Errorf("a vertex to leave out is not among the %d of the network", n)
	}
	kept, rank := b.Graph.Drop(dropped), slices.Repeat([]int32{-1}, n)
	if len(kept) == 0 {
		return errors.New("all vertices of the network are left out")
	}
	for i, v := range kept {
		rank[v] = int32(i)
	}
	b.renumber(rank)
	b.FirstKind, _ = slices.BinarySearch(kept, b.FirstKind)
	missing := b.Missing
	b.Missing = nil
	for _, v := range missing {
		if rank[v] >= 0 {
			b.Missing = append(b.Missing, int(rank[v]))
		}
	}
	if names := b.VertexNames(); names != nil {
		for i, v := range kept {
			names[i] = names[v]
		}
		b.nameVertices(names[:len(kept)])
	}
	return nil
}

// declaredGraph builds a graph whose file declares each node, before or after the edges that use it.
type declaredGraph struct {
	*builder
	ids *vertexSet
	// awaited holds, by index, the first use of each node that is not declared yet.
	awaited map[int]mention
	// labels holds the nodes' names by index, where they have more than an id. last is the latest node.
	labels map[int]string
	last   int
}

type mention struct {
	line int
	id   string
}

func (in *input) newDeclaredGraph() *declaredGraph {
	return &declaredGraph{builder: in.newBuilder(), ids: newVertexSet(), awaited: map[int]mention{}, labels: map[int]string{}}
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
	d.last = index
	return err
}

// label names the latest node.
func (d *declaredGraph) label(name string) {
	if name = tidy(name); name != "" {
		d.labels[d.last] = strings.Clone(name)
	}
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
			d.awaited[before] = mention{line, strings.Clone(id)}
		}
	}
	return d.joinWeighted(ends[0], ends[1], weight)
}

func (d *declaredGraph) finish() error {
	if len(d.awaited) > 0 {
		first := d.awaited[slices.Min(slices.Collect(maps.Keys(d.awaited)))]
		return errorAt(first.line, "the edge uses %s, but no node has that id", shown(first.id))
	}
	// Ids are often no more than places, so labels are preferred if they tell all vertices apart.
	if d.ranks = d.sortVertices(d.ids); len(d.labels) == len(d.ranks) {
		names := make([]string, len(d.ranks))
		for index, label := range d.labels {
			names[d.ranks[index]] = label
		}
		if distinct(names) {
			d.nameVertices(names)
		}
	}
	return d.builder.finish()
}
