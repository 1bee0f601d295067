package lanczos

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sort"

	"specgrid/spectral/eigen/lanczos/internal/lanes"
)

// node is a Ritz value of one probe.
type node struct {
	x float64
	// weight estimates how many eigenvalues the node stands for.
	weight float64
	// residual bounds the distance from x to an eigenvalue.
	residual float64
	// overlap holds the products of the Ritz vector with the test vectors, if there were any.
	overlap *lanes.Row
}

// rule is the Gauss quadrature of one probe's spectral measure, ascending.
type rule []node

// sameValue is the share of the spectrum's size within which Ritz values are copies of one eigenvalue.
const sameValue = 1e-8

var errNoConvergence = errors.New("the Ritz values did not converge")

// rules returns the quadratures of the eight probes as they stand.
func (r *recurrence) rules() ([]rule, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	rules := make([]rule, lanes.Count)
	for lane, m := range r.matrices {
		k := len(m.alpha)
		values, first, last := slices.Clone(m.alpha), make([]float64, k), make([]float64, k)
		first[0], last[k-1] = 1, m.beta[k-1]
		overlaps := slices.Clone(r.overlaps[lane])
		if !diagonalize(values, slices.Clone(m.beta), first, last, overlaps) {
			return nil, errNoConvergence
		}
		nodes := make(rule, k)
		for i, x := range values {
			nodes[i] = node{x: x, weight: first[i] * first[i] * float64(r.free()), residual: math.Abs(last[i])}
			if len(overlaps) > 0 {
				nodes[i].overlap = &overlaps[i]
				for j := range lanes.Count {
					overlaps[i][j] *= first[i]
				}
			}
		}
		slices.SortFunc(nodes, func(a, b node) int { return cmp.Compare(a.x, b.x) })
		rules[lane] = nodes.withoutGhosts(sameValue * r.norm[lane])
	}
	return rules, nil
}

// withoutGhosts merges the copies that rounding makes of a converged value, and drops those still on their way,
// which weigh next to nothing.
func (r rule) withoutGhosts(tolerance float64) rule {
	merged := r[:1]
	for _, n := range r[1:] {
		last := &merged[len(merged)-1]
		if n.x-last.x > tolerance {
			merged = append(merged, n)
			continue
		}
		if n.weight > last.weight {
			last.x = n.x
		}
		last.weight += n.weight
		last.residual = min(last.residual, n.residual)
		if n.overlap != nil {
			for j, overlap := range n.overlap {
				last.overlap[j] += overlap
			}
		}
	}
	return slices.DeleteFunc(merged, func(n node) bool { return n.weight < 1e-6 })
}

// gaps returns the distances from node i to its neighbours, +Inf where it has none.
func (r rule) gaps(i int) (below, above float64) {
	below, above = math.Inf(1), math.Inf(1)
	if i > 0 {
		below = r[i].x - r[i-1].x
	}
	if i+1 < len(r) {
		above = r[i+1].x - r[i].x
	}
	return below, above
}

// converged reports whether node i is much nearer to an eigenvalue than to another node.
func (r rule) converged(i int) bool {
	below, above := r.gaps(i)
	return r[i].residual < 0.2*min(below, above)
}

// between returns the nodes in (low, high].
func (r rule) between(low, high float64) rule {
	above := func(x float64) int {
		return sort.Search(len(r), func(i int) bool { return r[i].x > x })
	}
	return r[above(low):above(high)]
}

func (r rule) weight() (total float64) {
	for _, n := range r {
		total += n.weight
	}
	return total
}

// extent returns the least and the greatest node of the rules.
func extent(rules []rule) (low, high float64) {
	low, high = math.Inf(1), math.Inf(-1)
	for _, r := range rules {
		low, high = min(low, r[0].x), max(high, r[len(r)-1].x)
	}
	return low, high
}

// diagonalize overwrites the diagonal d of a tridiagonal matrix with its eigenvalues, by QL steps with implicit
// shifts, and multiplies first, last and rows (which may be empty) by the eigenvectors. It destroys the
// off-diagonal e. See Golub and Welsch, Calculation of Gauss quadrature rules, 1969.
func diagonalize(d, e, first, last []float64, rows []lanes.Row) bool {
	n := len(d)
	tiny := 0x1p-53 * (max(slices.Max(d), -slices.Min(d)) + slices.Max(e))
	e[n-1] = 0
	for top, sweeps := 0, 0; top < n; sweeps++ {
		end := top
		for math.Abs(e[end]) > tiny {
			end++
		}
		if end == top {
			top++
			continue
		}
		if sweeps > 30*n {
			return false
		}
		g := (d[top+1] - d[top]) / (2 * e[top])
		g = d[end] - d[top] + e[top]/(g+math.Copysign(math.Hypot(g, 1), g))
		sin, cos, shift := 1.0, 1.0, 0.0
		for i := end - 1; i >= top; i-- {
			f, b := sin*e[i], cos*e[i]
			radius := math.Sqrt(f*f + g*g)
			e[i+1], sin, cos = radius, 0, 1
			if radius > 0 {
				sin, cos = f/radius, g/radius
			}
			g = d[i+1] - shift
			t := (d[i]-g)*sin + 2*cos*b
			shift = sin * t
			d[i+1], g = g+shift, cos*t-b
			first[i], first[i+1] = cos*first[i]-sin*first[i+1], sin*first[i]+cos*first[i+1]
			last[i], last[i+1] = cos*last[i]-sin*last[i+1], sin*last[i]+cos*last[i+1]
			if len(rows) > 0 {
				x, y := &rows[i], &rows[i+1]
				for j := range lanes.Count {
					x[j], y[j] = cos*x[j]-sin*y[j], sin*x[j]+cos*y[j]
				}
			}
		}
		d[top] -= shift
		e[top], e[end] = g, 0
	}
	return true
}

// ruleCost is the nominal nanoseconds to diagonalize eight matrices of k rows.
func ruleCost(k int) float64 { return 200 * float64(k) * float64(k) }
