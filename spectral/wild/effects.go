package wild

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/spectral/vector"
)

// Interval is an estimate with its 95% confidence limits.
type Interval struct{ Estimate, Low, High float64 }

// Contrast is one coefficient of the term: the slope for one unit of a number, a later level less the first, or in
// an interaction the change of one such with the others.
type Contrast struct {
	// Name is like "age", "patient − control" or "M − F × 2nd − 1st".
	Name string
	// Raw is in the feature's own unit. Its limits take the CR2 variance and Bell and McCaffrey's degrees of freedom.
	Raw Interval
	// Standardised is in residual standard deviations, and NaN if the model leaves nothing. Its limits allow for the
	// error of that deviation, and hold 0 when those of Raw do.
	Standardised Interval
}

// Effect is the regression of one feature.
type Effect struct {
	Contrasts []Contrast
	// Means has the mean of Adjusted in each of the design's Groups.
	Means      []float64
	ResidualSD float64
}

// contrast holds what an interval needs of the design.
type contrast struct {
	regressor
	estimator []float64
	variance  sandwich
	quantile  float64
}

func (d *Design) newContrasts() (all []contrast) {
	first := len(d.nuisance.basis)
	estimators := d.full.estimators(first)
	for k, z := range d.correct(estimators) {
		s := d.newSandwich([][]float64{z})
		quantile := distuv.StudentsT{Sigma: 1, Nu: d.freedom(s)}.Quantile(0.975)
		all = append(all, contrast{d.full.regressors[first+k], estimators[k], sandwich{corrected: s.corrected}, quantile})
	}
	return all
}

// freedom returns (tr Ω)² / tr Ω² for the sandwich of one vector z, where Ω has zᵀMz between the parts of z in each
// two units. That is a diagonal less BBᵀ, and BᵀB is LᵀWL.
func (d *Design) freedom(s *sandwich) float64 {
	var trace, squares float64
	diagonal := make([]float64, d.Units)
	for u, unit := range d.units {
		diagonal[u] = dotIn(unit, s.corrected[0], s.corrected[0])
		trace, squares = trace+diagonal[u], squares+diagonal[u]*diagonal[u]
	}
	for _, c := range s.columns {
		for _, e := range c.entries {
			trace -= e.value * e.weighted
			squares -= 2 * diagonal[c.units[e.place]] * e.value * e.weighted
		}
	}
	for _, c := range s.crossed {
		squares += c.times() * c.value * c.value
	}
	if freedom := trace * trace / squares; freedom > 1 {
		return freedom
	}
	return 1
}

// Effect regresses a feature on the design. It needs no distances and no draws.
func (d *Design) Effect(y []float64) (e Effect) {
	x, length := standardised(y)
	residual := d.full.residual(slices.Clone(x))
	if floats.Norm(residual, 2) <= negligible {
		clear(residual)
	}
	e.ResidualSD = length * floats.Norm(residual, 2) / math.Sqrt(float64(d.residualFreedom()))
	// The deviation's own relative error, squared, at the 95% limit.
	share := 1.96 * 1.96 / float64(2*min(d.residualFreedom(), d.Units-1))
	for _, c := range d.contrasts() {
		estimate := vector.Dot(c.estimator, x) * length / c.scale
		half := c.quantile * math.Sqrt(c.variance.middle(residual, d.units)) * length / c.scale
		standardised := around(math.NaN(), 0)
		if sd := e.ResidualSD; sd > 0 {
			standardised = around(estimate/sd, math.Hypot(math.Sqrt(1-share)*half, math.Sqrt(share)*estimate)/sd)
		}
		e.Contrasts = append(e.Contrasts, Contrast{c.name, around(estimate, half), standardised})
	}
	adjusted := d.Adjusted(y)
	for _, g := range d.Groups {
		var sum float64
		for _, i := range g.Networks {
			sum += adjusted[i]
		}
		e.Means = append(e.Means, sum/float64(len(g.Networks)))
	}
	return e
}

func around(estimate, half float64) Interval {
	return Interval{estimate, estimate - half, estimate + half}
}

// Adjusted returns y less the fitted effects of the covariates and strata. It keeps the mean of y, the residuals,
// and the effects of the term and of an interaction's own variables. So groups differ in it by their contrasts.
// It is linear in y, and takes time in proportion to N times the columns.
func (d *Design) Adjusted(y []float64) []float64 { return d.adjuster()(y) }

func (d *Design) newAdjuster() func(y []float64) []float64 {
	// A main effect that the strata determine, such as a subject's group, is estimated between the strata.
	var between []regressor
	for _, r := range d.effects {
		if !slices.ContainsFunc(d.full.regressors, func(fitted regressor) bool { return &fitted.values[0] == &r.values[0] }) {
			between = append(between, r)
		}
	}
	pooled := span{strata: [][]int{sequence(d.Networks)}}
	pooled.extend(d.covariates)
	first := len(pooled.basis)
	pooled.extend(between)
	regressors := slices.Concat(d.full.regressors[d.firstEffect:], pooled.regressors[first:])
	estimators := slices.Concat(d.full.estimators(d.firstEffect), pooled.estimators(first))
	return func(y []float64) []float64 {
		adjusted, left := d.full.residual(slices.Clone(y)), slices.Clone(y)
		for k, r := range regressors {
			coefficient := vector.Dot(estimators[k], left)
			addScaled(adjusted, coefficient, r.values)
			addScaled(left, -coefficient, r.values)
		}
		floats.AddConst(stat.Mean(y, nil)-stat.Mean(adjusted, nil), adjusted)
		return adjusted
	}
}
