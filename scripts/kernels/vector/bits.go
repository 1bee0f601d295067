package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"specgrid/scripts/kernels/neon"
)

// These are lanes.Digits and lanes.Batch.
const digits, batch = 14, 32

// addBits adds two or three vectors bit by bit. The sum replaces the last, and the others are overwritten.
func (s isa) addBits(terms []reg.VecVirtual) (sum, carry reg.VecVirtual) {
	a, b, sum, carry := terms[0], terms[1], terms[len(terms)-1], s.vector()
	switch {
	case len(terms) == 2:
		VANDPD(a, sum, carry)
		VXORPD(a, sum, sum)
	case s.width == 8:
		// The carry is a where a and b agree, and elsewhere the opposite of the sum.
		carry = a
		VPTERNLOGQ(Imm(0x96), a, b, sum)
		VPTERNLOGQ(Imm(0xd4), sum, b, carry)
	case s.neon():
		carry = a
		VXORPD(a, b, b)
		VBLENDVPD(b, sum, carry, carry)
		VXORPD(b, sum, sum)
	default:
		VANDPD(a, b, carry)
		VXORPD(a, b, b)
		VANDPD(b, sum, a)
		VORPD(a, carry, carry)
		VXORPD(b, sum, sum)
	}
	return sum, carry
}

// countMembers is a tree of carry-save adders. The stored digits join it last, so that batches can overlap in time.
func (s isa) countMembers() {
	s.function("countMembers", "func(counts *[14][8]uint64, sets [][8]uint64, chosen []uint16)")
	counts, sets, chosen, next := pointer("counts"), base("sets"), base("chosen"), counter()
	// Only AVX-512 has the registers to hold the digits from batch to batch.
	var held []reg.VecVirtual
	stored := func(digit int) Mem { return Mem{Base: counts, Disp: digit * rowBytes} }
	for digit := range digits {
		if s.width == 8 {
			held = append(held, s.zero())
		} else {
			s.zeroRow().store(stored(digit))
		}
	}
	loop("batch", next, length("chosen"), batch, func() {
		indices, four := Mem{Base: chosen, Index: next, Scale: 2}, GP64()
		PREFETCHT0(indices.Offset(1024))
		s.eachPart([]reg.Register{counts, sets}, func() {
			var waiting [digits + 1][]reg.VecVirtual
			var reduce func(digit, terms int)
			reduce = func(digit, terms int) {
				if len(waiting[digit]) == terms {
					sum, carry := s.addBits(waiting[digit])
					waiting[digit], waiting[digit+1] = []reg.VecVirtual{sum}, append(waiting[digit+1], carry)
					reduce(digit+1, 3)
				}
			}
			for i := range batch {
				if i%4 == 0 {
					MOVQ(indices.Offset(2*i), four)
				}
				offset := GP64()
				RORXQ(Imm(uint64(16*i-6)&63), four, offset)
				ANDL(U32(0xffff*rowBytes), offset.As32())
				waiting[0] = append(waiting[0], s.load(Mem{Base: sets, Index: offset, Scale: 1}))
				reduce(0, 3)
			}
			for digit := range digits {
				if held != nil {
					waiting[digit] = append(waiting[digit], held[digit])
					reduce(digit, len(waiting[digit]))
					continue
				}
				waiting[digit] = append(waiting[digit], s.load(stored(digit)))
				reduce(digit, len(waiting[digit]))
				VMOVUPD(waiting[digit][0], stored(digit))
			}
		})
	})
	for digit, v := range held {
		VMOVUPD(v, stored(digit))
	}
	finish()
}

// eachPart runs body for each register's worth of a row, and moves the cursors along it and then back.
func (s isa) eachPart(cursors []reg.Register, body func()) {
	if s.width == 8 {
		body()
		return
	}
	left := GP64()
	MOVQ(U32(8/s.width), left)
	Label("part")
	body()
	for _, cursor := range cursors {
		ADDQ(Imm(uint64(8*s.width)), cursor)
	}
	DECQ(left)
	JNZ(LabelRef("part"))
	for _, cursor := range cursors {
		SUBQ(Imm(rowBytes), cursor)
	}
}

func (s isa) addCounts() {
	s.function("addCounts", "func(counts, more *[14][8]uint64)")
	counts, more := pointer("counts"), pointer("more")
	s.eachPart([]reg.Register{counts, more}, func() {
		var carries []reg.VecVirtual
		for offset := 0; offset < digits*rowBytes; offset += rowBytes {
			stored := Mem{Base: counts, Disp: offset}
			sum, carry := s.addBits(append(carries, s.load(stored), s.load(Mem{Base: more, Disp: offset})))
			VMOVUPD(sum, stored)
			carries = []reg.VecVirtual{carry}
		}
	})
	finish()
}

func (s isa) addShared() {
	s.function("addShared", "func(totals, sets [][8]uint64)")
	totals, own, countBits := base("totals"), base("sets"), s.bitCounter()
	eachRow("sets", func(i reg.Register) {
		set, other, end := s.loadRow(Mem{Base: own}), base("sets"), GP64()
		LEAQ(Mem{Base: i, Disp: 1}, end)
		loop("other", counter(), end, 1, func() {
			shared := s.loadRow(Mem{Base: other})
			for part, v := range shared {
				VANDPD(set[part], v, v)
				countBits(v)
				VPADDQ(shared.at(Mem{Base: totals}, part), v, v)
			}
			shared.store(Mem{Base: totals})
			ADDQ(Imm(rowBytes), other)
			ADDQ(Imm(rowBytes), totals)
		})
	}, own)
	finish()
}

// bitCounter returns what replaces each word of a vector by the number of its bits.
func (s isa) bitCounter() func(v reg.Register) {
	switch s.width {
	case 8:
		return func(v reg.Register) { VPOPCNTQ(v, v) }
	case 2:
		return func(v reg.Register) {
			neon.CountBits(v)
			neon.AddBytes(v)
		}
	}
	// Byte i of the first two words is the number of bits in i. The third is a mask.
	constants := GLOBL("nibbles", RODATA|NOPTR)
	for i, word := range []U64{0x0302020102010100, 0x0403030203020201, 0x0f0f0f0f0f0f0f0f} {
		DATA(8*i, word)
	}
	mask, table, zero := s.broadcast(constants.Offset(16)), s.vector(), s.zero()
	VBROADCASTF128(constants, table)
	return func(v reg.Register) {
		high := s.vector()
		VPSRLQ(Imm(4), v, high)
		for _, nibbles := range []reg.Register{v, high} {
			VANDPD(mask, nibbles, nibbles)
			VPSHUFB(nibbles, table, nibbles)
		}
		VPADDB(high, v, v)
		VPSADBW(zero, v, v)
	}
}
