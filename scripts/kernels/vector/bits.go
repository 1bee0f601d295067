package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"specgrid/scripts/kernels/neon"
)

// commonBits counts by the word with AVX-512, and otherwise by the byte.
func (s isa) commonBits() {
	s.function("commonBits", "func(out *[8][8]uint64, x, z [][8]uint64)")
	var nibble, table reg.VecVirtual
	var constants Mem
	if s.width == 4 {
		// Byte i of the first two words is the number of bits in i. The third is a mask.
		constants = GLOBL("nibbles", RODATA|NOPTR)
		for i, word := range []U64{0x0302020102010100, 0x0403030203020201, 0x0f0f0f0f0f0f0f0f} {
			DATA(8*i, word)
		}
	}
	held := max(4, s.width)
	for first := 0; first < 8; first += held {
		if s.width == 4 {
			nibble, table = s.broadcast(constants.Offset(16)), s.vector()
			VBROADCASTF128(constants, table)
		}
		x, z := base("x"), base("z")
		var sums []row
		for range held {
			sums = append(sums, s.zeroRow())
		}
		loop(fmt.Sprint("from_", first), counter(), length("x"), 1, func() {
			pieces := []row{s.loadRow(Mem{Base: z})}
			if s.width == 4 {
				pieces = s.nibbles(pieces[0], nibble)
			}
			for lane, sum := range sums {
				word := s.broadcast(Mem{Base: x, Disp: 8 * (first + lane)})
				for i, piece := range pieces {
					if i > 0 {
						VPSRLQ(Imm(4), word, word)
					}
					for part := range sum {
						common := s.vector()
						VANDPD(word, piece[part], common)
						s.countBits(common, table)
						VPADDQ(common, sum[part], sum[part])
					}
				}
			}
			ADDQ(Imm(rowBytes), x)
			ADDQ(Imm(rowBytes), z)
		})
		out := pointer("out")
		for lane, sum := range sums {
			target := Mem{Base: out, Disp: rowBytes * (first + lane)}
			for part, v := range sum {
				s.addBytes(v)
				VPADDQ(sum.at(target, part), v, v)
			}
			sum.store(target)
		}
	}
	finish()
}

// nibbles returns the low and the high half of each byte, and overwrites r.
func (s isa) nibbles(r row, mask reg.Register) []row {
	var high row
	for part, low := range r {
		high = append(high, s.vector())
		VPSRLQ(Imm(4), low, high[part])
		VANDPD(mask, high[part], high[part])
		VANDPD(mask, low, low)
	}
	return []row{r, high}
}

func (s isa) countBits(v, table reg.Register) {
	switch s.width {
	case 8:
		VPOPCNTQ(v, v)
	case 4:
		VPSHUFB(v, table, v)
	default:
		neon.CountBits(v)
	}
}

// addBytes turns counts by the byte into counts by the word.
func (s isa) addBytes(v reg.Register) {
	switch s.width {
	case 4:
		VPSADBW(s.zero(), v, v)
	case 2:
		neon.AddBytes(v)
	}
}
