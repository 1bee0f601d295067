package power

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/sample"
	"specgrid/sim/table"
	"specgrid/spectral"
	"specgrid/spectral/pairwise"
	"specgrid/spectral/wild"
)

// models is one cell of a study that draws its groups from two models.
type models struct {
	first, second *sim.Series
	size          Size
	scale         spectral.Scaling
	design        func() (*wild.Design, error)
}

func planModels(p *sim.Plan) (sim.Tabulator, error) {
	var all []*models
	for i, against := range options(p.Study).Against {
		m, err := addModels(p, &p.Study.Cells[i], against)
		if err != nil {
			return nil, err
		}
		all = append(all, m)
	}
	p.Figures = []string{bySubjects, byParameter}
	return func(_ context.Context, t *table.Tables, r sim.Results) error {
		var tallies []*tally
		for i, m := range all {
			c := m.newTally(options(p.Study).Level)
			if _, _, err := p.Gather(t, i, r, c.record); err != nil {
				return err
			}
			tallies = append(tallies, c)
		}
		tallies = addTables(t, tallies, options(p.Study).Level)
		t.Figures = append(t.Figures, []table.Figure{subjectFigure(tallies), parameterFigure(tallies)})
		return nil
	}, nil
}

func addModels(p *sim.Plan, cell *design.Cell, against Against) (*models, error) {
	o, sizes := options(p.Study), against.groups()
	m := &models{size: against.Size, design: sync.OnceValues(func() (*wild.Design, error) { return twoGroups(sizes) })}
	// Each group has a stream of its own, even where both have the same model.
	group := func(name string, cell design.Cell, size int) (*sim.Series, error) {
		return p.NewSeries(cell.Model, cell.Values, cell.N, model.Role(fmt.Sprintf("%s group of %d", name, size)), cell.Approximate)
	}
	s, err := p.NewCell(cell)
	if err != nil {
		return nil, err
	}
	if m.first, err = group("first", *cell, sizes[0]); err != nil {
		return nil, err
	}
	if m.second, err = group("second", against.Second, sizes[1]); err != nil {
		return nil, err
	}
	m.scale = cmp.Or(p.Study.Scale, spectral.ScalingFor(p.Study.Matrix, min(m.first.N, m.second.N), max(m.first.N, m.second.N)))
	s.Identity.Result, s.Identity.Resamples, s.Identity.Scale = "wild p-values of two groups", o.Permutations, string(m.scale)
	if p.Study.Revision == 0 {
		s.Identity.Result, s.Identity.Scale, s.Superseded = "p-values of two groups", "", "was tested by permutations in an earlier release"
	}
	s.Identity.Inputs = []sim.Key{m.first.Identity.Key(), m.second.Identity.Key()}
	s.Label = fmt.Sprintf("%s against %s %s", s.Label, m.second.Label, against.label())
	s.Resamples, s.Width, s.Valid = sizes[0]+sizes[1]-1, len(testColumns), nil
	s.Explain = func(values []float64) ([]string, []table.Row) {
		return testColumns, []table.Row{table.Row{}.Number(values...)}
	}
	s.Source.SpectrumOnly, m.first.Source.SpectrumOnly, m.second.Source.SpectrumOnly = true, true, true
	s.Analyse = func(task *sim.Task) sim.Analysis {
		return func(d sim.Draw) ([]float64, error) { return m.replicate(task, p.Study, d) }
	}
	s = p.AddCell(s)
	subjects := sizes[0] + sizes[1]
	s.Memory += 2*pairwise.Bytes(subjects) + 16*int64(sizes[0]*m.first.N+sizes[1]*m.second.N+wild.BlockDraws*subjects) + 100*int64(o.Permutations)
	return m, nil
}

func twoGroups(sizes [2]int) (*wild.Design, error) {
	values := slices.Concat(make([]float64, sizes[0]), slices.Repeat([]float64{1}, sizes[1]))
	return wild.NewDesign(wild.Model{Term: []wild.Variable{{Name: "group", Levels: []string{"first", "second"}, Values: values}}})
}

// replicate takes the series' own graph as the first subject, and draws the others.
func (m *models) replicate(task *sim.Task, s *design.Study, d sim.Draw) ([]float64, error) {
	spectra, sizes := [][]float64{d.Spectrum}, m.size.groups()
	keep := func(subject sim.Draw) { spectra = append(spectra, slices.Clone(subject.Spectrum)) }
	if err := task.Resample(m.first.Source, d.Index*sizes[0], sizes[0]-1, keep); err != nil {
		return nil, err
	}
	if err := task.Resample(m.second.Source, d.Index*sizes[1], sizes[1], keep); err != nil {
		return nil, err
	}
	groups, err := m.design()
	if err != nil {
		return nil, err
	}
	subjects, draws := sample.New(spectra, s.Matrix, m.scale), groups.Draws(d.Seed, options(s).Permutations)
	p := draws.PValues(wild.NewTest(groups, subjects.Distances(), subjects.Features()).Run(draws))
	return []float64{p.Combined, p.Distance, p.LargestFeature}, nil
}

func (m *models) newTally(level float64) *tally {
	c := &tally{comparison: comparison{first: m.first.Row(), second: m.second.Row().Generator()}, Size: m.size, level: level, source: &m.second.Source}
	if m.second.N != m.first.N {
		c.second = m.second.Label
	}
	return c
}
