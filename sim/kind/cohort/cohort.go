// Package cohort is the kind of study that compares the networks of subjects. `specgrid compare` runs one.
package cohort

import (
	"math"
	"slices"
	"strings"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/study"
)

// The defaults and limits of a cohort.
const (
	defaultPermutations = 9999
	minPermutations     = 19
	maxPermutations     = 1_000_000
	defaultLags         = 10
	maxLags             = 1000
	maxClusters         = 100

	// level is that below which a p-value is stressed, or leads to a note.
	level = 0.05
)

// none is a number that does not apply.
var none = math.NaN()

// Options are the study's own settings.
type Options struct {
	Tests            []Test            `json:"tests,omitzero"`
	Correlations     []Correlation     `json:"correlations,omitzero"`
	Autocorrelations []Autocorrelation `json:"autocorrelations,omitzero"`
	// Permutations is the number of the bootstrap's draws.
	Permutations int `json:"permutations"`
	// Regions has each test made at each vertex too.
	Regions bool `json:"regions,omitzero"`
	// Clusters is 0 to let the silhouettes choose.
	Clusters   int    `json:"clusters,omitzero"`
	Clustering string `json:"clustering"`
	// Distances, if set, says whether to write the matrix, whatever its size.
	Distances *bool `json:"distances,omitzero"`

	participants.Input
}

// Test names the columns of one comparison.
type Test struct {
	Term   string   `json:"term"`
	Adjust []string `json:"adjust,omitzero"`
	Within string   `json:"within,omitzero"`
	// Interaction holds the columns of a Term that has several.
	Interaction []string `json:"interaction,omitzero"`
}

func (t Test) String() string {
	name := t.Term
	if len(t.Adjust) > 0 {
		name += " adjusted for " + strings.Join(t.Adjust, ", ")
	}
	if t.Within != "" {
		name += " within " + t.Within
	}
	return name
}

func (t Test) termColumns() []string {
	if t.Interaction != nil {
		return t.Interaction
	}
	return []string{t.Term}
}

// Kind is the cohort study.
var Kind = &sim.Kind{
	Kind: study.Kind{
		Name: "cohort", Keys: slices.Concat(study.Common, study.Fields{study.Scale}, study.SweptNetworks, participants.Keys, analysisKeys),
		NewOptions: func() any { return &Options{Permutations: defaultPermutations, Clustering: clusterings[0]} },
		Loading:    loading(),
	},
	Plan: plan,
}

func options(s *design.Study) *Options { return s.Options.(*Options) }
