package fit

import (
	"cmp"
	"math"
	"slices"

	"specgrid/spectral"
)

// Cloud holds one graph at each of many scattered places of a candidate's Space.
type Cloud struct {
	*View
	Space  Space
	places [][]float64
	// graphs has nil for a place that is impossible, or whose graph failed.
	graphs []*Summary
}

const mostStarts, mostMoves = 3, 4

// NewCloud returns a cloud without places.
func NewCloud(v *View, s Space) *Cloud { return &Cloud{View: v, Space: s} }

// Add adds a place with its graph.
func (c *Cloud) Add(place []float64, graph *Summary) {
	c.places, c.graphs = append(c.places, place), append(c.graphs, graph)
}

// Len returns the number of places.
func (c *Cloud) Len() int { return len(c.places) }

// Graph returns place i and its graph.
func (c *Cloud) Graph(i int) ([]float64, *Summary) { return c.places[i], c.graphs[i] }

// neighbors grows more slowly than a fixed design, so that both the noise and the bias of a Local fall.
func (c *Cloud) neighbors() int {
	return max(4*quadraticTerms(len(c.Space)), int(math.Pow(float64(c.Len()), 0.7)))
}

// inGroup says whether place i is in a jackknife group. A group is a run of places, so it fills the space too.
func (c *Cloud) inGroup(i, group, groups int) bool { return i*groups/c.Len() == group }

func (c *Cloud) sameLevels(a, b []float64) bool {
	for axis := range a {
		if c.Space.Levels(axis) > 0 && a[axis] != b[axis] {
			return false
		}
	}
	return true
}

// ranking returns the places with a graph and a finite key, by ascending key.
func (c *Cloud) ranking(key func(i int) float64) (order []int, keys []float64) {
	keys = make([]float64, c.Len())
	for i, g := range c.graphs {
		if g == nil {
			continue
		}
		if keys[i] = key(i); !math.IsInf(keys[i], 1) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(keys[i], keys[j]), i-j) })
	return order, keys
}

// Refine finds the place whose graphs are nearest to an observed one, in a cloud that has a graph. It starts from the
// nearest single graph, and moves to the best place of a Local of so many neighbours until that stays central.
// The three most promising combinations of levels are each refined on their own.
func (c *Cloud) Refine(criterion *spectral.Criterion, observed *Summary, neighbors int) (best *Local) {
	distance, scratch := c.distanceFrom(criterion, observed), slices.Clone(observed.form(criterion))
	order, _ := c.ranking(func(i int) float64 { return distance(append(scratch[:0], c.graphs[i].form(criterion)...)) })
	var starts [][]float64
	for _, i := range order {
		if len(starts) < mostStarts && !slices.ContainsFunc(starts, func(start []float64) bool { return c.sameLevels(start, c.places[i]) }) {
			starts = append(starts, c.places[i])
		}
	}
	for _, centre := range starts {
		var l *Local
		for range mostMoves {
			l = c.around(criterion, centre, neighbors)
			l.Best, l.distance = l.minimise(observed)
			if centre = l.Best; l.gap(centre) <= l.radius/4 {
				break
			}
		}
		if best == nil || l.distance < best.distance {
			best = l
		}
	}
	return best
}

func (c *Cloud) around(criterion *spectral.Criterion, centre []float64, neighbors int) *Local {
	l := &Local{cloud: c, criterion: criterion, centre: centre}
	for a := range c.Space {
		if c.Space.Levels(a) == 0 {
			l.free = append(l.free, a)
		}
	}
	order, gaps := c.ranking(func(i int) float64 {
		if !c.sameLevels(centre, c.places[i]) {
			return math.Inf(1)
		}
		return l.gap(c.places[i])
	})
	l.members = order[:min(neighbors, len(order))]
	l.radius = max(1e-9, gaps[l.members[len(l.members)-1]])
	l.regress()
	return l
}
