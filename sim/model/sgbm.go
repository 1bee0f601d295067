package model

import (
	"cmp"
	"math"

	"specgrid/spectral/graph"
)

// softGeometricBlocks puts the vertices of equal blocks at uniform points of the unit torus. A pair in one block is
// joined with probability within if closer than r_within, and a pair across blocks with probability between if
// closer than r_between.
//
// Avrachenkov, Bobu and Dreveton (2021) have two blocks, the maximum norm, and any two functions of the distance;
// here the norm is Euclidean and the functions are steps. It costs what a geometric graph of the larger radius does,
// however small the probabilities: each close pair takes one number from the stream, so skipping any would change the graph.
var softGeometricBlocks = &Model{
	Name: "sgbm",
	Doc:  "soft geometric block model: points on the torus, with one radius and probability inside blocks and another across",
	Parameters: []Parameter{
		{Name: "r_within", Doc: "distance below which two vertices of one block may be joined", Max: math.MaxFloat64},
		{Name: "r_between", Doc: "distance below which vertices of different blocks may be joined", Max: math.MaxFloat64},
		{Name: "within", Doc: "probability of an edge for a close pair inside a block", Max: 1, Default: Value{1}},
		{Name: "between", Doc: "probability of an edge for a close pair across blocks", Max: 1, Default: Value{1}},
		{Name: "blocks", Doc: "number of equal blocks", Integer: true, Min: 1, Max: maxBlocks, Default: Value{2}},
		dimensionParameter(1),
	},
	New: func(n int, values Values) (Sampler, error) {
		if err := cmp.Or(checkSizes(n, values), checkCoordinates(n, values)); err != nil {
			return nil, err
		}
		rWithin, rBetween := values["r_within"][0], values["r_between"][0]
		within, between, blocks := values["within"][0], values["between"][0], int(values["blocks"][0])
		s := newSpace(n, int(values["dimension"][0]), max(rWithin, rBetween), true)
		s.density = sgbmEdges(n, values) / max(1, pairs(n))
		s.soft = &softRule{
			n: n, blocks: blocks,
			squares:    [2]float64{rWithin * rWithin, rBetween * rBetween},
			thresholds: [2]uint64{uint64(math.Ceil(within * 0x1p53)), uint64(math.Ceil(between * 0x1p53))},
		}
		return s, nil
	},
	Edges: sgbmEdges,
	Search: func(g Network) FitDefaults {
		if g.Given("r_within") {
			return FitDefaults{Matched: "r_between"}
		}
		return FitDefaults{Matched: "r_within", Ranges: map[string][]float64{"r_between": {0, Round(g.density(), 4)}}}
	},
}

// softRule holds the squared radius and the probability for a pair in one block, then for a pair across blocks.
type softRule struct {
	n, blocks int
	squares   [2]float64
	// thresholds are the probabilities in units of 2⁻⁵³, rounded up: the test of Stream.Float64 in integers.
	thresholds [2]uint64
	near       []int32
}

// join tosses for the edge from u to each of others whose squared distance is short enough, in order.
func (r *softRule) join(stream *Stream, g *graph.Graph, u int32, others []int32, squares []float64) {
	block := int(u) * r.blocks / r.n
	first, last := int32((block*r.n+r.blocks-1)/r.blocks), int32(((block+1)*r.n-1)/r.blocks)
	// Blocks lie mixed in space, so a branch on them could not be predicted.
	across := func(v int32) uint32 { return uint32((v-first)|(last-v)) >> 31 }
	r.near = resize(r.near, r.n)
	near, count := r.near, 0
	for j, v := range others {
		near[count] = v
		count += int(math.Float64bits(squares[j]-r.squares[across(v)]) >> 63)
	}
	local := *stream
	for _, v := range near[:count] {
		if local.Uint64()>>11 < r.thresholds[across(v)] {
			g.Edges = append(g.Edges, edge(u, v))
		}
	}
	*stream = local
}

func sgbmEdges(n int, values Values) float64 {
	inside := 0.0
	for _, size := range blockSizes(n, values) {
		inside += pairs(size)
	}
	dimension := int(values["dimension"][0])
	return inside*values["within"][0]*closeChance(dimension, values["r_within"][0], true) +
		(pairs(n)-inside)*values["between"][0]*closeChance(dimension, values["r_between"][0], true)
}
