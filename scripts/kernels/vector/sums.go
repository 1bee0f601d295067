package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"specgrid/scripts/kernels/neon"
)

// term adds a function of x and y to sum, and may overwrite y. It is zero where both are.
type term func(x, y, sum reg.VecVirtual)

func product(isa) term {
	return func(x, y, sum reg.VecVirtual) { VFMADD231PD(x, y, sum) }
}

func distance(s isa) term {
	if s.neon() {
		return func(x, y, sum reg.VecVirtual) {
			neon.AbsoluteDifference(x, y, y)
			VADDPD(y, sum, sum)
		}
	}
	bits, scalar := GP64(), XMM()
	MOVQ(U64(1<<63-1), bits)
	VMOVQ(bits, scalar)
	magnitude := s.broadcast(scalar)
	return func(x, y, sum reg.VecVirtual) {
		VSUBPD(x, y, y)
		VANDPD(magnitude, y, y)
		VADDPD(y, sum, sum)
	}
}

const unroll = 4

// span walks n elements: unroll vectors at a time, then single vectors, then the tail.
type span struct {
	tail
	n, unrolled, whole reg.Register
}

func (s isa) spanOf(n reg.Register) span {
	return span{s.tailOf(n), n, roundDown(n, unroll*s.width), roundDown(n, s.width)}
}

// walk calls full with the index register, an offset in bytes from it, and which of unroll chains to use.
func (p span) walk(full func(i reg.Register, offset, chain int), last func(i reg.Register)) {
	i := counter()
	loop("unrolled", i, p.unrolled, unroll*p.width, func() {
		for chain := range unroll {
			full(i, 8*p.width*chain, chain)
		}
	})
	loop("single", i, p.whole, p.width, func() { full(i, 0, 0) })
	CMPQ(i, p.n)
	JGE(LabelRef("walked"))
	last(i)
	Label("walked")
}

func (s isa) chains() [unroll]reg.VecVirtual {
	return [unroll]reg.VecVirtual{s.zero(), s.zero(), s.zero(), s.zero()}
}

// total adds up every element of the chains.
func (s isa) total(chains [unroll]reg.VecVirtual) reg.Register {
	sum, upper := chains[0], YMM()
	VADDPD(chains[1], sum, sum)
	VADDPD(chains[3], chains[2], chains[2])
	VADDPD(chains[2], sum, sum)
	if s.width == 8 {
		VEXTRACTF64X4(Imm(1), sum, upper)
		VADDPD(upper, sum.AsY(), sum.AsY())
	}
	if s.width >= 4 {
		VEXTRACTF128(Imm(1), sum.AsY(), upper.AsX())
		VADDPD(upper.AsX(), sum.AsX(), sum.AsX())
	}
	VUNPCKHPD(sum.AsX(), sum.AsX(), upper.AsX())
	VADDSD(upper.AsX(), sum.AsX(), sum.AsX())
	return sum.AsX()
}

func (s isa) rows(name string, newTerm func(isa) term) {
	s.function(name, "func(out, x, rows []float64)")
	out, x, row := base("out"), base("x"), base("rows")
	p, add, r := s.spanOf(length("x")), newTerm(s), counter()
	loop("row", r, length("out"), 1, func() {
		sums := s.chains()
		p.walk(func(i reg.Register, offset, chain int) {
			add(s.load(element(x, i).Offset(offset)), s.load(element(row, i).Offset(offset)), sums[chain])
		}, func(i reg.Register) {
			add(p.load(element(x, i)), p.load(element(row, i)), sums[1])
		})
		VMOVSD(s.total(sums), element(out, r))
		LEAQ(element(row, p.n), row)
	})
	finish()
}

func (s isa) blockL1() {
	s.function("blockL1", "func(x, y []float64, m int) float64")
	x, block := base("x"), base("y")
	p, add, sums, r := s.spanOf(Load(Param("m"), GP64())), distance(s), s.chains(), counter()
	loop("block", r, length("x"), 1, func() {
		value := s.broadcast(element(x, r))
		p.walk(func(i reg.Register, offset, chain int) {
			add(value, s.load(element(block, i).Offset(offset)), sums[chain])
		}, func(i reg.Register) {
			add(p.keep(value), p.load(element(block, i)), sums[1])
		})
		LEAQ(element(block, p.n), block)
	})
	total := s.total(sums)
	VZEROUPPER()
	Store(total, ReturnIndex(0))
	RET()
}

func (s isa) addBlend() {
	s.function("addBlend", "func(dst, a, b []float64, wa, wb float64)")
	dst, a, b := base("dst"), base("a"), base("b")
	scalarA, scalarB := Load(Param("wa"), XMM()), Load(Param("wb"), XMM())
	wa, wb := s.broadcast(scalarA), s.broadcast(scalarB)
	p := s.spanOf(length("dst"))
	p.walk(func(i reg.Register, offset, _ int) {
		sum := s.load(element(dst, i).Offset(offset))
		VFMADD231PD(element(a, i).Offset(offset), wa, sum)
		VFMADD231PD(element(b, i).Offset(offset), wb, sum)
		VMOVUPD(sum, element(dst, i).Offset(offset))
	}, func(i reg.Register) {
		sum := p.load(element(dst, i))
		VFMADD231PD(p.load(element(a, i)), wa, sum)
		VFMADD231PD(p.load(element(b, i)), wb, sum)
		p.store(sum, element(dst, i))
	})
	finish()
}
