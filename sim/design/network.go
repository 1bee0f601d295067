package design

import (
	"specgrid/sim/model/external"
	"specgrid/spectral/graph/format"
)

// Files names the networks of a study and says how to read them.
type Files struct {
	format.Options `json:"-"`
	DropIsolated   bool `json:"drop_isolated,omitzero"`
	// LargestComponent keeps only that of each network.
	LargestComponent bool `json:"largest_component,omitzero"`
	// Sweep, if set, has each network read at several values. Options holds the first.
	Sweep *Sweep `json:"sweep,omitzero"`
	// Spectrum is "exact", "lanczos", or empty to choose by size.
	Spectrum string `json:"-"`
	// Listed holds the files, folders and patterns as the user gave them. Relative ones start from Dir.
	Listed []string `json:"-"`
	Dir    string   `json:"-"`
	// Others holds the paths of the study's other inputs, which may lie among the networks.
	Others []string `json:"-"`
	// FromShell says that Listed may be a pattern that a shell has expanded and sorted.
	FromShell bool `json:"-"`
}

// Network identifies an observed graph.
type Network struct {
	Name   string `json:"name"`
	Format string `json:"format,omitzero"`
	Edges  int    `json:"edges"`
	// Notes say what was done to the file's graph.
	Notes []string `json:"notes,omitzero"`
	// Hash is the SHA-256 of the graph's binary form. It is random where nothing is stored or seeded by it.
	Hash [32]byte `json:"hash"`
	// Weight is the sum of the weights of a graph that has any.
	Weight *float64 `json:"weight,omitzero"`
	// Vertices is set if one of the study's statistics wants them.
	Vertices external.Vertices `json:"vertices,omitzero"`
	// Blocks names the vertices of each block, if a candidate takes its number of blocks from the network.
	Blocks [][]string `json:"blocks,omitzero"`
}

// TotalWeight counts each edge of a graph without weights as 1.
func (n *Network) TotalWeight() float64 {
	if n.Weight == nil {
		return float64(n.Edges)
	}
	return *n.Weight
}

// Sweep is several values of the option threshold or density. They ascend.
type Sweep struct {
	Option string    `json:"option"`
	Values []float64 `json:"values"`
}

// At returns the cell of the same network at a value of the study's sweep. The cell itself is at the first.
func (c Cell) At(value int) Cell {
	if value > 0 {
		return c.Later[value-1]
	}
	return c
}

// Heading starts each JSON object that is printed for a network.
type Heading struct {
	File     string   `json:"file"`
	Format   string   `json:"format"`
	Vertices int      `json:"vertices"`
	Edges    int      `json:"edges"`
	Notes    []string `json:"notes"`
}

// Heading describes the cell's network.
func (c *Cell) Heading() Heading {
	n := c.Network
	return Heading{n.Name, n.Format, c.N, n.Edges, append([]string{}, n.Notes...)}
}
