package grid

import (
	"math"
	"slices"

	"specgrid/sim/model"
	"specgrid/spectral"
)

// longestMixedStride bounds the memory of a reference at every point. Finer grids are blended as they are searched.
const longestMixedStride = 32

// forCriterion returns the lattice at whose knots a criterion keeps references. If one parameter is searched, a density
// criterion keeps a reference at every point, made by mix. Such a criterion estimates better when each point's
// reference has noise of its own, as on a fully simulated grid, and interpolated references would have none.
func (l Lattice) forCriterion(c *spectral.Criterion) Lattice {
	if !c.Smoothed || len(l) != 1 || l[0].Stride > longestMixedStride {
		return l
	}
	axis := l[0].Expanded()
	axis.Stride = 1
	return Lattice{axis}
}

// mix gives each point a reference of its own: a random choice of graphs from the two knots around it, with more
// from the nearer one. Graph i of a point is graph i of a knot, so it stays in its jackknife group.
func (r *ReferenceSet) mix(candidate int) {
	c := &r.candidates[candidate]
	var stream model.Stream
	var p pooler
	for point := range c.lattice[0].Size() {
		knot, weight := around(c.lattice[0], point)
		chosen := slices.Clone(c.unmixed[knot])
		if weight > 0 && len(c.unmixed[knot+1]) != len(chosen) {
			continue // failed graphs left the two knots with unequal counts
		}
		stream.Reset(model.Family{}, point)
		for i, wanted := 0, int(math.Round(weight*float64(len(chosen)))); wanted > 0; i++ {
			if stream.IntN(len(chosen)-i) < wanted {
				chosen[i] = c.unmixed[knot+1][i]
				wanted--
			}
		}
		if len(chosen) > 0 {
			r.keepDensities(&p, candidate, point, chosen)
		}
	}
	c.unmixed = nil
}
