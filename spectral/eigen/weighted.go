package eigen

import (
	"math"
	"slices"

	"specgrid/spectral/graph"
	connected "specgrid/spectral/graph/component"
)

// BytesPerWeight is what a weighted graph may add to Workspace for each edge: it is sorted and split in copies.
const BytesPerWeight = 64

// scaledValues are queued eigenvalues that are still to be multiplied by unit.
type scaledValues struct {
	values []float64
	unit   float64
}

// reduceWeighted queues the tridiagonal forms of a weighted graph. Bands and sides depend only on where the edges
// are, so they serve here too. Twins do not: their weights differ.
func (s *Solver) reduceWeighted(g *graph.Graph, m graph.Matrix, values []float64) error {
	if err := m.Check(g); err != nil {
		return err
	}
	if err := s.structure.load(g); err != nil {
		return err
	}
	// The degrees are summed in sorted order, so that the order of the edges has no effect.
	if m != graph.Adjacency {
		g = g.InOrder()
	}
	for _, part := range connected.Split(g) {
		own := values[:part.N]
		values = values[part.N:]
		if part.N == 1 {
			own[0] = 0
			continue
		}
		if part.N < g.N {
			_ = s.structure.load(part) // Its edges have been checked.
		}
		s.scaled = append(s.scaled, scaledValues{own, s.structure.weigh(part, m)})
		c := s.structure.nextComponent(s.kernels)
		s.block.shapeFor(c)
		s.structure.fillWeighted(part, c, &s.block)
		s.reduceBlock(own)
	}
	return nil
}

// weigh takes the place of mergeTwins for a connected, weighted graph. An edge's entry is then its weight times
// sign·weight[u]·weight[v]. The matrix is in the unit returned, which brings its norm near 1 or above.
func (s *structure) weigh(g *graph.Graph, m graph.Matrix) (unit float64) {
	unit, s.sign = 1, -1
	if m != graph.NormalizedLaplacian {
		unit = math.Ldexp(1, max(math.Ilogb(g.LargestWeight()), -1022))
		s.sign /= unit
	}
	if m == graph.Adjacency {
		s.sign = -s.sign
		clear(s.diagonal)
	} else {
		s.diagonal = g.Strengths(s.diagonal)
	}
	for v, degree := range s.diagonal {
		if m == graph.NormalizedLaplacian {
			s.diagonal[v], s.weight[v] = 1, 1/math.Sqrt(degree)
		} else {
			s.diagonal[v], s.weight[v] = coarsen(degree/unit), 1
		}
		s.unseen.flip(int32(v))
	}
	return unit
}

// fillWeighted writes the matrix of g, which is all of c, into b.
func (s *structure) fillWeighted(g *graph.Graph, c component, b *block) {
	// Sorted edges then fill one cache line after another.
	if b.method == oneStage {
		slices.Reverse(c.vertices)
	}
	rowOf := s.minor
	for row, v := range c.vertices {
		rowOf[v], b.diagonal[row] = row, s.diagonal[v]
	}
	for first := 0; first < len(g.Edges); {
		first += s.fillRow(g.Edges[first:], g.Weights[first:], b)
	}
}

// fillRow takes the edges that start where the first does, and returns their number.
func (s *structure) fillRow(edges []graph.Edge, weights []float64, b *block) int {
	rowOf, entries, minor, u := s.minor, b.entries, b.minor, edges[0].U
	factors, sign, factor, row := s.weight[:len(rowOf)], s.sign, s.weight[u], rowOf[u]
	inRow := b.major[row]
	for i, e := range edges[:len(weights)] {
		if e.U != u {
			return i
		}
		other, entry := rowOf[e.V], coarsen(weights[i]*sign*factor*factors[e.V])
		if other < row {
			entries[inRow+minor[other]] = entry
		} else {
			entries[b.major[other]+minor[row]] = entry
		}
	}
	return len(edges)
}
