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
func drSearch(g Network) Search {
	step := float64(1 + g.N%2)
	return Search{Fixed: Values{"d": {step * math.Round(2*float64(g.Edges)/float64(g.N)/step)}}}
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
}

func (s *drSampler) Sample(stream *Stream, g *graph.Graph) error {
	start(g, s.n, s.n*s.d/2)
	d := min(s.d, s.n-1-s.d)
	s.circulant(stream, g, d)
	if d == s.d && 64*d < s.n {
		s.mixSparse(stream, g)
	} else {
		s.mixDense(stream, g, d != s.d)
	}
	return nil
}

func (s *drSampler) mixSparse(stream *Stream, g *graph.Graph) {
	for range s.rounds {
		s.sparse.round(stream, g, s.d)
	}
	// The last round left its pairs side by side.
	s.rename(stream, g)
}

func (s *drSampler) mixDense(stream *Stream, g *graph.Graph, complement bool) {
	s.rename(stream, g)
	s.dense.matrix.load(g)
	for range s.rounds {
		s.dense.round(stream)
	}
	s.dense.matrix.store(g, complement)
}

func (s *drSampler) rename(stream *Stream, g *graph.Graph) {
	s.names = stream.permutation(s.names, s.n)
	relabel(g, s.names)
}

// circulant joins each u to u ± offset for d/2 random offsets, and for odd d also to the vertex opposite.
func (s *drSampler) circulant(stream *Stream, g *graph.Graph, d int) {
	s.offsets = stream.permutation(s.offsets, (s.n-1)/2)
	for _, offset := range s.offsets[:d/2] {
		joinAtOffset(g, int(offset)+1)
		joinAtOffset(g, s.n-int(offset)-1)
	}
	if d%2 == 1 {
		joinAtOffset(g, s.n/2)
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
