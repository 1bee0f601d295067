package study

import (
	"encoding/json"
	"fmt"
	"slices"

	"specgrid/internal/group"
	"specgrid/sim/design"
	"specgrid/spectral/eigen/lanczos"
	"specgrid/spectral/graph"
)

// Kind is what the parser, the loader and the schema know of a kind of study.
type Kind struct {
	Name string
	// CommandOnly keeps the kind out of study files.
	CommandOnly bool
	// Keys are read in order.
	Keys Fields
	// Alternatives, if set, are two parts of Keys, of which a study has one: the second if its first key is given.
	Alternatives [2]Fields
	// OnlyStatistics says that the kind has no analysis but Statistics, and so may need no spectra.
	OnlyStatistics bool
	// NewOptions, if set, returns a pointer to the kind's own settings. They must survive a round trip through JSON.
	NewOptions func() any
	// GeneratorKeys are the kind's own keys in an entry of Generate. Complete, if set, reads them for each cell.
	GeneratorKeys Fields
	Complete      func(p *Parser, g Generator, c *design.Cell)
	// CandidateKeys are the keys that stand beside a model's parameters in the kind's candidates.
	CandidateKeys Fields
	// Finish, if set, follows the last key.
	Finish func(p *Parser)
	// Loading serves a kind that has the keys Networks.
	Loading Loading
}

// NeedsSpectra says whether a study of the kind computes any.
func (k *Kind) NeedsSpectra(s *Study) bool { return !k.OnlyStatistics || s.HasSpectralStatistic() }

func (k *Kind) newStudy(name string) *Study {
	s := &Study{Name: name, Kind: k.Name, Seed: 1, Criteria: []string{design.DefaultCriterion}, Matrix: graph.Adjacency,
		Approximation: lanczos.Revision, Revision: design.Revision}
	if k.NewOptions != nil {
		s.Options = k.NewOptions()
	}
	return s
}

var (
	// kinds holds every kind by its name, and fileKinds lists those that a file may ask for.
	kinds     = map[string]*Kind{}
	fileKinds []*Kind
)

// Register makes a kind known to the parser. sim.Register calls it.
func Register(k *Kind) {
	if kinds[k.Name] = k; !k.CommandOnly {
		fileKinds = append(fileKinds, k)
	}
}

func kindNames(some []*Kind) []string {
	return group.Distinct(some, func(k *Kind) string { return k.Name })
}

// ofEveryKind joins some keys of each kind to those that all share.
func ofEveryKind(keysOf func(*Kind) Fields, shared ...*Key) Fields {
	keys := slices.Clone(Fields(shared))
	for _, k := range fileKinds {
		keys = append(keys, keysOf(k)...)
	}
	return keys
}

func allKeys() Fields {
	kind := &Key{Name: "kind", Required: true, Doc: "What the study measures.", Schema: Enum(kindNames(fileKinds)...)}
	return ofEveryKind(func(k *Kind) Fields { return k.Keys }, kind)
}

func allGeneratorKeys() Fields {
	return ofEveryKind(func(k *Kind) Fields { return k.GeneratorKeys }, generatorKeys...)
}

func allCandidateKeys() Fields { return ofEveryKind(func(k *Kind) Fields { return k.CandidateKeys }) }

// Decode reads the JSON form of a study.
func Decode(data []byte) (*Study, error) {
	var head struct{ Kind string }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, fmt.Errorf("reading the study: %w", err)
	}
	kind := kinds[head.Kind]
	if kind == nil {
		return nil, fmt.Errorf("this release of specgrid knows no study of kind %q: upgrade it", head.Kind)
	}
	// A field that the stored study lacks stays zero, and does not take the default of this release.
	s := &Study{Options: kind.newStudy("").Options}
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
