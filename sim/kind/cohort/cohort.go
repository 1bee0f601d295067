// Package cohort is the kind of study that compares the networks of subjects. `specgrid compare` runs one.
package cohort

import (
	"fmt"
	"slices"

	"specgrid/internal/option"
	"specgrid/sim"
	"specgrid/sim/design"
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
	// maxNetworks keeps the distances, and the copy that clustering takes, within 20 GB.
	maxNetworks = 50_000

	minNetworks = 3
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
	// DropIncomplete leaves out the subjects that lack a network, a row or a value, which are otherwise an error.
	DropIncomplete bool `json:"drop_incomplete,omitzero"`

	// Table serves only to make Subjects, so that no column which the study does not use is stored or sent to workers.
	Table    TableOptions `json:"-"`
	Subjects *Subjects    `json:"subjects,omitzero"`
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
		Name: "cohort", Keys: slices.Concat(study.Common, study.Networks, tableKeys, analysisKeys),
		NewOptions: func() any { return &Options{Permutations: defaultPermutations, Clustering: clusterings[0]} },
		Loading: study.Loading{
			Start:     func(s *design.Study) error { return options(s).readTable() },
			UsesOrder: func(s *design.Study) bool { return options(s).Table.matchesInOrder() },
			Add:       checkNetwork,
			Finish:    func(s *design.Study) error { return options(s).findSubjects(s) },
		},
	},
	Plan: plan,
}

func options(s *design.Study) *Options { return s.Options.(*Options) }

func checkNetwork(s *design.Study, g study.Network, _ *design.Cell) error {
	switch {
	case len(s.Cells) == maxNetworks:
		return fmt.Errorf("the cohort passes the limit of %d networks", maxNetworks)
	case g.Weighted && s.Files.Weights == "":
		return option.Errorf("it carries weights, and the result depends on what is done with them; add %s or %s",
			option.Named("weights", "keep"), option.Named("weights", "ignore"))
	}
	return nil
}
