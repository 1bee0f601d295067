// Package regions splits the first moments of a graph's adjacency spectrum among its vertices.
package regions

import (
	"math"

	"specgrid/spectral/graph"
	"specgrid/spectral/vector"
)

// Names are those of a vertex's features, in order.
var Names = [4]string{"strength", "second_moment", "third_moment", "fourth_moment"}

// Features returns four numbers for each vertex v, those of v starting at 4v: the sum of its weights, and the k-th
// root of (Aᵏ)ᵥᵥ for k = 2, 3 and 4. The cube root keeps its sign. An unweighted edge has the weight 1.
//
// It takes the lesser of about n³/2 vector steps and the sum of the squared degrees.
func Features(g *graph.Graph) []float64 {
	// Fourth powers of the weights as they are could overflow.
	scale := g.LargestWeight()
	if scale == 0 {
		scale = 1
	}
	scaled := &graph.Graph{N: g.N, Edges: g.Edges, Weights: make([]float64, len(g.Edges))}
	sums := make([][4]float64, g.N)
	for i, e := range g.Edges {
		w := 1.0
		if g.Weights != nil {
			w = g.Weights[i] / scale
		}
		scaled.Weights[i] = w
		for _, v := range [2]int32{e.U, e.V} {
			sums[v][0] += w
			sums[v][1] += w * w
		}
	}
	var paths float64
	for _, degree := range g.Degrees(nil) {
		paths += float64(degree) * float64(degree)
	}
	// A step of the sparse product costs about as much as this many of the dense one.
	const sparseCost = 16
	if sparseCost*paths > math.Pow(float64(g.N), 3)/2 {
		addDense(sums, scaled)
	} else {
		addSparse(sums, scaled)
	}
	features := make([]float64, 0, 4*g.N)
	for _, s := range sums {
		// Where signed weights cancel, the cube root would magnify the rounding that is left.
		if math.Abs(s[2]) <= 1e-14*math.Sqrt(s[1]*s[3]) {
			s[2] = 0
		}
		features = append(features, scale*s[0], scale*math.Sqrt(s[1]), scale*math.Cbrt(s[2]), scale*math.Sqrt(math.Sqrt(s[3])))
	}
	return features
}

// addDense adds (A³)ᵥᵥ and (A⁴)ᵥᵥ, which are the products of row v of A² with that of A and with itself.
func addDense(sums [][4]float64, g *graph.Graph) {
	// So many rows stay in the cache while the others pass.
	const band = 32
	n := g.N
	a, squares := make([]float64, n*n), make([]float64, band)
	for i, e := range g.Edges {
		a[int(e.U)*n+int(e.V)], a[int(e.V)*n+int(e.U)] = g.Weights[i], g.Weights[i]
	}
	for top := 0; top < n; top += band {
		for v := top; v < n; v++ {
			row, count := a[v*n:][:n], min(band, v+1-top)
			vector.DotRows(squares[:count], row, a[top*n:][:count*n])
			for k, square := range squares[:count] {
				u := top + k
				sums[v][2] += square * row[u]
				sums[v][3] += square * square
				if u != v {
					sums[u][2] += square * row[u]
					sums[u][3] += square * square
				}
			}
		}
	}
}

// addSparse is addDense by the paths of two edges.
func addSparse(sums [][4]float64, g *graph.Graph) {
	var lists graph.Lists
	lists.Load(g)
	row := make([]float64, g.N)
	for v := range g.N {
		neighbours, weights := lists.Of(v), lists.WeightsOf(v)
		for k, u := range neighbours {
			onward := lists.WeightsOf(int(u))
			for l, w := range lists.Of(int(u)) {
				row[w] += weights[k] * onward[l]
			}
		}
		var third, fourth float64
		for k, u := range neighbours {
			third += weights[k] * row[u]
		}
		for _, u := range neighbours {
			for _, w := range lists.Of(int(u)) {
				fourth += row[w] * row[w]
				row[w] = 0
			}
		}
		sums[v][2], sums[v][3] = third, fourth
	}
}
