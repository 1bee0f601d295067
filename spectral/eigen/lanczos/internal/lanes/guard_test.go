//go:build unix

package lanes

import (
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/internal/guard"
)

type kernels struct {
	gather        func(sums, x []Row, ends []int, neighbors []int32)
	addTile       func(sums []Row, words []uint64, x *[64]Row, subsets *[256]Row)
	advance       func(dot *Row, y, x, sums []Row, diagonal, link, mass []float64, scale, carry *Row)
	orthogonalize func(square *Row, y, x []Row, mass []float64, amount *Row)
	overlaps      func(out *[Count]Row, x, z []Row)
}

// results runs every kernel on n rows, with each operand against a guard page, and returns all the rows.
func (k kernels) results(t *testing.T, n int, atEnd bool) (all []float64) {
	random := rand.New(rand.NewPCG(5, uint64(n)))
	rows := func(n int) []Row {
		drawn := guard.Slice[Row](t, n, atEnd)
		copy(drawn, randomRows(random, n))
		return drawn
	}
	numbers, words := guard.Slice[float64](t, n, atEnd), guard.Slice[uint64](t, n, atEnd)
	ends, neighbors := guard.Slice[int](t, n, atEnd), guard.Slice[int32](t, n*(n+1)/2+Lookahead, atEnd)
	for v := range n {
		numbers[v], words[v], ends[v] = random.NormFloat64(), random.Uint64(), (v+1)*(v+2)/2
	}
	for i := range neighbors {
		neighbors[i] = int32(random.IntN(n))
	}
	sums, y, dot, square, out := rows(n), rows(n), rows(1), rows(1), rows(Count)
	clear(dot)
	clear(square)
	clear(out)
	k.gather(sums, rows(n), ends, neighbors)
	k.addTile(sums, words, (*[64]Row)(rows(64)), (*[256]Row)(rows(256)))
	k.advance(&dot[0], y, rows(n), sums, numbers, numbers, numbers, &rows(1)[0], &rows(1)[0])
	k.orthogonalize(&square[0], y, rows(n), numbers, &rows(1)[0])
	k.overlaps((*[Count]Row)(out), y, rows(n))
	for _, result := range [][]Row{sums, y, dot, square, out} {
		for _, row := range result {
			all = append(all, row[:]...)
		}
	}
	return all
}

func TestKernelsAgreeWithTheirPlainTwins(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for n := 1; n < 10; n++ {
			want := kernels{gatherGo, addTileGo, advanceGo, orthogonalizeGo, overlapsGo}.results(t, n, true)
			for _, atEnd := range []bool{true, false} {
				got := kernels{gather, addTile, advance, orthogonalize, overlaps}.results(t, n, atEnd)
				if !floats.EqualApprox(got, want, 1e-12) {
					t.Errorf("the results for %d rows differ from plain Go's", n)
				}
			}
		}
	})
}

func TestCommonBitsWithGuardPages(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(6, 7))
		for n := range 70 {
			x, z := guard.Slice[Words](t, n, n%2 == 0), guard.Slice[Words](t, n, n%2 == 0)
			var want [Count]Words
			for k := range n {
				// The first sets are full, for the largest counts.
				x[k][0], z[k][0] = 1<<64-1, 1<<64-1
				for i := 1; i < Count; i++ {
					x[k][i], z[k][i] = random.Uint64(), random.Uint64()
				}
				for i := range Count * Count * 64 {
					want[i%8][i/8%8] += (x[k][i%8] & z[k][i/8%8]) >> (i / 64) & 1
				}
			}
			if got := CommonBits(x, z); got != want {
				t.Fatalf("%d words: got %v, want %v", n, got, want)
			}
		}
	})
}
