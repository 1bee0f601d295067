package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// laneBand is as in spectral/eigen/band_lanes.go.
const laneBand = 8

// laneChaser emits the step of chaser with a sweep in each lane, which needs no sum across lanes. The entries of a
// column, and those of a state, are a stride apart.
type laneChaser struct {
	*machine
	entries, columns, state, scratch reg.Register
	// odd holds 1, 3, 5 and 7 strides.
	odd [4]reg.Register
}

// strided returns the address of each of the 16 numbers from base on.
func (c laneChaser) strided(base reg.Register) func(i int) mem {
	bases := [2]reg.Register{base}
	return func(i int) mem {
		if bases[i/8] == nil {
			bases[1] = build.GP64()
			build.LEAQ(mem{Base: base, Index: c.odd[0], Scale: 8}, bases[1])
		}
		address := mem{Base: bases[i/8]}
		if twos := bits.TrailingZeros(uint(i % 8)); i%8 > 0 {
			address.Index, address.Scale = c.odd[i%8>>twos/2], 1<<twos
		}
		return address
	}
}

// column returns the address of each row of the window in column j, from the diagonal down.
func (c laneChaser) column(j int) func(row int) mem {
	base := copyOf(at(c.columns, j))
	build.LEAQ(mem{Base: c.entries, Index: base, Scale: 8}, base)
	entry := c.strided(base)
	return func(row int) mem { return entry(row - j) }
}

func (c laneChaser) v(i int) mem { return c.strided(c.state)(i) }
func (c laneChaser) tau() mem    { return c.v(laneBand) }
func (c laneChaser) w(i int) mem { return at(c.scratch, i*c.width) }
func (c laneChaser) u(i int) mem { return c.w(laneBand + i) }

// hold loads a vector if the machine has registers to spare.
func (c laneChaser) hold(entry func(int) mem) (operands []operand.Op, held []vec) {
	for i := range laneBand {
		if operands = append(operands, entry(i)); c.registers > 16 {
			held = append(held, c.load(operands[i]))
			operands[i] = held[i]
		}
	}
	return operands, held
}

func (m *machine) chaseLanes() {
	m.begin("chaseLanes", "func(entries []float64, columns []int, stride int, state, scratch []float64, lanes int)")
	c := laneChaser{m, pointer("entries"), pointer("columns"), pointer("state"), pointer("scratch"), [4]reg.Register{stride("stride")}}
	for i := 1; i < len(c.odd); i++ {
		c.odd[i] = build.GP64()
		build.LEAQ(mem{Base: c.odd[i-1], Index: c.odd[0], Scale: 2}, c.odd[i])
	}
	restore, left, top := m.flushSubnormals(), integer("lanes"), m.label()
	build.Label(top)
	c.timesReflector()
	tau := c.nextReflector()
	c.reflectDiagonal()
	c.reflectBelow(tau)
	advance(c.entries, m.width)
	advance(c.state, m.width)
	build.SUBQ(operand.U8(m.width), left)
	build.CMPQ(left, operand.U8(0))
	build.JNE(operand.LabelRef(top))
	restore()
	m.end()
}

// timesReflector sets w = τ·B·v.
func (c laneChaser) timesReflector() {
	sums := make([]vec, laneBand)
	for j := range laneBand {
		entry, vj := c.column(j), c.load(c.v(j))
		for i := range sums {
			c.accumulate(&sums[i], entry(laneBand+i), vj)
		}
		c.release(vj)
	}
	tau := c.load(c.tau())
	for i, sum := range sums {
		build.VMULPD(tau, sum, sum)
		c.put(sum, c.w(i))
	}
	c.release(tau)
}

// nextReflector sets u to the reflector that clears the first column of B − w·vᵀ, and returns its factor.
func (c laneChaser) nextReflector() (tau vec) {
	entry, v0, zero := c.column(0), c.load(c.v(0)), c.zero()
	var head vec
	var squares [2]vec
	for i := range laneBand {
		x := c.load(entry(laneBand + i))
		build.VFNMADD231PD(c.w(i), v0, x)
		c.accumulate(&squares[i%2], x, x)
		if i == 0 {
			head = x
			continue
		}
		c.put(x, c.u(i))
		build.VMOVUPD(zero, entry(laneBand+i))
	}
	square, length, sign := squares[0], squares[1], v0
	build.VADDPD(squares[1], square, square)
	build.VSQRTPD(square, length)
	build.VANDPD(signBit(), head, sign)
	build.VORPD(sign, length, length)
	build.VADDPD(length, head, head)
	build.VSUBPD(length, zero, zero)
	c.put(zero, entry(laneBand))
	build.VMULPD(head, length, length)
	c.put(head, c.u(0))
	tau = c.load(constant("one", 1))
	if negligible := constant("negligibleSquare", 0x1p-120); c.wide() {
		build.VCMPPD(greater, negligible, square, reg.K1)
		build.VDIVPD_Z(length, tau, reg.K1, tau)
	} else {
		build.VCMPPD(greater, negligible, square, square)
		build.VDIVPD(length, tau, tau)
		build.VANDPD(square, tau, tau)
	}
	c.release(square, length, sign)
	return tau
}

// reflectDiagonal applies v to both sides of the diagonal block, which is L + Lᵀ.
func (c laneChaser) reflectDiagonal() {
	v, held := c.hold(c.v)
	q := make([]vec, laneBand)
	for j := range laneBand {
		entry := c.column(j)
		for i := j; i < laneBand; i++ {
			e := c.load(entry(i))
			c.accumulate(&q[i], v[j], e)
			c.accumulate(&q[j], v[i], e)
			c.release(e)
		}
	}
	tau := c.load(c.tau())
	var dots [2]vec
	for i := range q {
		build.VMULPD(tau, q[i], q[i])
		c.accumulate(&dots[i%2], v[i], q[i])
	}
	half := dots[0]
	build.VMULPD(constant("half", 0.5), tau, tau)
	build.VADDPD(dots[1], half, half)
	build.VMULPD(tau, half, half)
	for i := range q {
		build.VFNMADD231PD(v[i], half, q[i])
	}
	c.release(tau, half, dots[1])
	for j := range laneBand {
		entry := c.column(j)
		for i := j; i < laneBand; i++ {
			e := c.load(entry(i))
			if build.VFNMADD231PD(v[i], q[j], e); i > j {
				build.VFNMADD231PD(v[j], q[i], e)
			}
			c.put(e, entry(i))
		}
	}
	c.release(q...)
	c.release(held...)
}

// reflectBelow applies v to the right of B's other columns and u to their left, and puts u in the place of v.
func (c laneChaser) reflectBelow(tau vec) {
	w, heldW := c.hold(c.w)
	u, heldU := c.hold(c.u)
	for j := 1; j < laneBand; j++ {
		entry, vj := c.column(j), c.load(c.v(j))
		var dots [2]vec
		column := several(laneBand, func(i int) vec {
			e := c.load(entry(laneBand + i))
			build.VFNMADD231PD(w[i], vj, e)
			c.accumulate(&dots[i%2], u[i], e)
			return e
		})
		build.VADDPD(dots[1], dots[0], dots[0])
		build.VMULPD(tau, dots[0], dots[0])
		for i, e := range column {
			build.VFNMADD231PD(u[i], dots[0], e)
			c.put(e, entry(laneBand+i))
		}
		c.release(vj, dots[0], dots[1])
	}
	for i := range u {
		c.put(c.load(u[i]), c.v(i))
	}
	c.put(tau, c.tau())
	c.release(heldW...)
	c.release(heldU...)
}
