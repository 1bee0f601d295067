package model

import (
	"errors"
	"fmt"
	"math"

	"specgrid/spectral/graph"
)

// maxBlocks bounds the table of probabilities between blocks.
const maxBlocks = 1000

var (
	withinParameter  = Parameter{Name: "within", Doc: "probability of an edge inside a block: one number, or one for each block", Shape: Vector, Max: 1}
	betweenParameter = Parameter{Name: "between", Doc: "probability of an edge across blocks: one number, or a symmetric matrix whose diagonal is unused", Shape: Square, Max: 1}
)

// blockModel has blocks of fixed sizes, numbered one after the other. A pair from blocks a and b is joined
// independently with probability p[a][b]. It costs O(n·blocks + edges).
var blockModel = &Model{
	Name: "bm",
	Doc:  "block model: fixed blocks, with one edge probability for each pair of blocks",
	Parameters: []Parameter{
		{Name: "sizes", Doc: "vertices in each block; their sum is n", Shape: Vector, Integer: true, Min: 1, Max: math.MaxInt32, Optional: true},
		{Name: "blocks", Doc: "number of equal blocks, instead of sizes", Integer: true, Min: 1, Max: maxBlocks, Optional: true},
		withinParameter,
		betweenParameter,
		{Name: "shares", Doc: "with blocks: the share of the first block, while the others split the rest evenly", Max: 1, Optional: true},
	},
	New: func(n int, values Values) (Sampler, error) {
		if err := checkSizes(n, values); err != nil {
			return nil, err
		}
		sizes := blockSizes(n, values)
		if err := checkProbabilities(len(sizes), values); err != nil {
			return nil, err
		}
		return &bmSampler{n: n, sizes: sizes, values: values}, nil
	},
	Edges:  func(n int, values Values) float64 { return blockEdges(blocksOf(n, values)) },
	Blocks: blocksOf,
	Size:   func(values Values) int { return int(sum(values["sizes"])) },
	Search: blockSearch,
}

// blockSearch lets the probability between blocks run from none to past all of the edges.
func blockSearch(g Network) FitDefaults {
	s := FitDefaults{Matched: "within", Ranges: map[string][]float64{"between": {0, Round(min(1, 2*g.density()), 4)}}}
	if g.Given("within") {
		s = FitDefaults{Matched: "between"}
	}
	switch {
	case g.Given("sizes") || g.Given("shares") || g.Given("blocks"):
	case g.Given("within") || g.Given("between"):
		s.Fixed = Values{"blocks": {2}}
	default:
		count, separate := g.Blocks()
		if separate {
			// A search only comes near this point, and one edge between blocks changes a Laplacian's zeros.
			return FitDefaults{Matched: "within", Fixed: Values{"blocks": {float64(count)}, "between": {0}}}
		}
		// Equal blocks hold at most half of the pairs, so a dense network has some edges between them.
		blocks, least := float64(count), max(0, 2*g.density()-1)
		if g.Connected {
			// With under three edges out of each block, a connected graph would be just one block.
			least = max(least, min(g.density(), 3*blocks*blocks/(blocks-1)/float64(g.N)/float64(g.N)))
		}
		s.Fixed, s.Ranges["between"][0] = Values{"blocks": {blocks}}, Round(least, 4)
	}
	return s
}

func blocksOf(n int, values Values) (sizes []int, p [][]float64) {
	sizes = blockSizes(n, values)
	return sizes, blockProbabilities(len(sizes), values)
}

func checkSizes(n int, values Values) error {
	sizes, blocks := values["sizes"], values["blocks"]
	switch {
	case (sizes == nil) == (blocks == nil):
		return errors.New("bm needs either sizes or blocks: give one of the two")
	case values["shares"] != nil && blocks == nil:
		return errors.New("shares goes with blocks: give blocks instead of sizes")
	case len(sizes) > maxBlocks:
		return fmt.Errorf("sizes has %d blocks: give at most %d", len(sizes), maxBlocks)
	case sizes != nil && int(sum(sizes)) != n:
		return fmt.Errorf("sizes add up to %d but n is %d: leave n out, or make them agree", int(sum(sizes)), n)
	case blocks != nil && int(blocks[0]) > n:
		return impossible("%d vertices do not fill %d blocks; lower blocks or raise n", n, int(blocks[0]))
	}
	return nil
}

// blockSizes gives the vertices that an even split leaves over to the first blocks.
func blockSizes(n int, values Values) []int {
	var sizes []int
	for _, size := range values["sizes"] {
		sizes = append(sizes, int(size))
	}
	if sizes == nil {
		count := int(values["blocks"][0])
		if share := values["shares"]; share != nil && count > 1 {
			first := min(n-count+1, max(1, int(math.Round(share[0]*float64(n)))))
			sizes, n, count = []int{first}, n-first, count-1
		}
		for a := range count {
			sizes = append(sizes, (n+count-1-a)/count)
		}
	}
	return sizes
}

func checkProbabilities(count int, values Values) error {
	within, between := values["within"], values["between"]
	side := between.side()
	if len(within) != 1 && len(within) != count {
		return fmt.Errorf("within has %d numbers for %d blocks: give one, or one for each block", len(within), count)
	}
	if side != 1 && side != count {
		return fmt.Errorf("between has %d rows for %d blocks: give one number, or a row for each block", side, count)
	}
	for a := range side {
		for b := range a {
			if between[a*side+b] != between[b*side+a] {
				return fmt.Errorf("between is not symmetric: make row %d, column %d equal to row %[2]d, column %[1]d", b+1, a+1)
			}
		}
	}
	return nil
}

func blockProbabilities(count int, values Values) [][]float64 {
	within, between := values["within"], values["between"]
	p := make([][]float64, count)
	for a := range p {
		p[a] = make([]float64, count)
		for b := range p[a] {
			p[a][b] = between[(a*count+b)%len(between)]
		}
		p[a][a] = within[a%len(within)]
	}
	return p
}

func blockEdges(sizes []int, p [][]float64) float64 {
	edges := 0.0
	for a, size := range sizes {
		edges += p[a][a] * pairs(size)
		for b := range a {
			edges += p[a][b] * float64(size*sizes[b])
		}
	}
	return edges
}

func sum(v Value) float64 {
	total := 0.0
	for _, x := range v {
		total += x
	}
	return total
}

type bmSampler struct {
	n      int
	sizes  []int
	values Values
	p      [][]float64
}

func (s *bmSampler) Sample(stream *Stream, g *graph.Graph) error {
	start(g, s.n, roomFor(s.n, blockEdges(s.sizes, s.probabilities())))
	joinBlocks(stream, g, s.sizes, s.probabilities())
	return nil
}

func (s *bmSampler) SampleBits(stream *Stream, b *graph.Bits) {
	b.Reset(s.n)
	joinBlocks(stream, b, s.sizes, s.probabilities())
	b.Mirror()
}

func (s *bmSampler) probabilities() [][]float64 {
	if s.p == nil {
		s.p = blockProbabilities(len(s.sizes), s.values)
	}
	return s.p
}

func joinBlocks(stream *Stream, g builder, sizes []int, p [][]float64) {
	var rows span
	for a, size := range sizes {
		rows = span{rows.to, rows.to + size}
		columns := span{to: rows.from}
		for b := a; b < len(sizes); b++ {
			columns = span{columns.to, columns.to + sizes[b]}
			coin := newCoin(p[a][b])
			coin.join(stream, g, rows, columns)
		}
	}
}
