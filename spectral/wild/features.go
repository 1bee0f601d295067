package wild

import (
	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/vector"
)

// featuresAtOnce keeps the sums of each unit in the cache, however many features there are.
const featuresAtOnce = vector.TileColumns / 2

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
	return max(0, term) / max(variance, d.leastVariance())
}

func (d *Design) leastVariance() float64 { return 1e-12 / float64(d.Networks) }

// featureStatistics visits, for each row of signs, the statistics of the residuals, a few at a time and in order.
func (d *Design) featureStatistics(residuals [][]float64, signs []float64, visit func(draw int, statistics []float64)) {
	s := d.sandwich()
	sums, dots := make([][]unitSums, len(s.columns)), make([]vector.Tile, len(s.columns))
	draws, gathered := len(signs)/d.Units, make([]float64, vector.TileRows*d.Units)
	for first := 0; first < len(residuals); first += featuresAtOnce {
		some := residuals[first:min(first+featuresAtOnce, len(residuals))]
		var middle [featuresAtOnce]float64
		for r, e := range some {
			middle[r] = s.middle(e, d.units)
		}
		for j, c := range s.columns {
			sums[j] = c.sums(sums[j], some)
		}
		for top := 0; top < draws; top += vector.TileRows {
			rows := min(vector.TileRows, draws-top)
			for j, c := range s.columns {
				vector.Multiply(&dots[j], c.signsMet(gathered, signs[top*d.Units:][:rows*d.Units], d.Units), sums[j])
			}
			for row := range rows {
				statistics := middle
				d.finishStatistics(s, dots, row, &statistics)
				visit(top+row, statistics[:len(some)])
			}
		}
	}
}

// finishStatistics replaces the middle terms of the variances by the statistics of one row of the products.
func (d *Design) finishStatistics(s *sandwich, dots []vector.Tile, row int, values *[featuresAtOnce]float64) {
	for j := range dots {
		dot := &dots[j][row]
		for r := range values {
			values[r] -= 2 * dot[r] * dot[featuresAtOnce+r]
		}
	}
	for _, c := range s.crossed {
		weight, a, b := c.times()*c.value, &dots[c.row][row], &dots[c.column][row]
		for r := range values {
			values[r] += weight * a[r] * b[r]
		}
	}
	var squares [featuresAtOnce]float64
	for j := len(d.nuisance.basis); j < len(d.full.basis); j++ {
		for r, x := range dots[j][row][:featuresAtOnce] {
			squares[r] += x * x
		}
	}
	least := d.leastVariance()
	for r, variance := range values {
		if variance < least { // far quicker than max
			variance = least
		}
		values[r] = squares[r] / variance
	}
}

// signsMet returns vector.TileRows rows of the signs of the column's units. Rows that signs lacks are unspecified.
func (c column) signsMet(storage, signs []float64, units int) []float64 {
	if len(signs) == len(storage) && len(c.units) == units {
		return signs
	}
	for row := range len(signs) / units {
		for place, u := range c.units {
			storage[row*len(c.units)+place] = signs[row*units+u]
		}
	}
	return storage[:vector.TileRows*len(c.units)]
}

// unitSums holds one unit's part of the product of each residual with a column of L, and then with that of WL.
type unitSums = [2 * featuresAtOnce]float64

func (c column) sums(storage []unitSums, residuals [][]float64) []unitSums {
	storage = append(storage[:0], make([]unitSums, len(c.units))...)
	for _, e := range c.entries {
		sums := &storage[e.place]
		for r, residual := range residuals[:min(len(residuals), featuresAtOnce)] {
			sums[r] += e.value * residual[e.network]
			sums[featuresAtOnce+r] += e.weighted * residual[e.network]
		}
	}
	return storage
}
