// Package network turns observed graphs into the cells of a study, with searches that suit each.
package network

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"specgrid/sim/study"
	"specgrid/spectral/graph"
	"specgrid/spectral/graph/format"
)

// fewestVertices is the least size at which every default candidate exists.
const fewestVertices = 4

// Resolve reads the files of a networks study and makes its cells. It returns the graphs by content hash,
// and notes on what was done to them. It leaves other studies alone.
func Resolve(s *study.Study) (graphs map[[32]byte][]byte, notes []string, err error) {
	if s.Files == nil {
		return nil, nil, nil
	}
	graphs, s.Cells = map[[32]byte][]byte{}, nil
	for i, path := range s.Files.Paths {
		networks, err := format.ReadFile(path, format.Options{Format: s.Files.Format})
		if err != nil {
			return nil, nil, err
		}
		for _, network := range networks {
			name, done := s.Files.Names[i]+network.Name, network.Notes()
			if s.Files.DropIsolated {
				if dropped := network.Graph.DropIsolated(); dropped > 0 {
					done = append(done, fmt.Sprintf("isolated vertices dropped: %d", dropped))
				}
			}
			if err := Add(s, graphs, name, network.Graph); err != nil {
				return nil, nil, err
			}
			for _, note := range done {
				notes = append(notes, name+": "+note)
			}
		}
	}
	return graphs, notes, nil
}

// Add makes a graph a cell of a networks study, and puts its binary form in graphs.
func Add(s *study.Study, graphs map[[32]byte][]byte, name string, g *graph.Graph) error {
	if g.N < fewestVertices {
		return fmt.Errorf("%s: a fit needs at least %d vertices, and the graph has %d", name, fewestVertices, g.N)
	}
	approximated := approximate(s.Files.Spectrum, g.N, FitExactLimit)
	if err := checkSize(g.N, approximated); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	graphsPerPoint := s.Files.Graphs
	if graphsPerPoint == 0 {
		graphsPerPoint = defaultGraphs(g.N, slices.Contains(s.Criteria, study.Likelihood))
	}
	candidates, err := candidatesFor(g, s.Files.Models, graphsPerPoint)
	if err != nil {
		return err
	}
	content, err := g.MarshalBinary()
	if err != nil {
		return err
	}
	hash := sha256.Sum256(content)
	graphs[hash] = content
	s.Cells = append(s.Cells, study.Cell{
		N: g.N, Network: &study.Network{Name: name, Edges: len(g.Edges), Hash: hash},
		Replicates: 1, Approximate: approximated, Candidates: candidates,
	})
	return nil
}

// defaultGraphs falls with size, because a larger graph's spectrum varies less and costs more.
func defaultGraphs(n int, likelihood bool) int {
	switch {
	case n <= 200:
		return 50
	case n <= 500 || likelihood:
		return 20
	case n <= 1200:
		return 8
	case n <= 100_000:
		return 4
	}
	return 1
}

// mostExactVertices keeps an exact spectrum that was asked for from taking more than about 10 GB.
const mostExactVertices = 50_000

func checkSize(n int, approximated bool) error {
	if !approximated && n > mostExactVertices {
		return fmt.Errorf("an exact spectrum is limited to %d vertices, and the graph has %d; use the lanczos spectrum", mostExactVertices, n)
	}
	return nil
}
