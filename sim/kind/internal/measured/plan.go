// Package measured computes and reports a study's statistics, in every kind that has the key study.Statistics.
package measured

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"specgrid/internal/group"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/kind/internal/estimates"
	"specgrid/sim/model"
	"specgrid/sim/statistic"
	"specgrid/sim/table"
)

// Statistics is the statistics of a plan.
type Statistics struct {
	plan  *sim.Plan
	cells []*graphSet
	// ofCell has an entry for each of the study's cells.
	ofCell []*graphSet
}

// graphSet is the graphs of one generator at one size, or one network. Several of a study's cells may fit the same.
type graphSet struct {
	table.Cell
	values  model.Values
	written []string
	// series has an entry for each of the study's statistics.
	series     []*sim.Series
	replicates int
	// fitted holds the places of the study's cells whose fits these graphs follow.
	fitted []int
	nulls  []nullSeries
}

// After returns a kind's Plan with the study's statistics added, on the graphs of its cells.
func After(plan func(*sim.Plan) (sim.Tabulator, error)) func(*sim.Plan) (sim.Tabulator, error) {
	return func(p *sim.Plan) (sim.Tabulator, error) {
		tabulate, err := plan(p)
		if err != nil {
			return nil, err
		}
		statistics, err := Plan(p)
		return func(ctx context.Context, t *table.Tables, r sim.Results) error {
			if err := tabulate(ctx, t, r); err != nil {
				return err
			}
			if len(p.Study.Statistics) == 0 {
				dropSheets(t)
				return nil
			}
			return statistics.Tabulate(t, r, nil)
		}, err
	}
}

// Plan adds a series for each cell and statistic. If the cells have series already, the statistics go as far as those
// do. Otherwise each stops by its own precision, and the first stands for its cell.
func Plan(p *sim.Plan) (*Statistics, error) {
	m, alone := &Statistics{plan: p}, len(p.SeriesOf) == 0
	if len(p.Study.Statistics) == 0 {
		return m, nil
	}
	for _, s := range p.Study.Statistics {
		if s.BuiltIn != "" && statistic.Lookup(s.BuiltIn) == nil {
			return nil, fmt.Errorf("this release of specgrid knows no statistic %q: upgrade it", s.BuiltIn)
		}
	}
	known := map[table.Cell]*graphSet{}
	for i := range p.Study.Cells {
		from := &p.Study.Cells[i]
		graphs, err := p.NewCell(from)
		if err != nil {
			return nil, err
		}
		series, row := m.addSeries(graphs), graphs.Row()
		c := known[row]
		if c == nil {
			c = &graphSet{Cell: row, values: from.Values, series: series}
			known[row], m.cells = c, append(m.cells, c)
		}
		m.ofCell = append(m.ofCell, c)
		c.written = group.Distinct(append(c.written, from.Written(row.Parameters)...), func(s string) string { return s })
		if c.replicates = max(c.replicates, from.Replicates); alone {
			p.AddCell(series[0])
			continue
		}
		c.fitted = append(c.fitted, i)
		for _, s := range series {
			s.Follows = append(s.Follows, p.SeriesOf[i])
		}
	}
	m.forecastReport()
	means.Reserve(p)
	p.Figures = append(p.Figures, networksFigure, scatterFigure, histogramFigure)
	if slices.ContainsFunc(p.Study.Statistics, func(s design.Statistic) bool { return s.Estimates != nil }) {
		estimates.Reserve(p)
	}
	return m, nil
}

// forecastReport counts the rows of values.csv, and the dots of the scatter plots.
func (m *Statistics) forecastReport() {
	// A dot stands in an SVG file, a PDF file and the page, which has a few dozen plots at most.
	const dotBytes, mostPlots = 650, 24
	numbers, graphs, dots := len(m.plan.Study.Statistics), 0, 0
	for i, c := range m.cells {
		m.plan.SheetBytes += int64(c.replicates*numbers) * table.RowBytes(c.series[0].Label, 0)
		if graphs += c.replicates; i < mostPlots && len(m.cells) > 1 && c.replicates >= fewestPairs {
			dots += min(c.replicates, mostDots)
		}
	}
	numbers = min(numbers+len(m.plan.Study.Commands), mostNumbers) // A command may print several.
	const histogramBytes = 12_000
	m.plan.FigureBytes += int64(min(len(m.cells)*numbers, mostPlots*histogramsTogether)) * histogramBytes
	m.plan.FigureBytes += int64((dots+min(graphs, mostDots))*numbers*(numbers-1)/2) * dotBytes
}

// addSeries adds the statistics of some graphs.
func (m *Statistics) addSeries(graphs *sim.Series) []*sim.Series {
	all := make([]*sim.Series, len(m.plan.Study.Statistics))
	for i, entry := range m.plan.Study.Statistics {
		all[i] = m.newSeries(*graphs, entry)
	}
	return m.addTogether(all)
}

// addTogether lets the built-in statistics that need the spectrum share it, and the others share the graphs. A command
// stands apart, since its cost and its failures are its own.
func (m *Statistics) addTogether(all []*sim.Series) []*sim.Series {
	type company struct {
		spectral bool
		command  string
	}
	for _, together := range group.Split(all, func(s *sim.Series) company { return company{!s.Source.NoSpectrum, s.Command} }) {
		for i, added := range m.plan.AddTogether(together) {
			all[slices.Index(all, together[i])] = added
		}
	}
	return all
}

// NewSeries returns the series of one statistic of some graphs, for Plan.AddTogether. The result of a built-in statistic
// is one value, which FromStored reads.
func NewSeries(p *sim.Plan, graphs *sim.Series, entry design.Statistic) *sim.Series {
	return (&Statistics{plan: p}).newSeries(*graphs, entry)
}

func (m *Statistics) newSeries(s sim.Series, entry design.Statistic) *sim.Series {
	s.Label += " statistic=" + entry.Name
	s.Identity.Result, s.Identity.Statistic = "statistic", entry.Name
	if !entry.Spectral {
		s.Source.NoSpectrum, s.Source.Approximate, s.Identity.Matrix, s.Identity.Approximate = true, false, "", false
	}
	if entry.BuiltIn != "" {
		measureBuiltIn(&s, entry, m.plan.Study)
	} else {
		s.Command = design.StatisticCommand + entry.Name
		s.Identity.Statistic = fmt.Sprintf("%s %x", entry.Name, m.plan.Command(s.Command))
		s.TellVertices()
		measureByCommand(&s, entry)
	}
	s.Explain = func(values []float64) (columns []string, rows []table.Row) {
		_ = decode(entry, values, func(name string, x float64) { rows = append(rows, table.Row{}.Text(name).Number(x)) }) // They are Valid.
		return []string{"statistic", "value"}, rows
	}
	s.Enough = func(count int, r sim.Results) (bool, error) {
		t, err := tallyOf(&s, entry, nil, count, r)
		return t.precise(m.width(entry)), err
	}
	return &s
}

func (m *Statistics) width(s design.Statistic) float64 {
	return cmp.Or(s.Width, m.plan.Study.Precision)
}
