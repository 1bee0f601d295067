package wild

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/vector"
)

// featuresAtOnce keeps the sums of each unit in the cache, however many features there are.
const featuresAtOnce = 16

// unitResidual returns what the nuisance leaves of y, at length 1, or zeros if it leaves nothing.
func (d *Design) unitResidual(y []float64) []float64 {
	e, _ := standardised(y)
	if left := floats.Norm(d.nuisance.residual(e), 2); left > negligible {
		floats.Scale(1/left, e)
	} else {
		clear(e)
	}
	return e
}

// ratio is the statistic of a response whose squares sum to 1. It is finite even where the model leaves nothing.
func (d *Design) ratio(term, variance float64) float64 {
	return max(0, term) / max(variance, 1e-12/float64(d.Networks))
}

// featureStatistics visits, for each row of signs, the statistics of the residuals, a few at a time and in order.
func (d *Design) featureStatistics(residuals [][]float64, signs []float64, visit func(draw int, statistics []float64)) {
	s := d.sandwich()
	sums, dots, gathered := make([][]float64, len(s.columns)), make([][2 * featuresAtOnce]float64, len(s.columns)), make([]float64, d.Units)
	for first := 0; first < len(residuals); first += featuresAtOnce {
		some := residuals[first:min(first+featuresAtOnce, len(residuals))]
		count := len(some)
		var middle, statistics [featuresAtOnce]float64
		for r, e := range some {
			middle[r] = s.middle(e, d.units)
		}
		for j, c := range s.columns {
			sums[j] = c.sums(sums[j], some)
		}
		for draw := range len(signs) / d.Units {
			all, variance := signs[draw*d.Units:][:d.Units], middle
			for j, c := range s.columns {
				met, dot := all, &dots[j]
				if len(c.units) < d.Units {
					met = gathered[:len(c.units)]
					for place, u := range c.units {
						met[place] = all[u]
					}
				}
				vector.DotRows(dot[:2*count], met, sums[j])
				for r, weighted := range dot[count : 2*count] {
					variance[r] -= 2 * dot[r] * weighted
				}
			}
			for _, c := range s.crossed {
				weight, b := c.times()*c.value, &dots[c.column]
				for r, a := range dots[c.row][:count] {
					variance[r] += weight * a * b[r]
				}
			}
			term := dots[len(d.nuisance.basis):len(d.full.basis)]
			for r := range count {
				var squares float64
				for k := range term {
					squares += term[k][r] * term[k][r]
				}
				statistics[r] = d.ratio(squares, variance[r])
			}
			visit(draw, statistics[:count])
		}
	}
}

// sums returns a row for each residual with each unit's part of its product with the column of L, and then the same
// rows for the column of WL.
func (c column) sums(storage []float64, residuals [][]float64) []float64 {
	width, size := len(c.units), len(residuals)*len(c.units)
	storage = slices.Grow(storage[:0], 2*size)[:2*size]
	clear(storage)
	for r, residual := range residuals {
		plain, weighted := storage[r*width:][:width], storage[size+r*width:][:width]
		for _, e := range c.entries {
			plain[e.place] += e.value * residual[e.network]
			weighted[e.place] += e.weighted * residual[e.network]
		}
	}
	return storage
}
