package format

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/graph/encoding/graph6"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/stat/combin"

	"specgrid/internal/option"
	"specgrid/spectral/graph"
)

// toy is the graph of every file in testdata/same. It has no symmetry, so that a shifted column shows.
var toy = [][2]int{{0, 1}, {0, 2}, {1, 2}, {2, 3}, {3, 4}, {1, 5}}

func isToy(g *graph.Graph) bool {
	return g.N == 6 && len(g.Edges) == len(toy) && some(combin.Permutations(6, 6), func(p []int) bool {
		return all(toy, func(e [2]int) bool {
			return slices.Contains(g.Edges, graph.Edge{U: int32(min(p[e[0]], p[e[1]])), V: int32(max(p[e[0]], p[e[1]]))})
		})
	})
}

func filesIn(t *testing.T, folder string) []string {
	paths, _ := filepath.Glob(filepath.Join("testdata", folder, "*"))
	if len(paths) == 0 {
		t.Fatalf("no files in %s", folder)
	}
	return paths
}

func TestEveryWayToWriteAGraphGivesThatGraph(t *testing.T) {
	for _, path := range filesIn(t, "same") {
		networks, err := ReadFile(path, Options{})
		if err != nil {
			t.Error(err)
		} else if len(networks) != 1 || !isToy(networks[0].Graph) {
			t.Errorf("%s gives %v", path, networks[0].Graph)
		}
	}
}

// refusals holds, for each file in testdata/refused, the line to blame (0 for none) and part of the message.
var refusals = map[string]struct {
	line   int
	phrase string
}{
	"adjacency-list.txt":         {3, "--format adjlist"},
	"billion.mtx":                {2, "more than 50000000 vertices"},
	"billion.net":                {1, "more than 50000000 vertices"},
	"cut-short.g6":               {2, "not valid graph6"},
	"cut-short.gml":              {3, "ends before"},
	"cut-short.mtx":              {2, "states 2 entries"},
	"dimacs.col":                 {0, "DIMACS"},
	"empty-end.csv":              {3, "needs a vertex"},
	"entity.graphml":             {3, "malformed XML"},
	"graphviz.dot":               {0, "Graphviz"},
	"hashtag-or-comment.csv":     {3, "a comment or an edge"},
	"header-only.csv":            {0, "no edges"},
	"header-or-edge.csv":         {1, "--format edgelist-header"},
	"hyperedge.graphml":          {3, "hyperedge"},
	"id-or-vertex.csv":           {1, "which columns"},
	"index-or-vertex.csv":        {1, "a time, an index"},
	"konect-billion.txt":         {2, "more than 50000000 vertices"},
	"letters-header-or-edge.csv": {1, "--format edgelist-header"},
	"matrix-cut-short.txt":       {1, "3 rows and 4 columns"},
	"matrix-missing-value.csv":   {2, "missing value"},
	"matrix-or-edges.txt":        {1, "--format matrix or --format edgelist"},
	"matrix-short-row.txt":       {3, "3 cells where 4"},
	"measurements.txt":           {1, "measurements"},
	"missing-value.csv":          {4, "missing value"},
	"names-with-spaces.txt":      {3, "names with spaces"},
	"names-with-spaces.adjlist":  {1, "names with spaces"},
	"no-target.csv":              {1, "which columns"},
	"source-of-the-fact.csv":     {1, "which columns"},
	"no-size.mtx":                {2, "size line"},
	"node-link.json":             {0, "JSON"},
	"node-table.csv":             {1, "no two columns"},
	"one-end.txt":                {3, "needs a vertex"},
	"open-quote.csv":             {3, "quote"},
	"out-of-range.mtx":           {4, "from 1 to 3"},
	"out-of-range.net":           {4, "from 1 to 2"},
	"rectangular.csv":            {1, "--format bipartite"},
	"rectangular.mtx":            {2, "--format bipartite"},
	"regular-adjacency-list.txt": {1, "--format adjlist"},
	"repeated-id.graphml":        {3, "a second node"},
	"rounded-ids.csv":            {2, "lost digits"},
	"size-or-edge.txt":           {1, "numbers of vertices and edges"},
	"snap-billion.txt":           {1, "more than 50000000 vertices"},
	"snap-cut-short.txt":         {1, "states 5 edges"},
	"thousands.tsv":              {0, "one vertex or two"},
	"title-or-vertex.csv":        {1, "a title or part"},
	"total-row.tsv":              {4, "text among numbered"},
	"triples.txt":                {1, "columns 1 and 3 could be the ends"},
	"unquoted-comma.csv":         {2, "3 cells where 2"},
	"time-first.txt":             {1, "a time, an index"},
	"data-table.csv":             {1, "which columns"},
	"tuples.txt":                 {1, "brackets"},
	"two-kinds-square.csv":       {2, "--format bipartite"},
	"two-kinds.csv":              {1, "--format bipartite"},
	"unknown-node.gml":           {3, "no node has that id"},
}

func TestRefusalsNameLineAndCause(t *testing.T) {
	for _, path := range filesIn(t, "refused") {
		want, listed := refusals[filepath.Base(path)]
		prefix := fmt.Sprintf("%s:%d: ", path, want.line)
		if want.line == 0 {
			prefix = path + ": "
		}
		_, err := ReadFile(path, Options{})
		if !listed || err == nil || !strings.HasPrefix(err.Error(), prefix) || !strings.Contains(err.Error(), want.phrase) {
			t.Errorf("got %v, want %s… %s", err, prefix, want.phrase)
		} else if message := option.AsKeys(err).Error(); strings.Contains(message, "--") || strings.Contains(message, "%!") {
			t.Errorf("for a study: %s", message)
		}
	}
}

func TestTheFormatThatAMessageNamesSettlesIt(t *testing.T) {
	for _, c := range []struct {
		file, format    string
		vertices, edges int
	}{
		{"adjacency-list.txt", adjacencyList, 5, 7},
		{"adjacency-list.txt", edgeList, 5, 4},
		{"hashtag-or-comment.csv", edgeList, 2, 1},
		{"header-or-edge.csv", edgeList, 5, 3},
		{"header-or-edge.csv", edgeListHeader, 3, 2},
		{"id-or-vertex.csv", edgeList, 4, 4},
		{"matrix-or-edges.txt", matrix, 3, 3},
		{"matrix-or-edges.txt", "EdgeList", 3, 3},
		{"one-end.txt", adjacencyList, 5, 3},
		{"rectangular.csv", bipartite, 5, 4},
		{"rectangular.mtx", bipartite, 5, 2},
		{"size-or-edge.txt", edgeList, 6, 4},
		{"size-or-edge.txt", edgeListHeader, 4, 3},
		{"snap-cut-short.txt", edgeList, 3, 2},
		{"title-or-vertex.csv", adjacencyList, 4, 2},
		{"triples.txt", sif, 3, 2},
		{"two-kinds-square.csv", bipartite, 6, 5},
		{"two-kinds-square.csv", matrix, 3, 2},
		{"two-kinds.csv", bipartite, 5, 4},
	} {
		networks, err := ReadFile(filepath.Join("testdata", "refused", c.file), Options{Format: c.format})
		if err != nil {
			t.Errorf("as %s: %v", c.format, err)
		} else if g := networks[0].Graph; g.N != c.vertices || len(g.Edges) != c.edges {
			t.Errorf("%s as %s has %d vertices and %d edges, want %d and %d", c.file, c.format, g.N, len(g.Edges), c.vertices, c.edges)
		}
	}
}

func TestNotesSayWhatWasDone(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"1 2\n2 3\n", "3 2 []"},
		{"a b\n", "2 1 []"},
		{"a,b,\nb,c,old friend\nc,d,\n", "4 3 [columns 1 and 2 read as the ends]"},
		{"0 1 1\n", "2 1 [columns 1 and 2 read as the ends, and 3 as the weight]"},
		{strings.Repeat("1 2\n", 99), "2 1 [98 reverse or repeated arcs merged]"},
		{"time,type,cost\n0,1,0\n1,0,1\n0,1,0\n", "3 2 [line 1 read as the header 2 reverse or repeated arcs merged]"},
		{"[[" + strings.Repeat("?", 62), "28 3 []"},
		{"A,B\nC,D\nD,E\n", "5 3 []"},
		{"node1 node2\nnode2 node3\n", "3 2 []"},
		{"7 007\n7.0 8\n", "3 2 []"},
		{"1 2 1\n2 3 1\n3 1 1\n", "3 3 [columns 1 and 2 read as the ends, and 3 as the weight]"},
		{"1 2\n2 1\n1 2\n9 9\n", "3 1 [2 reverse or repeated arcs merged 1 loop dropped]"},
		{"1 2 0\n2 3 0.5\n", "3 2 [columns 1 and 2 read as the ends, and 3 as the weight 1 edge of weight 0 kept weights ignored]"},
		{"0 0 0\n0 0 0\n0 0 0\n", "3 0 []"},
		{"# Nodes: 5 Edges: 1\n1 2\n", "5 1 [line 1 declares vertices without an edge: 3]"},
		{"% bip unweighted\n% 3 2 2\n1 1\n1 2\n2 2\n", "4 3 [read as bipartite, with 2 and 2 vertices]"},
		{"% bip unweighted\n1 1\n1 2\n", "3 2 [read as bipartite, with 1 and 2 vertices]"},
		{"*Vertices 5 2\n*Matrix\n1 0 1\n0 0 1\n", "5 3 [read as bipartite, with 2 and 3 vertices]"},
		{"*Vertices 4\n*Edges\n1 2\n3 3\n", "4 1 [1 loop dropped]"},
		{"graph [ node [ id 4000000000 ] node [ id 1 ] ]", "2 0 []"},
		{"Ann,bob\nann,bob\n", `3 2 [names as alike as "Ann" and "ann" were kept as different vertices]`},
		{"US,NA\nUS,ZA\n", `3 2 ["NA" read as the name of a vertex]`},
		{"1 2\n2 3\n3 X\n", `4 3 [line 3 has the name "X" among numbered vertices]`},
	} {
		networks, err := Read(strings.NewReader(c.text), "file", Options{})
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if n := networks[0]; fmt.Sprint(n.Graph.N, len(n.Graph.Edges), n.Notes()) != c.want {
			t.Errorf("%q gives %v %v %v, want %s", c.text, n.Graph.N, len(n.Graph.Edges), n.Notes(), c.want)
		}
	}
}

func TestFilesOfSeveralGraphs(t *testing.T) {
	for _, text := range []string{
		">>graph6<<A_\nB?\n",
		"*Network a\n*Vertices 2\n*Edges\n1 2\n*Network a\n*Vertices 3\n",
		"graph [ node [ id 1 ] node [ id 2 ] ] graph [ node [ id 1 ] node [ id 2 ] node [ id 3 ] ]",
		`<graphml><graph><node id="a"/><node id="b"/></graph><graph><node id="a"/><node id="b"/><node id="c"/></graph></graphml>`,
	} {
		n, err := Read(strings.NewReader(text), "file", Options{})
		if err != nil || len(n) != 2 || n[0].Name != "#1" || n[1].Name != "#2" || n[0].Graph.N != 2 || n[1].Graph.N != 3 {
			t.Errorf("%q gives %+v, %v", text, n, err)
		}
	}
}

func TestGraph6AgreesWithGonum(t *testing.T) {
	for _, n := range []int{2, 5, 62, 63, 130} {
		source, want := simple.NewUndirectedGraph(), &graph.Graph{N: n}
		for u := range n {
			source.AddNode(simple.Node(u))
		}
		for u := range n {
			for v := u + 1; v < n; v++ {
				if (u*u+3*v)%7 == 3 {
					source.SetEdge(source.NewEdge(simple.Node(u), simple.Node(v)))
					want.Add(u, v)
				}
			}
		}
		got, err := Read(strings.NewReader(string(graph6.Encode(source))), "file", Options{})
		if err != nil || got[0].Graph.N != n || !slices.Equal(got[0].Graph.Edges, want.Edges) {
			t.Errorf("%d vertices: got %+v, %v", n, got, err)
		}
	}
}

func TestWriteMatrixMarket(t *testing.T) {
	var out bytes.Buffer
	err := WriteMatrixMarket(&out, &graph.Graph{N: 4, Edges: []graph.Edge{{U: 1, V: 2}, {U: 0, V: 2}}})
	if want := "%%MatrixMarket matrix coordinate pattern symmetric\n4 4 2\n3 1\n3 2\n"; err != nil || out.String() != want {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

// largestEigenvalue uses power iteration on A + I, which shares no code with the solvers.
func largestEigenvalue(g *graph.Graph) float64 {
	x, previous := slices.Repeat([]float64{1 / math.Sqrt(float64(g.N))}, g.N), 0.0
	for {
		y, norm := slices.Clone(x), 0.0
		for _, e := range g.Edges {
			y[e.U] += x[e.V]
			y[e.V] += x[e.U]
		}
		for _, value := range y {
			norm += value * value
		}
		norm = math.Sqrt(norm)
		for i := range x {
			x[i] = y[i] / norm
		}
		if math.Abs(norm-previous) < 1e-12 {
			return norm - 1
		}
		previous = norm
	}
}

func TestPublishedFiles(t *testing.T) {
	const folder = "../../../../shared/graphs"
	expected, err := os.ReadFile(filepath.Join(folder, "EXPECTED.tsv"))
	if err != nil {
		t.Skip("the published files are not beside the repository")
	}
	reader := csv.NewReader(bytes.NewReader(expected))
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records[1:] {
		networks, err := ReadFile(filepath.Join(folder, record[0]), Options{})
		if err != nil {
			t.Error(err)
		}
		wantLargest, _ := strconv.ParseFloat(record[5], 64)
		for _, n := range networks {
			got, largest := fmt.Sprint(n.Graph.N, len(n.Graph.Edges), n.LoopsDropped), largestEigenvalue(n.Graph)
			if want := strings.Join(record[2:5], " "); got != want || math.Abs(largest-wantLargest) > 1e-8 {
				t.Errorf("%s%s: vertices, edges and loops %s with eigenvalue %.10f, want %s with %s", record[0], n.Name, got, largest, want, record[5])
			}
		}
	}
}
