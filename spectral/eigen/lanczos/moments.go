package lanczos

import (
	"math"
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
		r.current[v][0], r.sums[v][0] = link, link*r.degrees[v]
	}
	// Only these links differ between vertices.
	if r.matrix == graph.NormalizedLaplacian {
		r.multiply(r.sums, r.current)
	}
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
	if len(m) > 3 || o.matrix != graph.Adjacency || (cost > budget && !small) {
		return m
	}
	walks := o.walks
	if small && o.product == &o.sparse && cost > bitWalksCost(o.n) {
		o.dense.loadLists(&o.sparse.Lists)
		walks = o.dense.walks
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
