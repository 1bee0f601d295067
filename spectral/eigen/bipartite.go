package eigen

import "context"

// halves reduces a block of the form c·I + [0 Bᵀ; B 0] by bringing B alone to bidiagonal form (Golub and
// Kahan, SIAM J. Numer. Anal. 2, 1965). The result is a tridiagonal matrix with diagonal c. Unlike BᵀB it
// keeps small eigenvalues accurate.
type halves struct {
	// B has at least as many rows as columns, and is stored as tiles, a slab of eight columns after another.
	rows, columns int
	vectors       []float64
	weights       [8]float64
}

// shapeBipartite is shape for a block whose first vertices, the smaller side, are joined only to the others.
func (b *block) shapeBipartite(n, smallerSide int) {
	b.resize(n, bipartite)
	h := &b.halves
	h.rows, h.columns = roundUp(n-smallerSide, 8), smallerSide
	for i := range n {
		row := i - smallerSide
		b.major[i], b.minor[i] = row/8*tile+row%8, i&^7*h.rows+i%8*8
	}
	b.entries = aligned(b.entries, h.rows*roundUp(smallerSide, 8))
}

// reduce makes one pass over B for each pair of reflectors: u from the left, and v from the right with w = τ·B·v.
func (h *halves) reduce(ctx context.Context, k *kernels, a, squares []float64) {
	rows, columns := h.rows, roundUp(h.columns, 8)
	h.vectors = aligned(h.vectors, 3*rows+columns)
	u, w, sum, v := h.vectors[:rows], h.vectors[rows:2*rows], h.vectors[2*rows:3*rows], h.vectors[3*rows:]
	clear(squares)
	for r := range u {
		u[r] = a[r&^7*8+r&7]
	}
	for i := 0; ctx.Err() == nil; i++ {
		squares[2*i] = dot(u[i:], u[i:])
		if i+1 == h.columns {
			return
		}
		_, tau := householder(&u[i], squares[2*i])
		top := i &^ 7
		count := (rows - top) / 8
		for j := (i + 1) &^ 7; j < columns; j += 8 {
			slab, row := a[j*rows+top*8:], v[j:j+8]
			k.subtract(slab, 8, tile, count, w[top:], 8, row)
			k.dots(slab, 8, tile, count, u[top:], 8, h.weights[:])
			for l, x := range h.weights {
				h.weights[l] = coarsen(tau * x)
				row[l] = coarsen(slab[l*8+i-top] - u[i]*h.weights[l])
			}
			clear(row[:max(0, i+1-j)])
			k.subtract(slab, 8, tile, count, u[top:], 8, h.weights[:])
			k.combine(slab, 8, tile, count, sum[top:], 8, row)
		}
		squares[2*i+1] = dot(v[i+1:], v[i+1:])
		beta, tau := householder(&v[i+1], squares[2*i+1])
		column, head := a[(i+1)&^7*rows+(i+1)%8*8:], v[i+1]
		u[i], w[i] = 0, 0
		for r := i + 1; r < rows; r++ {
			entry := column[r&^7*8+r&7]
			w[r] = coarsen(tau * (sum[r] - beta*entry))
			u[r], sum[r] = coarsen(entry-w[r]*head), 0
		}
	}
}
