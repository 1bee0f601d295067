package main

import (
	"fmt"
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// words holds each constant of the kernel as eight bytes.
type words map[uint64]Mem

func (w words) of(value uint64) Mem {
	if _, ok := w[value]; !ok {
		w[value] = GLOBL(fmt.Sprint("word", len(w)), RODATA|NOPTR)
		DATA(0, U64(value))
	}
	return w[value]
}

// log splits x into m·2^e with m in [√½, √2), and sums the Taylor series of ln m = 2·atanh((m−1)/(m+1)).
func (s isa) log(constants words) {
	const (
		lowestMantissa = 0x3fe6a09e667f3bcd
		terms          = 10
	)
	s.function("log", "func(x []float64)")
	x, n := base("x"), length("x")
	bits := func(value uint64) reg.VecVirtual { return s.broadcast(constants.of(value)) }
	number := func(value float64) reg.VecVirtual { return bits(math.Float64bits(value)) }
	shift, fraction, lowest := bits(math.Float64bits(1)-lowestMantissa), bits(1<<52-1), bits(lowestMantissa)
	whole, bias, one, ln2 := number(1<<52), number(1<<52+1023), number(1), number(math.Ln2)
	logOf := func(m reg.VecVirtual) reg.VecVirtual {
		e, z := s.vector(), s.vector()
		VPADDQ(shift, m, m)
		VPSRLQ(Imm(52), m, e)
		VORPD(whole, e, e)
		VSUBPD(bias, e, e)
		VANDPD(fraction, m, m)
		VPADDQ(lowest, m, m)
		VADDPD(one, m, z)
		VSUBPD(one, m, m)
		VDIVPD(z, m, m)
		VMULPD(m, m, z)
		series := number(2.0 / (2*terms - 1))
		for k := terms - 2; k >= 0; k-- {
			sum := number(2 / float64(2*k+1))
			VFMADD231PD(series, z, sum)
			series = sum
		}
		VMULPD(series, m, m)
		VFMADD231PD(e, ln2, m)
		return m
	}
	t, i := s.tailOf(n), counter()
	loop("whole", i, roundDown(n, s.width), s.width, func() { VMOVUPD(logOf(s.load(element(x, i))), element(x, i)) })
	CMPQ(i, n)
	JGE(LabelRef("done"))
	t.store(logOf(t.load(element(x, i))), element(x, i))
	Label("done")
	finish()
}
