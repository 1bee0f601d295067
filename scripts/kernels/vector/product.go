package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The size of vector.Tile.
const tileRows, tileColumns = 4, 32

// multiply takes a strip of the tile's columns at a time, as wide as the registers allow.
func (s isa) multiply() {
	s.function("multiply", fmt.Sprintf("func(out *[%d][%d]float64, a []float64, b [][%[2]d]float64)", tileRows, tileColumns))
	out, depth := pointer("out"), length("b")
	rows := [tileRows]reg.Register{base("a")}
	for r := 1; r < tileRows; r++ {
		rows[r] = GP64()
		LEAQ(element(rows[r-1], depth), rows[r])
	}
	vectors := 4
	if s.width == 4 {
		vectors = 2
	}
	for first := 0; first < tileColumns; first += vectors * s.width {
		var sums [tileRows][]reg.VecVirtual
		for r := range sums {
			for range vectors {
				sums[r] = append(sums[r], s.zero())
			}
		}
		b, k := base("b"), counter()
		loop(fmt.Sprint("strip", first), k, depth, 1, func() {
			var strip []reg.VecVirtual
			for v := range vectors {
				strip = append(strip, s.load(Mem{Base: b, Disp: 8 * (first + v*s.width)}))
			}
			for r, row := range rows {
				factor := s.broadcast(element(row, k))
				for v, sum := range sums[r] {
					VFMADD231PD(strip[v], factor, sum)
				}
			}
			ADDQ(I32(8*tileColumns), b)
		})
		for r := range sums {
			for v, sum := range sums[r] {
				VMOVUPD(sum, Mem{Base: out, Disp: 8 * (r*tileColumns + first + v*s.width)})
			}
		}
	}
	finish()
}
