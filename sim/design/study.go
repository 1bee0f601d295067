// Package design holds what a study file resolves to, and the keys that kinds of study share.
package design

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"specgrid/sim/model"
	"specgrid/sim/model/external"
	"specgrid/sim/network"
	"specgrid/spectral/graph"
)

// Study is a checked study with every default, list and expression resolved. Workers get it as JSON and stores keep
// it so. The tags of these types are therefore fixed, and the zero of a new field must mean what its absence did.
type Study struct {
	Name string `json:"name"`
	Kind string `json:"kind"`
	Seed uint64 `json:"seed"`
	// Source is the text of the study file.
	Source string `json:"source"`
	// Locations tell this study file from others, without giving away its path.
	Locations []string     `json:"locations,omitzero"`
	Criteria  []string     `json:"criteria"`
	Matrix    graph.Matrix `json:"matrix"`
	// Approximation is the revision of the Lanczos method in the release that read the study file.
	Approximation int `json:"approximation,omitzero"`
	// Penalty is added to a distance once for each searched parameter when models are compared.
	Penalty float64 `json:"penalty,omitzero"`
	// Precision, if positive, is the width of the 95% intervals at which a cell stops short of its Replicates.
	Precision float64 `json:"precision,omitzero"`
	// Test, if set, adds a goodness-of-fit test of each graph.
	Test *Bootstrap `json:"test,omitzero"`
	// Commands are the user's own models.
	Commands []external.Definition `json:"commands,omitzero"`
	// Statistics are measured on each graph.
	Statistics []Statistic `json:"statistics,omitzero"`
	// Files is set in a study whose Cells are made by reading networks.
	Files *Files `json:"files,omitzero"`
	// Options holds what only the study's kind knows of, as Kind.NewOptions makes it.
	Options any    `json:"options,omitzero"`
	Cells   []Cell `json:"cells"`
	// Searches holds each distinct list of candidates once.
	Searches [][]Candidate `json:"searches,omitzero"`
	// Graphs holds the binary form of each network by its hash. Stores keep them apart from the study.
	Graphs map[[32]byte][]byte `json:"-"`

	searchNumbers map[[32]byte]int
}

// Bootstrap sets the goodness-of-fit test.
type Bootstrap struct {
	Resamples int     `json:"resamples"`
	Level     float64 `json:"level"`
}

// Files names the networks of a study and says how to read them.
type Files struct {
	Sources []network.Source `json:"-"`
	network.Options
}

// Cell is one generator at one size, or one observed network.
type Cell struct {
	Model  string       `json:"model,omitzero"`
	N      int          `json:"n"`
	Values model.Values `json:"values,omitzero"`
	Group  string       `json:"group,omitzero"`
	// Formulas holds the text of each of Values that was written as a formula in n.
	Formulas map[string]string `json:"formulas,omitzero"`
	// Network is set instead of Model and Values.
	Network    *Network `json:"network,omitzero"`
	Replicates int      `json:"replicates"`
	// Approximate asks for Lanczos spectra, here and in the cell's references.
	Approximate bool `json:"approximate,omitzero"`
	// Search is the place of the cell's candidates in Study.Searches, in a study that has any.
	Search int `json:"search,omitzero"`
}

// Network identifies an observed graph.
type Network struct {
	Name   string `json:"name"`
	Format string `json:"format,omitzero"`
	Edges  int    `json:"edges"`
	// Notes say what was done to the file's graph.
	Notes []string `json:"notes,omitzero"`
	// Hash is the SHA-256 of the graph's binary form.
	Hash [32]byte `json:"hash"`
}

// Candidate is a model with the parameter points that a fit may choose from.
type Candidate struct {
	Model string `json:"model"`
	// Name, if set, tells two candidates of one model apart.
	Name string `json:"name,omitzero"`
	// Fixed holds the parameters that are not searched.
	Fixed model.Values `json:"fixed"`
	// Axes holds the searched parameters, in the model's order.
	Axes []Axis `json:"axes,omitzero"`
	// Graphs is the number of simulated graphs a point, or 0 for a fit against the model's limit law.
	Graphs int `json:"graphs,omitzero"`
	// Points, if positive, replaces the grid by so many points of a space-filling design, with one graph each.
	Points int `json:"points,omitzero"`
	// Neighbors is the number of reference graphs on which Likelihood regresses. Zero means MostNeighbors.
	Neighbors int `json:"neighbors,omitzero"`
	// In a fit to a network, Matched is the parameter that gives the graphs its edges, and DropIsolated says that
	// they lose their isolated vertices as it has.
	Matched      string `json:"matched,omitzero"`
	DropIsolated bool   `json:"drop_isolated,omitzero"`
}

// Label names a candidate in the results.
func (c Candidate) Label() string { return cmp.Or(c.Name, c.Model) }

// Axis is the range of one searched parameter.
type Axis struct {
	Name string `json:"name"`
	// Values ascend and are distinct.
	Values []float64 `json:"values"`
	// Continuous means every number between the Values too. A grid has no such axis.
	Continuous bool `json:"continuous,omitzero"`
	// Stride is at least 1. Every Stride-th point and the last are knots, which are simulated; the others are interpolated.
	Stride int `json:"stride"`
	// KnotsOnly says that Values leaves out the points between knots, which lie at even steps.
	KnotsOnly bool `json:"knots_only,omitzero"`
}

// Size returns the number of points.
func (a Axis) Size() int {
	if a.KnotsOnly {
		return (len(a.Values)-1)*a.Stride + 1
	}
	return len(a.Values)
}

// Knots returns the number of knots.
func (a Axis) Knots() int { return (a.Size()+a.Stride-2)/a.Stride + 1 }

// At returns the value of a point.
func (a Axis) At(point int) float64 {
	if !a.KnotsOnly {
		return a.Values[point]
	}
	from, step := a.Values[point/a.Stride], point%a.Stride
	if step == 0 {
		return from
	}
	return model.Round(from+(a.Values[point/a.Stride+1]-from)*float64(step)/float64(a.Stride), 7)
}

// Expanded returns the same axis with every point in Values.
func (a Axis) Expanded() Axis {
	if a.KnotsOnly {
		values := make([]float64, a.Size())
		for point := range values {
			values[point] = a.At(point)
		}
		a.Values, a.KnotsOnly = values, false
	}
	return a
}

// Model returns the model of that name: one of s.Commands, one that is built on a network, or a generator.
func (s *Study) Model(name string) (*model.Model, bool) {
	for _, command := range s.Commands {
		if command.Name == name {
			return command.Model(), true
		}
	}
	for _, m := range model.OnNetworks() {
		if m.Name == name {
			return m, true
		}
	}
	return model.Lookup(name)
}

// SetCandidates points a cell to its candidates, which it adds to s.Searches unless they are there.
func (s *Study) SetCandidates(c *Cell, candidates []Candidate) {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(candidates) // Their numbers are finite.
	key := [32]byte(hash.Sum(nil))
	number, known := s.searchNumbers[key]
	if !known {
		if s.searchNumbers == nil {
			s.searchNumbers = map[[32]byte]int{}
		}
		number, s.searchNumbers[key] = len(s.Searches), len(s.Searches)
		s.Searches = append(s.Searches, candidates)
	}
	c.Search = number
}

// NewNetworkCell keeps a graph with the study, and returns a cell for it that is not yet among s.Cells.
func (s *Study) NewNetworkCell(g network.Graph) (Cell, error) {
	if err := g.CheckMatrix(s.Matrix); err != nil {
		return Cell{}, err
	}
	content, err := g.Graph.MarshalBinary()
	if err != nil {
		return Cell{}, fmt.Errorf("%s: %w", g.File, err)
	}
	if s.Graphs == nil {
		s.Graphs = map[[32]byte][]byte{}
	}
	hash := sha256.Sum256(content)
	s.Graphs[hash] = content
	return Cell{N: g.Vertices, Replicates: 1, Network: &Network{g.File, g.Format, g.Edges, g.Notes, hash}}, nil
}
