package networks

import (
	"errors"
	"math"
	"slices"

	"specgrid/sim/design"
	"specgrid/sim/fit/local"
	"specgrid/sim/model"
	"specgrid/sim/table"
)

// profilePoints is the number of a search's graphs whose distance is kept for a figure.
const profilePoints = 21

// densityPoints is the number of points at which the densities of a network of n vertices are kept.
func densityPoints(n int) int { return max(48, min(400, 2*n)) }

// description is the result of a network's own series.
type description struct {
	clustering *float64
	x, density []float64
}

func descriptionWidth(n int) int { return 1 + 2*densityPoints(n) }

func describedBy(values []float64) description {
	points := len(values) / 2
	return description{&values[0], values[1:][:points], values[1+points:]}
}

// sizedCandidate is one candidate for networks of one size. Each network has a series of its own for it, with one result.
type sizedCandidate struct {
	design.Candidate
	model        *model.Model
	criteria     []string
	n, resamples int
}

// estimatesEdges says whether the matched parameter is an estimate, as the edges vary from graph to graph.
func (s *sizedCandidate) estimatesEdges() bool { return s.Matched != "" && !s.model.ExactEdges }

// storedFit points into the values of a result. Stored results depend on the order of its fields.
type storedFit struct {
	// departure is an index of local.Departures.
	pValue, departure *float64
	// fits has an entry for each criterion. The density and the ends of its envelope belong to the first.
	fits               []criterionFit
	density, low, high []float64
	width              int
}

type criterionFit struct {
	distance, misfit, vertices, edges, clustering *float64
	// The axes' values are followed by that of the matched parameter, or by 0. Only Likelihood gives low and high.
	estimates, low, high []float64
	// The profile is empty unless one parameter is searched.
	profileX, profileY []float64
}

// storedFitIn lays a storedFit over values. With none, it gives only the width.
func (s *sizedCandidate) storedFitIn(values []float64) (o storedFit) {
	take := func(count int) []float64 {
		if o.width += count; values == nil {
			return make([]float64, 1)
		}
		return values[o.width-count : o.width]
	}
	one := func() *float64 { return &take(1)[0] }
	parameters, profile, points := len(s.Axes)+1, 0, densityPoints(s.n)
	if len(s.Axes) == 1 {
		profile = profilePoints
	}
	o.pValue, o.departure = one(), one()
	for range s.criteria {
		o.fits = append(o.fits, criterionFit{one(), one(), one(), one(), one(), take(parameters), take(parameters), take(parameters), take(profile), take(profile)})
	}
	o.density, o.low, o.high = take(points), take(points), take(points)
	return o
}

func (s *sizedCandidate) check(values []float64) error {
	if x := *s.storedFitIn(values).departure; x != math.Trunc(x) || x < 0 || x >= float64(len(local.Departures)) {
		return errors.New("a result names a part of the spectrum that there is not")
	}
	return nil
}

func (s *sizedCandidate) explain(values []float64) (columns []string, rows []table.Row) {
	o := s.storedFitIn(values)
	for i, criterion := range s.criteria {
		m := s.modelFit(o, i, 0)
		for _, e := range m.rows() {
			rows = append(rows, table.Row{}.Text(criterion, m.Name, e.name).Number(e.value, m.Distance, m.PValue))
		}
	}
	return []string{"criterion", "candidate", "parameter", "estimate", "distance", "p_value"}, rows
}

func (s *sizedCandidate) plots(o storedFit) fitPlots {
	p := fitPlots{density: slices.Clone(o.density)}
	for i := range o.low {
		p.envelope = append(p.envelope, table.Interval{Low: o.low[i], High: o.high[i]})
	}
	for i, f := range o.fits {
		p.profiles = append(p.profiles, table.Curve{Name: distanceFor(s.criteria[i]).Name, X: slices.Clone(f.profileX), Y: slices.Clone(f.profileY)})
	}
	return p
}
