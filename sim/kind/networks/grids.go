package networks

import (
	"cmp"
	"math"

	"specgrid/sim"
	"specgrid/sim/fit/grid"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/table"
)

// This file reports the networks studies of format 1, which stored one result for each network: the fits of all
// candidates on grids of shared references. They cannot be computed any more. A new run fits as in ladder.go.

// curvePoints is the number of points at which a network's densities are kept.
const curvePoints = 400

// unmeasured stands in a profile for a knot without reference graphs. Results hold no NaN.
const unmeasured = math.MaxFloat64

// curve returns one of the curves in a result's Extra: 0 is x, 1 the network's density, and 2+k that of
// candidate k's fit under the first criterion.
func curve(o *fitted.GraphFit, i int) []float64 { return o.Extra[i*curvePoints:][:curvePoints] }

func planGrids(p *sim.Plan) (gatherer, error) {
	cells, err := fitted.Plan(p, "networks", func(s *fitted.Setup) {
		if s.EveryCandidate, s.Extra = true, (2+len(s.Candidates))*curvePoints; s.Resamples == 0 && s.N > 1200 {
			s.Resamples = 19
		}
		s.Resamples = cmp.Or(s.Resamples, defaultResamples(s.N))
	})
	for _, c := range cells {
		c.Series.Superseded = "was fitted on grids by an earlier release"
	}
	return func(t *table.Tables, i int, r sim.Results) (n fittedNetwork, err error) {
		c := cells[i]
		_, _, err = fitted.Gather(p, t, cells, i, r, func(o *fitted.GraphFit) {
			for criterion, v := range o.Verdicts {
				result := newResult(p, i, criterion)
				for k, candidate := range c.Candidates {
					result.Models = append(result.Models, newModelFit(candidate, candidate.Fixed, &v.Fits[k], c.Level))
				}
				n.results = append(n.results, result.selecting(v.Selected))
			}
		})
		n.plots = func() (all plots, err error) {
			err = c.Scan(r, 1, func(_ int, o *fitted.GraphFit) { all = plotsOnGrids(c, o) })
			return all, err
		}
		return n, err
	}, err
}

func plotsOnGrids(c fitted.PlannedCell, o *fitted.GraphFit) plots {
	all := plots{observed: table.Curve{X: curve(o, 0), Y: curve(o, 1)}}
	for k, candidate := range c.Candidates {
		f := fitPlots{density: curve(o, 2+k), profiles: make([]table.Curve, len(o.Verdicts))}
		for i, v := range o.Verdicts {
			f.profiles[i].Name = c.Criteria[i]
			for knot, distance := range v.Fits[k].Profile {
				if profile := &f.profiles[i]; distance != unmeasured && len(candidate.Axes) == 1 {
					profile.X, profile.Y = append(profile.X, grid.Lattice(candidate.Axes).Knot(knot)[0]), append(profile.Y, distance)
				}
			}
		}
		all.fits = append(all.fits, f)
	}
	return all
}
