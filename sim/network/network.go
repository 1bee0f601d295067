// Package network reads the graphs that users bring, for every command and every kind of study.
package network

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"specgrid/spectral/graph"
	"specgrid/spectral/graph/format"
)

// Source is a file to read: its path, or "-" for standard input, and its name in the results.
type Source struct{ Path, Name string }

// Options say how files are read.
type Options struct {
	format.Options `json:"-"`
	DropIsolated   bool `json:"drop_isolated,omitzero"`
}

// Graph is a graph from a file. Its JSON form starts each object that is printed for it.
type Graph struct {
	// File is the source's name, with a suffix such as "#2" if the file holds several graphs.
	File     string `json:"file"`
	Format   string `json:"format"`
	Vertices int    `json:"vertices"`
	Edges    int    `json:"edges"`
	// Notes say what was done to the graph.
	Notes []string     `json:"notes"`
	Graph *graph.Graph `json:"-"`
	// Weighted says that the file carries weights, whatever was done with them.
	Weighted bool `json:"-"`
	// HoldsIsolated says that the graph would show vertices without an edge: the file can state them, and they were not dropped.
	HoldsIsolated bool `json:"-"`
}

// Read returns the graphs of a file.
func Read(s Source, o Options) ([]Graph, error) {
	networks, err := format.ReadFile(s.Path, o.Options)
	if err != nil {
		return nil, err
	}
	graphs := make([]Graph, len(networks))
	for i, n := range networks {
		name, notes := s.Name+n.Name, n.Notes()
		if o.DropIsolated {
			if len(n.Graph.Edges) == 0 {
				return nil, fmt.Errorf("%s has no edges, so --drop-isolated leaves nothing of it", name)
			}
			if dropped := n.Graph.DropIsolated(); dropped > 0 {
				notes = append(notes, fmt.Sprintf("isolated vertices dropped: %d", dropped))
			}
		}
		graphs[i] = Graph{name, n.Format, n.Graph.N, len(n.Graph.Edges), notes, n.Graph, n.Weighted, n.HoldsIsolated && !o.DropIsolated}
	}
	return graphs, nil
}

// InFolder returns the paths of a folder's network files in order of name, and of its other visible entries.
func InFolder(dir string) (paths, skipped []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case IsFolder(path) || format.IsCompanion(entry.Name()):
			skipped = append(skipped, path)
		default:
			paths = append(paths, path)
		}
	}
	return paths, skipped, err
}

// IsFolder follows links.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// CheckMatrix says what to do if a graph's weights rule out the matrix.
func (g Graph) CheckMatrix(m graph.Matrix) error {
	err := m.Check(g.Graph)
	if errors.Is(err, graph.ErrNegativeWeight) {
		return fmt.Errorf("%s: %w; use --absolute, or --threshold 0", g.File, err)
	} else if err != nil {
		return fmt.Errorf("%s: %w", g.File, err)
	}
	return nil
}
