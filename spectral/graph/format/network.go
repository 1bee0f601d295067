package format

import (
	"errors"
	"fmt"
	"slices"

	"specgrid/spectral/graph"
)

// Network is one graph of a file, with what was done to make it simple and undirected.
type Network struct {
	// Name tells apart the graphs of one file. It is "" for the only one, "#3" for the third of those without
	// names, "/sub-01" for one with a name, and "/Z#3" for a layer of one of several stacks.
	Name  string
	Graph *graph.Graph
	// Err matches ErrAllMissing for a matrix without a value in a file that has others. Graph is then nil.
	Err error
	// Later holds the graph under each of Options.LaterCuts.
	Later []*graph.Graph
	// IsMatrix is set for a graph that was read from a square matrix.
	IsMatrix bool
	// FirstKind is positive if the file has two kinds of vertices, and edges only between the two. So many come first.
	FirstKind int
	// Missing lists the vertices whose whole row and column are missing. They have no edges.
	Missing []int
	// Columns describe the graph as a row of a subject table would. Only a TUDataset has them.
	Columns map[string]string
	// UnusedIDs names an array of the file that may hold the ids of this stack's matrices, but could not name them.
	UnusedIDs string
	// Format is the entry of Names under which the file was read, or "tudataset".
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
	// variable is the name that the file gives the graph or, if stacked is set, the stack that holds it.
	variable string
	stacked  bool
	// id is the name that another array of the file gives this layer.
	id string
	// names spells the vertices' names only when asked, as those of a large graph take more memory than its edges.
	names func() []string
	// ranks, if set, gives the vertex of each that the file declares.
	ranks []int32
}

// ErrAllMissing says that a matrix has no value off its diagonal.
var ErrAllMissing = errors.New("all entries of the matrix are missing")

// VertexNames returns a new list of the names of the vertices as they were read, or nil if the file gives none.
// A vertex that an edge list only counts has the name "".
func (n Network) VertexNames() []string {
	if n.names == nil {
		return nil
	}
	return n.names()
}

// NumbersVertices reports whether the file calls its vertices 1, 2, 3 and so on, unless it has names for them.
func (n Network) NumbersVertices() bool {
	return slices.Contains([]string{matrixMarket, pajek, "dimacs", "metis"}, n.Format)
}

// Places returns the place of each vertex among those that the file declares, from 0. An edge list declares none, and
// its vertices keep their numbers. The result is unspecified with Options.Without.
func (n Network) Places(vertices int) []int {
	places := make([]int, vertices)
	for place := range places {
		if n.ranks != nil {
			places[n.ranks[place]] = place
		} else {
			places[place] = place
		}
	}
	return places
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
