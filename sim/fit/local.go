package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"specgrid/spectral"
)

// Local is a regression of graphs on their places, over the places of a cloud that are nearest to a centre. It is
// quadratic if there are enough, and predicts the mean graph anywhere in the box that they span.
type Local struct {
	// Best is the place whose prediction is nearest to the observed graph.
	Best     []float64
	distance float64

	cloud     *Cloud
	criterion *spectral.Criterion
	centre    []float64
	radius    float64
	// free lists the axes without levels, and members the places, nearest first.
	free, members []int
	// coefficients has a row for each term. Its columns are masses for a density criterion, and else a Summary's Vector.
	coefficients [][]float64
	// floor keeps predicted masses positive.
	floor, terms, predicted []float64
}

func quadraticTerms(axes int) int { return (axes + 1) * (axes + 2) / 2 }

// gap returns the greatest distance from the centre along a free axis.
func (l *Local) gap(place []float64) (gap float64) {
	for _, a := range l.free {
		gap = max(gap, math.Abs(place[a]-l.centre[a]))
	}
	return gap
}

// termsAt returns 1, the offsets from the centre, and their products.
func (l *Local) termsAt(place []float64) []float64 {
	l.terms = append(l.terms[:0], 1)
	for _, a := range l.free {
		l.terms = append(l.terms, (place[a]-l.centre[a])/l.radius)
	}
	for i := range l.free {
		for j := range i + 1 {
			l.terms = append(l.terms, l.terms[1+i]*l.terms[1+j])
		}
	}
	return l.terms
}

func (l *Local) response(g *Summary) []float64 {
	if l.criterion.Smoothed {
		return g.masses
	}
	return g.Vector
}

func (l *Local) regress() {
	c, count, terms := l.cloud, len(l.members), quadraticTerms(len(l.free))
	if count < 3*terms {
		terms = 1 + len(l.free)
	}
	// The rows below the members' are a slight ridge, with which too few or coinciding places still have a solution.
	x := mat.NewDense(count+terms, terms, nil)
	for row, i := range l.members {
		x.SetRow(row, l.termsAt(c.places[i])[:terms])
	}
	for t := 1; t < terms; t++ {
		x.Set(count+t, t, 1e-3)
	}
	var gram, weights mat.Dense
	gram.Mul(x.T(), x)
	_ = weights.Solve(&gram, x.T()) // The ridge keeps it regular.
	width := len(l.response(c.graphs[l.members[0]]))
	l.coefficients, l.floor, l.predicted = make([][]float64, terms), make([]float64, width), make([]float64, width)
	for t := range l.coefficients {
		l.coefficients[t] = make([]float64, width)
	}
	for row, i := range l.members {
		for t, sum := range l.coefficients {
			floats.AddScaled(sum, weights.At(t, row), l.response(c.graphs[i]))
		}
		floats.AddScaled(l.floor, 0.1/float64(count), l.response(c.graphs[i]))
	}
}

// predict returns storage that the next call overwrites.
func (l *Local) predict(place []float64) []float64 {
	copy(l.predicted, l.coefficients[0])
	for t, term := range l.termsAt(place)[1:len(l.coefficients)] {
		floats.AddScaled(l.predicted, term, l.coefficients[1+t])
	}
	for i := 0; l.criterion.Smoothed && i < len(l.floor); i++ {
		l.predicted[i] = max(l.predicted[i], l.floor[i])
	}
	return l.predicted
}

// minimise returns the best place in the box, and the distance to its prediction.
func (l *Local) minimise(observed *Summary) (place []float64, least float64) {
	place = slices.Clone(l.centre)
	distance, width := l.cloud.distanceFrom(l.criterion, observed), len(observed.form(l.criterion))
	// at takes offsets in units of the radius. Beyond the box the distance rises, which leads a simplex back.
	at := func(offsets []float64) float64 {
		beyond := 0.0
		for i, a := range l.free {
			place[a] = max(0, min(1, l.centre[a]+l.radius*max(-1, min(1, offsets[i]))))
			beyond += math.Abs(offsets[i] - (place[a]-l.centre[a])/l.radius)
		}
		return distance(l.predict(place)[:width]) * (1 + beyond)
	}
	offsets := make([]float64, len(l.free))
	switch len(offsets) {
	case 0:
	case 1:
		centre := l.centre[l.free[0]]
		low, high := max(-1, -centre/l.radius), min(1, (1-centre)/l.radius)
		along := func(x float64) float64 { offsets[0] = x; return at(offsets) }
		x, y := brent(along, low, high, 0, along(0))
		// Brent's method stops just short of an end.
		if along(low) <= y {
			x = -1
		} else if along(high) <= y {
			x = 1
		}
		offsets[0] = x
	default:
		settings := &optimize.Settings{FuncEvaluations: 200 * len(offsets), Converger: &optimize.FunctionConverge{Relative: 1e-5, Iterations: 15 * len(offsets)}}
		if result, _ := optimize.Minimize(optimize.Problem{Func: at}, offsets, settings, &optimize.NelderMead{SimplexSize: 0.3}); result != nil {
			offsets = result.X // Reaching the limit of evaluations leaves the best so far.
		}
	}
	at(offsets)
	return place, distance(l.predict(place)[:width])
}

// Estimates returns the parameters at the best place.
func (l *Local) Estimates() Point { return l.cloud.Space.At(l.Best) }

// Nearest returns the simulated place next to the centre, which is sure to be possible.
func (l *Local) Nearest() []float64 { return l.cloud.places[l.members[0]] }

// Refit fits a graph under l1-cdf, takes the mean graph at its best place from its Vector, and returns that place.
func (l *Local) Refit(g *Summary) []float64 {
	place, _ := l.minimise(g)
	// A graph that the box held back would seem to fit worse than it does.
	for moves := 0; moves < mostMoves && l.gap(place) > 0.99*l.radius; moves++ {
		l = l.cloud.around(l.criterion, place, len(l.members))
		place, _ = l.minimise(g)
	}
	floats.Sub(g.Vector, l.predict(place))
	return place
}

// WithFit returns a copy of a graph whose first feature is its estimate of the first parameter under l1-cdf.
func (l *Local) WithFit(g *Summary) *Summary {
	copied := &Summary{Vector: slices.Clone(g.Vector)}
	place := l.Refit(copied)
	copy(copied.Vector, g.Vector)
	copied.features()[0] = l.cloud.Space.At(place)[0]
	return copied
}

// without repeats the fit without a group of places.
func (l *Local) without(group, groups int, observed *Summary) *Local {
	rest := *l
	rest.members = slices.DeleteFunc(slices.Clone(l.members), func(i int) bool { return l.cloud.inGroup(i, group, groups) })
	if len(rest.members) == 0 {
		return l
	}
	rest.regress()
	rest.Best, rest.distance = rest.minimise(observed)
	return &rest
}

// pooledDistance is the distance as a grid would give it. A grid's reference under l1-cdf is the mean of CDFs, which
// is wider than the mean of sorted spectra, so the nearest graphs are moved to the best place and pooled.
func (l *Local) pooledDistance(observed *Summary) float64 {
	const enough = 50
	if l.criterion.Smoothed {
		return l.distance
	}
	n := l.cloud.n
	best := slices.Clone(l.predict(l.Best)[:n])
	var pooled []float64
	for _, i := range l.members[:min(enough, len(l.members))] {
		moved := floats.SubTo(make([]float64, n), l.cloud.graphs[i].Values(), l.predict(l.cloud.places[i])[:n])
		floats.Add(moved, best)
		slices.Sort(moved)
		pooled = append(pooled, moved...)
	}
	new(merger).mergeRuns(pooled, n)
	return l.criterion.Distance(observed.Values(), pooled)
}
