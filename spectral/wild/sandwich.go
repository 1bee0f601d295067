package wild

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// correct returns (M∘S)^−½·x for each vector x, with the pseudo-inverse root: Bell and McCaffrey's correction.
// A unit's block of M is I − LLᵀ, where L has a column for each regressor and for each stratum that the unit meets.
func (d *Design) correct(vectors [][]float64) [][]float64 {
	factor := func(leverage float64) float64 {
		if leverage > 1-1e-9 {
			return 0
		}
		return 1 / math.Sqrt(1-leverage)
	}
	corrected, stratum := make([][]float64, len(vectors)), labels(d.Networks, d.full.strata)
	for k, x := range vectors {
		corrected[k] = slices.Clone(x)
	}
	for _, unit := range d.units {
		place := map[int]int{}
		for _, i := range unit {
			if _, met := place[stratum[i]]; !met {
				place[stratum[i]] = len(d.full.basis) + len(place)
			}
		}
		l := mat.NewDense(len(unit), len(d.full.basis)+len(place), nil)
		for r, i := range unit {
			for c, q := range d.full.basis {
				l.Set(r, c, q[i])
			}
			l.Set(r, place[stratum[i]], 1/math.Sqrt(float64(len(d.full.strata[stratum[i]]))))
		}
		directions, lengths := leftSingular(l)
		for c, length := range lengths {
			for k, x := range vectors {
				var along float64
				for r, i := range unit {
					along += directions.At(r, c) * x[i]
				}
				along *= factor(length*length) - 1
				for r, i := range unit {
					corrected[k][i] += along * directions.At(r, c)
				}
			}
		}
	}
	return corrected
}

func leftSingular(l *mat.Dense) (vectors *mat.Dense, values []float64) {
	if rows, _ := l.Dims(); rows == 1 {
		return mat.NewDense(1, 1, []float64{1}), []float64{floats.Norm(l.RawRowView(0), 2)}
	}
	var svd mat.SVD
	svd.Factorize(l, mat.SVDThinU)
	vectors = new(mat.Dense)
	svd.UTo(vectors)
	return vectors, svd.Values(nil)
}

// sandwich is the matrix M·W·M of a variance, where W = S∘Σzzᵀ over some corrected vectors z.
//
// With M = I − LLᵀ and c = Lᵀx, its form is xᵀWx − 2·cᵀ(WL)ᵀx + cᵀ(LᵀWL)c. A stratum inside one unit needs no column
// of L, since flipping the unit's sign leaves its mean at 0.
type sandwich struct {
	corrected [][]float64
	// columns are those of L: the basis of the full model, and then the strata that cross units.
	columns []column
	// crossed holds the lower triangle of LᵀWL, less what is always 0.
	crossed []crossProduct
}

// column has an entry for each network of the units that it meets.
type column struct {
	units   []int
	entries []entry
}

// entry is one of L and the same one of WL. The network's unit is units[place].
type entry struct {
	network, place  int
	value, weighted float64
}

type crossProduct struct {
	row, column int
	value       float64
}

// weigh sets dst to Wx in one unit.
func (s *sandwich) weigh(dst, x []float64, unit []int) {
	for _, i := range unit {
		dst[i] = 0
	}
	for _, z := range s.corrected {
		along := dotIn(unit, z, x)
		for _, i := range unit {
			dst[i] += along * z[i]
		}
	}
}

// middle returns xᵀWx.
func (s *sandwich) middle(x []float64, units [][]int) (sum float64) {
	for _, z := range s.corrected {
		for _, unit := range units {
			along := dotIn(unit, z, x)
			sum += along * along
		}
	}
	return sum
}

func dotIn(unit []int, a, b []float64) (sum float64) {
	for _, i := range unit {
		sum += a[i] * b[i]
	}
	return sum
}

func (d *Design) newSandwich(corrected [][]float64) *sandwich {
	s, weighted := &sandwich{corrected: corrected}, make([]float64, d.Networks)
	// strata has each network's column among those of the strata so far, and its value there.
	type membership struct {
		column int
		value  float64
	}
	strata := make([]membership, d.Networks)
	add := func(values []float64, units []int) {
		c, row := column{units: units}, len(s.columns)
		for place, u := range units {
			s.weigh(weighted, values, d.units[u])
			for _, i := range d.units[u] {
				c.entries = append(c.entries, entry{i, place, values[i], weighted[i]})
			}
		}
		s.columns = append(s.columns, c)
		products := map[int]float64{}
		for k, q := range d.full.basis[:min(row+1, len(d.full.basis))] {
			var sum float64
			for _, e := range c.entries {
				sum += e.weighted * q[e.network]
			}
			products[k] = sum
		}
		for _, e := range c.entries {
			if in := strata[e.network]; in.value != 0 {
				products[in.column] += e.weighted * in.value
			}
		}
		for _, k := range slices.Sorted(maps.Keys(products)) {
			s.crossed = append(s.crossed, crossProduct{row, k, products[k]})
		}
	}
	for _, q := range d.full.basis {
		add(q, sequence(d.Units))
	}
	values := make([]float64, d.Networks)
	for _, stratum := range d.full.strata {
		if alike(stratum, d.unit) {
			continue
		}
		var units []int
		for _, i := range stratum {
			values[i], units = 1/math.Sqrt(float64(len(stratum))), append(units, d.unit[i])
			strata[i] = membership{len(s.columns), values[i]}
		}
		slices.Sort(units)
		add(values, slices.Compact(units))
		for _, i := range stratum {
			values[i] = 0
		}
	}
	return s
}

// times is how often a cross product stands in the symmetric matrix.
func (c crossProduct) times() float64 {
	if c.row == c.column {
		return 1
	}
	return 2
}

// rows returns the function that gives row i of P and of Aᵀ(P∘S)A, in storage that it reuses.
func (d *Design) rows() func(i int) (term, variance []float64) {
	s, term, variance := d.sandwich(), make([]float64, d.Networks), make([]float64, d.Networks)
	return func(i int) (_, _ []float64) {
		d.full.row(term, i)
		for _, unit := range d.units {
			s.weigh(variance, term, unit)
		}
		clear(term)
		for _, q := range d.term {
			addScaled(term, q[i], q)
		}
		return term, d.full.residual(variance)
	}
}
