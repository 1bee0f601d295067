package cohort

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"specgrid/internal/group"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/sample"
	"specgrid/sim/subjects"
	"specgrid/sim/table"
)

// mostDistances is the most networks whose matrix is written unasked. It takes 80 MB.
const mostDistances = 2000

// results reads what is stored of a cohort into its tables.
type results struct {
	*cohort
	t      *table.Tables
	stored sim.Results
	// spectra are unscaled. They and sample are nil until all are stored.
	spectra     [][]float64
	sample      *sample.Sample
	approximate bool
	// read holds the outcome of whole, so that a series counts once. err gathers its errors.
	read map[*sim.Series][]float64
	err  error
}

func (c *cohort) tabulate(ctx context.Context, t *table.Tables, stored sim.Results) error {
	r := &results{cohort: c, t: t, stored: stored, read: map[*sim.Series][]float64{}}
	r.approximate = slices.ContainsFunc(c.Study.Cells, func(c design.Cell) bool { return c.Approximate })
	var spectra [][]float64
	for i := range c.Study.Cells {
		_, _, err := c.Gather(t, i, stored, func(values []float64) error {
			spectra = append(spectra, slices.Clone(values))
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(spectra) == len(c.Study.Cells) {
		r.spectra, r.sample = spectra, sample.New(spectra, c.Study.Matrix)
	}
	var l *layout
	if values := r.whole(c.layout); values != nil {
		l = c.layoutOf(values)
	}
	t.Notes = append(t.Notes, c.Subjects.Notes...)
	r.noteNetworks()
	r.addComparisons()
	r.addGroups(l)
	r.addCorrelations(ctx)
	r.addAutocorrelations(ctx)
	r.addLayout(l)
	r.addDistances()
	return r.err
}

// whole returns the values of a series, joined, or nil if any are missing.
func (r *results) whole(s *sim.Series) []float64 {
	values, known := r.read[s]
	if known {
		return values
	}
	r.t.Wanted += s.Limit()
	r.err = errors.Join(r.err, r.stored.Scan(s.Key, s.Limit(), func(index int, result sim.Result) error {
		if r.t.Stored++; result.Failure != "" {
			r.t.Failures = append(r.t.Failures, table.Failure{Cell: s.Row(), Replicate: index, Message: result.Failure})
		}
		values = append(values, result.Values...)
		return nil
	}))
	if len(values) < s.Limit()*s.Width {
		values = nil
	}
	r.read[s] = values
	return values
}

func (r *results) end(row table.Row) table.Row {
	return r.t.End(row, table.Cell{Approximate: r.approximate})
}

func (r *results) note(format string, args ...any) {
	r.t.Notes = append(r.t.Notes, fmt.Sprintf(format, args...))
}

func (r *results) noteNetworks() {
	if r.approximate {
		r.note(table.Approximate)
	}
	var twins []string
	for _, alike := range group.Split(r.Study.Cells, func(c design.Cell) sim.Key { return c.Network.Hash }) {
		if len(alike) > 1 {
			twins = append(twins, "("+subjects.Some(participants.Names(alike))+")")
		}
	}
	if twins != nil {
		r.note("Some networks are the same graph, and count as separate subjects: %s.", subjects.Some(twins))
	}
}

// terms returns the first comparison of each term.
func (c *cohort) terms() (first []*comparison) {
	for _, alike := range group.Split(c.comparisons, func(m *comparison) string { return m.model.Term.Name }) {
		first = append(first, alike[0])
	}
	return first
}

func (r *results) addDistances() {
	sheet, names := table.Distances, participants.Names(r.Study.Cells)
	wanted := len(names) <= mostDistances
	if r.Distances != nil {
		wanted = *r.Distances
	} else if !wanted {
		r.note("distances.csv is left out, as there are more than %d networks. Setting distances to true writes it.", mostDistances)
	}
	if wanted && r.sample != nil {
		sheet.Rows = func(emit func(table.Row)) error {
			row := table.Row{}.Text(names...)
			emit(row)
			for i, name := range names {
				row = row[:0].Text(name)
				for j := range names {
					row = row.Number(r.sample.Distance(i, j))
				}
				emit(row)
			}
			return nil
		}
	}
	r.t.Sheets = append(r.t.Sheets, sheet)
}
