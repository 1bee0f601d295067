// Package study reads study files of every kind.
package study

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"specgrid/internal/document"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/cohort"
	"specgrid/sim/kind/density"
	"specgrid/sim/kind/estimation"
	"specgrid/sim/kind/networks"
	"specgrid/sim/kind/power"
	"specgrid/sim/kind/selection"
	"specgrid/sim/kind/statistics"
	"specgrid/sim/network"
)

func init() {
	sim.Register(
		density.Kind,
		estimation.Kind,
		selection.Kind,
		networks.Kind,
		statistics.Kind,
		cohort.Kind,
		power.Kind,
	)
}

type (
	// Study is a checked study with every default, list and expression resolved.
	Study = design.Study
	// Error is a mistake in a study file.
	Error = document.Error
)

// Parse checks and resolves the text of a study file. It does not touch the disk. A mistake gives an *Error.
func Parse(fileName string, source []byte) (*Study, error) {
	return sim.Kinds().Parse(fileName, source)
}

// Load is Parse for a file on disk. It also reads the files of the study's own models, and finds its networks.
func Load(path string) (*Study, error) { return sim.Kinds().Load(path) }

// ReadNetworks makes the cells of a study that names networks. It leaves other studies alone.
func ReadNetworks(ctx context.Context, s *Study) error {
	if s.Files == nil {
		return nil
	}
	for _, source := range s.Files.Sources {
		graphs, err := network.Read(source, s.Files.Options)
		for i := 0; i < len(graphs) && err == nil; i++ {
			err = sim.KindNamed(s.Kind).AddNetwork(s, graphs[i])
		}
		if err != nil && strings.Contains(err.Error(), " --") {
			err = fmt.Errorf("%w\nIn a study, each of these flags is a key of the same name", err)
		}
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
	}
	return nil
}

// Decode reads the JSON form of a study.
func Decode(data []byte) (*Study, error) {
	var head struct{ Kind string }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, fmt.Errorf("reading the study: %w", err)
	}
	kind := sim.KindNamed(head.Kind)
	if kind == nil {
		return nil, fmt.Errorf("this release of specgrid knows no study of kind %q: upgrade it", head.Kind)
	}
	// A field that the stored study lacks stays zero, and does not take the default of this release.
	s := &Study{Options: kind.NewStudy("").Options}
	return s, json.Unmarshal(data, s)
}

// RestoreFormulas gives the cells of a study that was stored without their formulas those of its text.
func RestoreFormulas(s *Study) {
	if again, err := Parse(s.Name, []byte(s.Source)); err == nil && len(again.Cells) == len(s.Cells) {
		for i, c := range again.Cells {
			s.Cells[i].Formulas = c.Formulas
		}
	}
}

// Schema returns a JSON Schema for study files.
func Schema() ([]byte, error) { return sim.Kinds().Schema() }
