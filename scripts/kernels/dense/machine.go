package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"specgrid/scripts/kernels/neon"
)

type (
	vec = reg.VecPhysical
	mem = operand.Mem
)

// greater is a predicate of VCMPPD.
const greater = operand.U8(0x1e)

// machine emits the same operations for any vector width. It hands out physical vector registers,
// because avo's allocator may pick Y16 and above, which AVX2 lacks.
type machine struct {
	suffix string
	// width is the float64s in a register, and side the rows and columns of a matrix that are worked on together.
	width, side, registers int
	free                   []vec
	// pairs holds the loads of which one factor is yet to be taken, and shared those of which none is released.
	pairs  map[mem]vec
	shared map[vec]bool
	labels int
}

func (m *machine) wide() bool { return m.width == 8 }
func (m *machine) neon() bool { return m.width == 2 }

func (m *machine) begin(name, signature string) {
	build.TEXT(name+m.suffix, build.NOSPLIT, signature)
	build.Pragma("noescape")
	m.free, m.labels = nil, 0
	m.pairs, m.shared = map[mem]vec{}, map[vec]bool{}
	spec := map[int]reg.Spec{2: reg.S128, 4: reg.S256, 8: reg.S512}[m.width]
	for i := range m.registers {
		m.free = append(m.free, reg.Vector.Lookup(reg.Index(i), spec).(vec))
	}
}

func (m *machine) end() {
	if len(m.pairs) > 0 {
		panic("a pair of factors was only half taken")
	}
	build.VZEROUPPER()
	build.RET()
}

func (m *machine) take() vec {
	v := m.free[0]
	m.free = m.free[1:]
	return v
}

func (m *machine) release(vs ...vec) {
	for _, v := range slices.Backward(vs) {
		if lane, ok := v.(neon.Lane); ok {
			v = lane.VecPhysical
		}
		if !m.shared[v] {
			m.free = slices.Insert(m.free, 0, v)
		}
		delete(m.shared, v)
	}
}

func (m *machine) label() string {
	m.labels++
	return fmt.Sprintf("l%d", m.labels)
}

// repeat runs body count times. The count is at least 1.
func (m *machine) repeat(count operand.Op, body func()) {
	left, top := copyOf(count), m.label()
	build.Label(top)
	body()
	build.DECQ(left)
	build.JNZ(operand.LabelRef(top))
}

func pointer(name string) reg.Register { return build.Load(build.Param(name).Base(), build.GP64()) }
func integer(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// stride loads a parameter that counts float64s, as bytes.
func stride(name string) reg.Register {
	r := integer(name)
	build.SHLQ(operand.U8(3), r)
	return r
}

// argument is the stack slot of a parameter.
func argument(name string) mem {
	slot, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	return slot.Addr
}

func copyOf(source operand.Op) reg.Register {
	r := build.GP64()
	build.MOVQ(source, r)
	return r
}

func at(base reg.Register, index int) mem { return mem{Base: base, Disp: 8 * index} }
func advance(r reg.Register, count int)   { build.ADDQ(operand.I32(8*count), r) }

// skip advances r by a parameter that counts float64s.
func skip(r reg.Register, name string) {
	build.LEAQ(mem{Base: r, Index: integer(name), Scale: 8}, r)
}

var tables = map[string]mem{}

// table returns read-only numbers, written once for all kernels.
func table(name string, values ...float64) mem {
	if _, ok := tables[name]; !ok {
		tables[name] = build.GLOBL(name, build.RODATA|build.NOPTR)
		for i, v := range values {
			build.DATA(8*i, operand.U64(math.Float64bits(v)))
		}
	}
	return tables[name]
}

func constant(name string, value float64) mem {
	return table(name, slices.Repeat([]float64{value}, 8)...)
}

func signBit() mem { return constant("signBit", math.Copysign(0, -1)) }

func (m *machine) zero() vec {
	v := m.take()
	build.VXORPD(v, v, v)
	return v
}

func (m *machine) load(source operand.Op) vec {
	v := m.take()
	build.VMOVUPD(source, v)
	return v
}

func (m *machine) splat(source operand.Op) vec {
	v := m.take()
	m.broadcast(source, v)
	return v
}

func (m *machine) broadcast(source operand.Op, v vec) {
	if m.neon() {
		build.VMOVDDUP(source, v)
	} else {
		build.VBROADCASTSD(source, v)
	}
}

func (m *machine) times(a operand.Op, b vec) vec {
	v := m.take()
	build.VMULPD(a, b, v)
	return v
}

// put stores v and releases it.
func (m *machine) put(v vec, target mem) {
	build.VMOVUPD(v, target)
	m.release(v)
}

func several(count int, one func(i int) vec) []vec {
	vs := make([]vec, count)
	for i := range vs {
		vs[i] = one(i)
	}
	return vs
}

func (m *machine) zeros(count int) []vec { return several(count, func(int) vec { return m.zero() }) }

// addScaled is sum += factor·x, where factor is a register or one number in memory.
func (m *machine) addScaled(factor operand.Op, x, sum vec) {
	m.scaled(build.VFMADD231PD, build.VFMADD231PD_BCST, factor, x, sum)
}

// subScaled is sum −= factor·x.
func (m *machine) subScaled(factor operand.Op, x, sum vec) {
	m.scaled(build.VFNMADD231PD, build.VFNMADD231PD_BCST, factor, x, sum)
}

func (m *machine) scaled(plain, embedded func(...operand.Op), factor operand.Op, x, sum vec) {
	switch {
	case !operand.IsMem(factor):
		plain(factor, x, sum)
	case m.wide():
		embedded(factor, x, sum)
	default:
		f := m.factor(factor)
		plain(f, x, sum)
		m.release(f)
	}
}

// coarsen mirrors the Go function of that name.
func coarsen(v vec) {
	grain := constant("grain", 0x1p-150)
	build.VADDPD(grain, v, v)
	build.VSUBPD(grain, v, v)
}

// unzip is one level of a transposition: even gets the even parts of x and y, and x the odd parts.
func (m *machine) unzip(level int, x, y vec) (even, odd vec) {
	even = m.take()
	switch {
	case level == 0:
		build.VUNPCKLPD(y, x, even)
		build.VUNPCKHPD(y, x, x)
	case m.wide():
		build.VSHUFF64X2(operand.U8(0x88), y, x, even)
		build.VSHUFF64X2(operand.U8(0xdd), y, x, x)
	default:
		build.VPERM2F128(operand.U8(0x20), y, x, even)
		build.VPERM2F128(operand.U8(0x31), y, x, x)
	}
	m.release(y)
	return even, x
}

// totals consumes a register for each lane and returns their totals, lane by lane.
func (m *machine) totals(vs []vec) vec {
	if m.neon() {
		build.VHADDPD(vs[1], vs[0], vs[0])
		m.release(vs[1])
		return vs[0]
	}
	for level := 0; len(vs) > 1; level++ {
		vs = several(len(vs)/2, func(i int) vec {
			even, odd := m.unzip(level, vs[2*i], vs[2*i+1])
			build.VADDPD(even, odd, odd)
			m.release(even)
			return odd
		})
	}
	return vs[0]
}

// total leaves the sum of v's lanes in every lane.
func (m *machine) total(v vec) {
	if m.neon() {
		build.VHADDPD(v, v, v)
		return
	}
	t := m.take()
	if m.wide() {
		build.VSHUFF64X2(operand.U8(0x4e), v, v, t)
		build.VADDPD(t, v, v)
		build.VSHUFF64X2(operand.U8(0xb1), v, v, t)
	} else {
		build.VPERM2F128(operand.U8(1), v, v, t)
	}
	build.VADDPD(t, v, v)
	build.VPERMILPD(operand.U8(0x55), v, t)
	build.VADDPD(t, v, v)
	m.release(t)
}
