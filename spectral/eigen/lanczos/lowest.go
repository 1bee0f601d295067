package lanczos

import (
	"errors"
	"math"

	"specgrid/spectral/graph"
)

const (
	// lowestBudget is in nominal nanoseconds.
	lowestBudget = 1e10
	// Counting k eigenvalues with P probes has the relative error sqrt(2/(k·P)); probes are added up to this k·P.
	lowestSamples   = 5e4
	mostLowestSteps = 3000
)

// ErrUnresolved says that weak edges bring the lowest eigenvalues closer to 0 than they can be told apart.
var ErrUnresolved = errors.New("the weights are so uneven that the graph is all but disconnected, and its lowest eigenvalues cannot be told from 0")

// Lowest writes approximations of the len(out) lowest eigenvalues of the normalized Laplacian of g to out, ascending.
// g must be connected.
func (s *Solver) Lowest(g *graph.Graph, seed uint64, out []float64) error {
	if err := graph.NormalizedLaplacian.Check(g); err != nil {
		return err
	}
	s.begin(seed)
	r := &s.recurrence
	r.load(g, graph.NormalizedLaplacian)
	out[0], out = 0, out[1:]

	r.start(false)
	var rules []rule
	for steps := 96; ; steps += steps / 3 {
		r.run(steps)
		var err error
		if rules, err = r.rules(); err != nil {
			return err
		}
		fillLowest(rules, r.free(), out)
		// The bottom is resolved once a third node lies among the lowest hundredth, or has converged.
		first := rules[0]
		if len(first) < 3 || first[2].x <= out[min(max(10, len(out)/100), len(out)-1)] || first.converged(2) ||
			steps > mostLowestSteps || 2*r.runCost(steps) > lowestBudget {
			break
		}
	}
	if g.Weights != nil && lumped(rules) > max(15, float64(len(out))/20) {
		return ErrUnresolved
	}
	runs := math.Ceil(lowestSamples / float64(len(out)*len(rules)))
	rules, err := r.appendRuns(rules, r.steps, min(runs*r.runCost(r.steps), lowestBudget))
	if err != nil {
		return err
	}
	fillLowest(rules, r.free(), out)
	return nil
}

// lumped estimates how many eigenvalues share a lowest node that cannot be told from 0.
func lumped(rules []rule) (count float64) {
	for _, r := range rules {
		if r[0].x < r[0].residual+10*sameValue {
			count += r[0].weight / float64(len(rules))
		}
	}
	return count
}

// fillLowest spreads the nodes in the square root of the eigenvalue. Near zero they lie evenly on that scale,
// and so do the eigenvalues of the ring-like graphs that are the hardest to resolve.
func fillLowest(rules []rule, count int, out []float64) {
	roots := make([]rule, len(rules))
	for i, r := range rules {
		for _, n := range r {
			root := math.Sqrt(max(n.x, 1e-18))
			roots[i] = append(roots[i], node{x: root, weight: n.weight, residual: n.residual / (2 * root)})
		}
	}
	quantiles(spread(roots, 0, math.Sqrt2), count, out)
	for i, root := range out {
		out[i] = root * root
	}
}
