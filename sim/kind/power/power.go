// Package power is the kind of study that plans a comparison of two groups. Each replicate draws two groups and tests
// them. They come from two models, or are like the groups of a pilot study.
package power

import (
	"cmp"
	"math"
	"slices"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/study"
)

// Options are the study's own settings.
type Options struct {
	// Permutations is the number of the bootstrap's draws.
	Permutations int     `json:"permutations"`
	Level        float64 `json:"level"`
	// Against has an entry for each of the study's cells, which are the first groups.
	Against []Against `json:"against"`
	// Pilot is set instead if the cells are the networks of a pilot study.
	Pilot *Pilot `json:"pilot,omitzero"`

	participants.Input
}

// Against is the second group, and the size of each.
type Against struct {
	Second design.Cell `json:"second"`
	Size
}

// Pilot names the column with the pilot's groups, and the studies to plan.
type Pilot struct {
	Term       string `json:"term"`
	Sizes      []Size `json:"sizes"`
	Replicates int    `json:"replicates"`
}

// Size is that of a planned study.
type Size struct {
	// Subjects is the size of the first group. The second is Ratio times as large, and 0 stands for 1.
	Subjects int     `json:"subjects"`
	Ratio    float64 `json:"ratio,omitzero"`
}

func (s Size) ratio() float64 { return cmp.Or(s.Ratio, 1) }

func (s Size) groups() [2]int {
	return [2]int{s.Subjects, int(math.Round(float64(s.Subjects) * s.ratio()))}
}

// Kind is the power study.
var Kind = &sim.Kind{
	Kind: study.Kind{
		Name: "power", NewOptions: func() any { return &Options{Permutations: defaultPermutations, Level: design.DefaultLevel} },
		Keys:         slices.Concat(study.Common, study.Fields{study.Scale, study.Models, study.Replicates, study.Sizes}, testKeys, study.Fields{compareKey, pilotKey}),
		Alternatives: [2]study.Fields{{compareKey, study.Models, study.Sizes}, {pilotKey}},
		Loading:      participants.Loading,
	},
	Plan: func(p *sim.Plan) (sim.Tabulator, error) {
		if options(p.Study).Pilot != nil {
			return planPilot(p)
		}
		return planModels(p)
	},
}

func options(s *design.Study) *Options { return s.Options.(*Options) }
