package embedding

import (
	"cmp"
	"slices"

	"specgrid/spectral/graph"
)

// chain is the random walk on a connected graph.
type chain struct {
	n int
	// Lists has ascending neighbours, so that no result depends on the order of the edges.
	graph.Lists
	strengths []float64
}

func newChain(g *graph.Graph) *chain {
	order := make([]int, len(g.Edges))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(g.Edges[i].U, g.Edges[j].U), cmp.Compare(g.Edges[i].V, g.Edges[j].V))
	})
	sorted := &graph.Graph{N: g.N, Edges: make([]graph.Edge, len(order)), Weights: slices.Clone(g.Weights)}
	for to, from := range order {
		sorted.Edges[to] = g.Edges[from]
		if g.Weights != nil {
			sorted.Weights[to] = g.Weights[from]
		}
	}
	c := &chain{n: g.N}
	c.Load(sorted)
	if g.Weights != nil {
		c.strengths = sorted.Strengths(nil)
	}
	return c
}

// chance returns the probability of a move from v along an arc, which may be given in either direction.
func (c *chain) chance(v int32, arc int) float64 {
	if c.Weights == nil {
		return 1 / float64(c.Start[v+1]-c.Start[v])
	}
	return c.Weights[arc] / c.strengths[v]
}

// alias is an entry of Walker's alias table: a uniformly drawn arc is kept if 32 random bits are below keep, and
// otherwise the walk goes to other.
type alias struct {
	keep  uint32
	other int32
}

// aliases returns an entry for each arc, or nil without weights.
func (c *chain) aliases() []alias {
	if c.Weights == nil {
		return nil
	}
	table := make([]alias, len(c.Neighbors))
	var shares []float64
	var light, heavy []int
	for v := range c.n {
		first, neighbors := c.Start[v], c.Of(v)
		shares, light, heavy = shares[:0], light[:0], heavy[:0]
		for i, neighbor := range neighbors {
			table[first+i].other = neighbor
			shares = append(shares, float64(c.chance(int32(v), first+i)*float64(len(neighbors))))
			if shares[i] < 1 {
				light = append(light, i)
			} else {
				heavy = append(heavy, i)
			}
		}
		for len(light) > 0 && len(heavy) > 0 {
			l, h := light[len(light)-1], heavy[len(heavy)-1]
			light = light[:len(light)-1]
			table[first+l] = alias{uint32(shares[l] * (1 << 32)), neighbors[h]}
			if shares[h] -= 1 - shares[l]; shares[h] < 1 {
				light, heavy = append(light, h), heavy[:len(heavy)-1]
			}
		}
	}
	return table
}
