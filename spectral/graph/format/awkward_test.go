package format

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"specgrid/spectral/graph"
)

// records returns the rows of a table below its header.
func records(t *testing.T, text []byte, separator rune) [][]string {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma = separator
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

// awkwardRefusals holds the cause that each refused file must name, and the options that then read it.
var awkwardRefusals = map[string]struct {
	cause   string
	options *Options
}{
	"remarks.csv":       {`"Remarks"`, nil},
	"contacts.dat":      {"columns 2 and 3", &Options{Columns: []string{"2", "3"}}},
	"routes.csv":        {"columns 3 and 5", &Options{Columns: []string{"3", "5"}}},
	"melted.csv":        {"--threshold", &Options{Threshold: new(0.0)}},
	"g.tgf":             {"Trivial Graph Format", nil},
	"edge-index.csv":    {"more columns than rows", nil},
	"digits.txt":        {"without separators", nil},
	"letters.csv":       {"--format edgelist-header", &Options{Format: edgeListHeader}},
	"spaces.txt":        {"names with spaces", nil},
	"multiline.adjlist": {"multiline", nil},
	"grid.adjlist":      {"tuples", nil},
	"grid.edges":        {"tuples", nil},
}

func TestAwkwardFiles(t *testing.T) {
	expected, err := os.ReadFile("testdata/awkward/EXPECTED.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, record := range records(t, expected, '\t') {
		path := filepath.Join("testdata", "awkward", record[0])
		networks, err := ReadFile(path, Options{})
		if refusal, listed := awkwardRefusals[record[0]]; listed && record[1] == "either" {
			if err == nil || !strings.Contains(err.Error(), refusal.cause) {
				t.Errorf("%s: got %v, want %q", path, err, refusal.cause)
			}
			if refusal.options == nil {
				continue
			}
			networks, err = ReadFile(path, *refusal.options)
		}
		if err != nil {
			t.Error(err)
			continue
		}
		g := networks[0].Graph
		want, _ := strconv.ParseFloat(record[4], 64)
		if largest := largestEigenvalue(g); fmt.Sprint(g.N, len(g.Edges)) != record[2]+" "+record[3] || math.Abs(largest-want) > 1e-6 {
			t.Errorf("%s: %d vertices, %d edges and eigenvalue %f, want %v", path, g.N, len(g.Edges), largest, record[2:5])
		}
	}
}

// anyGraph draws a graph of 5 to 500 vertices, none of them isolated: a star, a tree or a denser one, at
// times in two parts.
func anyGraph(t *rapid.T) *graph.Graph {
	g := &graph.Graph{N: rapid.OneOf(rapid.IntRange(5, 12), rapid.IntRange(5, 60), rapid.IntRange(5, 500)).Draw(t, "n")}
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	kind := rapid.IntRange(0, 4).Draw(t, "kind")
	for v := 1; v < g.N; v++ {
		g.Add([]int{0, v - 1, random.IntN(v), random.IntN(v), max(v-2, 0)}[kind], v)
	}
	if kind == 4 && g.N > 5 { // three edges in a table of numbers can have two equally good readings
		g.Edges = g.Edges[1:] // even and odd vertices part
	}
	for range rapid.SampledFrom([]int{0, 1, 3, 10}).Draw(t, "edges a vertex") * g.N {
		if u, v := random.IntN(g.N), random.IntN(g.N); u != v {
			g.Add(u, v)
		}
	}
	return g.Sorted()
}

// fingerprint is the same for any numbering of the vertices.
func fingerprint(g *graph.Graph) string {
	degrees, sums := g.Degrees(nil), make([]int32, g.N)
	for _, e := range g.Edges {
		sums[e.U] += degrees[e.V]
		sums[e.V] += degrees[e.U]
	}
	slices.Sort(sums)
	return fmt.Sprint(g.N, len(g.Edges), sums)
}

// shapesOf writes g in the shape of each table in testdata/awkward.
func shapesOf(g *graph.Graph) map[string]string {
	lines := func(n int, line func(i int) string) string {
		var text strings.Builder
		for i := range n {
			text.WriteString(line(i) + "\n")
		}
		return text.String()
	}
	joined := func(n int, separator string, cell func(i int) string) string {
		return strings.ReplaceAll(strings.TrimSuffix(lines(n, cell), "\n"), "\n", separator)
	}
	edges := func(line func(i, u, v int) string) string {
		return lines(len(g.Edges), func(i int) string { return line(i, int(g.Edges[i].U), int(g.Edges[i].V)) })
	}
	later, entries := make([][]int, g.N), slices.Repeat([]string{"0"}, g.N*g.N)
	for _, e := range g.Edges {
		u, v := int(e.U), int(e.V)
		later[u], entries[u*g.N+v], entries[v*g.N+u] = append(later[u], v), "1", "1"
	}
	row := func(v int) []string { return entries[v*g.N : (v+1)*g.N] }
	tree := func(v int) string { return fmt.Sprintf("%s %db", []string{"Oak", "Ash", "Elm"}[v%3], v) }
	spaced := func(v int) string { return []string{tree(v), fmt.Sprint("E", v)}[v%2] }
	letters := func(v int) string { return strings.Repeat(string(rune('a'+v%26)), 1+v/26) }
	tuple := func(v int) string { return fmt.Sprintf("(%d, %d)", v/3, v%3) }
	f := fmt.Sprintf
	return map[string]string{
		"triangle.txt":       lines(g.N, func(v int) string { return strings.Join(row(v)[:v+1], " ") }),
		"missing-region.csv": lines(g.N, func(v int) string { return strings.Join(row(v), ",") + ",nan" }) + strings.Repeat("nan,", g.N) + "nan\n",
		"semicolons.txt":     edges(func(_, u, v int) string { return f("%d\t%d;", u+1, v+1) }),
		"triples.tsv":        "subject\tpredicate\tobject\n" + edges(func(_, u, v int) string { return f("v%d\tknows\tv%d", u, v) }),
		"remarks.csv":        "," + joined(g.N, ",", tree) + ",Remarks\n" + lines(g.N, func(v int) string { return tree(v) + "," + strings.Join(row(v), ",") + ",checked" }),
		"contacts.dat":       edges(func(i, u, v int) string { return f("%d %d %d", i/3*20, u+1, v+1) }),
		"routes.csv":         edges(func(i, u, v int) string { return f("L%d,%d,P%d,%d,P%d,%d", i%3, i%3, u, 100+u, v, 100+v) }),
		"melted.csv":         "From,To,Weight\n" + lines(g.N*g.N, func(i int) string { return f("v%d,v%d,%s", i/g.N, i%g.N, entries[i]) }),
		"g.tgf":              lines(g.N, func(v int) string { return f("%d v%d", v+1, v) }) + "#\n" + edges(func(_, u, v int) string { return f("%d %d", u+1, v+1) }),
		"edge-index.csv": joined(len(g.Edges), ",", func(i int) string { return f("%d", g.Edges[i].U) }) + "\n" +
			joined(len(g.Edges), ",", func(i int) string { return f("%d", g.Edges[i].V) }) + "\n",
		"digits.txt":  lines(g.N, func(v int) string { return strings.Join(row(v), "") + " " + "xy"[v%2:v%2+1] }),
		"letters.csv": "v,w\n" + edges(func(_, u, v int) string { return letters(u) + "," + letters(v) }),
		"spaces.txt":  edges(func(_, u, v int) string { return spaced(u) + " " + spaced(v) }),
		"grid.edges":  edges(func(_, u, v int) string { return tuple(u) + " " + tuple(v) + " {}" }),
		"grid.adjlist": lines(g.N, func(u int) string {
			return tuple(u) + " " + joined(len(later[u]), " ", func(i int) string { return tuple(later[u][i]) })
		}),
		"multiline.adjlist": lines(g.N, func(u int) string {
			return f("%d %d\n", u, len(later[u])) + joined(len(later[u]), "\n", func(i int) string { return f("%d {}", later[u][i]) })
		}),
	}
}

func TestAwkwardShapesOfAnyGraphAreReadRightOrRefused(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("11")
	}
	rapid.Check(t, func(t *rapid.T) {
		g := anyGraph(t)
		for name, text := range shapesOf(g) {
			networks, err := Read(strings.NewReader(text), name, Options{})
			if refusal, listed := awkwardRefusals[name]; listed && err != nil {
				if refusal.options == nil {
					continue
				}
				networks, err = Read(strings.NewReader(text), name, *refusal.options)
			}
			want := *g
			if name == "missing-region.csv" {
				want.N++
			}
			if err != nil {
				t.Errorf("%v", err)
			} else if got := networks[0]; fingerprint(got.Graph) != fingerprint(&want) {
				t.Errorf("%s misread as %d vertices and %d edges, %v\n%.200s", name, got.Graph.N, len(got.Graph.Edges), got.Notes(), text)
			}
		}
	})
}
