package wild

import (
	"math/bits"

	"specgrid/spectral/pairwise"
	"specgrid/spectral/vector"
)

// forms holds U and V, in that order, summed over each pair of units.
//
// Single precision fits both in the memory of one triangle of distances. It moves a draw's statistic by about 1e-7
// of itself, and the observed one not at all, since constant makes up for the rounding.
type forms struct {
	units int
	// stripes holds twice the entries below the diagonal, and zeros above it. Each has stripe columns, row by row from
	// the diagonal down, which is the order in which they are used.
	stripes [][][2]float32
	// constant is the part that no sign changes: the trace.
	constant [2]float64
}

func zeroForms(units int) *forms {
	f := &forms{units: units}
	for from := 0; from < units; from += stripe {
		f.stripes = append(f.stripes, make([][2]float32, (units-from)*min(stripe, units-from)))
	}
	return f
}

// row returns the entries of row u in the stripe that starts at a column, which is not beyond u.
func (f *forms) row(u, from int) [][2]float32 {
	width := min(stripe, f.units-from)
	return f.stripes[from/stripe][(u-from)*width:][:width]
}

// newForms divides G₀ by its trace, which is squares.
func (d *Design) newForms(distances *pairwise.Matrix, squares float64) *forms {
	f := zeroForms(d.Units)
	rows, sums := d.rows(), make([][2]float64, d.Units)
	d.nuisance.gramRows(distances, func(i int, gram []float64) {
		term, variance := rows(i)
		clear(sums)
		for j, u := range d.unit {
			sums[u][0] += term[j] * gram[j]
			sums[u][1] += variance[j] * gram[j]
		}
		u, scale := d.unit[i], 2/squares
		constant := [2]float64{sums[u][0] / squares, sums[u][1] / squares}
		for from := 0; from < u; from += stripe {
			row := f.row(u, from)
			for v, sum := range sums[from:min(u, from+stripe)] {
				for k := range 2 {
					exact := float64(row[v][k]) + scale*sum[k]
					row[v][k] = float32(exact)
					constant[k] += exact - float64(row[v][k])
				}
			}
		}
		f.constant[0] += constant[0]
		f.constant[1] += constant[1]
	})
	return f
}

const (
	// bandRows rows are summed under each pattern of signs once for all draws, which leaves each draw one product
	// for the band in place of one for each row.
	bandRows = 6
	patterns = 1 << (bandRows - 1)
	// stripe columns of all the draws stay in the cache while the rows pass once.
	stripe = 512
)

// band lists the draws by their pattern of signs, relative to that of its first row. Draws count from 1, and 0 ends a list.
type band struct {
	first [patterns]uint8
	next  [BlockDraws + 1]uint8
	// signs holds that of its first row in each draw, which would otherwise lie far apart.
	signs [BlockDraws]int8
}

// evaluate returns fᵀUf and fᵀVf for each of up to BlockDraws rows of signs.
func (f *forms) evaluate(signs []float64) [][2]float64 {
	values, bands := make([][2]float64, len(signs)/f.units), make([]band, (f.units+bandRows-1)/bandRows)
	for draw := range values {
		values[draw] = f.constant
		for b := range bands {
			some, pattern := signs[draw*f.units:][b*bandRows:min((b+1)*bandRows, f.units)], uint64(0)
			for r, sign := range some[1:] {
				pattern |= uint64(int(1-sign*some[0])) >> 1 << r
			}
			bands[b].next[draw+1], bands[b].first[pattern] = bands[b].first[pattern], uint8(draw+1)
			bands[b].signs[draw] = int8(some[0])
		}
	}
	storage, inStripe := make([]float64, (bandRows+1)*2*min(stripe, f.units)), make([]float64, len(values)*min(stripe, f.units))
	var dots [2]float64
	for from := 0; from < f.units; from += stripe {
		columns := min(stripe, f.units-from)
		for draw := range values {
			copy(inStripe[draw*columns:], signs[draw*f.units+from:][:columns])
		}
		for b := from / bandRows; b < len(bands); b++ {
			top, bottom := b*bandRows, min((b+1)*bandRows, f.units)
			// A whole number of vector registers is faster than fewer columns.
			width := min(columns, (bottom-from+7)&^7)
			sum, rows := storage[:2*width], storage[2*width:]
			clear(storage[:(1+max(0, from-top))*2*width]) // the sum, and the rows above the stripe
			for u := max(top, from); u < bottom; u++ {
				row := rows[(u-top)*2*width:][:2*width]
				widen(row[:width], row[width:], f.row(u, from))
				addScaled(sum, 1, row)
			}
			// In Gray's order, each pattern differs from the last in one sign.
			for step := range uint(1) << (bottom - top - 1) {
				pattern := step ^ step>>1
				if step > 0 {
					r := bits.TrailingZeros(step)
					addScaled(sum, 2-4*float64(pattern>>r&1), rows[(r+1)*2*width:][:2*width])
				}
				for k := bands[b].first[pattern]; k > 0; k = bands[b].next[k] {
					vector.DotRows(dots[:], inStripe[int(k-1)*columns:][:width], sum)
					sign := float64(bands[b].signs[k-1])
					values[k-1][0] += sign * dots[0]
					values[k-1][1] += sign * dots[1]
				}
			}
		}
	}
	return values
}

// widen fills first and second with the two numbers of as many entries.
func widen(first, second []float64, entries [][2]float32) {
	second, entries = second[:len(first)], entries[:len(first)]
	for v := range first {
		first[v], second[v] = float64(entries[v][0]), float64(entries[v][1])
	}
}
