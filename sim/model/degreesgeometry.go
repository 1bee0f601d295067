package model

import (
	"math"
	"math/bits"
	"slices"

	"specgrid/spectral/graph"
)

// degreesGeometry puts the vertices at uniform points of a circle, and weighs each graph with the network's degrees by
// ∏ distance^−beta over its edges. Switches follow Metropolis' rule. The partner of a switch lies at a distance whose
// logarithm is uniform, so that short edges still move when beta is large. It costs O(n log n + edges).
var degreesGeometry = &Model{
	Name:       "degrees-geometry",
	Doc:        "the network's degrees, with vertices on a circle and short edges preferred",
	Parameters: []Parameter{{Name: "beta", Doc: "exponent of an edge's length in a graph's weight", Max: 100}},
	ExactEdges: true,
	Search: func(Network) FitDefaults {
		return FitDefaults{Ranges: map[string][]float64{"beta": {0, .9, 1.3, 1.65, 2.1, 2.7, 3.6, 5.2, 8}}}
	},
	Built: &Built{Rung: 2, New: func(network Base, values Values) Sampler {
		beta := values["beta"][0]
		// Each end of each edge tries a switch in a sweep. The steeper the weight, the fewer succeed.
		return &geometrySampler{n: network.N, network: slices.Clone(network.Edges), beta: beta, sweeps: int(min(400, 20+float64(5*beta*beta))), connected: network.Connected}
	}},
}

type geometrySampler struct {
	n, sweeps int
	beta      float64
	connected bool
	network   []graph.Edge
	stubs
	// fromNetwork starts the chain from the network's edges, whose lengths are random, to check that it mixes.
	fromNetwork bool
	tight       graph.Graph
	names       []int32
	// Places are in units of 2⁻³² of the circle, so that differences wrap around. Vertices are numbered in their order.
	vertexPlaces, places []int32
}

func (s *geometrySampler) Sample(stream *Stream, g *graph.Graph) error {
	start(g, s.n, len(s.network))
	g.Edges = append(g.Edges, s.network...)
	// Random places keep none of the network's own geometry.
	s.names = stream.permutation(s.names, s.n)
	relabel(g, s.names)
	if !s.fromNetwork && s.wireTightly(stream, g) {
		g.Edges = append(g.Edges[:0], s.tight.Edges...)
	}
	s.load(g)
	s.vertexPlaces, s.places = resize(s.vertexPlaces, s.n), resize(s.places, len(s.owner))
	for v := range s.vertexPlaces {
		s.vertexPlaces[v] = int32(stream.Uint64())
	}
	slices.Sort(s.vertexPlaces)
	for i, v := range s.owner {
		s.places[i] = s.vertexPlaces[v]
	}
	for sweep := range s.sweeps {
		s.sweep(stream, sweep%2 == 0)
	}
	if count := len(s.owner); s.connected {
		reach := 8 * (1 + count/s.n)
		s.connect(stream, nil, func(i int) int { return (i + reach*count + stream.IntN(2*reach+1) - reach) % count })
	}
	s.store(g)
	relabel(g, inverse(s.names))
	return nil
}

// wireTightly makes a graph with the degrees of g and short edges: from the highest degree down, each vertex joins the
// nearest that lack an edge, on alternate sides. The chain lengthens edges far faster than it shortens them.
func (s *geometrySampler) wireTightly(stream *Stream, g *graph.Graph) bool {
	start(&s.tight, s.n, len(g.Edges))
	s.edges.reset(s.n, len(g.Edges))
	lacking, open := degreesOf(g), s.n
	// The open vertices, which have not had their turn and may lack an edge, form a ring.
	next := [2][]int32{make([]int32, s.n), make([]int32, s.n)}
	for v := range s.n {
		next[0][v], next[1][v] = int32((v+1)%s.n), int32((v+s.n-1)%s.n)
	}
	leave := func(v int32) {
		next[0][next[1][v]], next[1][next[0][v]] = next[0][v], next[1][v]
		open--
	}
	var loose []int32
	for _, u := range descending(lacking) {
		if lacking[u] == 0 {
			continue
		}
		leave(u)
		at := [2]int32{next[0][u], next[1][u]}
		for side, left := stream.IntN(2), open; lacking[u] > 0 && left > 0; side, left = 1-side, left-1 {
			v := at[side]
			if at[side] = next[side][v]; lacking[v] > 0 && s.edges.join(&s.tight, u, v) {
				lacking[u]--
				lacking[v]--
			}
			if lacking[v] == 0 {
				leave(v)
			}
		}
		loose = append(loose, slices.Repeat([]int32{u}, int(lacking[u]))...)
	}
	return s.edges.joinLoose(stream, &s.tight, loose)
}

// sweep lets each stub draw another nearby. The two exchange their partners or, if joining, become partners.
func (s *geometrySampler) sweep(stream *Stream, joining bool) {
	count, places, partner := int32(len(s.owner)), s.places, s.partner
	length := func(i, j int32) int32 { return roughLog(uint32(max(places[i]-places[j], places[j]-places[i]))) }
	// An offset has a uniform number of bits, from those of the mean degree up.
	fewest := bits.Len(uint(len(s.owner) / s.n))
	choices := uint64(max(1, bits.Len32(uint32(count/2))-fewest))
	bitsOf := func(i, j int32) int32 {
		gap := max(i-j, j-i)
		return int32(max(fewest+1, bits.Len32(uint32(min(gap, count-gap)))))
	}
	for i := range count {
		random := stream.Uint64()
		choice := int(random & 0xffff * (choices + 1) >> 16)
		span := uint32(1) << (fewest + max(0, choice-1))
		offset := uint32(random>>32) & (span - 1)
		if choice > 0 {
			offset += span
		}
		if offset == 0 || 2*int(offset) >= int(count) {
			continue
		}
		j := i + int32(offset)
		if random&(1<<16) != 0 {
			j = i - int32(offset) + count
		}
		if j >= count {
			j -= count
		}
		k, l := partner[i], partner[j]
		// Hastings' factor: the way back from a joining needs the offset of the old partner.
		var odds int32
		if joining {
			odds, j, l = logUnit*(bitsOf(i, j)-bitsOf(i, k)), l, j
		}
		gain := float64(s.beta*float64(length(i, k)+length(j, l)-length(i, l)-length(j, k))) + float64(odds)
		if gain >= float64(roughLog(uint32(stream.Uint64()))-32*logUnit) && s.allows(s.ends(int(i), int(j))) {
			s.exchange(int(i), int(j))
		}
	}
}

const logUnit = 1 << 12

// roughLog returns log₂ x in units of 1/logUnit, from the first nine bits of x. It reads 0 as 1.
func roughLog(x uint32) int32 {
	b := math.Float32bits(float32(x | 1))
	return (int32(b>>23)-127)*logUnit + mantissaLogs[uint8(b>>15)]
}

var mantissaLogs = func() (table [256]int32) {
	for k := range table {
		table[k] = int32(ln(1+(float64(k)+0.5)/256) / math.Ln2 * logUnit)
	}
	return table
}()
