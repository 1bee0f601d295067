package format

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"specgrid/spectral/graph"
)

// fixture is the graph of the files in testdata/written, with its weights multiplied.
func fixture(times float64) *graph.Graph {
	g := &graph.Graph{N: 7}
	for _, e := range [][3]int{{0, 1, 2}, {0, 2, 3}, {1, 2, 5}, {1, 5, 13}, {2, 3, 7}, {3, 4, 11}, {4, 6, 17}} {
		g.Edges, g.Weights = append(g.Edges, graph.Edge{U: int32(e[0]), V: int32(e[1])}), append(g.Weights, times*float64(e[2]))
	}
	return g
}

func sameGraph(a, b *graph.Graph) bool {
	return a.N == b.N && slices.Equal(a.Edges, b.Edges) && slices.Equal(a.Weights, b.Weights)
}

func holdsGraphs(networks []Network, want ...*graph.Graph) bool {
	return slices.EqualFunc(networks, want, func(n Network, g *graph.Graph) bool { return sameGraph(n.Graph, g) })
}

func contentOfFile(t failer, path string) []byte {
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func TestFilesOfOtherProgramsKeepTheirWeights(t *testing.T) {
	for _, path := range append(filesIn(t, "written"), "testdata/metis.graph") {
		want := []*graph.Graph{fixture(1)}
		if strings.HasPrefix(filepath.Base(path), "two-") {
			want = append(want, fixture(2))
		}
		data := contentOfFile(t, path)
		if got, err := ReadFile(path, Options{Weights: "keep"}); err != nil || !holdsGraphs(got, want...) {
			t.Errorf("%s gives %+v, %v", path, got, err)
		}
		// Gzipped and without its name, only weighted LGL is in doubt.
		got, err := Read(bytes.NewReader(packed(t, bytes.NewReader(data))), "file", Options{Weights: "keep"})
		if ambiguous := err != nil && strings.Contains(err.Error(), "--format lgl"); ambiguous != (filepath.Ext(path) == ".lgl") || !ambiguous && !holdsGraphs(got, want...) {
			t.Errorf("%s without its name gives %+v, %v", path, got, err)
		}
	}
}

// The formats of lines are left out, as their last number can lose a digit unseen.
func TestFileCutShortGivesNoOtherGraph(t *testing.T) {
	for _, path := range filesIn(t, "written") {
		if !slices.Contains([]string{".npy", ".npz", ".mat", ".xlsx", ".json", ".gexf"}, filepath.Ext(path)) {
			continue
		}
		data := contentOfFile(t, path)
		for end := 0; end < len(data); end += 13 {
			got, err := Read(bytes.NewReader(data[:end]), path, Options{Format: filepath.Ext(path)[1:], Weights: "keep"})
			if err == nil && !holdsGraphs(got, fixture(1)) {
				t.Errorf("the first %d bytes of %s give %+v", end, path, got[0].Graph)
			}
		}
	}
}
