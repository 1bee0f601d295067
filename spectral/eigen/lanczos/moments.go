package lanczos

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/eigen/lanczos/internal/lanes"
	"specgrid/spectral/graph"
	"specgrid/spectral/vector"
)

// moments holds the sums of the powers of some eigenvalues, from the zeroth to the second or the fourth.
type moments []float64

// traces returns the exact moments of the whole spectrum, up to the second. It overwrites the Lanczos vectors.
func (r *recurrence) traces() moments {
	if r.product == &r.weighted {
		square := vector.Dot(r.diagonal, r.diagonal) + r.weighted.traceOfSquare(r.link)
		return moments{float64(r.n), floats.Sum(r.diagonal), square}
	}
	r.clearVectors()
	for v, link := range r.link {
		r.current[v][0] = link
	}
	r.multiply(r.sums, r.current)
	m := moments{float64(r.n), 0, 0}
	for v, diagonal := range r.diagonal {
		m[1] += diagonal
		m[2] += diagonal*diagonal + r.link[v]*r.sums[v][0]
	}
	return m
}

// momentsLimit is the size up to which an unweighted graph gets four exact moments whatever they cost.
// With two, the fits of a dense graph are biased by more than their sd.
const momentsLimit = 10_000

// extend appends the third and fourth moments of an adjacency matrix, if it is within momentsLimit or the budget pays for them.
func (o *operator) extend(m moments, budget float64) moments {
	cost, small := o.walksCost(o.degrees), o.n <= momentsLimit && o.product != &o.weighted
	if o.matrix != graph.Adjacency || (cost > budget && !small) {
		return m
	}
	walks := o.walks
	if small && o.product == &o.sparse && cost > bitWalksCost(o.n) {
		walks = o.sparse.bits(o.n).walks
	}
	three, four := walks(o.degrees)
	return append(m, three, four)
}

func (m moments) without(lists ...[]float64) moments {
	m = slices.Clone(m)
	for _, x := range slices.Concat(lists...) {
		power := 1.0
		for k := range m {
			m[k] -= power
			power *= x
		}
	}
	return m
}

func (m moments) count() float64    { return m[0] }
func (m moments) mean() float64     { return m[1] / m[0] }
func (m moments) variance() float64 { return m[2]/m[0] - m.mean()*m.mean() }

// jacobi returns the rows of the Jacobi matrix that the moments settle.
func (m moments) jacobi() jacobi {
	mean, variance := m.mean(), m.variance()
	if len(m) == 3 {
		return jacobi{[]float64{mean}, []float64{math.Sqrt(variance)}}
	}
	third := m[3]/m[0] - mean*(3*variance+mean*mean)
	fourth := m[4]/m[0] - mean*(4*third+mean*(6*variance+mean*mean))
	skew := third / variance
	return jacobi{
		[]float64{mean, mean + skew},
		[]float64{math.Sqrt(variance), math.Sqrt(fourth/variance - variance - skew*skew)},
	}
}

func (s *sparse) walksCost(degrees []float64) float64 {
	// Each list is found, which costs as much as reading 30 entries, and then read once for each neighbour.
	return sparseCost(len(degrees), int(vector.Dot(degrees, degrees)+30*floats.Sum(degrees))/2)
}

func (s *sparse) walks(degrees []float64) (three, four float64) {
	n := len(degrees)
	// common[v] counts the common neighbours of u and a vertex v below it.
	common := make([]int32, n)
	var ends []int32
	for u := range int32(n) {
		ends = ends[:0]
		for _, middle := range s.Of(int(u)) {
			below, _ := slices.BinarySearch(s.Of(int(middle)), u)
			ends = append(ends, s.Of(int(middle))[:below]...)
		}
		var triangles, squares int64
		for _, v := range ends {
			squares += 2*int64(common[v]) + 1
			common[v]++
		}
		for _, v := range s.Of(int(u)) {
			triangles += int64(common[v])
		}
		for _, v := range ends {
			common[v] = 0
		}
		three, four = three+2*float64(triangles), four+2*float64(squares)
	}
	// The degrees count the walks of four steps that are back at their start after two.
	return three, four + vector.Dot(degrees, degrees)
}

func (d *dense) walksCost(degrees []float64) float64 { return bitWalksCost(len(degrees)) }

func bitWalksCost(n int) float64 { return math.Pow(float64(n), 3) / 2000 }

// walks counts the common neighbours of all pairs, which are the entries of A².
func (d *dense) walks([]float64) (three, four float64) {
	// A group holds the words of eight vertices side by side.
	groups := slices.Collect(slices.Chunk(make([]lanes.Words, d.rows/8*d.rows/64), d.rows/64))
	for g, group := range groups {
		for t := range group {
			group[t] = lanes.Words(d.words[t*d.rows+8*g:])
		}
	}
	// So many groups stay in the cache while all the later ones pass.
	const cached = 32
	var triangles, squares uint64
	for first := 0; first < len(groups); first += cached {
		for g := first; g < len(groups); g++ {
			for h := first; h < min(g+1, first+cached); h++ {
				// Pairs from different groups stand for their mirror images too.
				copies, counts := uint64(min(g-h, 1)+1), lanes.CommonBits(groups[g], groups[h])
				for i := range counts {
					joined := groups[g][h/8][i] >> (h % 8 * 8)
					for j, common := range &counts[i] {
						triangles += copies * common * (joined >> j & 1)
						squares += copies * common * common
					}
				}
			}
		}
	}
	return float64(triangles), float64(squares)
}

// bits returns the same graph as a bit matrix, for its walks.
func (s *sparse) bits(n int) *dense {
	rows := padded(n)
	d := &dense{rows: rows, words: make([]uint64, rows*rows/64)}
	for v := range n {
		for _, u := range s.Of(v) {
			d.words[int(u>>6)*rows+v] |= 1 << (u & 63)
		}
	}
	return d
}
