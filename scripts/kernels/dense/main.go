// Command dense writes the AVX-512 and AVX2 kernels of spectral/eigen, or with -neon the NEON ones.
// The contract of each kernel is stated at its plain Go twin in that package.
package main

import (
	"github.com/mmcloughlin/avo/build"

	"specgrid/scripts/kernels/neon"
)

func main() {
	build.ConstraintExpr("!purego")
	machines := []*machine{{suffix: "AVX512", width: 8, side: 8, registers: 32}, {suffix: "AVX2", width: 4, side: 4, registers: 16}}
	if neon.Selected() {
		machines = []*machine{{suffix: "NEON", width: 2, side: 8, registers: neon.Registers}}
	}
	for _, m := range machines {
		m.reflectStep()
		m.product()
		m.multiplyStrip()
		m.transpose()
		m.dots()
		m.combine()
		m.subtract()
		m.chaseLanes()
		m.chase(16)
		if m.wide() {
			m.chase(32)
			m.sweep(16)
			m.sweep(32)
		} else {
			m.sweep(8)
		}
		m.countBelow()
	}
	build.Generate()
}
