package statistic

import (
	"math"

	"specgrid/spectral/graph"
)

// Triangles ignores weights.
var Triangles = &Statistic{
	Name: "triangles", Doc: "The number of triangles.", Cost: triangleCost,
	New: func(int) Measure { return new(triangleCounter).count },
}

// Clustering is the global coefficient, or transitivity. It ignores weights, and is undefined without a path of two edges.
var Clustering = &Statistic{
	Name: "clustering", Doc: "The share of paths of two edges whose ends are joined.", Cost: triangleCost,
	New: func(int) Measure {
		var c triangleCounter
		return func(in Input) (float64, error) {
			triangles, err := c.count(in)
			var paths float64
			for _, degree := range c.degrees {
				paths += pairs(int(degree))
			}
			return 3 * triangles / paths, err
		}
	},
}

func triangleCost(n, edges float64) (seconds, bytes float64) {
	return 1e-9 * edges * (10 + math.Min(edges/n, math.Sqrt(edges))), 8*edges + 40*n
}

// triangleCounter points each edge to its end of higher degree, which bounds the time by edges^1.5 even with hubs.
type triangleCounter struct {
	degrees []int32
	higher  [][]int32
	marked  []uint8
}

func (c *triangleCounter) load(g *graph.Graph) {
	c.degrees, c.marked = g.Degrees(c.degrees), append(c.marked[:0], make([]uint8, g.N)...)
	if len(c.higher) != g.N {
		c.higher = make([][]int32, g.N)
	}
	for v := range c.higher {
		c.higher[v] = c.higher[v][:0]
	}
	for _, e := range g.Edges {
		if c.degrees[e.U] > c.degrees[e.V] {
			e.U, e.V = e.V, e.U
		}
		c.higher[e.U] = append(c.higher[e.U], e.V)
	}
}

func (c *triangleCounter) count(in Input) (float64, error) {
	c.load(in.Graph)
	triangles := 0
	for u, neighbors := range c.higher {
		if u%256 == 255 && in.Context.Err() != nil {
			return 0, in.Context.Err()
		}
		for _, v := range neighbors {
			c.marked[v] = 1
		}
		for _, v := range neighbors {
			for _, w := range c.higher[v] {
				triangles += int(c.marked[w])
			}
		}
		for _, v := range neighbors {
			c.marked[v] = 0
		}
	}
	return float64(triangles), nil
}
