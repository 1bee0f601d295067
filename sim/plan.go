// Package sim says what a study means. A Plan lists the series of graphs that it needs, an Engine computes
// their results, and Plan.Tabulate turns the results into tables.
package sim

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/spectral/eigen/lanczos"
)

// Plan is the work of a study. The same Study always gives the same Plan.
type Plan struct {
	Study *design.Study
	// Series lists all work, each series after those that it needs. Cells lists those that are not references.
	Series, Cells []*Series
	// SeriesOf has an entry for each of Study.Cells. Cells with the same graphs and analysis share a series.
	SeriesOf []*Series
	// Settings leaves out replicates, sizes, generators and criteria, which only add results.
	Settings []Setting
	// Figures lists the names that the study's figures can have, so that their files can be checked before any work.
	Figures []string
	// For the forecast, a kind estimates any long work that its tables take, and the bytes of its long sheets and large figures.
	TabulateSeconds         float64
	SheetBytes, FigureBytes int64

	tabulate Tabulator
	byKey    map[Key]*Series
	labels   map[label]int
	settings map[Setting]bool
	commands map[string]Key
	// ownSources holds, for each of the user's own models, the sizes and parameters at which it is drawn.
	ownSources map[string][]Source
}

type label struct {
	text      string
	reference bool
}

// NewPlan lays out the work of a study.
func NewPlan(s *design.Study) (_ *Plan, err error) {
	kind := kinds[s.Kind]
	if kind == nil {
		return nil, fmt.Errorf("unknown kind of study %q", s.Kind)
	}
	if len(s.Cells) == 0 {
		return nil, errors.New("the study has no cells: its networks have not been read")
	}
	p := &Plan{Study: s, byKey: map[Key]*Series{}, labels: map[label]int{}, settings: map[Setting]bool{}, commands: map[string]Key{},
		ownSources: map[string][]Source{}}
	p.Set("", "kind", s.Kind)
	p.Set("", "seed", s.Seed)
	p.Set("", "matrix", s.Matrix)
	p.Set("", "penalty", s.Penalty)
	if s.Test != nil {
		p.Set("", "test.resamples", s.Test.Resamples)
	}
	for _, command := range s.Commands {
		p.commands[command.Name] = command.Digest()
		key := "models." + command.Name
		if name, ok := strings.CutPrefix(command.Name, design.StatisticCommand); ok {
			key = "statistics." + name
		}
		p.Settings = append(p.Settings, Setting{Key: key, Value: fmt.Sprintf("command and files %.6x", p.commands[command.Name]), Command: command.Name})
	}
	if p.tabulate, err = kind.Plan(p); err != nil {
		return nil, err
	}
	return p, nil
}

// Find returns nil for a key that is not in the plan.
func (p *Plan) Find(k Key) *Series { return p.byKey[k] }

// Command returns the digest of one of the study's Commands, and zero for any other name.
func (p *Plan) Command(name string) Key { return p.commands[name] }

// Set adds a Setting.
func (p *Plan) Set(scope, key string, value any) {
	if setting := (Setting{Scope: scope, Key: key, Value: fmt.Sprint(value)}); !p.settings[setting] {
		p.settings[setting], p.Settings = true, append(p.Settings, setting)
	}
}

// NewSeries returns the series of the spectra of a model's graphs, as yet without Stages.
func (p *Plan) NewSeries(name string, values model.Values, n int, role model.Role, approximate bool) (*Series, error) {
	m, ok := p.Study.Model(name)
	if !ok {
		return nil, fmt.Errorf("unknown model %q", name)
	}
	values, err := m.Complete(values)
	if err == nil {
		_, err = m.New(n, values)
	}
	if err != nil {
		return nil, fmt.Errorf("%s at n = %d: %w", name, n, err)
	}
	s := p.spectraOf(Source{Model: m, Values: values, Role: role, N: n, Approximate: approximate})
	p.UseModel(s.Source)
	s.Model, s.Parameters, s.Reference = name, m.Format(values), role == model.Reference
	s.Label = strings.TrimSpace(fmt.Sprintf("%s n=%d %s", name, n, s.Parameters))
	s.Identity.Role, s.Identity.Model, s.Identity.Command, s.Identity.Parameters = string(role), name, p.commands[name], s.Parameters
	return s, nil
}

func (p *Plan) spectraOf(from Source) *Series {
	s := &Series{N: from.N, Width: from.N, Source: from, Identity: Identity{
		Result: "spectrum", Sampling: model.SamplingVersion, Seed: p.Study.Seed,
		N: from.N, Matrix: string(p.Study.Matrix), Approximate: from.Approximate,
	}}
	s.Valid = s.ascending
	return s
}

// NewCell returns the series of the spectra of a cell's graphs. Where the study asks for a precision, its stages
// are fixed beforehand, so that the outcome does not depend on the order in which results arrive.
func (p *Plan) NewCell(c *design.Cell) (s *Series, err error) {
	if c.Network != nil {
		s = p.spectraOf(Source{Network: &c.Network.Hash, Edges: c.Network.Edges, Vertices: c.Network.Vertices, N: c.N, Approximate: c.Approximate})
		s.Label, s.Identity.Network = c.Network.Name, c.Network.Hash
	} else {
		if s, err = p.NewSeries(c.Model, c.Values, c.N, model.Observed, c.Approximate); err != nil {
			return nil, err
		}
		if kinds[p.Study.Kind].NeedsSpectra(p.Study) {
			p.Set(Scope(s, c), "spectrum", s.Row().Spectrum())
		}
	}
	for count := 100; p.Study.Precision > 0 && count < c.Replicates; count *= 2 {
		s.Stages = append(s.Stages, count)
	}
	s.Stages = append(s.Stages, c.Replicates)
	return s, nil
}

// Scope names a generated cell in its settings.
func Scope(s *Series, c *design.Cell) string {
	return strings.TrimSpace(fmt.Sprintf("%s n=%d %s %s", c.Model, c.N, s.Parameters, c.Group))
}

// Add keys a series by its Identity and adds it, after those that it needs. If the plan has that series already,
// Add returns it instead, with the longer of the two lists of Stages.
func (p *Plan) Add(s *Series) *Series {
	if id := &s.Identity; id.Approximate {
		id.Approximation = lanczos.LastChange(p.Study.Approximation, p.Study.Matrix, id.N)
	}
	s.Key = s.Identity.Key()
	if known := p.byKey[s.Key]; known != nil {
		if s.Limit() > known.Limit() {
			known.Stages = slices.Clone(s.Stages)
		}
		return known
	}
	name := label{s.Label, s.Reference}
	if p.labels[name]++; p.labels[name] > 1 {
		s.Label = fmt.Sprintf("%s variant=%d", s.Label, p.labels[name])
	}
	s.Source.SpectrumOnly = s.Source.SpectrumOnly || s.Analyse == nil
	s.EstimateCost()
	p.byKey[s.Key], p.Series = s, append(p.Series, s)
	if !s.Reference {
		p.Cells = append(p.Cells, s)
	}
	return s
}

// AddCell is Add for the series of the next of the study's cells.
func (p *Plan) AddCell(s *Series) *Series {
	s = p.Add(s)
	p.SeriesOf = append(p.SeriesOf, s)
	return s
}
