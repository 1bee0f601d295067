package lanczos

import (
	"slices"

	"specgrid/spectral/graph"
)

// operator is a matrix of a connected graph, in the form (M·x)[v] = diagonal[v]·x[v] + link[v]·(A·x)[v].
// It is symmetric under the inner product Σ mass·x·y. The normalized Laplacian takes this form as the similar
// matrix I − D⁻¹A with the degrees as masses.
type operator struct {
	product
	matrix               graph.Matrix
	n                    int
	diagonal, link, mass []float64
	// known holds the eigenvalue of the constant vector, if that is an eigenvector. The probes leave it out.
	known []float64
	// stepCost is the nominal nanoseconds of one Lanczos step. It is the same on every processor, as results must be.
	stepCost float64
	// unit is the factor from the eigenvalues of the operator to those of the graph.
	unit float64
	// signed says that a weight is negative, so that the largest eigenvalue may not be the largest in size.
	signed bool

	degrees  []float64
	bits     graph.Bits
	sparse   sparse
	dense    dense
	weighted weighted
}

func (o *operator) load(g *graph.Graph, m graph.Matrix) {
	switch {
	case g.Weights != nil:
		o.reset(g.N, &o.weighted, weightedCost(g.N, len(g.Edges)))
		o.signed = slices.ContainsFunc(g.Weights, func(w float64) bool { return w < 0 })
		// Any unit gives the same normalized Laplacian. In this one, even the least degree has a finite inverse.
		o.weighted.unit = 0x1p-300
		if m != graph.NormalizedLaplacian {
			// The tolerances assume a norm of 1 or above, as an unweighted graph has.
			o.unit = g.LargestWeight()
			o.weighted.unit = o.unit
		}
		o.weighted.load(g, o.degrees)
		o.describe(m)
	case PrefersBits(g.N, len(g.Edges)):
		o.bits.Load(g)
		o.loadBits(&o.bits, m)
	default:
		o.reset(g.N, &o.sparse, sparseCost(g.N, len(g.Edges)))
		o.sparse.load(g, o.degrees)
		o.describe(m)
	}
}

func (o *operator) loadBits(b *graph.Bits, m graph.Matrix) {
	o.reset(b.N, &o.dense, denseCost(b.N))
	o.dense.load(b, o.degrees)
	o.describe(m)
}

func (o *operator) reset(n int, p product, productCost float64) {
	o.n, o.product, o.unit, o.signed = n, p, 1, false
	o.stepCost = productCost + float64(n)*min(40, 12+float64(n)/5e3)
	o.degrees, o.diagonal, o.link, o.mass = resize(o.degrees, n), resize(o.diagonal, n), resize(o.link, n), resize(o.mass, n)
}

// describe sets what follows from the matrix and the degrees.
func (o *operator) describe(m graph.Matrix) {
	o.matrix = m
	for v, degree := range o.degrees {
		switch m {
		case graph.Adjacency:
			o.link[v], o.mass[v] = 1, 1
		case graph.Laplacian:
			o.diagonal[v], o.link[v], o.mass[v] = degree, -1, 1
		case graph.NormalizedLaplacian:
			o.diagonal[v], o.link[v], o.mass[v] = 1, -1/degree, degree
		}
	}

	o.known = o.known[:0]
	if m != graph.Adjacency {
		o.known = append(o.known, 0)
	} else if !o.signed && slices.Min(o.degrees) == slices.Max(o.degrees) {
		o.known = append(o.known, o.degrees[0])
	}
}

// free counts the eigenvalues that are not known.
func (o *operator) free() int { return o.n - len(o.known) }
