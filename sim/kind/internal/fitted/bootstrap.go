package fitted

import (
	"specgrid/sim"
	"specgrid/sim/fit"
	"specgrid/sim/fit/grid"
	"specgrid/sim/model"
)

// test is a parametric bootstrap: it draws graphs from the fitted model, fits each anew, and sets the p-value to the
// share of them, the observed graph included, that fit no better than it did.
func (c PlannedCell) test(t *sim.Task, fitter *grid.Fitter, criterion int, f *Fit, replicate int) error {
	// Models that can draw only one graph give distances that are equal but for rounding.
	const tie = 1e-9
	m := c.Models[f.Candidate]
	values, err := m.Complete(fit.ValuesAt(c.Candidates[f.Candidate], f.Estimates))
	if err != nil {
		return sim.Failed(err)
	}
	from, worse := c.Series.Source, 1
	from.Model, from.Values, from.Role, from.Network = m, values, model.Resample, nil
	err = t.Resample(from, replicate*c.Resamples, c.Resamples, func(d sim.Draw) {
		fitter.Observe(d.Spectrum)
		if fitter.Distance(criterion, f.Candidate) >= f.Distance-tie {
			worse++
		}
	})
	f.PValue = float64(worse) / float64(c.Resamples+1)
	return err
}
