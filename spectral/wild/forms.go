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
	// lower holds twice the entries below the diagonal, row by row.
	lower [][2]float32
	// constant is the part that no sign changes: the trace.
	constant [2]float64
}

func (f *forms) row(u int) [][2]float32 { return f.lower[u*(u-1)/2:][:u] }

// newForms divides G₀ by its trace, which is squares.
func (d *Design) newForms(distances *pairwise.Matrix, squares float64) *forms {
	f := &forms{units: d.Units, lower: make([][2]float32, d.Units*(d.Units-1)/2)}
	rows, sums := d.rows(), make([][2]float64, d.Units)
	d.nuisance.gramRows(distances, func(i int, gram []float64) {
		term, variance := rows(i)
		clear(sums)
		for j, u := range d.unit {
			sums[u][0] += term[j] * gram[j]
			sums[u][1] += variance[j] * gram[j]
		}
		row, scale := f.row(d.unit[i]), 2/squares
		constant := [2]float64{sums[d.unit[i]][0] / squares, sums[d.unit[i]][1] / squares}
		for u := range row {
			for k := range 2 {
				exact := float64(row[u][k]) + scale*sums[u][k]
				row[u][k] = float32(exact)
				constant[k] += exact - float64(row[u][k])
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
		}
	}
	storage := make([]float64, (bandRows+1)*2*min(stripe, f.units))
	var dots [2]float64
	for from := 0; from < f.units; from += stripe {
		for b := from / bandRows; b < len(bands); b++ {
			top, bottom := b*bandRows, min((b+1)*bandRows, f.units)
			// A whole number of vector registers is faster than fewer columns.
			width := min(stripe, f.units-from, (bottom-from+7)&^7)
			clear(storage[:(bandRows+1)*2*width])
			sum, rows := storage[:2*width], storage[2*width:]
			for u := max(top, from); u < bottom; u++ {
				row := rows[(u-top)*2*width:][:2*width]
				for v, entries := range f.row(u)[from:min(u, from+width)] {
					row[v], row[width+v] = float64(entries[0]), float64(entries[1])
				}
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
					draw := signs[int(k-1)*f.units:]
					vector.DotRows(dots[:], draw[from:from+width], sum)
					values[k-1][0] += draw[top] * dots[0]
					values[k-1][1] += draw[top] * dots[1]
				}
			}
		}
	}
	return values
}
