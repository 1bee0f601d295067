package component

import "specgrid/spectral/graph"

// Sides returns 0 or 1 for each vertex, such that every edge joins the two, or nil if the graph is not bipartite.
// The first vertex of a component is on side 0, and an isolated vertex on the side of the vertex before it. That finds
// the two kinds of vertices of a file which lists one kind first, or has a column for each.
func Sides(g *graph.Graph) []int32 {
	var lists graph.Lists
	lists.Load(g)
	sides, seen := make([]int32, g.N), make([]bool, g.N)
	for first := range g.N {
		if seen[first] {
			continue
		}
		if seen[first] = true; len(lists.Of(first)) == 0 && first > 0 {
			sides[first] = sides[first-1]
		}
		for queue := []int32{int32(first)}; len(queue) > 0; queue = queue[1:] {
			for _, w := range lists.Of(int(queue[0])) {
				if !seen[w] {
					seen[w], sides[w], queue = true, 1-sides[queue[0]], append(queue, w)
				} else if sides[w] == sides[queue[0]] {
					return nil
				}
			}
		}
	}
	return sides
}
