// Package pairwise holds the distances between all pairs of a set, and their classical scaling.
//
// The distances D are taken as squared Euclidean ones, as those of l1-cdf are. So G = −½ · J D J, with J the centring
// matrix, is a Gram matrix. It is never formed.
package pairwise

import (
	"slices"

	"specgrid/spectral/vector"
)

// Matrix is symmetric with a zero diagonal, and stores its lower triangle.
type Matrix struct {
	N     int
	lower []float64
}

// Bytes is the memory of a Matrix of n items.
func Bytes(n int) int64 { return 4 * int64(n) * int64(n) }

// New calls distance once for each j < i < n.
func New(n int, distance func(i, j int) float64) *Matrix {
	m := &Matrix{n, make([]float64, n*(n-1)/2)}
	for i := range n {
		for j, row := 0, m.Row(i); j < i; j++ {
			row[j] = distance(i, j)
		}
	}
	return m
}

// Row returns the distances from i to the items before it, in the matrix's own storage.
func (m *Matrix) Row(i int) []float64 { return m.lower[i*(i-1)/2:][:i] }

// From sets dst to the distances from i to all N items, and returns it.
func (m *Matrix) From(dst []float64, i int) []float64 {
	dst[copy(dst, m.Row(i))] = 0
	for j, at := i+1, i*(i+1)/2+i; j < m.N; j, at = j+1, at+j {
		dst[j] = m.lower[at]
	}
	return dst
}

// At returns one distance.
func (m *Matrix) At(i, j int) float64 {
	if i == j {
		return 0
	}
	return m.Row(max(i, j))[min(i, j)]
}

// Set changes the distance between two different items.
func (m *Matrix) Set(i, j int, distance float64) { m.Row(max(i, j))[min(i, j)] = distance }

// Clone returns a copy.
func (m *Matrix) Clone() *Matrix { return &Matrix{m.N, slices.Clone(m.lower)} }

// Squares returns the sum of squares of some items about their own mean. For all items that is the trace of G.
func (m *Matrix) Squares(items []int) (sum float64) {
	for k, i := range items {
		for _, j := range items[:k] {
			sum += m.At(i, j)
		}
	}
	return sum / float64(len(items))
}

// Products returns −½ · D x for each vector x.
func (m *Matrix) Products(vectors [][]float64) [][]float64 {
	products := make([][]float64, len(vectors))
	for k := range products {
		products[k] = make([]float64, m.N)
	}
	for i := 1; i < m.N; i++ {
		row := m.Row(i)
		for k, x := range vectors {
			products[k][i] -= vector.Dot(row, x[:i]) / 2
			vector.AddBlend(products[k][:i], row, row, -x[i]/2, 0)
		}
	}
	return products
}

// Forms sets out[k] to xᵀGx for vector k, whose entries must sum to 0. It is fastest on a few dozen vectors at once.
func (m *Matrix) Forms(out []float64, vectors [][]float64) {
	// So many columns of all the vectors stay in the cache while the matrix passes once.
	const stripe = 512
	clear(out)
	dots, padded := make([]float64, len(vectors)), make([]float64, min(stripe, m.N))
	pieces := make([]float64, 0, len(vectors)*len(padded))
	for from := 0; from < m.N; from += stripe {
		to := min(from+stripe, m.N)
		pieces = pieces[:0]
		for _, x := range vectors {
			pieces = append(pieces, x[from:to]...)
		}
		clear(padded)
		for i := from + 1; i < m.N; i++ {
			row := m.Row(i)[from:min(i, to)]
			if i < to {
				copy(padded, row)
				row = padded[:to-from]
			}
			vector.DotRows(dots, row, pieces)
			for k, x := range vectors {
				out[k] -= x[i] * dots[k]
			}
		}
	}
}
