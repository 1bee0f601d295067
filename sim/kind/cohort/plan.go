package cohort

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"specgrid/sim"
	"specgrid/sim/sample"
	"specgrid/sim/table"
	"specgrid/spectral/graph"
	"specgrid/spectral/pairwise"
)

// cohort is a planned study. Each network's spectrum is a series, and all else is computed from those.
type cohort struct {
	*sim.Plan
	*Options
	comparisons []*comparison
	layout      *sim.Series
	paired      []pairedLists
	timeSeries  []timeSeries
	// needs holds the spectra of each set of subjects, by a digest of their keys.
	needs map[sim.Key]*sim.Needs
}

func plan(p *sim.Plan) (sim.Tabulator, error) {
	c := &cohort{Plan: p, Options: options(p.Study), needs: map[sim.Key]*sim.Needs{}}
	for i := range p.Study.Cells {
		s, err := p.NewCell(&p.Study.Cells[i])
		if err != nil {
			return nil, err
		}
		p.AddCell(s)
	}
	var problems []error
	p.Figures = []string{table.FigureName("cohort", "")}
	for _, t := range c.Tests {
		problems, p.Figures = append(problems, c.planTest(t)), append(p.Figures, table.FigureName("cohort", t.Term))
	}
	for _, r := range c.Correlations {
		problems, p.Figures = append(problems, c.planCorrelation(r)), append(p.Figures, table.FigureName("correlation", r.Statistic))
	}
	for _, a := range c.Autocorrelations {
		problems, p.Figures = append(problems, c.planAutocorrelation(a)), append(p.Figures, table.FigureName("autocorrelation", a.Statistic))
	}
	return c.tabulate, errors.Join(append(problems, c.planLayout())...)
}

func digest(value any) sim.Key {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(value) // Its numbers are finite.
	return sim.Key(hash.Sum(nil))
}

// derived is a series that is computed from the spectra of some subjects.
type derived struct {
	result, label string
	members       []int
	// settings is all else that the results depend on.
	settings     any
	count, width int
	// passes counts the passes over the distances for one result, and copies the copies of them.
	passes, copies int
	analyse        func(l *loaded, index int) ([]float64, error)
}

func (c *cohort) add(d derived) *sim.Series {
	keys := make([]sim.Key, len(d.members))
	for k, i := range d.members {
		keys[k] = c.SeriesOf[i].Key
	}
	spectra := digest(keys)
	if c.needs[spectra] == nil {
		c.needs[spectra] = c.newNeeds(d.members)
	}
	pairs := float64(len(keys)) * float64(len(keys)) / 2
	s := c.Add(&sim.Series{
		Identity: sim.Identity{Result: d.result, Seed: c.Study.Seed, Inputs: []sim.Key{spectra, digest(d.settings)}},
		Label:    d.label, Stages: []int{d.count}, Width: d.width, Needs: c.needs[spectra], Numbers: pairs * float64(d.passes),
		Analyse: func(task *sim.Task) sim.Analysis {
			return func(draw sim.Draw) ([]float64, error) { return d.analyse(task.Loaded.(*loaded), draw.Index) }
		},
	})
	s.Batch, s.Work, s.Memory = 1, 1e-3+1e-10*s.Numbers, int64(d.copies)*pairwise.Bytes(len(keys))+1024*int64(len(keys))
	return s
}

func (c *cohort) newNeeds(members []int) *sim.Needs {
	needs, places := &sim.Needs{Memory: pairwise.Bytes(len(members))}, make([]int, len(members))
	// Equal networks share a series.
	known := map[*sim.Series]int{}
	for k, i := range members {
		s := c.SeriesOf[i]
		if _, ok := known[s]; !ok {
			known[s], needs.Series = len(needs.Series), append(needs.Series, s)
		}
		places[k], needs.Memory = known[s], needs.Memory+16*int64(s.N)
	}
	needs.Open = func() sim.Loader {
		return &loaded{needs: needs, matrix: c.Study.Matrix, places: places, spectra: make([][]float64, len(needs.Series))}
	}
	return needs
}

// loaded is the sample of some subjects.
type loaded struct {
	*sample.Sample
	// tests holds a function that returns the prepared test of each *comparison.
	tests sync.Map

	needs   *sim.Needs
	matrix  graph.Matrix
	places  []int
	spectra [][]float64
}

func (l *loaded) Load(i int, values []float64) { l.spectra[i] = slices.Clone(values) }

func (l *loaded) Seal() error {
	spectra := make([][]float64, len(l.places))
	for k, i := range l.places {
		if spectra[k] = l.spectra[i]; len(spectra[k]) == 0 {
			return fmt.Errorf("%s has no spectrum", l.needs.Series[i].Label)
		}
	}
	l.Sample = sample.New(spectra, l.matrix)
	return nil
}
