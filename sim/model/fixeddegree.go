package model

import (
	"math"
	"slices"
	"sort"

	"specgrid/spectral/graph"
)

// switchesPerEdge sets the length of the chain. An attempt involves two edges, so each is tried about 40 times.
const switchesPerEdge = 20

// fixedDegree is uniform over the graphs with given degrees, as the limit of the edge switch chain (Fosdick and
// others, 2018), started from the graph of Havel and Hakimi. A refused switch counts as a step, or the limit would
// not be uniform. Above half of all pairs it draws the complement. It costs O(n + edges) after a first O(n log n).
//
// The trades of dr do not serve here: a hub would mostly meet small vertices and hardly change.
var fixedDegree = &Model{
	Name: "fixed-degree",
	Doc:  "fixed-degree configuration model: uniform over the graphs with given degrees",
	Parameters: []Parameter{
		{Name: "degrees", Doc: "degree of each vertex", Shape: Vector, Integer: true, Max: math.MaxInt32},
	},
	New: func(n int, values Values) (Sampler, error) {
		if err := checkDegreeCount(n, values); err != nil {
			return nil, err
		}
		if len(values["degrees"]) == 1 {
			return regular.New(n, Values{"d": values["degrees"]})
		}
		if err := checkGraphical(values["degrees"]); err != nil {
			return nil, err
		}
		return &fixedDegreeSampler{degrees: values["degrees"]}, nil
	},
	Edges:      degreeEdges,
	Size:       degreeCount,
	ExactEdges: true,
}

// checkGraphical applies the theorem of Erdős and Gallai.
func checkGraphical(degrees Value) error {
	total := int(sum(degrees))
	if total%2 == 1 {
		return impossible("degrees add up to %d, which is odd; change one by 1", total)
	}
	sorted := slices.Clone(degrees)
	slices.Sort(sorted)
	slices.Reverse(sorted)
	// The k largest degrees add up to head. Those from index small on are below k and add up to tail.
	head, tail, small := 0, 0, len(sorted)
	for k := 1; k <= len(sorted) && int(sorted[k-1]) >= k; k++ {
		head += int(sorted[k-1])
		for ; small > k && int(sorted[small-1]) < k; small-- {
			tail += int(sorted[small-1])
		}
		if head > k*(k-1)+k*(small-k)+tail {
			return impossible("the other vertices cannot take all edges of the %d with the highest degree; lower the highest degrees", k)
		}
	}
	return nil
}

type fixedDegreeSampler struct {
	degrees    Value
	complement bool
	first      graph.Graph
	edges      edgeSet
	matrix     graph.Bits
}

// prepare makes the first graph: again and again, the vertex that lacks most edges joins those next in line.
func (s *fixedDegreeSampler) prepare() {
	n := len(s.degrees)
	lacking := slices.Clone(s.degrees)
	if s.complement = sum(lacking) > pairs(n); s.complement {
		for v := range lacking {
			lacking[v] = float64(n-1) - lacking[v]
		}
	}
	start(&s.first, n, int(sum(lacking))/2)
	for line := descending(lacking); len(line) > 0 && lacking[line[0]] > 0; {
		u, count := line[0], int(lacking[line[0]])
		line = line[1:]
		// Of those tied with the last one wanted, take the hindmost, so that the line stays sorted.
		tie := lacking[line[count-1]]
		above := sort.Search(len(line), func(i int) bool { return lacking[line[i]] <= tie })
		end := sort.Search(len(line), func(i int) bool { return lacking[line[i]] < tie })
		for _, chosen := range [][]int32{line[:above], line[end-(count-above) : end]} {
			for _, v := range chosen {
				s.first.Add(int(u), int(v))
				lacking[v]--
			}
		}
	}
}

func (s *fixedDegreeSampler) Sample(stream *Stream, g *graph.Graph) error {
	if s.first.N == 0 {
		s.prepare()
	}
	start(g, s.first.N, int(sum(s.degrees))/2)
	g.Edges = append(g.Edges, s.first.Edges...)
	if len(g.Edges) > 0 {
		s.edges.load(g)
		for range switchesPerEdge * (len(g.Edges) + 10) {
			s.trySwitch(stream, g.Edges)
		}
	}
	if s.complement {
		s.matrix.Load(g)
		s.matrix.Complement()
		s.matrix.Store(g)
	}
	return nil
}

// trySwitch turns two edges ab and cd into ad and cb, unless that makes a loop or a double edge.
func (s *fixedDegreeSampler) trySwitch(stream *Stream, edges []graph.Edge) {
	end := stream.IntN(2 * len(edges))
	first, second := &edges[stream.IntN(len(edges))], &edges[end/2]
	a, b, c, d := int(first.U), int(first.V), int(second.U), int(second.V)
	if end%2 == 1 {
		c, d = d, c
	}
	if a == d || c == b || s.edges.has(a, d) || s.edges.has(c, b) {
		return
	}
	s.edges.remove(a, b)
	s.edges.remove(c, d)
	s.edges.add(a, d)
	s.edges.add(c, b)
	*first, *second = edge(int32(a), int32(d)), edge(int32(c), int32(b))
}
