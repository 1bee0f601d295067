package format

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"specgrid/spectral/graph"
)

var keep = Options{Weights: "keep"}

// correlations has 5 vertices and all 10 pairs.
const correlations = `1 .9 .5 -.8 .1
.9 1 .5 .2 -.3
.5 .5 1 .4 .05
-.8 .2 .4 1 .3
.1 -.3 .05 .3 1
`

func columns(names ...string) Options { return Options{Columns: names, Weights: "keep"} }

func TestOptionsGiveTheseEdgesAndWeights(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{"a b 1\na b 2\nb a 5\nc b 7\nc c 9\n", keep, "3 [{0 1} {1 2}] [4 7]"},
		{"a b\na b\nb c\n", keep, "3 [{0 1} {1 2}] [2 1]"},
		{"a b\nb a\nb c\n", keep, "3 [{0 1} {1 2}] []"},
		{"a b 2\nb c 0\n", keep, "3 [{0 1}] [2]"},
		{"a b 2\nb c NA\n", Options{}, "3 [{0 1} {1 2}] []"},
		{"a b {'weight': np.float64(2.5)}\nb c {'k': 1, 'weight': 3}\nc d {}\n", keep, "4 [{0 1} {1 2} {2 3}] [2.5 3 1]"},
		{"from;to;year;calls\na;b;1999;0,5\nb;c;2000;3\n", keep, "3 [{0 1} {1 2}] [0.5 3]"},
		{"% sym positive\n1 2 4 1000\n2 3 5 2000\n", keep, "3 [{0 1} {1 2}] [4 5]"},
		{"A title\nn,Who,x,whom\n7,a,2,b\n8,b,3,c\n", columns("who", "whom", "x"), "3 [{0 1} {1 2}] [2 3]"},
		{",9,1,2\n,8,2,3\n", columns("3", "4", "2"), "3 [{0 1} {1 2}] [9 8]"},
		{"# t p q\n9 1 2\n8 2 3\n", columns("p", "q"), "3 [{0 1} {1 2}] []"},
		{"subject predicate object\na knows b\nb knows c\n", Options{Format: sif}, "3 [{0 1} {1 2}] []"},
		{"1\t2;\n2\t3;\n", Options{Format: edgeList}, "3 [{0 1} {1 2}] []"},
		{"0\n.5 0\n0 2 0\n", keep, "3 [{0 1} {1 2}] [0.5 2]"},
		{"1 .5 0\n1 2\n1\n", keep, "3 [{0 1} {1 2}] [0.5 2]"},
		{"a,b,c\na,0\nb,.5,0\nc,0,2,0\n", keep, "3 [{0 1} {1 2}] [0.5 2]"},
		{"7\n.5 8\n0 2 9\n", Options{Format: matrix, Weights: "keep"}, "3 [{0 1} {1 2}] [0.5 2]"},
		{"Inf NA NA\n.5 Inf NA\n0 2 Inf\n", keep, "3 [{0 1} {1 2}] [0.5 2]"},
		{",.5,.25\n.5,,2\n.25,2,\n", keep, "3 [{0 1} {0 2} {1 2}] [0.5 0.25 2]"},
		{"nan nan nan nan\nnan 1 .5 0\nnan .5 1 2\nnan 0 2 1\n", keep, "4 [{1 2} {2 3}] [0.5 2]"},
		{correlations, Options{Threshold: new(0.5)}, "5 [{0 1}] []"},
		{correlations, Options{Threshold: new(0.5), Absolute: true, Weights: "keep"}, "5 [{0 1} {0 3}] [0.9 0.8]"},
		{correlations, Options{Density: new(0.2)}, "5 [{0 1} {0 2} {1 2}] []"},
		{correlations, Options{Density: new(0.01)}, "5 [] []"},
		{correlations, Options{Density: new(1.0), Threshold: new(0.6)}, "5 [{0 1}] []"},
	} {
		networks, err := Read(strings.NewReader(c.text), "file", c.options)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if g := networks[0].Graph; fmt.Sprint(g.N, g.Edges, g.Weights) != c.want {
			t.Errorf("%q gives %v, want %s", c.text, g, c.want)
		}
	}
}

func TestOptionsThatCannotBeMetAreRefused(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		phrase  string
	}{
		{correlations, Options{}, "10 of the 10 pairs"},
		{correlations, Options{Absolute: true}, "--density Q"},
		{strings.ReplaceAll(correlations, "\n", " nan\n") + "nan nan nan nan nan nan\n", Options{}, "10 of the 10 pairs"},
		{strings.ReplaceAll(correlations, "\n", " 0\n") + "0 0 0 0 0 0\n", Options{}, "10 of the 10 pairs"},
		{"a b 2\nb c NA\nc d 1\n", keep, "file:2: the weight"},
		{"from,to,weight\na,b,2\nb,c,\n", keep, "file:3: the weight"},
		{"a b 1e308\na b 1e308\nb c 1\n", keep, "add up"},
		{"a b 1e115\nb c 1\n", keep, "must lie within"},
		{"from,to,calls,texts\na,b,1,2\nb,c,3,4\n", keep, "--columns 1,2,W"},
		{"from,to\na,b\n", columns("from", "whom"), `"whom"`},
		{"a,b\nb,c\n", columns("1", "3"), "line 2: \"b | c\""},
		{"*Vertices 2\n*Edges\n1 2\n", columns("1", "2"), "read as pajek"},
		{"7\n.5 8\n0 2 9\n", Options{}, "--format matrix"},
		{"0 1 inf\n1 0 1\ninf 1 0\n", Options{Format: matrix}, "infinite"},
	} {
		if _, err := Read(strings.NewReader(c.text), "file", c.options); err == nil || !strings.Contains(err.Error(), c.phrase) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.phrase)
		}
	}
}

func TestNetworkSaysWhatTheFileHeld(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{"1 2\n", Options{}, "false false []"},
		{"# Nodes: 2\n1 2\n", Options{}, "false true []"},
		{correlations, Options{Weights: "ignore"}, "true true [10 reverse or repeated arcs merged 5 loops dropped weights ignored]"},
		{correlations, Options{Weights: "keep", Absolute: true, Threshold: new(0.35), Density: new(0.2)}, "true true [10 reverse or repeated arcs merged 5 loops dropped " +
			"absolute weights taken threshold 0.35: 5 of 10 edges kept density 0.2: 2 of 5 edges kept weights kept]"},
	} {
		networks, err := Read(strings.NewReader(c.text), "file", c.options)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if n := networks[0]; fmt.Sprint(n.Weighted, n.HoldsIsolated, n.Notes()) != c.want {
			t.Errorf("%q gives %v %v %v, want %s", c.text, n.Weighted, n.HoldsIsolated, n.Notes(), c.want)
		}
	}
}

func TestRowsOfAWorkbookMayEndEarly(t *testing.T) {
	rows := [][]string{{"Friends"}, {}, {"", "ann", "bob", "cy"}, {"ann", "", " 2"}, {"bob", "2", "", "3"}, {"cy", "", "3"}}
	in := &input{options: keep}
	err := readCells(in, func() (cells []string, err error) {
		if len(rows) == 0 {
			return nil, io.EOF
		}
		cells, rows = rows[0], rows[1:]
		return cells, nil
	})
	if err != nil || fmt.Sprint(*in.networks[0].Graph) != "{3 [{0 1} {1 2}] [2 3]}" {
		t.Errorf("got %v, %v", in.networks, err)
	}
}

// eigenvalues uses gonum alone.
func eigenvalues(t *testing.T, g *graph.Graph, matrixName string) []float64 {
	a, degrees := mat.NewSymDense(g.N, nil), make([]float64, g.N)
	for i, e := range g.Edges {
		weight := 1.0
		if g.Weights != nil {
			weight = g.Weights[i]
		}
		a.SetSym(int(e.U), int(e.V), weight)
		degrees[e.U] += weight
		degrees[e.V] += weight
	}
	for u := 0; u < g.N && matrixName != "adjacency"; u++ {
		a.SetSym(u, u, -degrees[u])
		for v := u; v < g.N; v++ {
			if a.SetSym(u, v, -a.At(u, v)); matrixName == "normalized-laplacian" && a.At(u, v) != 0 {
				a.SetSym(u, v, a.At(u, v)/math.Sqrt(degrees[u]*degrees[v]))
			}
		}
	}
	var solver mat.EigenSym
	if !solver.Factorize(a, false) {
		t.Fatal("gonum did not converge")
	}
	return solver.Values(nil)
}

// The figures come from an independent implementation in NumPy.
func TestWeightedNetworksMatchTheReference(t *testing.T) {
	const folder, mouse, child = "../../../../shared/cohorts", "mice/sub-54776_ses-1_dti.edgelist.gz", "adhd/s00.csv"
	if _, err := os.Stat(folder); err != nil {
		t.Skip("the cohorts are not beside the repository")
	}
	strong, densest := Options{Weights: "keep", Threshold: new(0.3)}, Options{Weights: "ignore", Density: new(0.2)}
	for _, c := range []struct {
		file                      string
		options                   Options
		matrix                    string
		edges                     int
		smallest, second, largest float64
	}{
		{mouse, keep, "adjacency", 36390, -174122.4867, 271429.7856, 646503.0349},
		{mouse, keep, "laplacian", 36390, 0, 2172745.405, 2364038.231},
		{mouse, keep, "normalized-laplacian", 36390, 0, 1.236160613, 1.27770758},
		{mouse, densest, "adjacency", 10996, -20.01520414, 50.79858677, 97.14120119},
		{child, keep, "adjacency", 378, -1.206104316, 3.786486497, 5.884788804},
		{child, strong, "adjacency", 95, -1.563713191, 2.793255436, 4.738750709},
		{child, strong, "laplacian", 95, 0, 7.022244847, 7.512331295},
		{child, strong, "normalized-laplacian", 95, 0, 1.741487992, 1.849073071},
		{child, densest, "adjacency", 76, -3.612230261, 4.466320112, 7.58569095},
	} {
		networks, err := ReadFile(filepath.Join(folder, c.file), c.options)
		if err != nil {
			t.Fatal(err)
		}
		g := networks[0].Graph
		values := eigenvalues(t, g, c.matrix)
		gap := max(math.Abs(values[0]-c.smallest), math.Abs(values[g.N-2]-c.second), math.Abs(values[g.N-1]-c.largest))
		if len(g.Edges) != c.edges || gap > 1e-8*c.largest {
			t.Errorf("%s, %s: %d edges, want %d; eigenvalues off by %g", c.file, c.matrix, len(g.Edges), c.edges, gap)
		}
	}
}
