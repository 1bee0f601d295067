// Package design holds the types that a study resolves to. Package study reads them.
package design

import (
	"specgrid/internal/spool"
	"specgrid/sim/model"
	"specgrid/sim/model/external"
	"specgrid/spectral"
	"specgrid/spectral/graph"
)

// The largest graph that may be sampled. MaxEdges bounds the expected number.
const (
	MaxVertices = 10_000_000
	MaxEdges    = graph.MaxEdges
)

const (
	// DefaultCriterion is the criterion of a study or fit that names none.
	DefaultCriterion = "l1-cdf"
	// Likelihood names the synthetic likelihood, the one criterion that is not a distance between spectra.
	Likelihood = "likelihood"
	// DefaultLevel is the level of a test where a study sets none.
	DefaultLevel = 0.05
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
	// Scale is empty in a study that compares no networks and sets none.
	Scale spectral.Scaling `json:"scale,omitzero"`
	// Approximation is the revision of the Lanczos method in the release that read the study file.
	Approximation int `json:"approximation,omitzero"`
	// Revision is that of the release that read the study file. A stored study keeps the series of its own revision.
	Revision int `json:"revision,omitzero"`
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
	// Options holds what only the study's kind knows of, as study.Kind.NewOptions makes it.
	Options any    `json:"options,omitzero"`
	Cells   []Cell `json:"cells"`
	// Searches holds each distinct list of candidates once.
	Searches [][]Candidate `json:"searches,omitzero"`
	// Graphs holds the binary form of each network by its hash. Stores keep them apart from the study.
	Graphs *spool.Spool `json:"-"`

	searchNumbers map[[32]byte]int
}

// Revision rises with a release in which a kind of study replaces a series by one of another meaning or layout.
const Revision = 1

// Bootstrap sets the goodness-of-fit test.
type Bootstrap struct {
	Resamples int     `json:"resamples"`
	Level     float64 `json:"level"`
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
	Network *Network `json:"network,omitzero"`
	// Later holds the network at each value of a sweep after the first.
	Later      []Cell `json:"later,omitzero"`
	Replicates int    `json:"replicates"`
	// Approximate asks for Lanczos spectra, here and in the cell's references.
	Approximate bool `json:"approximate,omitzero"`
	// Search is the place of the cell's candidates in Study.Searches, in a study that has any.
	Search int `json:"search,omitzero"`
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
