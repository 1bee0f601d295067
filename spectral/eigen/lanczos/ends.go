package lanczos

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/eigen/lanczos/internal/lanes"
)

// end is the top or the bottom of a spectrum.
type end struct {
	// values are the eigenvalues known one by one, outermost first and each as often as it occurs.
	values []float64
	// cut parts them from the rest; it is infinite when there are none.
	cut float64
	// inner is the outermost estimate of the rest.
	inner float64
}

// resolveEnd finds up to limit outermost eigenvalues on which rules with test vectors have converged.
// outward is 1 for the top and −1 for the bottom.
func resolveEnd(rules []rule, outward float64, limit int) end {
	distinct, frontier := convergedValues(rules, outward)
	e := end{cut: math.Inf(int(outward)), inner: frontier}
	for i, n := range distinct {
		next := frontier
		if i+1 < len(distinct) {
			next = distinct[i+1].x
		}
		gap := math.Abs(n.x - next)
		if i > 0 {
			gap = min(gap, math.Abs(n.x-distinct[i-1].x))
		}
		count := multiplicity(rules, n.x, gap)
		if count == 0 || len(e.values)+count > limit {
			e.inner = n.x
			break
		}
		e.values = append(e.values, slices.Repeat([]float64{n.x}, count)...)
		e.cut = (n.x + next) / 2
	}
	return e
}

// convergedValues returns one node for each eigenvalue beyond the frontier, outermost first.
// The frontier is as far inward as half of the rules have only converged nodes.
func convergedValues(rules []rule, outward float64) (distinct []node, frontier float64) {
	var candidates []node
	var frontiers []float64
	for _, r := range rules {
		for depth := range r {
			i := depth
			if outward > 0 {
				i = len(r) - 1 - depth
			}
			if !r.converged(i) || depth == len(r)-1 {
				frontiers = append(frontiers, outward*r[i].x)
				break
			}
			candidates = append(candidates, r[i])
		}
	}
	slices.Sort(frontiers)
	frontier = outward * frontiers[len(frontiers)/2]
	// Each interval x ± residual holds an eigenvalue, so disjoint intervals hold different ones.
	tolerance := sameValue * max(-rules[0][0].x, rules[0][len(rules[0])-1].x)
	slices.SortStableFunc(candidates, func(a, b node) int { return cmp.Compare(a.residual, b.residual) })
	for _, c := range candidates {
		meets := func(n node) bool { return math.Abs(n.x-c.x) <= n.residual+c.residual+tolerance }
		if outward*(c.x-frontier) > c.residual+tolerance && !slices.ContainsFunc(distinct, meets) {
			distinct = append(distinct, c)
		}
	}
	slices.SortFunc(distinct, func(a, b node) int { return cmp.Compare(outward*b.x, outward*a.x) })
	return distinct, frontier
}

// multiplicity returns how often the eigenvalue x occurs, or 0 if that is too often to count. Each probe converges
// to its own projection on the eigenspace, so the answer is the rank of the Ritz vectors in their products with the test vectors.
func multiplicity(rules []rule, x, gap float64) int {
	var nodes []node
	weight := 0.0
	for _, r := range rules {
		near := r.between(x-gap/2, x+gap/2)
		weight += near.weight() / float64(len(rules))
		nodes = append(nodes, near...)
	}
	slices.SortStableFunc(nodes, func(a, b node) int { return cmp.Compare(a.residual, b.residual) })
	var basis []lanes.Row
	for _, n := range nodes {
		v := *n.overlap
		size := floats.Norm(v[:], 2)
		for _, b := range basis {
			floats.AddScaled(v[:], -floats.Dot(v[:], b[:]), b[:])
		}
		// A Ritz vector leans out of the eigenspace by up to residual/gap.
		uncertainty := 20*(n.residual+math.Abs(n.x-x))/gap + 1e-3
		if rest := floats.Norm(v[:], 2); rest > uncertainty*size || len(basis) == 0 {
			floats.Scale(1/rest, v[:])
			basis = append(basis, v)
		}
	}
	// The weight is a χ² estimate of the same number.
	rank := float64(len(basis))
	if len(basis) == lanes.Count || weight > rank+1+5*math.Sqrt(2*rank/float64(len(rules))) {
		return 0
	}
	return len(basis)
}

// outliers returns the part of e that lies beyond a gap of at least that width.
func (e end) outliers(outward, width float64) end {
	for len(e.values) > 0 {
		last := len(e.values) - 1
		if math.Abs(e.values[last]-e.inner) >= width {
			e.cut = e.inner + outward*width/2
			return e
		}
		e.values, e.inner = e.values[:last], e.values[last]
	}
	e.cut = math.Inf(int(outward))
	return e
}

// within returns the nodes of each rule that lie between the cuts of two ends.
func within(rules []rule, bottom, top end) []rule {
	var rest []rule
	for _, r := range rules {
		if r = r.between(bottom.cut, top.cut); len(r) > 0 {
			rest = append(rest, r)
		}
	}
	return rest
}

// writeEnds puts the values of two ends at the ends of an ascending spectrum, and keeps the others between them.
func writeEnds(out []float64, bottom, top end) {
	low, high := math.Inf(-1), math.Inf(1)
	for i, x := range bottom.values {
		out[i], low = x, x
	}
	for i, x := range top.values {
		out[len(out)-1-i], high = x, x
	}
	confine(out[len(bottom.values):len(out)-len(top.values)], low, high)
}

// confine reflects values that are a little outside [low, high] back in. Clamping would fake a repeated eigenvalue.
func confine(values []float64, low, high float64) {
	for i, x := range values {
		if x < low {
			values[i] = min(2*low-x, high)
		} else if x > high {
			values[i] = max(2*high-x, low)
		}
	}
}
