// Package cohort is the kind of study that compares the networks of subjects. `specgrid compare` runs one.
package cohort

import (
	"slices"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/study"
	"specgrid/sim/subjects"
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

// Options are the study's own settings.
type Options struct {
	Tests            []Test            `json:"tests,omitzero"`
	Correlations     []Correlation     `json:"correlations,omitzero"`
	Autocorrelations []Autocorrelation `json:"autocorrelations,omitzero"`
	Permutations     int               `json:"permutations"`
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
}

// Kind is the cohort study.
var Kind = &sim.Kind{
	Kind: study.Kind{
		Name: "cohort", Keys: slices.Concat(study.Common, study.SweptNetworks, participants.Keys, analysisKeys),
		NewOptions: func() any { return &Options{Permutations: defaultPermutations, Clustering: clusterings[0]} },
		Finish:     func(p *study.Parser) { options(p.Study).useColumns() },
		Loading:    participants.Loading,
	},
	Plan: plan,
}

func options(s *design.Study) *Options { return s.Options.(*Options) }

// useColumns asks for the columns that the analyses name.
func (o *Options) useColumns() {
	for _, a := range o.Autocorrelations {
		o.Use(subjects.Numbers, a.Order)
	}
	for _, t := range o.Tests {
		o.Use(subjects.Unknown, t.Term)
		o.Use(subjects.Unknown, t.Adjust...)
	}
	for _, c := range o.Correlations {
		o.Use(subjects.Unknown, c.Between)
		o.Use(subjects.Strata, c.Pairs)
	}
	for _, t := range o.Tests {
		o.Use(subjects.Strata, t.Within)
	}
}
