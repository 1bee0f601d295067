//go:build unix

package eigen

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"specgrid/spectral/graph"
	"specgrid/spectral/internal/guard"
)

// fence moves every buffer that a kernel sees into guarded storage of exactly the length in use. Apart from
// the one that holds constants they are filled with NaN, which would spread from any number read before it is set.
func fence(t *testing.T, s *Solver, after bool) {
	b, p, bisection := &s.block, &s.block.panels, &s.queue.bisection
	for _, buffer := range []*[]float64{
		&b.entries, &b.work, &b.band.own, &b.band.states, &b.halves.vectors, &s.queue.rows,
		&p.pending, &p.next, &p.vRows, &p.yRows, &p.small, &bisection.rows, &bisection.points,
	} {
		if len(*buffer) == 0 {
			continue
		}
		moved := guard.Slice[float64](t, len(*buffer), after)
		for i := range moved {
			moved[i] = math.NaN()
		}
		if buffer == &b.work {
			copy(moved[atOnes:], b.work[atOnes:])
		}
		*buffer = moved
	}
}

func TestKernelsStayInsideTheirBuffers(t *testing.T) {
	for _, f := range families {
		if !slices.Contains([]string{"dense", "ring", "band", "bipartite"}, f.name) {
			continue
		}
		for _, n := range []int{3, 8, 9, 16, 17, 31, 48, 129, 192, 257, 520} {
			g := f.make(n, seeded(n))
			t.Run(fmt.Sprint(f.name, n), func(t *testing.T) {
				for name, s := range everyMethod() {
					if s.kernels.name == plain.name && n > 200 {
						continue
					}
					want := spectra(t, s, graph.Adjacency, g)[0]
					for _, after := range []bool{true, false} {
						fence(t, s, after)
						if !identical(spectra(t, s, graph.Adjacency, g)[0], want) {
							t.Errorf("%s: stale storage changed the spectrum", name)
						}
					}
				}
			})
		}
	}
}
