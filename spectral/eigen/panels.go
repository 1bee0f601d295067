package eigen

import (
	"context"
	"math"
)

const (
	// tile is the size of 8 × 8 numbers, stored column by column. Eight rows or columns are a group.
	tile = 64
	// stackGroups is the width of a stack, a range of columns that is stored from top to bottom.
	stackGroups = 16
	// strip is the size of one group of rows in a stack.
	strip = stackGroups * tile

	maxPanel = 16
)

// panels reduces a dense block to a band, a panel of b columns at a time, so that nearly all arithmetic is
// in products of tiles (Bischof, Lang and Sun, ACM TOMS 26, 2000). Each panel's reflectors V turn the rest of
// the matrix into A − V·Wᵀ − W·Vᵀ, and that update shares one pass over A with the next panel's product A·V.
//
// Only the lower triangle is stored. A 16 × 16 block on the diagonal is any D such that D + Dᵀ is the true
// block, which lets the same kernels serve it.
type panels struct {
	kernels *kernels
	// b is the width of a panel, and slabs the same in groups.
	n, b, slabs, groups int
	// unused rows and columns come first, and count in n. Padding at the end would take part in every pass.
	unused  int
	entries []float64
	// stacks holds the offset that each stack would have if it began at row 0.
	stacks []int
	// pending and next hold V and W for each group of rows: the slabs of V, then those of W.
	pending, next []float64
	// vRows and yRows hold V and A·V slab by slab, each row by row.
	vRows, yRows []float64
	// first is the first group that the current pass works on.
	first    int
	pipeline pipeline

	t, gram, product [maxPanel][maxPanel]float64
	dots, weights    [maxPanel]float64
	small            []float64
}

func (p *panels) shape(b *block) {
	p.kernels, p.b = b.kernels, 8
	if b.n >= b.kernels.widePanelFrom {
		p.b = maxPanel
	}
	p.unused = (roundUp(b.n, 16) - b.n) / p.b * p.b
	p.n = p.unused + b.n
	p.slabs, p.groups = p.b/8, roundUp(b.n, 16)/8
	p.stacks = p.stacks[:0]
	size := 0
	for first := 0; first < p.groups; first += stackGroups {
		p.stacks = append(p.stacks, size-first*strip)
		size += (p.groups - first) * strip
	}
	for i := range b.n {
		at := p.unused + i
		b.major[i], b.minor[i] = at/8*strip+at%8, p.stacks[at/8/stackGroups]+at%(8*stackGroups)*8
	}
	// Two spare strips keep the address of the last prefetch inside the slice.
	b.entries = aligned(b.entries, size+2*strip+1)
	p.entries = b.entries
	vectors := p.groups * p.slabs * tile
	p.pending, p.next = aligned(p.pending, 2*vectors), aligned(p.next, 2*vectors)
	p.vRows, p.yRows = aligned(p.vRows, vectors), aligned(p.yRows, vectors)
	p.small = aligned(p.small, 2*tile)
}

// at returns the matrix from the tile in the given groups of rows and columns onwards.
func (p *panels) at(row, column int) []float64 {
	return p.entries[p.stacks[column/stackGroups]+row*strip+column%stackGroups*tile:]
}

// step is the distance between groups of rows in pending and next.
func (p *panels) step() int { return 2 * p.slabs * tile }

// cell returns the place of an entry of V in next.
func (p *panels) cell(row, column int) *float64 { return &p.next[row/8*p.step()+column*8+row%8] }

func (p *panels) bandCell(out *band, row, column int) *float64 {
	return out.cell(row-p.unused, column-p.unused)
}

func (p *panels) reduce(ctx context.Context, out *band, threads int) {
	out.own = out.shape(p.kernels, p.n-p.unused, p.b, out.own)
	for column := p.unused; ctx.Err() == nil; column += p.b {
		p.gather(column, out)
		if column+p.b >= p.n {
			return
		}
		p.first = (column + p.b) / 8
		p.factor(column, out)
		p.multiply(ctx, threads)
		p.formW()
		p.pending, p.next = p.next, p.pending
	}
}

// gather brings the panel at column up to date in next, and moves its diagonal block to the band.
func (p *panels) gather(column int, out *band) {
	step, top := p.step(), column/8&^1
	for slab := range p.slabs {
		group, panel := column/8+slab, p.next[slab*tile:]
		for row := top; row < p.groups; row++ {
			*(*[tile]float64)(panel[row*step:]) = [tile]float64(p.at(row, group))
		}
		for row := top; row < top+2; row++ {
			to, mirror := panel[row*step:][:tile], p.at(group, row)[:tile]
			for i := range to {
				to[i] += mirror[i%8*8+i/8]
			}
		}
		p.kernels.product(panel[top*step:], step, 2*step, p.pending[top*step:], step, 2*step,
			p.pending[group*step:], 0, p.slabs, 2*p.slabs, (p.groups-top)/2, panel, 0)
	}
	for j := range p.b {
		*p.bandCell(out, column+j, column+j) = *p.cell(column+j, j) / 2
		for i := j + 1; i < p.b; i++ {
			*p.bandCell(out, column+i, column+j) = *p.cell(column+i, j)
		}
	}
	clear(p.next[top*step : (column+p.b)/8*step])
}

// factor overwrites the panel with the reflectors V of its QR factorisation, moves R to the band, and builds
// the triangular T for which Q = I − V·T·Vᵀ.
func (p *panels) factor(column int, out *band) {
	step := p.step()
	for k := range p.b {
		row := column + p.b + k
		panel, count := p.next[row/8*step:], p.groups-row/8
		for slab := range p.slabs {
			p.kernels.dots(panel[slab*tile:], 8, step, count, panel[k*8:], step, p.dots[slab*8:])
		}
		head := panel[row%8:]
		beta, tau := householder(&head[k*8], p.dots[k])
		for j := range p.b {
			p.dots[j] -= beta * head[j*8]
			p.weights[j] = 0
			if j > k {
				p.weights[j] = coarsen(tau * p.dots[j])
			}
		}
		for slab := (k + 1) / 8; slab < p.slabs; slab++ {
			p.kernels.subtract(panel[slab*tile:], 8, step, count, panel[k*8:], step, p.weights[slab*8:])
		}
		*p.bandCell(out, row, column+k) = beta
		for j := k + 1; j < p.b; j++ {
			*p.bandCell(out, row, column+j), head[j*8] = head[j*8], 0
		}
		for i := range k {
			p.t[i][k] = coarsen(-tau * dot(p.t[i][i:k], p.dots[i:k]))
		}
		p.t[k][k] = tau
	}
}

// multiply applies the pending update to the rest of the matrix and leaves A·V in yRows.
func (p *panels) multiply(ctx context.Context, threads int) {
	step, top := p.step(), p.first&^1
	for slab := range p.slabs {
		from, to := (slab*p.groups+top)*tile, (slab+1)*p.groups*tile
		p.kernels.transpose(p.vRows[from:], tile, p.next[top*step+slab*tile:], step, p.groups-top)
		clear(p.yRows[from:to])
	}
	stacks := len(p.stacks) - p.first/stackGroups
	p.pipeline.run(ctx, p, stacks, min(threads, stacks/4))
}

// perform walks down one stack, behind the stack to its left, so each row of A·V is summed in a fixed order.
func (p *panels) perform(task, _ int) {
	k, step, stack := p.kernels, p.step(), p.first/stackGroups+task
	left, end := max(stack*stackGroups, p.first), (stack+1)*stackGroups
	// A strip goes through 2·slabs rounds of 16 products for each cache line.
	aheadBytes := 32 / p.slabs
	updating := 8*p.first > p.unused+p.b // Nothing is pending in the first pass.
	for row := left &^ 1; row < p.groups; row += 2 {
		if row%stackGroups == 0 {
			p.pipeline.publish(task, row)
			p.pipeline.await(task-1, row+stackGroups)
		}
		a, ahead, vw := p.at(row, left), p.at(row+2, left), p.pending[row*step:]
		if count := min(row, end) - left; updating && count > 0 {
			k.product(a, strip, tile, vw, step, 0, p.pending[left*step:], step, p.slabs, 2*p.slabs, count, ahead, aheadBytes)
		}
		if updating && row < end {
			k.product(p.at(row, row), strip, tile, vw, step, 0, vw[p.slabs*tile:], step, 0, p.slabs, 2, ahead, 0)
		}
		count := min(row+2, end) - left
		ahead = ahead[strip:]
		for slab := range p.slabs {
			v, y := p.vRows[slab*p.groups*tile:], p.yRows[slab*p.groups*tile:]
			for half := range 2 {
				k.multiplyStrip(a[half*strip:], v, y, row+half, left, count, ahead, aheadBytes)
				ahead = ahead[count*aheadBytes:]
			}
		}
	}
	p.pipeline.publish(task, math.MaxInt)
}

// formW completes next with W = Y·T − ½·V·Tᵀ·(Vᵀ·Y)·T, where Y = A·V.
func (p *panels) formW() {
	k, b, step, top := p.kernels, p.b, p.step(), p.first&^1
	pairs := (p.groups - top) / 2
	for i := range p.slabs {
		for j := range i + 1 {
			// The kernel forms two tiles at once, and here they are the same.
			clear(p.small)
			k.product(p.small, tile, 0, p.yRows[(j*p.groups+top)*tile:], 0, 0,
				p.vRows[(i*p.groups+top)*tile:], 0, 0, 2*pairs, 1, p.small, 0)
			for index, x := range p.small[:tile] {
				row, column := 8*i+index/8, 8*j+index%8
				p.gram[row][column], p.gram[column][row] = -x, -x
			}
		}
	}
	// The old V and W are spent, so their place takes Y by columns, with V beside it.
	spent := p.pending[top*step:]
	for slab := range p.slabs {
		k.transpose(spent[slab*tile:], step, p.yRows[(slab*p.groups+top)*tile:], tile, 2*pairs)
	}
	for row := top; row < p.groups; row++ {
		for slab := range p.slabs {
			*(*[tile]float64)(p.next[row*step+(p.slabs+slab)*tile:]) = [tile]float64{}
		}
	}
	var column [maxPanel]float64
	for j := range b {
		for i := range j + 1 {
			column[i] = p.t[i][j]
		}
		for i := range b {
			p.product[i][j] = dot(column[:j+1], p.gram[i][:])
		}
	}
	for slab := range p.slabs {
		w := p.next[top*step+(p.slabs+slab)*tile:]
		for i := range b {
			for j, x := range p.t[i][8*slab:][:8] {
				p.small[8*i+j] = -x
			}
		}
		k.product(w, step, 2*step, spent, step, 2*step, p.small, 0, 0, slab+1, pairs, w, 0)
		for i := range b {
			var sums [8]float64
			for l := range i + 1 {
				factor, row := p.t[l][i]/2, (*[8]float64)(p.product[l][8*slab:])
				for j := range sums {
					sums[j] += factor * row[j]
				}
			}
			for j, x := range sums {
				p.small[8*i+j] = coarsen(x)
			}
		}
		k.product(w, step, 2*step, p.next[top*step:], step, 2*step, p.small, 0, 0, p.slabs, pairs, w, 0)
	}
}
