package format

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"specgrid/spectral/graph"
)

// builder collects one graph.
type builder struct {
	Network
	in *input
	// entries takes the place of Graph.Edges until finish.
	entries
	// direction holds for the entries that come next. hasDirected is set if any was stated to be an arc.
	direction   direction
	hasDirected bool
	// wanted is set for a variable that was chosen before it was read.
	wanted bool
	// check is set for a square matrix.
	check *matrixCheck
	// rowVertices is set for a matrix whose rows are matched to its columns by given names.
	rowVertices []int
	// weightText is the last weight as the file spells it.
	weightText string
	// otherNumbers names attributes of the edges that could be the weight, but are not called so.
	otherNumbers []string
	// lightest and heaviest bound the weights, and zeros counts those that are 0. Loops are left out.
	lightest, heaviest float64
	zeros              int
}

func (in *input) newBuilder() *builder {
	network := Network{Graph: new(graph.Graph), Format: in.format, HoldsIsolated: true, variable: in.sheet}
	return &builder{Network: network, in: in, lightest: math.Inf(1), heaviest: math.Inf(-1)}
}

func (b *builder) remark(text string, args ...any) {
	b.Remarks = append(b.Remarks, fmt.Sprintf(text, args...))
}

// declare sets the number of vertices, as the given line states or implies it.
func (b *builder) declare(line int, vertices int64) error {
	if vertices > int64(graph.MaxVertices-b.in.vertices) {
		return tooManyVertices(line)
	}
	b.Graph.N = int(vertices)
	return nil
}

func tooManyVertices(line int) error {
	return errorAt(line, "this makes more than %d vertices, which is the limit for a file", graph.MaxVertices)
}

func tooManyEdges(line int) error {
	return errorAt(line, "this makes more than %d edges, which is the limit for a file", graph.MaxEdges)
}

// joinWeighted takes a listed edge, or an arc from u to v. A weight that is not finite is an error only
// if the options use weights.
func (b *builder) joinWeighted(u, v int, weight float64) error {
	if u == v {
		b.LoopsDropped++
		return nil
	}
	if b.in.edges+b.size() >= graph.MaxEdges {
		return tooManyEdges(b.in.line)
	}
	if isFinite(weight) {
		if b.noteWeights(weight, weight); weight == 0 {
			b.zeros++
		}
	}
	b.hasDirected = b.hasDirected || b.direction == directed
	list := b.listFor(u, v, b.direction)
	if len(list.Edges) == cap(list.Edges) {
		b.ArcsMerged += b.makeRoom(list, 1, 0)
	}
	if b.in.options.usesWeights() {
		if !isFinite(weight) {
			return errorAt(b.in.line, "the weight of an edge is %s, which is no finite number; mend or remove it", shown(b.weightText))
		}
		list.Weights = append(list.Weights, weight)
	}
	list.Add(u, v)
	return nil
}

// noteWeights takes the least and the greatest of some finite weights.
func (b *builder) noteWeights(lightest, heaviest float64) {
	if lightest < b.lightest || heaviest > b.heaviest {
		b.lightest, b.heaviest = min(b.lightest, lightest), max(b.heaviest, heaviest)
		b.Weighted = b.Weighted || lightest != 1 || heaviest != 1
	}
}

// weigh is weightOf for the edge that is joined next.
func (b *builder) weigh(text string) float64 {
	b.weightText = text
	return weightOf(text)
}

// joinIfNonzero takes an entry of a matrix, where zero means that there is no edge.
func (b *builder) joinIfNonzero(u, v int, value float64) error {
	if value == 0 {
		return nil
	}
	if b.check != nil {
		b.check.add(u, v, value)
	}
	return b.joinWeighted(u, v, value)
}

func (b *builder) remarkTwoKinds(first, second int) {
	b.FirstKind = first
	b.remark("read as bipartite, with %d and %d vertices", first, second)
}

// finish adds the graph to the results.
func (b *builder) finish() error {
	switch {
	case !b.wanted && !b.in.wants(b.variable):
		return nil
	case b.Graph.N == 0:
		return errors.New("the file holds a graph without vertices")
	case len(b.in.networks) == maxGraphs:
		return errorAt(b.in.line, "this makes more than %d graphs, which is the limit for a file", maxGraphs)
	}
	b.in.vertices += b.Graph.N
	if b.Err != nil {
		b.Graph = nil
	} else if err := b.makeGraph(); err != nil {
		return err
	}
	b.in.networks = append(b.in.networks, b.Network)
	return nil
}

func (b *builder) makeGraph() error {
	makeEdges := b.ignoreWeights
	if b.in.options.usesWeights() {
		makeEdges = b.applyWeights
	}
	for _, step := range []func() error{b.checkMatrix, b.leaveOut, makeEdges} {
		if err := step(); err != nil {
			return err
		}
	}
	b.remarkDirections()
	b.in.edges += len(b.Graph.Edges)
	return nil
}

// count reads a stated size. One too large for any limit comes back as a large number, not as an error.
func count(text string) (int64, bool) {
	if !allDigits(text) {
		return 0, false
	}
	value, length := leadingNumber(text)
	if length == 0 {
		value, _ = strconv.ParseInt(text, 10, 64)
	}
	return min(value, 1<<60), true
}

// position reads the number of a vertex that is counted from 1 to n, and returns it counted from 0.
func position(line int, text string, n int) (int, error) {
	value, ok := count(text)
	if !ok {
		value, ok = wholeNumber(text)
	}
	if !ok || value < 1 || value > int64(n) {
		return 0, errorAt(line, "expected a vertex number from 1 to %d, found %s", n, shown(text))
	}
	return int(value - 1), nil
}
