package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// slab walks eight columns, eight rows at a time, together with a vector x.
type slab struct{ low, high, ld, ld3, step, x, xStep reg.Register }

const slabParameters = "a []float64, ld, step, count int, x []float64, xStep int"

func newSlab() slab {
	s := slab{pointer("a"), build.GP64(), stride("ld"), build.GP64(), stride("step"), pointer("x"), stride("xStep")}
	build.LEAQ(mem{Base: s.ld, Index: s.ld, Scale: 2}, s.ld3)
	build.LEAQ(mem{Base: s.low, Index: s.ld, Scale: 4}, s.high)
	return s
}

func (s slab) entry(row, column int) mem {
	address := at([]reg.Register{s.low, s.high}[column/4], row)
	switch column % 4 {
	case 1, 2:
		address.Index, address.Scale = s.ld, uint8(column%4)
	case 3:
		address.Index, address.Scale = s.ld3, 1
	}
	return address
}

func (m *machine) walk(s slab, body func(row int)) {
	m.repeat(argument("count"), func() {
		for row := 0; row < 8; row += m.width {
			body(row)
		}
		build.ADDQ(s.step, s.low)
		build.ADDQ(s.step, s.high)
		build.ADDQ(s.xStep, s.x)
	})
}

func (m *machine) weights() []vec {
	weights := pointer("weights")
	return several(8, func(j int) vec { return m.pairedFactor(at(weights, j)) })
}

func (m *machine) dots() {
	m.begin("dots", "func("+slabParameters+", out []float64)")
	s, sums := newSlab(), m.zeros(8)
	m.walk(s, func(row int) {
		x := m.load(at(s.x, row))
		for j, sum := range sums {
			build.VFMADD231PD(s.entry(row, j), x, sum)
		}
		m.release(x)
	})
	out := pointer("out")
	for j := 0; j < 8; j += m.width {
		m.put(m.totals(sums[j:j+m.width]), at(out, j))
	}
	m.end()
}

func (m *machine) combine() {
	m.begin("combine", "func("+slabParameters+", weights []float64)")
	s, weights := newSlab(), m.weights()
	m.walk(s, func(row int) {
		sums := []vec{m.load(at(s.x, row)), m.times(s.entry(row, 7), weights[7])}
		for j, weight := range weights[:7] {
			build.VFMADD231PD(s.entry(row, j), weight, sums[j%2])
		}
		build.VADDPD(sums[1], sums[0], sums[0])
		m.put(sums[0], at(s.x, row))
		m.release(sums[1])
	})
	m.end()
}

func (m *machine) subtract() {
	m.begin("subtract", "func("+slabParameters+", weights []float64)")
	s, weights := newSlab(), m.weights()
	m.walk(s, func(row int) {
		x := m.load(at(s.x, row))
		for j, weight := range weights {
			entries := m.load(s.entry(row, j))
			build.VFNMADD231PD(weight, x, entries)
			m.put(entries, s.entry(row, j))
		}
		m.release(x)
	})
	m.end()
}
