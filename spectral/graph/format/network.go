package format

import (
	"fmt"

	"specgrid/spectral/graph"
)

// Network is one graph of a file, with what was done to make it simple and undirected.
type Network struct {
	// Name tells apart the graphs of one file: "#1", "#2", … It is empty if the file holds one graph.
	Name  string
	Graph *graph.Graph
	// Format is the entry of Names under which the file was read.
	Format string
	// ArcsMerged counts the entries that repeat an earlier one, in either direction.
	ArcsMerged int
	// LoopsDropped counts the entries that join a vertex to itself. The vertex stays.
	LoopsDropped int
	// Weighted is set if the file carries weights other than 1, whatever was done with them.
	Weighted bool
	// HoldsIsolated is set if the file could have stated vertices without an edge. A bare edge list cannot.
	HoldsIsolated bool
	// Remarks are the other decisions that the reader took, such as which line is the header.
	Remarks []string
	// weighing says what was done with the weights, step by step.
	weighing []string
}

// Notes says in words what was done to the graph, one short phrase for each thing.
func (n Network) Notes() []string {
	notes := append([]string{}, n.Remarks...)
	if n.ArcsMerged > 0 {
		notes = append(notes, counted(n.ArcsMerged, "reverse or repeated arc")+" merged")
	}
	if n.LoopsDropped > 0 {
		notes = append(notes, counted(n.LoopsDropped, "loop")+" dropped")
	}
	return append(notes, n.weighing...)
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
