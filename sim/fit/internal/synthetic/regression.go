package synthetic

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/sim/fit"
	"specgrid/sim/fit/internal/numeric"
)

const (
	// ridge steadies the slopes of features that nearly repeat one another.
	ridge     = 1e-6
	intercept = fit.FeatureCount
)

// Scaling standardises features.
type Scaling struct{ centre, InverseSD fit.FeatureVector }

// NewScaling gives each feature unit variance over graphs. A feature that varies only by rounding is dropped.
func NewScaling(graphs []fit.FeatureVector) (s Scaling) {
	var covariance Matrix
	s.centre, covariance = Moments(graphs, 0, 0)
	for j := range fit.FeatureCount {
		if sd := math.Sqrt(covariance[j][j]); sd > 1e-8 {
			s.InverseSD[j] = 1 / sd
		}
	}
	return s
}

// Standardised returns the features of a graph, centred and scaled.
func (s *Scaling) Standardised(x *fit.FeatureVector) (z fit.FeatureVector) {
	for j := range x {
		z[j] = (x[j] - s.centre[j]) * s.InverseSD[j]
	}
	return z
}

// Regression estimates parameters by a linear regression on the standardised features of simulated graphs.
// The synthetic density itself is too sharp for intervals, because some features are nearly constant.
type Regression struct {
	// Margins holds half the width of each parameter's 95% interval, after Solve with all groups.
	Margins  fit.Point
	observed fit.FeatureVector
	byGroup  []sums
	// These are fields so that no fit allocates.
	total sums
	white fit.FeatureVector
}

// sums are the normal equations. Features are measured from the observed graph, so the intercept is the estimate.
type sums struct {
	gram    Matrix
	cross   []fit.FeatureVector
	squares fit.Point
}

func (s *sums) reset(axes int) {
	*s = sums{cross: numeric.Resize(s.cross, axes), squares: numeric.Resize(s.squares, axes)}
}

// Reset starts a regression for an observed graph, whose simulated graphs will come in so many jackknife groups.
func (r *Regression) Reset(observed fit.FeatureVector, axes, groups int) {
	r.observed, r.Margins = observed, numeric.Resize(r.Margins, axes)
	r.byGroup = slices.Grow(r.byGroup[:0], groups)[:groups]
	for g := range r.byGroup {
		r.byGroup[g].reset(axes)
	}
}

// Add takes a simulated graph and its parameters.
func (r *Regression) Add(group int, x fit.FeatureVector, parameters fit.Point) {
	for j := range x {
		x[j] -= r.observed[j]
	}
	x[intercept] = 1
	s := &r.byGroup[group]
	s.gram.AddOuter(&x, 1)
	for a, y := range parameters {
		for j := range x {
			s.cross[a][j] += y * x[j]
		}
		s.squares[a] += y * y
	}
}

// Solve finds the estimates without one group. For -1 it uses all groups, and sets Margins too.
func (r *Regression) Solve(without int, estimates fit.Point) {
	total := &r.total
	total.reset(len(estimates))
	for g := range r.byGroup {
		if group := &r.byGroup[g]; g != without && group.gram[intercept][intercept] > 0 {
			for i := range total.gram {
				floats.Add(total.gram[i][:], group.gram[i][:])
			}
			for a := range total.cross {
				floats.Add(total.cross[a][:], group.cross[a][:])
			}
			floats.Add(total.squares, group.squares)
		}
	}
	if without >= 0 && total.gram[intercept][intercept] == 0 {
		r.Solve(-1, estimates)
		return
	}
	count := total.gram[intercept][intercept]
	for j := range fit.FeatureCount {
		total.gram[j][j] += ridge * count
	}
	total.gram.factor(fit.FeatureWidth)
	// The intercept comes last, so its row of L⁻ᵀ is the last pivot alone.
	pivot := total.gram[intercept][intercept]
	freedom := max(1, count-fit.FeatureWidth)
	for a := range estimates {
		r.white = total.gram.whiten(fit.FeatureWidth, total.cross[a])
		estimates[a] = r.white[intercept] / pivot
		residual := max(0, total.squares[a]-floats.Dot(r.white[:], r.white[:])) / freedom
		if without < 0 {
			r.Margins[a] = distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975) * math.Sqrt(residual*(1+1/(pivot*pivot)))
		}
	}
}
