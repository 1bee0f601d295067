package networks

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim"
	"specgrid/sim/fit"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/spectral"
)

// curvePoints is the number of points at which a network's densities are kept.
const curvePoints = 400

// unmeasured stands in a profile for a knot without reference graphs. Results hold no NaN.
const unmeasured = math.MaxFloat64

// curve returns one of an outcome's own values: 0 is x, 1 the network's density, and 2+k that of candidate k's fit
// under the first criterion.
func curve(o *fitted.Outcome, i int) []float64 { return o.Extra[i*curvePoints:][:curvePoints] }

// analyse fits and tests every candidate.
func analyse(c fitted.Cell, task *sim.Task) sim.Analysis {
	return func(d sim.Draw) ([]float64, error) {
		fitter, o := c.NewFitter(task), c.NewOutcome()
		fitter.Observe(d.Spectrum)
		for i := range o.Verdicts {
			fitEach(fitter, i, &o.Verdicts[i])
		}
		scaled := make([]float64, c.N)
		addDensity := func(heights, spectrum []float64, weight float64) {
			density := spectral.Estimate(floats.ScaleTo(scaled, spectral.Scale(c.Matrix, c.N), spectrum))
			for i, x := range curve(o, 0) {
				heights[i] += weight * density.At(x)
			}
		}
		low, high := spectral.Bulk(floats.ScaleTo(scaled, spectral.Scale(c.Matrix, c.N), d.Spectrum))
		floats.Span(curve(o, 0), low, high)
		addDensity(curve(o, 1), d.Spectrum, 1)
		for i, v := range o.Verdicts {
			for k := range v.Fits {
				err := c.Test(task, fitter, i, &v.Fits[k], d.Index, func(resample sim.Draw) {
					if i == 0 {
						addDensity(curve(o, 2+k), resample.Spectrum, 1/float64(c.Resamples))
					}
				})
				if err != nil {
					return nil, err
				}
			}
		}
		return c.Encode(nil, o), nil
	}
}

func fitEach(fitter *fit.Fitter, criterion int, v *fitted.Verdict) {
	var choices []fit.Choice
	for _, f := range v.Fits {
		choices = append(choices, f.Choice)
	}
	v.Selected = fitter.Each(criterion, choices)
	for k := range v.Fits {
		f := &v.Fits[k]
		f.Choice = choices[k]
		for knot := range f.Profile {
			f.Profile[knot] = unmeasured
		}
		fitter.Profile(criterion, k, f.Profile)
	}
}
