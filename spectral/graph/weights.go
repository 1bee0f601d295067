package graph

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"specgrid/spectral/vector"
)

// MaxWeight bounds the size of a weight, so that sums and squares of eigenvalues stay finite.
const MaxWeight = 1e100

// ErrNegativeWeight says that a Laplacian was asked of a graph with a negative weight.
var ErrNegativeWeight = errors.New("the Laplacians, and so the spectral dimension, need weights of 0 or more")

// Check returns an error unless m is a Matrix and the weights of g suit it.
func (m Matrix) Check(g *Graph) error {
	if !slices.Contains(Matrices(), m) {
		return fmt.Errorf("unknown matrix %q", m)
	}
	if g.Weights != nil && len(g.Weights) != len(g.Edges) {
		return fmt.Errorf("the graph has %d weights for %d edges", len(g.Weights), len(g.Edges))
	}
	signed := m == Adjacency
	if vector.Dot(g.Weights, g.Weights) < MaxWeight*MaxWeight/2 { // ten times faster than the loop
		if signed {
			return nil
		} else if least, _ := vector.NonzeroBounds(g.Weights); least > 0 {
			return nil
		}
	}
	for _, w := range g.Weights {
		if !(math.Abs(w) <= MaxWeight) {
			return fmt.Errorf("an edge has the weight %g, but a weight must lie within ±%g", w, MaxWeight)
		}
		if !signed && w < 0 {
			return fmt.Errorf("an edge has the weight %g, but %w", w, ErrNegativeWeight)
		}
	}
	return nil
}

// Strengths returns the sum of the weights at each vertex of a weighted graph, in the storage of buffer if that is
// large enough. Its rounding depends on the order of the edges.
func (g *Graph) Strengths(buffer []float64) []float64 {
	strengths := append(buffer[:0], make([]float64, g.N)...)
	for i, e := range g.Edges {
		strengths[e.U] += g.Weights[i]
		strengths[e.V] += g.Weights[i]
	}
	return strengths
}

// LargestWeight returns the largest absolute value in g.Weights, or 0 if there is none.
func (g *Graph) LargestWeight() float64 {
	least, greatest := vector.NonzeroBounds(g.Weights)
	return max(0, -least, greatest)
}
