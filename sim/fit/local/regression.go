package local

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/numeric"
	"specgrid/spectral"
)

// Regression regresses graphs on their coordinates, over the points of a design that are nearest to a centre. It is
// quadratic if there are enough points, and predicts the mean graph anywhere in the box that they span.
type Regression struct {
	// Best is the point whose prediction is nearest to the observed graph.
	Best []float64
	// Distance is that from the observed graph to the prediction at Best.
	Distance float64

	design    *Design
	criterion *spectral.Criterion
	// byFeatures, if set, is minimised in place of the criterion.
	byFeatures *featureMetric
	centre     []float64
	radius     float64
	// free lists the axes without levels, and members the points, nearest first.
	free, members []int
	// coefficients has a row for each term. Its columns are masses for a density criterion, and else a Summary's Vector.
	coefficients [][]float64
	// floor keeps predicted masses positive.
	floor, terms, predicted []float64
}

func quadraticTerms(axes int) int { return (axes + 1) * (axes + 2) / 2 }

// gap returns the greatest distance from the centre along a free axis.
func (r *Regression) gap(point []float64) (gap float64) {
	for _, a := range r.free {
		gap = max(gap, math.Abs(point[a]-r.centre[a]))
	}
	return gap
}

// termsAt returns 1, the offsets from the centre, and their products.
func (r *Regression) termsAt(point []float64) []float64 {
	r.terms = append(r.terms[:0], 1)
	for _, a := range r.free {
		r.terms = append(r.terms, (point[a]-r.centre[a])/r.radius)
	}
	for i := range r.free {
		for j := range i + 1 {
			r.terms = append(r.terms, r.terms[1+i]*r.terms[1+j])
		}
	}
	return r.terms
}

func (r *Regression) response(g *Summary) []float64 {
	if r.criterion.Smoothed {
		return g.masses
	}
	return g.Vector
}

func (r *Regression) regress() {
	d, count, terms := r.design, len(r.members), quadraticTerms(len(r.free))
	if count < 3*terms {
		terms = 1 + len(r.free)
	}
	// The rows below the members' are a slight ridge, with which too few or coinciding points still have a solution.
	x := mat.NewDense(count+terms, terms, nil)
	for row, i := range r.members {
		x.SetRow(row, r.termsAt(d.points[i])[:terms])
	}
	for t := 1; t < terms; t++ {
		x.Set(count+t, t, 1e-3)
	}
	var gram, weights mat.Dense
	gram.Mul(x.T(), x)
	_ = weights.Solve(&gram, x.T()) // The ridge keeps it regular.
	width := len(r.response(d.graphs[r.members[0]]))
	r.coefficients, r.floor, r.predicted = make([][]float64, terms), make([]float64, width), make([]float64, width)
	for t := range r.coefficients {
		r.coefficients[t] = make([]float64, width)
	}
	for row, i := range r.members {
		for t, sum := range r.coefficients {
			floats.AddScaled(sum, weights.At(t, row), r.response(d.graphs[i]))
		}
		floats.AddScaled(r.floor, 0.1/float64(count), r.response(d.graphs[i]))
	}
}

// predict returns storage that the next call overwrites.
func (r *Regression) predict(point []float64) []float64 {
	copy(r.predicted, r.coefficients[0])
	for t, term := range r.termsAt(point)[1:len(r.coefficients)] {
		floats.AddScaled(r.predicted, term, r.coefficients[1+t])
	}
	for i := 0; r.criterion.Smoothed && i < len(r.floor); i++ {
		r.predicted[i] = max(r.predicted[i], r.floor[i])
	}
	return r.predicted
}

// minimise returns the best point in the box, and the distance to its prediction.
func (r *Regression) minimise(observed *Summary) (point []float64, least float64) {
	point = slices.Clone(r.centre)
	distance, width := r.design.distanceFrom(r.criterion, observed), len(observed.form(r.criterion))
	if r.byFeatures != nil {
		width = len(observed.Vector)
		distance = func(predicted []float64) float64 {
			return r.byFeatures.between(observed.features()[:], predicted[r.design.n:])
		}
	}
	// at takes offsets in units of the radius. Beyond the box the distance rises, which keeps the simplex inside.
	at := func(offsets []float64) float64 {
		beyond := 0.0
		for i, a := range r.free {
			point[a] = max(0, min(1, r.centre[a]+r.radius*max(-1, min(1, offsets[i]))))
			beyond += math.Abs(offsets[i] - (point[a]-r.centre[a])/r.radius)
		}
		return distance(r.predict(point)[:width]) * (1 + beyond)
	}
	offsets := make([]float64, len(r.free))
	switch len(offsets) {
	case 0:
	case 1:
		centre := r.centre[r.free[0]]
		low, high := max(-1, -centre/r.radius), min(1, (1-centre)/r.radius)
		along := func(x float64) float64 { offsets[0] = x; return at(offsets) }
		x, y := numeric.Brent(along, low, high, 0, along(0))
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
	return point, distance(r.predict(point)[:width])
}

// Estimates returns the parameters at the best point.
func (r *Regression) Estimates() fit.Point { return r.design.Space.At(r.Best) }

// Nearest returns the simulated point next to the centre, which is sure to be possible.
func (r *Regression) Nearest() []float64 { return r.design.points[r.members[0]] }

// Refit fits a graph as the regression does, and returns its best point. It subtracts the prediction there from the graph's
// Vector, which leaves the residual.
func (r *Regression) Refit(g *Summary) []float64 {
	point, _ := r.minimise(g)
	// A best point on the edge of the box would leave too large a residual, so the box moves there.
	for moves := 0; moves < mostMoves && r.gap(point) > 0.99*r.radius; moves++ {
		r = r.around(point, len(r.members))
		point, _ = r.minimise(g)
	}
	floats.Sub(g.Vector, r.predict(point))
	return point
}

// WithFit returns a copy of a graph whose first feature is its estimate of the first parameter.
func (r *Regression) WithFit(g *Summary) *Summary {
	copied := &Summary{Vector: slices.Clone(g.Vector)}
	point := r.Refit(copied)
	copy(copied.Vector, g.Vector)
	copied.features()[0] = r.design.Space.At(point)[0]
	return copied
}

// Without repeats the fit without a group of points.
func (r *Regression) Without(group, groups int, observed *Summary) *Regression {
	rest := *r
	rest.members = slices.DeleteFunc(slices.Clone(r.members), func(i int) bool { return r.design.inGroup(i, group, groups) })
	if len(rest.members) == 0 {
		return r
	}
	rest.regress()
	rest.Best, rest.Distance = rest.minimise(observed)
	return &rest
}

// PooledDistance is the distance as a grid would give it. A grid's reference under l1-cdf is the mean of CDFs, which
// is wider than the mean of sorted spectra, so the nearest graphs are moved to the best point and pooled.
func (r *Regression) PooledDistance(observed *Summary) float64 {
	const enough = 50
	if r.criterion.Smoothed {
		return r.Distance
	}
	n := r.design.n
	best := slices.Clone(r.predict(r.Best)[:n])
	var pooled []float64
	for _, i := range r.members[:min(enough, len(r.members))] {
		moved := floats.SubTo(make([]float64, n), r.design.graphs[i].Values(), r.predict(r.design.points[i])[:n])
		floats.Add(moved, best)
		slices.Sort(moved)
		pooled = append(pooled, moved...)
	}
	new(numeric.Merger).MergeRuns(pooled, n)
	return r.criterion.Distance(observed.Values(), pooled)
}
