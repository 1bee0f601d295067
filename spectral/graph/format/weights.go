package format

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"specgrid/internal/option"
	"specgrid/spectral/graph"
)

// A graph is nearly complete if it has at least this many vertices and joins this share of their pairs.
const (
	nearlyCompleteVertices = 5
	nearlyCompleteShare    = 0.9
)

// isWeightName reports whether an attribute of that name holds the strength of an edge.
func isWeightName(name string) bool {
	name = strings.ToLower(name)
	return name == "value" || strings.Contains(name, "weight")
}

// weightOf reads the weight of a listed edge. It is 1 if none is given, and NaN if text is no number.
func weightOf(text string) float64 {
	if text = strings.TrimSpace(text); text == "" {
		return 1
	}
	if value, ok := matrixValue(text); ok {
		return value
	}
	return math.NaN()
}

func pairsOf(n int) float64 { return float64(n) * float64(n-1) / 2 }

// nearlyComplete reports whether weights that differ join nearly all pairs. Isolated vertices do not count,
// as a matrix of correlations may have regions without data.
func (b *builder) nearlyComplete() (pairs float64, nearly bool) {
	if b.lightest >= b.heaviest {
		return 0, false
	}
	joined := map[int32]bool{}
	for _, e := range b.Graph.Edges {
		joined[e.U], joined[e.V] = true, true
		if pairs = pairsOf(len(joined)); b.FirstKind > 0 {
			pairs = float64(b.FirstKind) * float64(b.Graph.N-b.FirstKind)
		}
		if float64(len(b.Graph.Edges)) < nearlyCompleteShare*pairs {
			return 0, false
		}
	}
	return pairs, len(joined) >= nearlyCompleteVertices
}

// ignoreWeights makes the graph simple, unless the weights are all that it says.
func (b *builder) ignoreWeights() error {
	listed := b.size()
	b.Graph.Edges = b.mergePlain(b.Graph.N)
	b.ArcsMerged += listed - len(b.Graph.Edges)
	if pairs, nearly := b.nearlyComplete(); nearly && b.in.options.Weights == "" {
		return option.Errorf(`%d of the %.0f pairs of vertices have a weight, from %.4g to %.4g, so without weights the graph is complete or nearly so. Choose:
  %-17s keep the edges whose weight is above T; 0 drops zeros and negative weights
  %-17s keep the heaviest share Q of all pairs, such as 0.1
  %-17s use the weights (not for fit, whose models have none)
  %-17s take each of these pairs as an edge
With the first three, %s drops the signs beforehand`, len(b.Graph.Edges), pairs, b.lightest, b.heaviest,
			option.Named("threshold", "T"), option.Named("density", "Q"), option.Named("weights", "keep"), option.Named("weights", "ignore"), option.Switch("absolute"))
	}
	if b.zeros > 0 {
		b.remark("%s of weight 0 kept", counted(b.zeros, "edge"))
	}
	if b.Weighted {
		b.weighing = append(b.weighing, "weights ignored")
	}
	return nil
}

var errAntisymmetric = option.Errorf("the weights are antisymmetric, so the two of each pair cancel; use %s for their sizes", option.Switch("absolute"))

func isWeighted(a arc) bool { return a.weight != 1 }

// applyWeights makes the edges from the arcs: absolute values, threshold, density, then keep or ignore.
func (b *builder) applyWeights() error {
	options, listed := b.in.options, b.size()
	arcs, antisymmetric := b.mergeWeighted()
	b.ArcsMerged += listed - len(arcs)
	if antisymmetric && !options.Absolute {
		return errAntisymmetric
	}
	say := func(text string, args ...any) { b.weighing = append(b.weighing, fmt.Sprintf(text, args...)) }
	if slices.ContainsFunc(arcs, func(a arc) bool { return !isFinite(a.weight) }) {
		return fmt.Errorf("the weights of a repeated edge add up to more than %.2g", math.MaxFloat64)
	}
	if !b.Weighted && !slices.ContainsFunc(arcs, isWeighted) {
		say("the file has no weights, so each edge weighs 1")
	}
	if options.Absolute {
		for i := range arcs {
			arcs[i].weight = math.Abs(arcs[i].weight)
		}
		say("absolute weights taken")
	}
	for _, cut := range options.LaterCuts {
		b.Later = append(b.Later, b.cut(slices.Clone(arcs), cut, func(string, ...any) {}))
	}
	switch b.Graph = b.cut(arcs, Cut{options.Threshold, options.Density}, say); {
	case b.Graph.Weights != nil:
		say("weights kept")
	case options.Weights != "keep" && b.Weighted:
		say("weights then ignored")
	}
	return graph.Adjacency.Check(b.Graph)
}

// cut makes a graph of the arcs that pass a threshold and a density. It overwrites arcs.
func (b *builder) cut(arcs []arc, cut Cut, say func(text string, args ...any)) *graph.Graph {
	keep := func(test func(weight float64) bool) string {
		before := len(arcs)
		arcs = slices.DeleteFunc(arcs, func(a arc) bool { return !test(a.weight) })
		return fmt.Sprintf("%d of %s kept", len(arcs), counted(before, "edge"))
	}
	if t := cut.Threshold; t != nil {
		say("threshold %v: %s", *t, keep(func(w float64) bool { return w > *t }))
	}
	if slices.ContainsFunc(arcs, func(a arc) bool { return a.weight == 0 }) {
		say("a weight of 0 is no edge: %s", keep(func(w float64) bool { return w != 0 }))
	}
	if q := cut.Density; q != nil {
		least := lightestOfHeaviest(arcs, int(math.RoundToEven(*q*pairsOf(b.Graph.N))))
		say("density %v: %s", *q, keep(func(w float64) bool { return w >= least }))
	}
	g := &graph.Graph{N: b.Graph.N, Edges: make([]graph.Edge, len(arcs))}
	for i, a := range arcs {
		g.Edges[i] = a.edge()
	}
	if b.in.options.Weights == "keep" && slices.ContainsFunc(arcs, isWeighted) {
		g.Weights = weightsOf(arcs)
	}
	return g
}

func weightsOf(arcs []arc) []float64 {
	weights := make([]float64, len(arcs))
	for i, a := range arcs {
		weights[i] = a.weight
	}
	return weights
}

// lightestOfHeaviest returns the least of the k largest weights.
func lightestOfHeaviest(arcs []arc, k int) float64 {
	if k == 0 || len(arcs) == 0 {
		return math.Inf(1)
	}
	weights := weightsOf(arcs)
	slices.Sort(weights)
	return weights[max(0, len(weights)-k)]
}
