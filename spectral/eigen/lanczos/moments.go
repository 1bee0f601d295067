package lanczos

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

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

// extend appends the third and fourth moments of an adjacency matrix, if the budget pays for them.
func (o *operator) extend(m moments, budget float64) moments {
	if o.matrix != graph.Adjacency || o.walksCost(o.degrees) > budget {
		return m
	}
	three, four := o.walks(o.degrees)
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

func (d *dense) walksCost(degrees []float64) float64 {
	return math.Pow(float64(len(degrees)), 3) / 200
}

func (d *dense) walks(degrees []float64) (three, four float64) {
	n, width := len(degrees), d.rows/64
	rows := make([]uint64, n*width)
	for i := range rows {
		rows[i] = d.words[i%width*d.rows+i/width]
	}
	for u := range n {
		row := rows[u*width:][:width]
		var triangles, squares int64
		for v := range u {
			common := int64(commonBits(row, rows[v*width:]))
			triangles += common * int64(row[v>>6]>>(v&63)&1)
			squares += common * common
		}
		three, four = three+2*float64(triangles), four+2*float64(squares)
	}
	return three, four + vector.Dot(degrees, degrees)
}

func commonBits(a, b []uint64) (count int) {
	for ; len(a) >= 4; a, b = a[4:], b[4:] {
		count += bits.OnesCount64(a[3]&b[3]) + bits.OnesCount64(a[2]&b[2]) +
			bits.OnesCount64(a[1]&b[1]) + bits.OnesCount64(a[0]&b[0])
	}
	for i, word := range a {
		count += bits.OnesCount64(word & b[i])
	}
	return count
}
