package lanczos

import (
	"math/bits"
	"slices"

	"specgrid/spectral/eigen/lanczos/internal/lanes"
	"specgrid/spectral/graph"
)

// product multiplies eight vectors by an adjacency matrix. Its rounding is independent of the order of the edges.
type product interface {
	// load takes the graph and writes its degrees.
	load(g *graph.Graph, degrees []float64)
	// multiply sets sums to A·x. x goes on, with zeros, to a multiple of 64 rows.
	multiply(sums, x []lanes.Row)
	// walks returns the traces of A³ and A⁴, in about walksCost nominal nanoseconds.
	walks(degrees []float64) (three, four float64)
	walksCost(degrees []float64) float64
}

// sparseCost and denseCost are the nominal nanoseconds of one product.
func sparseCost(n, edges int) float64 {
	// An edge costs more as the vectors outgrow the caches.
	return 2 * float64(edges) * min(12, 1+float64(n)/5e4)
}

func denseCost(n int) float64 { return float64(n) * float64(n) / 12 }

// sparse holds sorted neighbour lists.
type sparse struct{ graph.Lists }

func (s *sparse) load(g *graph.Graph, degrees []float64) {
	s.Neighbors = resize(s.Neighbors, 2*len(g.Edges)+lanes.Lookahead)
	s.Load(g)
	for v := range degrees {
		slices.Sort(s.Of(v))
		degrees[v] = float64(len(s.Of(v)))
	}
}

func (s *sparse) multiply(sums, x []lanes.Row) { lanes.Gather(sums, x, s.Start[1:], s.Neighbors) }

// dense holds one bit for each pair of vertices, in tiles of 64 columns.
type dense struct {
	// rows is n rounded up to 64. Bit j of words[t·rows+v] says whether v is joined to 64·t+j.
	rows    int
	words   []uint64
	subsets *[256]lanes.Row
}

func padded(n int) int { return (n + 63) &^ 63 }

func (d *dense) load(g *graph.Graph, degrees []float64) {
	rows := padded(g.N)
	words := resize(d.words, rows*rows/64)
	d.rows, d.words = rows, words
	if d.subsets == nil {
		d.subsets = new([256]lanes.Row)
	}
	for _, e := range g.Edges {
		words[int(e.U>>6)*rows+int(e.V)] |= 1 << (e.U & 63)
	}
	for t := range rows / 64 {
		for u := t; u < rows/64; u++ {
			mirror := words[u*rows+64*t:][:64]
			for i, word := range transposed([64]uint64(words[t*rows+64*u:])) {
				mirror[i] |= word
			}
		}
		for v := range degrees {
			degrees[v] += float64(bits.OnesCount64(words[t*rows+v]))
		}
	}
}

// transposed swaps the off-diagonal halves of a square of bits, then those of its quarters, and so on.
func transposed(square [64]uint64) [64]uint64 {
	for size, mask := 32, uint64(1<<32-1); size > 0; size, mask = size/2, mask^mask<<(size/2) {
		for i := 0; i < 64; i = (i + size + 1) &^ size {
			differ := (square[i]>>size ^ square[i+size]) & mask
			square[i] ^= differ << size
			square[i+size] ^= differ
		}
	}
	return square
}

func (d *dense) multiply(sums, x []lanes.Row) {
	clear(sums)
	for t := range d.rows / 64 {
		lanes.AddTile(sums, d.words[t*d.rows:], (*[64]lanes.Row)(x[64*t:]), d.subsets)
	}
}

// resize returns n zeros, in the storage of buffer if that is large enough.
func resize[T any](buffer []T, n int) []T {
	if cap(buffer) < n {
		return make([]T, n)
	}
	clear(buffer[:n])
	return buffer[:n]
}
