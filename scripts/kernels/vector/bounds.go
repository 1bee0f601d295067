package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// nonzeroBounds leaves the least number of each lane in the first 8 of lanes, and the greatest in the other 8.
// It subtracts 1 from the bits of each number. That keeps their order and turns 0 into a NaN, which loses every comparison.
func (s isa) nonzeroBounds(constants words) {
	bits := func(value uint64) reg.VecVirtual { return s.broadcast(constants.of(value)) }
	s.function("nonzeroBounds", "func(lanes *[16]float64, x []float64)")
	lanes, x := pointer("lanes"), base("x")
	p, minusOne := s.spanOf(length("x")), bits(math.MaxUint64)
	largest := math.Float64bits(math.MaxFloat64)
	var least, greatest [unroll]reg.VecVirtual
	for chain := range unroll {
		least[chain], greatest[chain] = bits(largest), bits(1<<63|largest)
	}
	take := func(v reg.VecVirtual, chain int) {
		VPADDQ(minusOne, v, v)
		VMINPD(least[chain], v, least[chain])
		VMAXPD(greatest[chain], v, greatest[chain])
	}
	p.walk(func(i reg.Register, offset, chain int) { take(s.load(element(x, i).Offset(offset)), chain) },
		func(i reg.Register) { take(p.load(element(x, i)), 1) })
	for chain := 1; chain < unroll; chain++ {
		VMINPD(least[chain], least[0], least[0])
		VMAXPD(greatest[chain], greatest[0], greatest[0])
	}
	one := bits(1)
	for side, bounds := range []reg.VecVirtual{least[0], greatest[0]} {
		VPADDQ(one, bounds, bounds)
		for lane := 0; lane < 8; lane += s.width {
			VMOVUPD(bounds, Mem{Base: lanes, Disp: 8 * (8*side + lane)})
		}
	}
	finish()
}
