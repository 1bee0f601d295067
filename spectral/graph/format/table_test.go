package format

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"specgrid/spectral/graph"
)

// randomGraph returns a connected graph: a tree, with more edges on most draws.
func randomGraph(random *rand.Rand) *graph.Graph {
	g := &graph.Graph{N: []int{3, 4, 5, 6, 8, 12, 30, 60}[random.IntN(8)]}
	for v := 1; v < g.N; v++ {
		g.Add([]int{0, v - 1, random.IntN(v), random.IntN(v)}[random.IntN(4)], v)
	}
	for range random.IntN(3) * g.N {
		if u, v := random.IntN(g.N), random.IntN(g.N); u != v {
			g.Add(u, v)
		}
	}
	return g.Sorted()
}

// style is one combination of the choices that programs make when they write a table.
type style struct {
	separator, names, weights string
	header, index, quotes     bool
}

func randomStyle(random *rand.Rand) style {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	s := style{separator: pick(" ", "\t", ",", ";", ", "), names: pick("%d", "1%02d", "v%02d", "Name %02d"), weights: pick("", "", "%d", "%d.5")}
	s.header = random.IntN(2) == 0
	s.index = s.header && random.IntN(2) == 0
	s.quotes = random.IntN(3) == 0 || s.separator == " " && strings.Contains(s.names, " ")
	return s
}

func (s style) line(cells ...string) string {
	for i, cell := range cells {
		if s.quotes && !isNumber(cell) {
			cells[i] = `"` + cell + `"`
		}
	}
	return strings.Join(cells, s.separator) + "\n"
}

// top returns the header. Between spaces there is no corner, as in R.
func (s style) top(names ...string) string {
	switch {
	case !s.header:
		return ""
	case s.index && s.separator != " ":
		return s.line(append([]string{""}, names...)...)
	}
	return s.line(names...)
}

func (s style) weight(e graph.Edge) string {
	if s.weights == "" {
		return "1"
	}
	return fmt.Sprintf(s.weights, 1+(7*e.U+3*e.V*e.V)%9)
}

func (s style) edgeList(g *graph.Graph, random *rand.Rand) string {
	width := 2 + min(1, len(s.weights))
	names := [][]string{{"source", "target", "weight"}, {"Node 1", "Node 2", "Score"}, {"person", "friend", "count"}}[random.IntN(3)]
	if s.separator == " " && !s.quotes {
		names[0], names[1] = "from", "to"
	}
	text := s.top(names[:width]...)
	for i, e := range g.Edges {
		cells := []string{fmt.Sprintf(s.names, e.U), fmt.Sprintf(s.names, e.V), s.weight(e)}[:width]
		if s.index {
			cells = append([]string{strconv.Itoa(i + 1)}, cells...)
		}
		text += s.line(cells...)
	}
	return text
}

func (s style) matrix(g *graph.Graph, _ *rand.Rand) string {
	names, rows := make([]string, g.N), make([][]string, g.N)
	for v := range g.N {
		names[v], rows[v] = fmt.Sprintf(s.names, v), slices.Repeat([]string{"0"}, g.N)
	}
	for _, e := range g.Edges {
		rows[e.U][e.V], rows[e.V][e.U] = s.weight(e), s.weight(e)
	}
	text := s.top(slices.Clone(names)...)
	for v, cells := range rows {
		if s.index {
			cells = append([]string{names[v]}, cells...)
		}
		text += s.line(cells...)
	}
	return text
}

// A table may be too small to tell, but is never read as another graph.
func TestTablesOfAnyStyleAreReadRightOrRefused(t *testing.T) {
	const smallTable = 8
	random := rand.New(rand.NewPCG(5, 5))
	for range 1500 {
		g, s := randomGraph(random), randomStyle(random)
		write := []func(*graph.Graph, *rand.Rand) string{s.edgeList, s.matrix}[random.IntN(2)]
		text := write(g, random)
		networks, err := Read(strings.NewReader(text), "file", Options{Weights: "ignore"})
		if err != nil {
			if g.N >= smallTable || !strings.Contains(err.Error(), "--format") {
				t.Errorf("%v\n%.200s", err, text)
			}
		} else if got := networks[0].Graph; got.N != g.N || !slices.Equal(got.Edges, g.Edges) {
			t.Errorf("misread as %d vertices and %d edges, %v\n%.200s", got.N, len(got.Edges), networks[0].Notes(), text)
		}
	}
}

func TestRowsBeyondTheSampleAreCheckedToo(t *testing.T) {
	var path strings.Builder
	for v := range 2 * sampleRows {
		fmt.Fprintf(&path, "%d,%d\r\n", v, v+1)
	}
	for _, last := range []string{"5", "5,NA", "source,target", "5\t6", `"5,6`} {
		_, err := Read(strings.NewReader(path.String()+last), "file", Options{})
		if want := fmt.Sprintf("file:%d: ", 2*sampleRows+1); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s…", last, err, want)
		}
	}
}

func TestMatrixBeyondTheSampleIsAMatrixWhateverItsNames(t *testing.T) {
	const n = 1100 // its cells outnumber sampleCells
	var text strings.Builder
	text.WriteString("area1,area2,count")
	for v := 3; v < n; v++ {
		fmt.Fprintf(&text, ",r%d", v)
	}
	for v := range n {
		cells := slices.Repeat([]string{"0"}, n)
		cells[(v+1)%n] = "3"
		text.WriteString("\n" + strings.Join(cells, ","))
	}
	networks, err := Read(strings.NewReader(text.String()), "file", Options{})
	if err != nil || networks[0].Graph.N != n || len(networks[0].Graph.Edges) != n {
		t.Errorf("got %v", err)
	}
}
