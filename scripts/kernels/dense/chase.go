package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// chaser emits one step of a bulge chase for a fixed bandwidth b. The window is 2b × b: the lower triangle of
// a diagonal block, with its diagonal halved, above a full block.
type chaser struct {
	*machine
	b, parts      int
	window, state reg.Register
}

// Offsets in the state, in units of b. The reflector and its factor come first, as the caller sets them.
const (
	stateV = iota
	stateTau
	stateU
	stateZ
	stateQ
)

func (c chaser) entry(part, column int) mem { return at(c.window, 2*c.b*column+part*c.width) }
func (c chaser) below(part, column int) mem { return c.entry(c.parts+part, column) }
func (c chaser) number(vector, i int) mem   { return at(c.state, vector*c.b+i) }
func (c chaser) part(vector, i int) mem     { return c.number(vector, i*c.width) }

// fromLane[i] masks off the lanes before i.
var fromLane = []reg.Register{nil, reg.K1, reg.K2, reg.K3, reg.K4, reg.K5, reg.K6, reg.K7}

func (m *machine) chase(b int) {
	m.begin(fmt.Sprintf("chase%d", b), "func(window, state []float64, steps int)")
	c := chaser{m, b, b / m.width, pointer("window"), pointer("state")}
	if m.wide() {
		for lane, mask := range fromLane[1:] {
			bits := build.GP32()
			build.MOVL(operand.U32(0xfe<<lane), bits)
			build.KMOVB(bits, mask)
		}
	}
	restore := m.flushSubnormals()
	tau := m.splat(c.number(stateTau, 0))
	m.repeat(argument("steps"), func() {
		w := c.timesReflector(tau)
		u, nextTau, beta := c.nextReflector(w)
		c.reflectDiagonal(tau)
		build.VMOVAPD(nextTau, tau)
		m.release(nextTau)
		c.reflectBelow(w, u, tau, beta)
		advance(c.window, 2*b*b+b)
	})
	build.VMOVSD(tau.AsX(), c.number(stateTau, 0))
	restore()
	m.end()
}

// flushSubnormals is for fill-in, which decays geometrically along a band. Only x86 is slow on subnormal numbers.
func (m *machine) flushSubnormals() (restore func()) {
	if m.neon() {
		return func() {}
	}
	saved, flushing, mode := build.AllocLocal(4), build.AllocLocal(4), build.GP32()
	build.VSTMXCSR(saved)
	build.MOVL(saved, mode)
	build.ORL(operand.U32(0x8040), mode)
	build.MOVL(mode, flushing)
	build.VLDMXCSR(flushing)
	return func() { build.VLDMXCSR(saved) }
}

// timesReflector returns w = τ·B·v for the lower block B.
func (c chaser) timesReflector(tau vec) []vec {
	sums := make([]vec, 2*c.parts)
	for j := range c.b {
		vj := c.pairedFactor(c.number(stateV, j))
		for i := range c.parts {
			c.accumulate(&sums[j%2*c.parts+i], c.below(i, j), vj)
		}
		c.release(vj)
	}
	for i, w := range sums[:c.parts] {
		build.VADDPD(sums[c.parts+i], w, w)
		build.VMULPD(tau, w, w)
	}
	c.release(sums[c.parts:]...)
	return sums[:c.parts]
}

// accumulate adds a·b to a sum that may not have begun.
func (m *machine) accumulate(sum *vec, a operand.Op, b vec) {
	if *sum == nil {
		*sum = m.times(a, b)
		return
	}
	build.VFMADD231PD(a, b, *sum)
}

// nextReflector writes to stateU the reflector that maps the first column of B − w·vᵀ to beta, a multiple of e₁.
func (c chaser) nextReflector(w []vec) (u []operand.Op, tau, beta vec) {
	var squares vec
	x := several(c.parts, func(i int) vec {
		x := c.load(c.below(i, 0))
		c.subScaled(c.number(stateV, 0), w[i], x)
		c.accumulate(&squares, x, x)
		return x
	})
	c.total(squares)
	beta, tau = c.take(), c.take()
	// VSQRTSD keeps lane 1 of its second operand, so that must be zero for beta to be zero past lane 0.
	build.VXORPD(tau.AsX(), tau.AsX(), tau.AsX())
	build.VSQRTSD(squares.AsX(), tau.AsX(), beta.AsX())
	sign := c.take()
	build.VANDPD(signBit(), x[0].AsX(), sign.AsX())
	build.VORPD(sign.AsX(), beta.AsX(), beta.AsX())
	build.VADDPD(beta, x[0], x[0])
	negligible := c.label()
	build.VUCOMISD(constant("negligibleSquare", 0x1p-120), squares.AsX())
	build.JCS(operand.LabelRef(negligible))
	build.VMULSD(beta.AsX(), x[0].AsX(), sign.AsX())
	build.VMOVSD(constant("one", 1), tau.AsX())
	build.VDIVSD(sign.AsX(), tau.AsX(), tau.AsX())
	c.broadcast(tau.AsX(), tau)
	build.Label(negligible)
	build.VXORPD(signBit(), beta, beta)
	c.release(squares, sign)
	for i, part := range x {
		c.put(part, c.part(stateU, i))
		u = append(u, c.part(stateU, i))
	}
	return u, tau, beta
}

// reflectDiagonal applies the reflector to both sides of the diagonal block.
func (c chaser) reflectDiagonal(tau vec) {
	n := c.width
	var dot vec
	for row := range c.parts {
		// The block is L + Lᵀ: this part of its product with v takes a row of tiles and a column of tiles.
		sums := make([]vec, n)
		for i := row; i < c.parts; i++ {
			v := c.load(c.part(stateV, i))
			for j := range n {
				c.accumulate(&sums[j], c.entry(i, row*n+j), v)
			}
			c.release(v)
		}
		p := []vec{c.totals(sums), nil}
		for j := range (row + 1) * n {
			vj := c.pairedFactor(c.number(stateV, j))
			side := 1
			if j >= n {
				side = j % 2
			}
			c.accumulate(&p[side], c.entry(row, j), vj)
			c.release(vj)
		}
		build.VADDPD(p[1], p[0], p[0])
		build.VMULPD(tau, p[0], p[0])
		c.accumulate(&dot, c.part(stateV, row), p[0])
		c.put(p[0], c.part(stateQ, row))
		c.release(p[1])
	}
	c.total(dot)
	half := c.times(constant("half", 0.5), tau)
	build.VMULPD(half, dot, dot)
	c.release(half)
	for row := range c.parts {
		v, q := c.load(c.part(stateV, row)), c.load(c.part(stateQ, row))
		build.VFNMADD231PD(dot, v, q)
		build.VMOVUPD(q, c.part(stateQ, row))
		for j := range (row + 1) * n {
			entries := c.load(c.entry(row, j))
			if j < row*n {
				c.subScaled(c.number(stateV, j), q, entries)
				c.subScaled(c.number(stateQ, j), v, entries)
			} else {
				c.updateTriangle(j, v, q, entries)
			}
			c.put(entries, c.entry(row, j))
		}
		c.release(v, q)
	}
	c.release(dot)
}

// updateTriangle subtracts column j of v·qᵀ + q·vᵀ below the diagonal, and half of it on the diagonal.
func (c chaser) updateTriangle(j int, v, q, entries vec) {
	lane, vj, qj := j%c.width, c.number(stateV, j), c.number(stateQ, j)
	if !c.wide() {
		change := c.splat(vj)
		build.VMULPD(q, change, change)
		c.addScaled(qj, v, change)
		build.VFNMADD231PD(table("ramp", 0, 0, 0, 0.5, 1, 1, 1).Offset(8*(3-lane)), change, entries)
		c.release(change)
		return
	}
	if lane == 0 {
		c.subScaled(vj, q, entries)
	} else {
		build.VFNMADD231PD_BCST(vj, q, fromLane[lane], entries)
	}
	if lane < 7 {
		build.VFNMADD231PD_BCST(qj, v, fromLane[lane+1], entries)
	}
}

// reflectBelow applies the old reflector to the right of B and the new one to its left, then makes the new one v.
func (c chaser) reflectBelow(w []vec, parts []operand.Op, tau, beta vec) {
	u := several(c.parts, func(i int) vec { return c.load(parts[i]) })
	var dot vec
	for i := range u {
		c.accumulate(&dot, u[i], w[i])
	}
	c.total(dot)
	for group := range c.parts {
		sums := make([]vec, c.width)
		for i := range u {
			for j := range sums {
				if group+j > 0 {
					c.accumulate(&sums[j], c.below(i, group*c.width+j), u[i])
				}
			}
		}
		if group == 0 {
			sums[0] = c.zero()
		}
		z := c.totals(sums)
		build.VFNMADD231PD(c.part(stateV, group), dot, z)
		build.VMULPD(tau, z, z)
		c.put(z, c.part(stateZ, group))
	}
	c.put(beta, c.below(0, 0))
	for i := 1; i < c.parts; i++ {
		c.put(c.zero(), c.below(i, 0))
	}
	for j := 1; j < c.b; j++ {
		vj, zj := c.factor(c.number(stateV, j)), c.factor(c.number(stateZ, j))
		for i := range u {
			entries := c.load(c.below(i, j))
			build.VFNMADD231PD(vj, w[i], entries)
			build.VFNMADD231PD(zj, u[i], entries)
			c.put(entries, c.below(i, j))
		}
		c.release(vj, zj)
	}
	for i := range u {
		c.put(u[i], c.part(stateV, i))
	}
	c.release(dot)
	c.release(w...)
}
