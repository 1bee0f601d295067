package wild

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/spectral/pairwise"
	"specgrid/spectral/vector"
)

// spread returns each network's squared distance from its fitted value, for spreadP to test. Without the
// square, the error of the fit would count as spread in skewed or clustered data. Two corrections follow from the
// covariance that the residuals have when the term changes no spread.
//
// The members of a small group lie nearer to their own mean, and quiet networks take on the noise of others in their
// group. So each square is divided by the variance of its residual, which also evens out noisy and quiet strata.
//
// Networks that share a mean have correlated squares, which the test takes as independent. That raises the
// ratio of the expected values of the statistic's two forms above 1, so the part along the term is shrunk by its root.
// Where two residuals have the correlation r, their squares have r² under normal errors and about 2r² under heavy
// tails. 1.5r² keeps the size of the test near its level on both simulated and real cohorts.
func (d *Design) spread(distances *pairwise.Matrix) []float64 {
	n, centres := d.Networks, d.centres(Outliers(distances))
	spread, errors := d.residualLengths(centres, distances)
	if errors == nil {
		return make([]float64, n)
	}
	// A network that is fitted exactly says nothing about spread, and keeps the weight 0.
	weights, counted, row, covariance := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range weights {
		if centres.row(row, i)[i] > negligible {
			weights[i], counted[i] = 1/vector.Dot(row, errors.times(covariance, row)), 1
			spread[i] *= spread[i] * weights[i]
		}
	}
	var term, variance float64
	rows, mean := d.rows(), stat.Mean(spread, counted)
	for i, weight := range weights {
		if weight == 0 {
			spread[i] = mean
			continue
		}
		correlation := centres.residual(errors.times(covariance, centres.row(row, i)))
		for j, c := range correlation {
			correlation[j] = min(1, 1.5*c*c*weight*weights[j])
		}
		ofTerm, ofVariance := rows(i)
		term, variance = term+vector.Dot(ofTerm, correlation), variance+vector.Dot(ofVariance, correlation)
	}
	if term <= negligible || variance <= negligible {
		return make([]float64, n)
	}
	for _, q := range d.term {
		addScaled(spread, (math.Sqrt(variance/term)-1)*vector.Dot(q, spread), q)
	}
	return spread
}

// spreadP tests the squared distances by an F-test, as O'Brien (1979) does, with one correlation within units.
//
// The wild bootstrap does not suit them. They are skewed, so a small group often holds none of the large ones. Its own
// variance is then far too small, and flipping signs cannot imitate that. Where the term changes no spread, one variance
// holds for all.
func (d *Design) spreadP(distances *pairwise.Matrix) float64 {
	y := d.spread(distances)
	residuals := d.full.residual(slices.Clone(y))
	ones := slices.Repeat([]float64{1}, len(y))
	// crossProducts adds up the products of the values of two different networks of a unit.
	crossProducts := func(x []float64) float64 {
		sum := -vector.Dot(x, x)
		for _, unit := range d.units {
			total := dotIn(unit, ones, x)
			sum += total * total
		}
		return sum
	}
	squares, correlation := vector.Dot(residuals, residuals), 0.0
	if pairs := crossProducts(ones); pairs > 0 && squares > 0 {
		correlation = max(0, min(1, crossProducts(residuals)/pairs/(squares/float64(len(y)))))
	}
	var term, expected float64
	for _, q := range d.term {
		term, expected = term+math.Pow(vector.Dot(q, y), 2), expected+1+correlation*crossProducts(q)
	}
	rounding := 1e-12 * vector.Dot(y, y)
	if term <= rounding {
		return 1
	}
	expected *= max(rounding, squares) / float64(d.residualFreedom())
	return distuv.F{D1: float64(len(d.term)), D2: float64(max(1, d.Units-1-len(d.term)))}.Survival(term / expected)
}

// errorModel is a covariance of the networks: their relative deviations, and one correlation within units.
type errorModel struct {
	units       [][]int
	deviations  []float64
	correlation float64
}

// times sets dst to the product of the covariance with x.
func (e *errorModel) times(dst, x []float64) []float64 {
	if e.correlation == 0 {
		for i, deviation := range e.deviations {
			dst[i] = deviation * deviation * x[i]
		}
		return dst
	}
	for _, unit := range e.units {
		shared := e.correlation * dotIn(unit, e.deviations, x)
		for _, i := range unit {
			dst[i] = e.deviations[i] * (shared + (1-e.correlation)*e.deviations[i]*x[i])
		}
	}
	return dst
}

// residualLengths returns the length of what the centres leave of each network, and the errors that those suggest
// when the nuisance alone sets the spread. The model is nil if nothing is left.
func (d *Design) residualLengths(centres *span, distances *pairwise.Matrix) ([]float64, *errorModel) {
	lengths, rounding := make([]float64, d.Networks), 1e-12*slices.Max(distances.From(make([]float64, d.Networks), 0))
	var shared, most float64
	centres.gramRows(distances, func(i int, gram []float64) {
		if gram[i] > rounding {
			lengths[i] = math.Sqrt(gram[i])
		}
		for _, j := range d.units[d.unit[i]] {
			if j != i {
				shared, most = shared+gram[j], most+gram[i]
			}
		}
	})
	mean := stat.Mean(lengths, nil)
	if mean == 0 {
		return nil, nil
	}
	e := &errorModel{units: d.units, deviations: d.nuisance.residual(slices.Clone(lengths))}
	for i, residual := range e.deviations {
		e.deviations[i] = max(0.1, (lengths[i]-residual)/mean) // A linear fit can fall below 0.
	}
	if shared > 0 && most > 0 {
		e.correlation = min(0.99, shared/most)
	}
	return lengths, e
}

// centres returns the model about which spread is measured. An outlier has a mean of its own, so that it cannot pull
// its group's. Strata and groups that lie inside units have none, since both of a pair are equally far from theirs.
func (d *Design) centres(outliers []Outlier) *span {
	stratum := make([]int, d.Networks)
	if slices.ContainsFunc(d.full.strata, func(networks []int) bool { return !alike(networks, d.unit) }) {
		stratum = labels(d.Networks, d.full.strata)
	}
	for _, o := range outliers {
		stratum[o.Network] = -1 - o.Network
	}
	centres := &span{strata: partition(stratum)}
	centres.extend(slices.DeleteFunc(slices.Concat(d.covariates, d.effects), func(r regressor) bool {
		return alike(slices.DeleteFunc(sequence(d.Networks), func(i int) bool { return r.values[i] == 0 }), d.unit)
	}))
	return centres
}
