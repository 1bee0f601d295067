package eigen

import "context"

// method is a way to reduce a block to tridiagonal form. Each has its own storage layout.
type method int

const (
	alreadyTridiagonal method = iota
	oneStage
	twoStage
	narrowBand
	bipartite
)

// block is one symmetric matrix on its way to tridiagonal form. After shape, the caller writes entry (i, j)
// of the strict lower triangle to entries[major[i]+minor[j]], and sets diagonal.
type block struct {
	kernels *kernels
	threads int
	// Once ctx has ended, the reductions return at once and leave no result.
	ctx context.Context

	n            int
	method       method
	entries      []float64
	major, minor []int
	diagonal     []float64
	squares      []float64

	work   []float64
	panels panels
	band   band
	halves halves
}

// bandFor returns the bandwidth at which to chase a block, or 0 if treating it as dense costs less.
func (k *kernels) bandFor(n, bandwidth int) int {
	for b := 8; 14*b <= n; b += 8 {
		if b >= bandwidth && (b <= maxPanel || k.chase[b] != nil || 100*b <= n) {
			return b
		}
	}
	return 0
}

func (b *block) resize(n int, m method) {
	b.n, b.method = n, m
	b.major, b.minor = resized(b.major, n), resized(b.minor, n)
	b.diagonal, b.squares = resized(b.diagonal, n), resized(b.squares, n)
}

// shapeFor makes b the zero matrix of a component.
func (b *block) shapeFor(c component) {
	if c.smallerSide > 0 {
		b.shapeBipartite(len(c.vertices), c.smallerSide)
	} else {
		b.shape(len(c.vertices), c.bandwidth)
	}
}

// shape makes b the zero matrix of order n, laid out for the method that suits its bandwidth.
func (b *block) shape(n, bandwidth int) {
	switch width := b.kernels.bandFor(n, bandwidth); {
	case bandwidth <= 1:
		b.resize(n, alreadyTridiagonal)
		b.entries = aligned(b.entries, n)
		for i := range n {
			b.major[i], b.minor[i] = 0, i
		}
	case width > 0:
		b.resize(n, narrowBand)
		b.entries = b.band.shape(b.kernels, n, width, b.entries)
		for i := range n {
			b.major[i], b.minor[i] = b.band.place(i, i)
		}
	case n <= b.kernels.directLimit:
		b.resize(n, oneStage)
		b.shapeDirect()
	default:
		b.resize(n, twoStage)
		b.panels.shape(b)
	}
}

// reduce writes the diagonal of a similar tridiagonal matrix to d. It returns the squares of the entries
// beside the diagonal, where square i joins rows i and i+1; the last is unspecified.
func (b *block) reduce(d []float64) []float64 {
	switch b.method {
	case alreadyTridiagonal:
		copy(d, b.diagonal)
		for i, x := range b.entries {
			b.squares[i] = x * x
		}
	case oneStage:
		b.storeDiagonal(1)
		b.reduceDirect(d, b.squares)
	case twoStage:
		b.storeDiagonal(0.5)
		b.panels.reduce(b.ctx, &b.band, b.threads)
		b.band.reduce(b.ctx, d, b.squares, b.threads)
	case narrowBand:
		b.storeDiagonal(0.5)
		b.band.reduce(b.ctx, d, b.squares, b.threads)
	case bipartite:
		copy(d, b.diagonal)
		b.halves.reduce(b.ctx, b.kernels, b.entries, b.squares)
	}
	return b.squares
}

// storeDiagonal puts the diagonal among the entries. A method that holds the block as L + Lᵀ takes half of it.
func (b *block) storeDiagonal(share float64) {
	for i, x := range b.diagonal {
		b.entries[b.major[i]+b.minor[i]] = share * x
	}
}
