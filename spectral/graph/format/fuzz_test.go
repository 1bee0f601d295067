package format

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func FuzzTable(f *testing.F) {
	choices := as("", edgeList, edgeListHeader, matrix, bipartite, adjacencyList, sif)
	choices = append(choices, Options{Weights: "keep"}, Options{Density: new(0.5), Absolute: true}, Options{Without: everyThird},
		Options{Columns: []string{"2", "3"}}, Options{Columns: []string{"source", "target", "1"}, Threshold: new(0.0)})
	fuzzWith(f, choices, ".csv", ".tsv", ".txt", ".konect", ".sif", ".adjlist", ".dat", ".edges", ".tgf")
}
func FuzzMatrixMarket(f *testing.F) { fuzz(f, []string{matrixMarket, bipartite}, ".mtx") }
func FuzzPajek(f *testing.F)        { fuzz(f, []string{pajek}, ".net", ".paj") }
func FuzzGML(f *testing.F)          { fuzz(f, []string{gml}, ".gml") }
func FuzzGraphML(f *testing.F)      { fuzz(f, []string{graphML}, ".graphml") }
func FuzzGraph6(f *testing.F)       { fuzz(f, []string{graph6Lines}, ".g6") }

func as(formats ...string) (choices []Options) {
	for _, name := range formats {
		choices = append(choices, Options{Format: name})
	}
	return choices
}

func fuzz(f *testing.F, formats []string, extensions ...string) {
	fuzzWith(f, as(formats...), extensions...)
}

// fuzzWith starts from the test files with the given extensions. Whatever is accepted must be a simple
// graph that survives being written and read again.
func fuzzWith(f *testing.F, choices []Options, extensions ...string) {
	paths, _ := filepath.Glob("testdata/[arsu]*/*")
	for _, path := range paths {
		if slices.Contains(extensions, filepath.Ext(path)) {
			data, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			f.Add(data, byte(0))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, choice byte) {
		networks, err := Read(bytes.NewReader(data), "fuzz", choices[int(choice)%len(choices)])
		if err != nil {
			return
		}
		checkValid(t, networks)
		g := networks[0].Graph
		if g == nil {
			return
		}
		g.Weights = nil
		var written bytes.Buffer
		if err := WriteMatrixMarket(&written, g); err != nil {
			t.Fatal(err)
		}
		again, err := Read(&written, "written", Options{Format: matrixMarket})
		if err != nil || again[0].Graph.N != g.N || !slices.Equal(again[0].Graph.Edges, g.Edges) {
			t.Fatalf("the graph changed on the way through Matrix Market: %v", err)
		}
	})
}
