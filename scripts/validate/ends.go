package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"specgrid/spectral/graph"
	"specgrid/spectral/graph/format"
)

// ends compares the eigenvalues that statistics give under an approximate spectrum with those of the exact solver.
func ends() {
	const side = 50
	const n = side * side
	dir := must(os.MkdirTemp("", "specgrid-validate"))
	defer func() { _ = os.RemoveAll(dir) }()
	save := func(name string, g *graph.Graph) string {
		var content bytes.Buffer
		path := filepath.Join(dir, name+".mtx")
		must(0, format.WriteMatrixMarket(&content, g))
		return must(path, os.WriteFile(path, content.Bytes(), 0o666))
	}
	where := func(vertices int, joined func(u, v int) bool) *graph.Graph {
		g := &graph.Graph{N: vertices}
		for v := range vertices {
			for u := range v {
				if joined(u, v) {
					g.Add(u, v)
				}
			}
		}
		return g
	}
	paths := []string{
		save("tree", generator{model: "ba", values: "power=1"}.draw(12_000, 0)),
		save("lattice", where(n, func(u, v int) bool { return v-u == side || v-u == 1 && v%side != 0 })),
		save("star", where(n, func(u, _ int) bool { return u == 0 })),
		save("two cliques", where(1000, func(u, v int) bool { return u/500 == v/500 || v-u == 999 })),
	}
	if found := must(filepath.Glob(filepath.Join(*shared, "collection", "tech-pgp*"))); hasShared() {
		paths = append(paths, found...)
	}
	header("Graph", "Matrix", "Largest relative error of three eigenvalues at each end")
	for _, path := range paths {
		for _, m := range graph.Matrices() {
			keys := fmt.Sprintf("kind: statistics, matrix: %s, statistics: [largest, eigenvalue 2, eigenvalue 3, smallest, eigenvalue -2, eigenvalue -3], spectrum: ", m)
			exact, checked := must(runFiles(path, keys+"exact").Records("statistics")), must(runFiles(path, keys+"lanczos").Records("statistics"))
			worst := 0.0
			for i, row := range exact {
				// An eigenvalue that is 0 but for rounding has no relative error, so a small share of the largest stands in.
				size := max(math.Abs(row["mean"].Number), 1e-8*exact[0]["mean"].Number)
				worst = max(worst, math.Abs(checked[i]["mean"].Number-row["mean"].Number)/size)
			}
			fmt.Printf("| %s | %s | %.0e |\n", filepath.Base(path), m, worst)
			expect(worst <= 1e-6, "the %s of %s has an error of %.0e", m, filepath.Base(path), worst)
		}
	}
}
