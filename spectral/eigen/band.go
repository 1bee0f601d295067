package eigen

import (
	"context"
	"math"
)

const (
	// convoy sweeps travel down the band together, leg steps at a time, so that they share the cache.
	convoy = 16
	leg    = 16
)

// band reduces a band matrix to tridiagonal form. Sweep s clears column s with a reflector and chases the
// bulge that this raises off the end, b rows a step (Lang, SIAM J. Sci. Comput. 14, 1993).
// The diagonal is stored halved, so that a block on the diagonal is L + Lᵀ.
type band struct {
	kernels      *kernels
	n, b, stride int
	entries      []float64
	// own is the storage of a band that comes from panels.
	own []float64
	// unrolled is the kernel for this bandwidth, if there is one.
	unrolled chaser
	// states has, for each sweep under way: its reflector, its τ at index b, and scratch.
	states     []float64
	d, squares []float64
	pipeline   pipeline
	// columns is an argument of laneChaser, kept here so that it is not allocated.
	columns [laneBand]int
}

// shape makes c the zero matrix of order n and bandwidth b, a multiple of 8, and returns its storage.
func (c *band) shape(k *kernels, n, b int, storage []float64) []float64 {
	c.kernels, c.n, c.b, c.stride, c.unrolled = k, n, b, 3*b, k.chase[b]
	if c.unrolled != nil {
		c.stride = 2 * b
	}
	size := (n + 2*b) * (c.stride + 1)
	if c.inLanes() {
		size = c.shapeLanes()
	}
	c.entries = aligned(storage, size)
	return c.entries
}

func (c *band) inLanes() bool { return c.b == laneBand && c.kernels.chaseLanes != nil }

// place returns the two terms of an entry's offset.
func (c *band) place(row, column int) (major, minor int) {
	if c.inLanes() {
		return row * c.stride, c.laneStart(column) - column*c.stride
	}
	return row, column * c.stride
}

func (c *band) cell(row, column int) *float64 {
	major, minor := c.place(row, column)
	return &c.entries[major+minor]
}

func (c *band) stateSize() int { return 5 * c.b }

func (c *band) reduce(ctx context.Context, d, squares []float64, threads int) {
	c.d, c.squares = d, squares
	if c.inLanes() {
		c.reduceLanes(ctx)
		return
	}
	threads = max(1, min(threads, c.n/c.b/(2*(convoy+leg))))
	c.states = aligned(c.states, threads*convoy*c.stateSize())
	c.pipeline.run(ctx, c, (c.n+convoy-1)/convoy, threads)
}

// perform takes one convoy down the band. A sweep stays a step behind the sweep before it.
func (c *band) perform(task, thread int) {
	first := task * convoy
	for start := 0; (start-convoy)*c.b < c.n-first; start += leg {
		c.pipeline.await(task-1, start+leg+1)
		for i := range min(convoy, c.n-first) {
			sweep, state := first+i, c.states[(thread*convoy+i)*c.stateSize():][:c.stateSize()]
			from, to := max(0, start-i), min(start+leg-i, (c.n-sweep+c.b-2)/c.b)
			if start == 0 {
				c.launch(sweep, state)
			}
			if from >= to {
				continue
			}
			window := c.entries[(sweep+1+from*c.b)*(c.stride+1):]
			if c.unrolled != nil {
				c.unrolled(window, state, to-from)
				continue
			}
			for step := range to - from {
				c.chase(window[step*c.b*(c.stride+1):], state)
			}
		}
		c.pipeline.publish(task, start+leg-convoy+1)
	}
	c.pipeline.publish(task, math.MaxInt)
}

func (c *band) launch(sweep int, state []float64) {
	column, v := c.entries[sweep*(c.stride+1):], state[:c.b]
	copy(v, column[1:])
	c.d[sweep], c.squares[sweep] = 2*column[0], dot(v, v)
	_, state[c.b] = householder(&v[0], c.squares[sweep])
}

// chase is one step for any bandwidth. The window is a diagonal block D above a full block B. The reflector
// in state is applied to both sides of D and to the right of B; then the one that clears B's first column is
// applied to the left of B and takes its place.
func (c *band) chase(window, state []float64) {
	k, b, ld := c.kernels, c.b, c.stride
	v, tau, y, z := state[:b], state[b], state[2*b:4*b], state[4*b:]
	clear(y)
	for j := 0; j < b; j += 8 {
		k.combine(window[j*ld:], ld, 8, b/4, y, 8, v[j:])
		k.dots(window[j*ld:], ld, 8, b/8, v, 8, z[j:])
	}
	half := tau * dot(v, z)
	for i := range v {
		y[i], y[b+i] = coarsen(tau*(y[i]+z[i]-half*v[i])), coarsen(tau*y[b+i])
	}
	for j := 0; j < b; j += 8 {
		k.subtract(window[j*ld:], ld, 8, b/4, y, 8, v[j:])
	}
	below := window[b:]
	for i := range v {
		v[i] = coarsen(below[i])
	}
	beta, tau := householder(&v[0], dot(v, v))
	for j := 0; j < b; j += 8 {
		k.dots(below[j*ld:], ld, 8, b/8, v, 8, z)
		for i := range z[:8] {
			z[i] = coarsen(tau * z[i])
		}
		k.subtract(below[j*ld:], ld, 8, b/8, v, 8, z)
	}
	clear(below[:b])
	below[0], state[b] = beta, tau
	// The update filled D above its diagonal. Its first row is about to leave the window, so fold that back.
	for j := 1; j < b; j++ {
		window[j] += window[j*ld]
		window[j*ld] = 0
	}
}
