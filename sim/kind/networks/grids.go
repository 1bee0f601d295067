package networks

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim"
	"specgrid/sim/fit"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/table"
	"specgrid/spectral"
)

// This file reports, and replays, studies that were stored with one result a network: the fits of all candidates on
// grids of shared references, each with a test of its own distance. Running such a study again makes it a ladder.

// curvePoints is the number of points at which a network's densities are kept.
const curvePoints = 400

// unmeasured stands in a profile for a knot without reference graphs. Results hold no NaN.
const unmeasured = math.MaxFloat64

// curve returns one of an outcome's own values: 0 is x, 1 the network's density, and 2+k that of candidate k's fit
// under the first criterion.
func curve(o *fitted.Outcome, i int) []float64 { return o.Extra[i*curvePoints:][:curvePoints] }

// analyseOnGrids fits and tests every candidate.
func analyseOnGrids(c fitted.Cell, task *sim.Task) sim.Analysis {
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

func planGrids(p *sim.Plan) (gatherer, error) {
	cells, err := fitted.Plan(p, "networks", func(s *fitted.Search) {
		if s.EveryCandidate, s.Extra = true, (2+len(s.Candidates))*curvePoints; s.Resamples == 0 && s.N > 1200 {
			s.Resamples = 19
		}
		s.Resamples = cmp.Or(s.Resamples, defaultResamples(s.N))
	}, analyseOnGrids)
	return func(t *table.Tables, i int, r sim.Results) (n fittedNetwork, err error) {
		c := cells[i]
		_, _, err = fitted.Gather(p, t, cells, i, r, func(o *fitted.Outcome) {
			for criterion, v := range o.Verdicts {
				result := newResult(p, i, criterion)
				for k, candidate := range c.Candidates {
					result.Models = append(result.Models, newModelFit(candidate, candidate.Fixed, &v.Fits[k], c.Level))
				}
				n.results = append(n.results, result.selecting(v.Selected))
			}
		})
		n.plots = func() (all plots, err error) {
			err = c.Scan(r, 1, func(_ int, o *fitted.Outcome) { all = plotsOnGrids(c, o) })
			return all, err
		}
		return n, err
	}, err
}

func plotsOnGrids(c fitted.Cell, o *fitted.Outcome) plots {
	all := plots{observed: table.Curve{X: curve(o, 0), Y: curve(o, 1)}}
	for k, candidate := range c.Candidates {
		f := fitPlots{density: curve(o, 2+k), profiles: make([]table.Curve, len(o.Verdicts))}
		for i, v := range o.Verdicts {
			f.profiles[i].Name = c.Criteria[i]
			for knot, distance := range v.Fits[k].Profile {
				if profile := &f.profiles[i]; distance != unmeasured && len(candidate.Axes) == 1 {
					profile.X, profile.Y = append(profile.X, fit.Lattice(candidate.Axes).Knot(knot)[0]), append(profile.Y, distance)
				}
			}
		}
		all.fits = append(all.fits, f)
	}
	return all
}
