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
		if c.Study.Revision == 0 {
			s.Identity, s.Width, s.Superseded = graphs.Identity, 2, "was stored in another form by an earlier release"
			s.Identity.Result, s.Identity.Statistic = "value and whether it is defined", named.Name
		}
		m.series = append(m.series, c.AddTogether([]*sim.Series{s})...)
	}
	return m, nil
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
		} else if len(stored) == 1 || stored[1] == 1 { // Revision 0 adds whether the value is defined.
			value = measured.FromStored(stored[0])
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
