package model

import (
	"math"
	"math/bits"

	"specgrid/spectral"
	"specgrid/spectral/graph"
)

// regular is uniform over the d-regular graphs, as the limit of a Markov chain: see trade.go and mixingRounds.
// Above (n−1)/2 it draws the complement. It costs O(n + edges) a round.
//
// The usual start is a stub pairing, whose repair has no bound on its time. This one is a circulant graph with
// random offsets and random vertex names, which always exists and whose eigenvalues already have the right scale.
var regular = &Model{
	Name:       "dr",
	Doc:        "random regular graph: uniform over the graphs in which every vertex has degree d",
	Parameters: []Parameter{{Name: "d", Doc: "degree of every vertex", Integer: true, Max: math.MaxInt32}},
	New: func(n int, values Values) (Sampler, error) {
		d := int(values["d"][0])
		if d >= n {
			return nil, impossible("d = %d needs more than %d vertices; lower d to n-1 or less", d, n)
		}
		if n*d%2 == 1 {
			return nil, impossible("n·d = %d·%d is odd; make n or d even", n, d)
		}
		return &drSampler{n: n, d: d, rounds: mixingRounds(n)}, nil
	},
	Edges: func(n int, values Values) float64 { return float64(n) * values["d"][0] / 2 },
	Law: &Law{
		Parameter: "d", Unscaled: true,
		Range: func(n int) (from, to float64) { return 2, float64(n - 1) },
		At:    func(_ int, d float64) spectral.Law { return spectral.KestenMcKay(d) },
	},
	Search: drSearch,
}

// drSearch takes the possible degree that is nearest to the mean degree.
func drSearch(g Network) FitDefaults {
	step := float64(1 + g.N%2)
	return FitDefaults{Fixed: Values{"d": {step * math.Round(2*float64(g.Edges)/float64(g.N)/step)}}}
}

// mixingRounds returns the length of the chain. What sets a circulant graph apart is a surplus of 4-cycles, of the
// order of n standard deviations. A round keeps a cycle of length k with probability 2⁻ᵏ, so these rounds leave
// under a thousandth of a standard deviation. Tiny graphs have few moves and get more rounds.
func mixingRounds(n int) int { return (bits.Len(uint(n))+15)/4 + 1024/(n*n) }

type drSampler struct {
	n, d, rounds   int
	offsets, names []int32
	dense          matrixTrader
	sparse         listTrader
	matrix         graph.Bits
	// ring holds the neighbours of vertex 0 of a circulant graph, twice in a row.
	ring []uint64
}

func (s *drSampler) isSparse() bool { return 64*s.d < s.n }

func (s *drSampler) Sample(stream *Stream, g *graph.Graph) error {
	start(g, s.n, s.n*s.d/2)
	if s.isSparse() {
		s.circulant(stream, g, s.d)
		s.mixSparse(stream, g)
	} else {
		s.SampleBits(stream, &s.matrix)
		s.matrix.Store(g)
	}
	return nil
}

func (s *drSampler) SampleBits(stream *Stream, b *graph.Bits) {
	if s.isSparse() {
		var g graph.Graph
		_ = s.Sample(stream, &g) // It never fails.
		b.Load(&g)
		return
	}
	d := min(s.d, s.n-1-s.d)
	s.renamedCirculant(stream, b, d)
	for range s.rounds {
		s.dense.round(stream, b)
	}
	if d != s.d {
		b.Complement()
	}
}

func (s *drSampler) mixSparse(stream *Stream, g *graph.Graph) {
	for range s.rounds {
		s.sparse.round(stream, g, s.d)
	}
	// The last round left its pairs side by side.
	s.names = stream.permutation(s.names, s.n)
	relabel(g, s.names)
}

// eachOffset draws a circulant graph, which joins each u to u + offset modulo n. The offsets are d/2 random ones with
// their negatives, and for odd d also that to the vertex opposite.
func (s *drSampler) eachOffset(stream *Stream, d int, visit func(offset int)) {
	s.offsets = stream.permutation(s.offsets, (s.n-1)/2)
	for _, offset := range s.offsets[:d/2] {
		visit(int(offset) + 1)
		visit(s.n - int(offset) - 1)
	}
	if d%2 == 1 {
		visit(s.n / 2)
	}
}

func (s *drSampler) circulant(stream *Stream, g *graph.Graph, d int) {
	s.eachOffset(stream, d, func(offset int) { joinAtOffset(g, offset) })
}

// renamedCirculant renames the rows of a circulant matrix, transposes it, and renames the rows again.
func (s *drSampler) renamedCirculant(stream *Stream, b *graph.Bits, d int) {
	s.ring = resize(s.ring, s.n/32+2)
	clear(s.ring)
	s.eachOffset(stream, d, func(offset int) {
		for _, v := range [...]int{offset, s.n + offset} {
			s.ring[v>>6] |= 1 << (v & 63)
		}
	})
	s.names = stream.permutation(s.names, s.n)
	b.Reset(s.n)
	for u, name := range s.names {
		row, from, shift := b.Row(int(name)), s.ring[(s.n-u)>>6:], uint(s.n-u)&63
		for i := range row {
			row[i] = from[i]>>shift | from[i+1]<<1<<(63-shift)
		}
	}
	// The transpose has no place for the bits that ran past the end of a row.
	scratch := &s.dense.late
	scratch.Reset(s.n)
	scratch.FlipTransposed(b)
	for u, name := range s.names {
		copy(b.Row(int(name)), scratch.Row(u))
	}
}

// joinAtOffset joins each u to u+offset, where that is a vertex. g must have room.
func joinAtOffset(g *graph.Graph, offset int) {
	before := len(g.Edges)
	g.Edges = g.Edges[:before+g.N-offset]
	added := g.Edges[before:]
	for u := range added {
		added[u] = graph.Edge{U: int32(u), V: int32(u + offset)}
	}
}
