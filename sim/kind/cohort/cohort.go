// Package cohort is the kind of study that compares the networks of subjects. `specgrid compare` runs one in memory.
package cohort

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/network"
	"specgrid/sim/subjects"
)

// The defaults and limits of a cohort.
const (
	DefaultPermutations = 9999
	MinPermutations     = 19
	MaxPermutations     = 1_000_000
	DefaultLags         = 10
	MaxLags             = 1000
	MaxClusters         = 100
	// MaxNetworks keeps the distances, and the copy that clustering takes, within 20 GB.
	MaxNetworks = 50_000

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
	// Spectrum is "exact", "lanczos", or empty to choose by size.
	Spectrum string `json:"spectrum,omitzero"`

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

// TableOptions say how to read the subject table, if there is one.
type TableOptions struct {
	Path                   string
	Match, Groups, Numbers []string

	read *subjects.Table
}

// Kind is the cohort study.
var Kind = &sim.Kind{
	Kind: design.Kind{
		Name: "cohort", Keys: slices.Concat(design.Networks, keys), AddNetwork: add,
		NewOptions: func() any { return &Options{Permutations: DefaultPermutations, Clustering: Clusterings[0]} },
		Finish: func(p *design.Parser) {
			p.RefuseFitKeys()
			options(p).Spectrum = p.SpectrumMethod()
		},
	},
	Plan: plan,
}

// Locate finds the subject table, and takes it and its BIDS sidecar out of the networks.
func (o *Options) Locate(s *design.Study, dir string) {
	if o.Table.Path == "" {
		return
	}
	if !filepath.IsAbs(o.Table.Path) {
		o.Table.Path = filepath.Join(dir, o.Table.Path)
	}
	for _, path := range []string{o.Table.Path, strings.TrimSuffix(o.Table.Path, filepath.Ext(o.Table.Path)) + ".json"} {
		if table, err := os.Stat(path); err == nil {
			s.Files.Sources = slices.DeleteFunc(s.Files.Sources, func(source network.Source) bool {
				info, err := os.Stat(source.Path)
				return err == nil && os.SameFile(info, table)
			})
		}
	}
}

func add(s *design.Study, g network.Graph) error {
	o := s.Options.(*Options)
	switch {
	case len(s.Cells) == MaxNetworks:
		return fmt.Errorf("the cohort passes the limit of %d networks", MaxNetworks)
	case g.Weighted && s.Files.Weights == "":
		return fmt.Errorf("%s carries weights, and the result depends on what is done with them: add --weights keep or --weights ignore", g.File)
	case len(s.Cells) == 0:
		// A mistake in a column's name need not wait for all the networks.
		if err := o.readTable(); err != nil {
			return err
		}
	}
	cell, err := s.NewNetworkCell(g)
	if err != nil {
		return err
	}
	if cell.Approximate, err = network.Approximate(o.Spectrum, cell.N, network.ExactLimit, g.Graph.Weights != nil); err != nil {
		return fmt.Errorf("%s: %w", g.File, err)
	}
	s.Cells = append(s.Cells, cell)
	return nil
}
