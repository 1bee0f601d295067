package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// probes is as in spectral/eigen/bisection.go.
const probes = 48

func (m *machine) countBelow() {
	m.begin("countBelow", "func(rows []float64, eights int, points []float64, counts []int64)")
	// Six registers of points hide the latency of the recurrence. AVX2 has room for three.
	registers := 6
	if m.width == 4 {
		registers = 3
	}
	points, counts := pointer("points"), pointer("counts")
	m.repeat(operand.U32(probes/(registers*m.width)), func() {
		rows := pointer("rows")
		xs := several(registers, func(i int) vec { return m.load(at(points, i*m.width)) })
		minors := several(registers, func(int) vec { return m.load(constant("one", 1)) })
		previous, changes := m.zeros(registers), m.zeros(registers)
		m.repeat(argument("eights"), func() {
			for r := range 8 {
				diagonal, square := m.splat(at(rows, 2*r)), m.factor(at(rows, 2*r+1))
				for i, x := range xs {
					t := m.take()
					build.VSUBPD(x, diagonal, t)
					build.VMULPD(square, previous[i], previous[i])
					build.VFMSUB231PD(t, minors[i], previous[i])
					build.VXORPD(minors[i], previous[i], t)
					build.VPSRLQ(operand.U8(63), t, t)
					build.VPADDQ(t, changes[i], changes[i])
					m.release(t)
				}
				m.release(diagonal, square)
				minors, previous = previous, minors
			}
			for i := range xs {
				m.rescale(minors[i], previous[i])
			}
			advance(rows, 16)
		})
		for i, count := range changes {
			m.put(count, at(counts, i*m.width))
		}
		m.release(xs...)
		m.release(minors...)
		m.release(previous...)
		advance(points, registers*m.width)
		advance(counts, registers*m.width)
	})
	m.end()
}

// rescale multiplies a and b by the power of two that brings the larger near 1.
func (m *machine) rescale(a, b vec) {
	exponentBits := constant("exponentBits", math.Inf(1))
	scale, t := m.take(), m.take()
	build.VANDPD(exponentBits, a, scale)
	build.VANDPD(exponentBits, b, t)
	build.VMAXPD(t, scale, scale)
	build.VXORPD(exponentBits, scale, scale)
	build.VMULPD(scale, a, a)
	build.VMULPD(scale, b, b)
	m.release(scale, t)
}
