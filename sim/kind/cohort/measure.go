package cohort

import (
	"context"
	"errors"
	"math"
	"strconv"

	"specgrid/sim"
	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/statistic"
	"specgrid/sim/study"
	"specgrid/sim/subjects"
)

// measure is a built-in statistic of some subjects' networks.
type measure struct {
	*statistic.Statistic
	k       int
	members []int
	// series has one for each member, unless the statistic comes from the stored spectra.
	series []*sim.Series
}

func (c *cohort) planMeasure(name string, members []int) (measure, error) {
	named, err := study.BuiltInStatistic(name)
	m := measure{Statistic: statistic.Lookup(named.BuiltIn), k: named.K, members: members}
	if err != nil || m.Spectral {
		return m, err
	}
	for _, i := range members {
		graphs, err := c.NewCell(&c.Study.Cells[i])
		if err != nil {
			return m, err
		}
		s := measured.NewSeries(c.Plan, graphs, named)
		useFormat2Layout(s, graphs)
		m.series = append(m.series, c.AddTogether([]*sim.Series{s})...)
	}
	return m, nil
}

// useFormat2Layout gives a statistic the key and the layout under which format 2 stored it: the value, and then 1,
// or two zeros if it is undefined.
func useFormat2Layout(s, graphs *sim.Series) {
	id, start := graphs.Identity, s.Analyse
	id.Result, id.Statistic = "value and whether it is defined", s.Identity.Statistic
	s.Identity, s.Width, s.Explain = id, 2, nil
	s.Analyse = func(t *sim.Task) sim.Analysis {
		analyse := start(t)
		return func(d sim.Draw) ([]float64, error) {
			values, err := analyse(d)
			if math.IsNaN(measured.FromStored(values[0])) {
				return []float64{0, 0}, err
			}
			return []float64{values[0], 1}, err
		}
	}
}

// values returns the statistic of each member, or nil unless all have one.
func (r *results) values(ctx context.Context, m measure) (values []float64) {
	var undefined []string
	of := m.New(m.k)
	for k, i := range m.members {
		value := statistic.Undefined
		if m.Spectral {
			if r.spectra == nil {
				return nil
			}
			var err error
			value, err = of(statistic.Input{Context: ctx, Spectrum: r.spectra[i], Matrix: r.Study.Matrix})
			r.err = errors.Join(r.err, err)
		} else if stored := r.whole(m.series[k]); stored == nil {
			continue
		} else if stored[1] == 1 {
			value = stored[0]
		}
		if values = append(values, value); math.IsNaN(value) {
			undefined = append(undefined, r.Study.Cells[i].Network.Name)
		}
	}
	if undefined != nil {
		r.note("%s has no correlation, since it is undefined for %s.", m.Name, subjects.Some(undefined))
	}
	if undefined != nil || len(values) < len(m.members) {
		return nil
	}
	// Values that differ only by the solver's rounding must tie.
	for k, value := range values {
		values[k], _ = strconv.ParseFloat(strconv.FormatFloat(value, 'e', 9, 64), 64)
	}
	return values
}
