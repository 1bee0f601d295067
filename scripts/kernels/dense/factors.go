package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"

	"specgrid/scripts/kernels/neon"
)

// factor loads a number that will only multiply. NEON multiplies by one lane, and so need not fill the register.
func (m *machine) factor(source operand.Op) vec {
	if !m.neon() {
		return m.splat(source)
	}
	v := m.take()
	build.VMOVSD(source, v)
	return neon.Lane{VecPhysical: v}
}

// pairedFactor is factor for a caller that takes both numbers of each pair, which NEON loads together.
func (m *machine) pairedFactor(source mem) vec {
	if !m.neon() {
		return m.splat(source)
	}
	lane := source.Disp / 8 % 2
	pair := source.Offset(-8 * lane)
	v, loaded := m.pairs[pair]
	if loaded {
		delete(m.pairs, pair)
	} else {
		v = m.load(pair)
		m.pairs[pair], m.shared[v] = v, true
	}
	return neon.Lane{VecPhysical: v, Number: lane}
}

// factors keeps numbers in registers until only spare are free, and leaves the rest in memory.
func (m *machine) factors(spare int, sources []mem) (factors []operand.Op, held []vec) {
	for _, source := range sources {
		if len(m.free) <= spare {
			factors = append(factors, source)
			continue
		}
		v := m.pairedFactor(source)
		factors, held = append(factors, v), append(held, v)
	}
	return factors, held
}
