package model

import (
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"specgrid/spectral/graph"
)

// stochasticBlocks lets each vertex draw its block independently, in proportion to shares, and then joins pairs as
// bm does (Snijders and Nowicki, 1997). It costs O(n·blocks + edges).
var stochasticBlocks = &Model{
	Name: "sbm",
	Doc:  "stochastic block model: as bm, but each vertex draws its block at random",
	Parameters: []Parameter{
		{Name: "shares", Doc: "chance of each block, or numbers in that proportion; with blocks, the chance of the first", Shape: Vector, Max: math.MaxInt32, Optional: true},
		{Name: "blocks", Doc: "number of equally likely blocks, instead of shares", Integer: true, Min: 1, Max: maxBlocks, Optional: true},
		withinParameter,
		betweenParameter,
	},
	New: func(n int, values Values) (Sampler, error) {
		switch shares := values["shares"]; {
		case len(shares) == 1 && values["blocks"] != nil:
			if shares[0] > 1 {
				return nil, errors.New("with blocks, shares is the chance of the first block: give at most 1")
			}
		case (shares == nil) == (values["blocks"] == nil):
			return nil, errors.New("sbm needs either shares or blocks: give one of the two")
		case len(shares) > maxBlocks:
			return nil, fmt.Errorf("shares has %d blocks: give at most %d", len(shares), maxBlocks)
		case shares != nil && sum(shares) == 0:
			return nil, errors.New("shares are all 0: make one positive")
		}
		shares := blockShares(values)
		if err := checkProbabilities(len(shares), values); err != nil {
			return nil, err
		}
		return &sbmSampler{n: n, shares: shares, values: values}, nil
	},
	Edges: func(n int, values Values) float64 {
		shares, chance := blockShares(values), 0.0
		total := sum(shares)
		for a, row := range blockProbabilities(len(shares), values) {
			for b, p := range row {
				chance += shares[a] / total * shares[b] / total * p
			}
		}
		return pairs(n) * chance
	},
	Search: blockSearch,
}

func blockShares(values Values) Value {
	if blocks := values["blocks"]; blocks != nil {
		first, others := values["shares"], blocks[0]-1
		if first == nil || others == 0 {
			return slices.Repeat(Value{1}, int(blocks[0]))
		}
		return slices.Concat(first, slices.Repeat(Value{(1 - first[0]) / others}, int(others)))
	}
	return values["shares"]
}

type sbmSampler struct {
	n                    int
	shares               Value
	values               Values
	p                    [][]float64
	urn                  urn
	sizes                []int
	blocks, names, first []int32
}

// drawBlocks sets the sizes of the blocks, and names to their vertices one block after another.
func (s *sbmSampler) drawBlocks(stream *Stream) {
	if count := len(s.shares); s.p == nil {
		s.p = blockProbabilities(count, s.values)
		s.sizes, s.first = make([]int, count), make([]int32, count+2)
		s.blocks, s.names = make([]int32, s.n), make([]int32, s.n)
		s.urn.reset(count)
		for a, share := range s.shares {
			s.urn.set(a, share)
		}
	}
	for v := range s.blocks {
		s.blocks[v] = int32(s.urn.draw(stream))
	}
	sortByKey(s.names, s.first, s.blocks)
	for a := range s.sizes {
		s.sizes[a] = int(s.first[a+1] - s.first[a])
	}
}

func (s *sbmSampler) Sample(stream *Stream, g *graph.Graph) error {
	s.drawBlocks(stream)
	if expected := blockEdges(s.sizes, s.p); cap(g.Edges) < roomFor(s.n, expected) {
		// Later graphs have other block sizes.
		start(g, s.n, roomFor(s.n, expected*(1+10/math.Sqrt(float64(s.n)))))
	}
	g.Reset(s.n)
	joinBlocks(stream, g, s.sizes, s.p)
	relabel(g, s.names)
	return nil
}

func (s *sbmSampler) SampleBits(stream *Stream, b *graph.Bits) {
	s.drawBlocks(stream)
	b.Reset(s.n)
	joinBlocks(stream, renamed{b, s.names}, s.sizes, s.p)
	b.Mirror()
}

// renamed is a builder that gives each vertex v the name names[v].
type renamed struct {
	matrix *graph.Bits
	names  []int32
}

func (r renamed) Add(u, v int) { r.matrix.Add(int(r.names[u]), int(r.names[v])) }

func (r renamed) AddWord(u, first int, word uint64) {
	for ; word != 0; word &= word - 1 {
		r.Add(u, first+bits.TrailingZeros64(word))
	}
}
