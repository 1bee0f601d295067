// Package extreme computes a few eigenvalues at either end of a large graph's spectrum, with their eigenvectors.
//
// It finds one at a time by the Lanczos method, orthogonally to those that it has, so repeated eigenvalues are counted.
// Each is checked by its residual, which bounds its error.
package extreme

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/graph"
	"specgrid/spectral/graph/component"
)

const (
	// RelativeError bounds the error of an eigenvalue. One that is nearly 0 has at most AbsoluteError times the matrix's norm.
	RelativeError, AbsoluteError = 1e-6, 1e-12
	// budget counts multiplications, and not time, so that a result depends only on graph and seed. It is about a minute.
	budget = 6e10
)

// ErrUnconverged says that the budget did not suffice.
var ErrUnconverged = errors.New("the eigenvalue did not reach a relative error of 1e-6 within the limit of work")

// Pair is an eigenvalue with a unit eigenvector. The vector covers only the component on which it is not 0.
type Pair struct {
	Value  float64
	Vector []float64
}

// Of returns the k smallest eigenpairs of a graph's matrix, or the k largest, from the end inwards. k is at most g.N.
func Of(ctx context.Context, g *graph.Graph, m graph.Matrix, k int, largest bool, seed uint64) ([]Pair, error) {
	if err := m.Check(g); err != nil {
		return nil, err
	}
	sign := 1.0
	if largest {
		sign = -1
	}
	s := &solver{ctx: ctx, random: rand.New(rand.NewPCG(seed, 0)), work: budget, aim: AbsoluteError / 10}
	var best []Pair
	for _, part := range component.Split(g) {
		null := s.load(part, m, sign)
		for found := 0; found < min(k, part.N); found++ {
			pair := Pair{Vector: null}
			if found > 0 || null == nil || largest {
				var err error
				if pair, err = s.next(); err != nil {
					return nil, err
				}
			} else {
				s.found = append(s.found, null)
			}
			if len(best) == k && pair.Value >= best[k-1].Value {
				break
			}
			best = append(best, pair)
			slices.SortStableFunc(best, func(a, b Pair) int { return cmp.Compare(a.Value, b.Value) })
			best = best[:min(k, len(best))]
		}
	}
	for i := range best {
		best[i].Value = sign*best[i].Value + 0 // Adding 0 turns −0 into 0.
	}
	return best, nil
}

// load sets the operator to sign times a connected graph's matrix. For a Laplacian it returns the eigenvector of 0.
func (s *solver) load(g *graph.Graph, m graph.Matrix, sign float64) (null []float64) {
	s.operator, s.found = newOperator(g), nil
	degrees := s.degrees()
	if m == graph.Adjacency {
		s.set(make([]float64, g.N), sign, nil)
		return nil
	}
	null = slices.Repeat([]float64{1}, g.N)
	if m == graph.Laplacian || g.N == 1 {
		floats.Scale(sign, degrees)
		s.set(degrees, -sign, nil)
	} else {
		inverseRoots := make([]float64, g.N)
		for v, degree := range degrees {
			null[v] = math.Sqrt(degree)
			inverseRoots[v] = 1 / null[v]
		}
		s.set(slices.Repeat([]float64{sign}, g.N), -sign, inverseRoots)
	}
	floats.Scale(1/floats.Norm(null, 2), null)
	return null
}

// BetheHessian returns the eigenvectors of (r² − 1)·I − r·A + D that have negative eigenvalues, lowest first: at least
// fewest and at most most of the lowest. They are accurate enough to cluster by. Weights are ignored.
func BetheHessian(ctx context.Context, g *graph.Graph, r float64, fewest, most int) (pairs []Pair) {
	s := &solver{ctx: ctx, random: rand.New(rand.NewPCG(1, 0)), work: budget / 3, aim: 1e-5}
	s.operator = newOperator(&graph.Graph{N: g.N, Edges: g.Edges})
	diagonal := s.degrees()
	floats.AddConst(r*r-1, diagonal)
	s.set(diagonal, -r, nil)
	// So many steps find an eigenvalue that stands apart. One at the edge of the bulk would take thousands.
	s.roughSteps = 30 + int(5*math.Sqrt(s.norm))
	for len(pairs) < min(most, g.N) {
		pair, err := s.next()
		if err != nil || pair.Value > -s.aim*s.norm && len(pairs) >= fewest {
			break
		}
		pairs = append(pairs, pair)
	}
	return pairs
}
