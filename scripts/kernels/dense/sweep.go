package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

// rotation is what a QR sweep carries from row to row, for one register of lanes.
type rotation struct{ shift, gamma, p, cosine, sine vec }

// sweep works on several registers of lanes, which hide each other's division.
func (m *machine) sweep(lanes int) {
	m.begin(fmt.Sprint("sweep", lanes), "func(rows, corners []float64, steps int)")
	rows, corners := pointer("rows"), pointer("corners")
	var states []rotation
	for lane := 0; lane < lanes; lane += m.width {
		shift := m.wilkinson(at(corners, lane), at(corners, lanes+lane), at(corners, 2*lanes+lane))
		gamma := m.load(at(rows, 2*lanes+lane))
		build.VSUBPD(shift, gamma, gamma)
		p := m.times(gamma, gamma)
		build.VMAXPD(leastPivot(), p, p)
		states = append(states, rotation{shift, gamma, p, m.load(constant("one", 1)), m.zero()})
	}
	m.repeat(argument("steps"), func() {
		for i, s := range states {
			m.rotate(s, rows, i*m.width, lanes)
		}
		advance(rows, 2*lanes)
	})
	m.end()
}

func leastPivot() mem { return constant("leastPivot", 0x1p-330) }

func (m *machine) wilkinson(last, before, square mem) vec {
	shift, gap, coupling := m.load(last), m.load(before), m.load(square)
	build.VSUBPD(shift, gap, gap)
	build.VMULPD(constant("half", 0.5), gap, gap)
	root, sign := m.load(coupling), m.take()
	build.VFMADD231PD(gap, gap, root)
	build.VSQRTPD(root, root)
	build.VANDPD(signBit(), gap, sign)
	build.VORPD(sign, root, root)
	build.VADDPD(gap, root, root)
	build.VDIVPD(root, coupling, coupling)
	build.VSUBPD(coupling, shift, shift)
	m.release(gap, coupling, root, sign)
	return shift
}

func (m *machine) rotate(s rotation, rows reg.Register, lane, lanes int) {
	previousSquare, diagonal := at(rows, lanes+lane), at(rows, 2*lanes+lane)
	square, next := m.load(at(rows, 3*lanes+lane)), at(rows, 4*lanes+lane)
	r := m.take()
	build.VADDPD(square, s.p, r)
	t := m.times(r, s.p)
	one := m.load(constant("one", 1))
	build.VDIVPD(t, one, t)
	m.release(one)
	build.VFMADD213PD(constant("leastSquare", 0x1p-130), s.sine, r)
	m.put(r, previousSquare)

	g, sum := m.load(next), m.take()
	build.VADDPD(g, s.gamma, sum)
	build.VSUBPD(s.shift, g, g)
	build.VMULPD(square, s.gamma, s.gamma)
	build.VFMSUB213PD(s.gamma, s.p, g)
	inverse := m.times(t, s.p)
	build.VMULPD(g, inverse, s.gamma)
	build.VSUBPD(s.gamma, sum, sum)
	m.put(sum, diagonal)
	build.VMULPD(square, inverse, s.sine)
	build.VMULPD(s.cosine, square, square)
	build.VMULPD(s.p, inverse, s.cosine)
	build.VMULPD(g, g, g)
	if m.wide() {
		build.VCMPPD(greater, leastPivot(), s.p, reg.K1)
		build.VMULPD(t, g, reg.K1, square)
	} else {
		build.VCMPPD(greater, leastPivot(), s.p, inverse)
		build.VMULPD(t, g, g)
		build.VBLENDVPD(inverse, g, square, square)
	}
	build.VMAXPD(leastPivot(), square, s.p)
	m.release(square, t, g, inverse)
}
