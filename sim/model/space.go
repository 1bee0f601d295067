package model

import (
	"fmt"
	"math"
	"slices"

	"specgrid/spectral/graph"
)

const (
	// gridAxes is the most coordinates by which points are sorted into cells.
	gridAxes = 3
	// maxCoordinates bounds n·dimension, and so the workspace.
	maxCoordinates = 100_000_000
)

var radiusParameter = Parameter{Name: "r", Doc: "distance below which two points are joined", Max: math.MaxFloat64}

func dimensionParameter(usual float64) Parameter {
	return Parameter{Name: "dimension", Doc: "number of coordinates", Integer: true, Min: 1, Max: 100, Default: Value{usual}}
}

// space scatters points uniformly in the unit cube or torus and joins those closer than r.
//
// It sorts the points into cells at least r wide and compares only neighbouring cells. That costs O(n + edges) in up
// to gridAxes dimensions. In more, it costs O(dimension) for each pair that is close in the first gridAxes.
type space struct {
	n, dimension int
	r            float64
	torus        bool
	// soft, if set, decides which of the close pairs are joined.
	soft *softRule
	// density is about the share of pairs that are joined.
	density float64

	// sides counts the cells along each axis.
	sides [gridAxes]int
	// Cell c holds the points first[c] … first[c+1]−1. Point i is vertex names[i], at coordinates[axis*n+i].
	first, names, cells []int32
	drawn, coordinates  []float64
	squares             []float64
}

func checkCoordinates(n int, values Values) error {
	if count := n * int(values["dimension"][0]); count > maxCoordinates {
		return fmt.Errorf("n·dimension = %d passes the limit of %d: lower one of them", count, maxCoordinates)
	}
	return nil
}

func newSpace(n, dimension int, r float64, torus bool) *space {
	return &space{n: n, dimension: dimension, r: r, torus: torus, density: closeChance(dimension, r, torus)}
}

func (s *space) Sample(stream *Stream, g *graph.Graph) error {
	// Pairs that share a point depend on each other, which widens the spread of the edge count.
	start(g, s.n, roomFor(s.n, s.density*pairs(s.n)*(1+4/math.Sqrt(float64(s.n))))+s.n)
	s.scatter(stream)
	square := s.dimension == 2 && !s.torus && s.soft == nil
	for cell := range len(s.first) - 2 {
		var storage [27]span
		runs := s.laterNeighbors(storage[:0], cell)
		for i := int(s.first[cell]); i < int(s.first[cell+1]); i++ {
			runs[0].from = i + 1
			for _, run := range runs {
				if square {
					s.joinInSquare(g, i, run)
				} else {
					s.join(stream, g, i, run)
				}
			}
		}
	}
	return nil
}

// chooseCells returns the number of cells, which leaves a few points in each.
func (s *space) chooseCells() int {
	axes := min(s.dimension, gridAxes)
	side := 1
	// The margin keeps rounding from putting close points two cells apart.
	for float64(side+1)*s.r < 0.999 && 4*power(side+1, axes) <= s.n {
		side++
	}
	if side < 4 {
		side = 1
	}
	s.sides = [gridAxes]int{1, 1, 1}
	for axis := range axes {
		s.sides[axis] = side
	}
	return power(side, axes)
}

// ComparisonSeconds estimates the time that a model spends on comparing points, for arguments that New accepts.
// That can be of order n² in a sparse graph: in sgbm with small probabilities, or in over gridAxes dimensions.
// It is 0 for a model without points.
func ComparisonSeconds(m *Model, n int, values Values) float64 {
	sampler, _ := m.New(n, values)
	s, ok := sampler.(*space)
	if !ok {
		return 0
	}
	compared := pairs(n)
	s.chooseCells()
	for _, side := range s.sides {
		compared *= min(1, 3/float64(side))
	}
	nanoseconds := compared * (1 + float64(s.dimension))
	if s.soft != nil {
		nanoseconds += 2.5 * pairs(n) * closeChance(s.dimension, s.r, s.torus)
	}
	return nanoseconds / 1e9
}

func power(base, exponent int) int {
	product := 1
	for range exponent {
		product *= base
	}
	return product
}

func (s *space) scatter(stream *Stream) {
	n := s.n
	if s.first == nil {
		s.first = make([]int32, s.chooseCells()+2)
		s.names, s.cells = make([]int32, n), make([]int32, n)
		s.drawn, s.coordinates, s.squares = make([]float64, n*s.dimension), make([]float64, n*s.dimension), make([]float64, n)
	}
	for i := range s.drawn {
		s.drawn[i] = stream.Float64()
	}
	for v := range n {
		cell := 0
		for axis := min(s.dimension, gridAxes) - 1; axis >= 0; axis-- {
			cell = cell*s.sides[axis] + int(s.drawn[axis*n+v]*float64(s.sides[axis]))
		}
		s.cells[v] = int32(cell)
	}
	sortByKey(s.names, s.first, s.cells)
	for axis := range s.dimension {
		for i, v := range s.names {
			s.coordinates[axis*n+i] = s.drawn[axis*n+int(v)]
		}
	}
}

// laterNeighbors appends the points of cell and of the later cells that touch it, as runs. The first run starts at cell.
func (s *space) laterNeighbors(runs []span, cell int) []span {
	var touching [gridAxes][]int
	var storage [gridAxes][3]int
	rest, stride := cell, 1
	for axis, side := range s.sides {
		at := rest % side
		around := append(storage[axis][:0], at*stride)
		if at+1 < side || s.torus && side > 1 {
			around = append(around, (at+1)%side*stride)
		}
		if at > 0 || s.torus && side > 1 {
			around = append(around, (at+side-1)%side*stride)
		}
		touching[axis] = storage[axis][:len(around)]
		rest, stride = rest/side, stride*side
	}
	for _, z := range touching[2] {
		for _, y := range touching[1] {
			for _, x := range touching[0] {
				other := x + y + z
				if other < cell {
					continue
				}
				run, last := span{int(s.first[other]), int(s.first[other+1])}, len(runs)-1
				switch {
				case last >= 0 && runs[last].to == run.from:
					runs[last].to = run.to
				case last > 0 && runs[last].from == run.to:
					runs[last].from = run.from
				default:
					runs = append(runs, run)
				}
			}
		}
	}
	return runs
}

// joinInSquare is join for grg, in one pass without branches: it writes every edge and keeps the short ones.
func (s *space) joinInSquare(g *graph.Graph, i int, run span) {
	u, x, y, limit := s.names[i], s.coordinates[i], s.coordinates[s.n+i], float64(s.r*s.r)
	names := s.names[run.from:run.to]
	xs, ys := s.coordinates[run.from:][:len(names)], s.coordinates[s.n+run.from:][:len(names)]
	count := len(g.Edges)
	edges := slices.Grow(g.Edges, len(names))[:count+len(names)]
	for j, v := range names {
		dx, dy := xs[j]-x, ys[j]-y
		edges[count] = edge(u, v)
		count += int(math.Float64bits(float64(dx*dx)+float64(dy*dy)-limit) >> 63)
	}
	g.Edges = edges[:count]
}

// join adds the edges from point i to the points of run.
func (s *space) join(stream *Stream, g *graph.Graph, i int, run span) {
	squares := s.squares[:run.to-run.from]
	clear(squares)
	for axis := range s.dimension {
		x := s.coordinates[axis*s.n+i]
		for j, other := range s.coordinates[axis*s.n+run.from:][:len(squares)] {
			gap := other - x
			if s.torus {
				gap = 0.5 - math.Abs(0.5-math.Abs(gap))
			}
			squares[j] += float64(gap * gap)
		}
	}
	if s.soft != nil {
		s.soft.join(stream, g, s.names[i], s.names[run.from:run.to], squares)
		return
	}
	limit := s.r * s.r
	for j, square := range squares {
		if square < limit {
			g.Edges = append(g.Edges, edge(s.names[i], s.names[run.from+j]))
		}
	}
}

// closeChance returns the probability that two points are closer than r. It is exact up to r = 1 in the cube and
// r = ½ on the torus; beyond, it takes the squared distance for normal. No graph depends on it.
func closeChance(dimension int, r float64, torus bool) float64 {
	d := float64(dimension)
	reach, mean, variance, terms := 1.0, d/6, 7*d/180, dimension
	if torus {
		reach, mean, variance, terms = 0.5, d/12, d/180, 0
	}
	if r >= reach*math.Sqrt(d) {
		return 1
	}
	if r > reach {
		return math.Erfc((mean-r*r)/math.Sqrt(2*variance)) / 2
	}
	// The volume of the ball, less what the faces of the cube cut off.
	chance, binomial := 0.0, 1.0
	for k := 0.0; k <= float64(terms); k++ {
		chance += binomial * math.Pow(math.Pi, (d-k)/2) * math.Pow(r, d+k) / math.Gamma(1+(d+k)/2)
		binomial *= (k - d) / (k + 1)
	}
	return max(0, chance)
}
