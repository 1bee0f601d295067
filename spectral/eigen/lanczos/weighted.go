package lanczos

import (
	"specgrid/spectral/eigen/lanczos/internal/lanes"
	"specgrid/spectral/graph"
)

// BytesPerWeight is what a weighted graph may add to Workspace for each edge, in copies and lists.
const BytesPerWeight = 88

// weighted holds sorted neighbour lists with their weights, divided by unit.
type weighted struct {
	graph.Lists
	unit float64
}

// weightedCost is the nominal nanoseconds of one product.
func weightedCost(n, edges int) float64 { return sparseCost(n, edges) + 4*float64(edges) }

func (w *weighted) load(g *graph.Graph, degrees []float64) {
	w.Load(g.InOrder())
	for v := range degrees {
		weights := w.WeightsOf(v)
		for i := range weights {
			weights[i] /= w.unit
			degrees[v] += weights[i]
		}
	}
}

func (w *weighted) multiply(sums, x []lanes.Row) {
	for v := range sums {
		// Each lane is named, because the compiler keeps no array in registers.
		var a, b, c, d, e, f, g, h float64
		weights := w.WeightsOf(v)
		for i, u := range w.Of(v) {
			r, k := &x[u], weights[i]
			a, b, c, d, e, f, g, h = a+k*r[0], b+k*r[1], c+k*r[2], d+k*r[3], e+k*r[4], f+k*r[5], g+k*r[6], h+k*r[7]
		}
		sums[v] = lanes.Row{a, b, c, d, e, f, g, h}
	}
}

// traceOfSquare returns Σ link[u]·link[v]·A[u,v]² over all u and v.
func (w *weighted) traceOfSquare(link []float64) (sum float64) {
	for v := range link {
		for i, weight := range w.WeightsOf(v) {
			sum += (weight * link[v]) * (weight * link[w.Of(v)[i]])
		}
	}
	return sum
}

func (w *weighted) walksCost(degrees []float64) float64 {
	counts := make([]float64, len(degrees))
	for v := range counts {
		counts[v] = float64(len(w.Of(v)))
	}
	return 2 * new(sparse).walksCost(counts)
}

func (w *weighted) walks(degrees []float64) (three, four float64) {
	// row holds row u of A², up to the diagonal.
	row := make([]float64, len(degrees))
	var ends []int32
	for u := range row {
		ends = ends[:0]
		var diagonal float64
		for i, middle := range w.Of(u) {
			first, seconds := w.WeightsOf(u)[i], w.WeightsOf(int(middle))
			diagonal += first * first
			for j, v := range w.Of(int(middle)) {
				if int(v) == u {
					break
				}
				row[v] += first * seconds[j]
				ends = append(ends, v)
			}
		}
		for i, v := range w.Of(u) {
			three += 2 * w.WeightsOf(u)[i] * row[v]
		}
		four += diagonal * diagonal
		for _, v := range ends {
			four, row[v] = four+2*row[v]*row[v], 0
		}
	}
	return three, four
}
