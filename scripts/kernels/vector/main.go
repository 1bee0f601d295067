// Command vector generates the assembly of spectral/vector, of the Lanczos solver with -lanes, and of
// spectral/embedding with -verse. The go:generate lines of those packages run it.
package main

import (
	"flag"

	. "github.com/mmcloughlin/avo/build"

	"specgrid/scripts/kernels/neon"
)

func main() {
	lanes := flag.Bool("lanes", false, "generate the kernels of the Lanczos solver")
	verse := flag.Bool("verse", false, "generate the kernels of the embedding")
	sets := []isa{{"AVX2", 4}, {"AVX512", 8}}
	if neon.Selected() {
		sets = []isa{{"NEON", 2}}
	}
	ConstraintExpr("!purego")
	constants, numbers := quads{}, words{}
	for _, s := range sets {
		switch {
		case *lanes:
			s.gather()
			s.addTile()
			s.advance()
			s.orthogonalize()
			s.overlaps()
			s.countMembers()
			s.addCounts()
			s.addShared()
			if s.width < 8 {
				s.rotate()
			}
		case *verse:
			s.descend(constants)
			s.sweep()
		default:
			s.rows("dotRows", product)
			s.rows("l1Rows", distance)
			s.blockL1()
			s.addBlend()
			s.multiply()
			s.nonzeroBounds(numbers)
			s.log(numbers)
		}
	}
	Generate()
}
