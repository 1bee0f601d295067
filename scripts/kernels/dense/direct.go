package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Offsets in the work array, as in spectral/eigen/direct.go.
const (
	directStride = 640
	atV          = 0
	atW          = directStride
	atX          = 2 * directStride
	atY          = 3 * directStride
	atZeros      = 5 * directStride
)

func (m *machine) reflectStep() {
	m.begin("reflectStep", "func(a, work []float64, groups, column, last int, tau float64) float64")
	a, work, groups := pointer("a"), pointer("work"), integer("groups")
	group := copyOf(work)
	m.repeat(groups, func() {
		m.reflectGroup(a, work, group)
		advance(group, m.side)
	})

	row := copyOf(work)
	half := m.zero()
	m.repeat(groups, func() {
		for i := 0; i < m.side; i += m.width {
			x := m.load(at(row, atX+i))
			build.VFMADD231PD(at(row, atY+i), x, half)
			m.put(x, at(row, atV+i))
		}
		advance(row, m.side)
	})
	m.total(half)
	tau := m.splat(argument("tau"))
	scale := m.times(constant("half", 0.5), tau)
	build.VMULPD(tau, scale, scale)
	build.VMULPD(scale, half, half)
	m.release(scale)

	last := stride("last")
	vLast := m.splat(mem{Base: work, Index: last, Scale: 1, Disp: 8 * atX})
	wLast := m.splat(mem{Base: work, Index: last, Scale: 1, Disp: 8 * atY})
	build.VMULPD(tau, wLast, wLast)
	build.VFNMADD231PD(half, vLast, wLast)
	column, live := pointer("a"), copyOf(work)
	skip(column, "column")
	build.SUBQ(last, live)
	squares := m.zero()
	m.repeat(groups, func() {
		for i := 0; i < m.side; i += m.width {
			v, w, x := m.load(at(work, atV+i)), m.times(at(work, atY+i), tau), m.load(at(column, i))
			build.VFNMADD231PD(half, v, w)
			build.VFNMADD231PD(wLast, v, x)
			build.VFNMADD231PD(vLast, w, x)
			build.VMULPD(at(live, atZeros+i), x, x)
			coarsen(w)
			coarsen(x)
			build.VFMADD231PD(x, x, squares)
			m.put(w, at(work, atW+i))
			m.put(x, at(work, atX+i))
			m.release(v)
		}
		advance(work, m.side)
		advance(live, m.side)
		advance(column, m.side*m.side)
	})
	m.total(squares)
	result, err := build.ReturnIndex(0).Resolve()
	if err != nil {
		panic(err)
	}
	build.VMOVSD(squares.AsX(), result.Addr)
	m.end()
}

// reflectGroup updates and multiplies the tiles of one group of columns, down to the diagonal.
func (m *machine) reflectGroup(a, work, group reg.Register) {
	n := m.side
	sums := m.zeros(n)
	var sources []mem
	for _, vector := range []int{atV, atW, atX} {
		for j := range n {
			sources = append(sources, at(group, vector+j))
		}
	}
	factors, held := m.factors(6, sources)
	row := copyOf(work)
	// The tile on the diagonal has no y.
	tile := func(y []vec) {
		for i := 0; i < n; i += m.width {
			v, w, x := m.load(at(row, atV+i)), m.load(at(row, atW+i)), m.load(at(row, atX+i))
			for j := range n {
				entries := m.load(at(a, j*n+i))
				m.subScaled(factors[j], w, entries)
				m.subScaled(factors[n+j], v, entries)
				build.VFMADD231PD(entries, x, sums[j])
				if y != nil {
					m.addScaled(factors[2*n+j], entries, y[i/m.width])
				}
				m.put(entries, at(a, j*n+i))
			}
			m.release(v, w, x)
		}
		advance(a, n*n)
	}
	top, diagonal := m.label(), m.label()
	build.CMPQ(row, group)
	build.JEQ(operand.LabelRef(diagonal))
	build.Label(top)
	y := several(n/m.width, func(i int) vec { return m.load(at(row, atY+i*m.width)) })
	tile(y)
	for i, part := range y {
		m.put(part, at(row, atY+i*m.width))
	}
	advance(row, n)
	build.CMPQ(row, group)
	build.JNE(operand.LabelRef(top))
	build.Label(diagonal)
	tile(nil)
	m.release(held...)
	for j := 0; j < n; j += m.width {
		m.put(m.totals(sums[j:j+m.width]), at(group, atY+j))
	}
}
