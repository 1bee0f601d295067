//go:build unix

package eigen

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/graph"
	"specgrid/spectral/internal/guard"
)

// A call draws its operands, each of the least length that the kernel may touch, and runs one kernel on them.
type call func(k *kernels, draw func(n int) []float64)

// operandsAfter returns all the operands of a call, each of which lay against a guard page.
func operandsAfter(t *testing.T, c call, k *kernels, guardAfter bool) []float64 {
	random := seeded(1)
	var operands [][]float64
	c(k, func(n int) []float64 {
		x := guard.Slice[float64](t, n, guardAfter)
		for i := range x {
			x[i] = random.NormFloat64()
		}
		operands = append(operands, x)
		return x
	})
	return slices.Concat(operands...)
}

func callsOf(count int) map[string]call {
	const ld, step, xStep = 42, 10, 12
	slab := func(kernel func([]float64, int, int, int, []float64, int, []float64), draw func(int) []float64) {
		kernel(draw(7*ld+(count-1)*step+8), ld, step, count, draw((count-1)*xStep+8), xStep, draw(8))
	}
	return map[string]call{
		"dots":     func(k *kernels, draw func(int) []float64) { slab(k.dots, draw) },
		"combine":  func(k *kernels, draw func(int) []float64) { slab(k.combine, draw) },
		"subtract": func(k *kernels, draw func(int) []float64) { slab(k.subtract, draw) },
		"transpose": func(k *kernels, draw func(int) []float64) {
			k.transpose(draw((2*count-1)*tile), 2*tile, draw(count*tile), tile, count)
		},
		"product": func(k *kernels, draw func(int) []float64) {
			k.product(draw(2*count*tile), count*tile, tile, draw((count+7)*tile), 4*tile, tile,
				draw(4*count*tile), 4*tile, count-1, 4, count, draw(1), 64)
		},
		"multiplyStrip": func(k *kernels, draw func(int) []float64) {
			k.multiplyStrip(draw(count*tile), draw((count+1)*tile), draw((count+1)*tile), count, 0, count, draw(1), 64)
			k.multiplyStrip(draw(count*tile), draw(count*tile), draw(count*tile), count-1, 0, count, draw(1), 64)
		},
		"countBelow": func(k *kernels, draw func(int) []float64) {
			rows, points, counts := draw(16*count), draw(probes), make([]int64, probes)
			for i := 1; i < len(rows); i += 2 {
				rows[i] = math.Abs(rows[i])
			}
			k.countBelow(rows, count, points, counts)
			for i, below := range counts {
				points[i] = float64(below)
			}
		},
	}
}

func TestKernelsAgreeWithTheirPlainTwins(t *testing.T) {
	for count := 1; count <= 4; count++ {
		for name, c := range callsOf(count) {
			want := operandsAfter(t, c, plain, true)
			for _, k := range supported[1:] {
				for _, guardAfter := range []bool{true, false} {
					if !floats.EqualApprox(operandsAfter(t, c, k, guardAfter), want, 1e-13) {
						t.Errorf("%s %s differs from plain Go at count %d", k.name, name, count)
					}
				}
			}
		}
	}
}

// The layouts of reflectStep, chase and sweep depend on the kernel, so these are compared by their eigenvalues.
func TestMethodsAgreeWithPlainGo(t *testing.T) {
	for _, n := range []int{2, 7, 8, 9, 16, 17, 33, 70} {
		graphs := everyFamily(n)
		want := spectra(t, &Solver{kernels: plain}, graph.Adjacency, graphs...)
		for name, s := range everyMethod() {
			for i, g := range graphs {
				spectra(t, s, graph.Adjacency, g)
				fence(t, s, i%2 == n%2)
				checkClose(t, fmt.Sprintf("%s, %s, n=%d", name, families[i].name, n), spectra(t, s, graph.Adjacency, g)[0], want[i])
			}
		}
	}
}
