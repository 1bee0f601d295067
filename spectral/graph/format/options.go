package format

import (
	"math"
	"slices"
	"strings"

	"specgrid/internal/option"
)

// Options are the user's choices for reading a file. The zero value detects the format and ignores weights.
type Options struct {
	// Format is one of Names, in any letter case, or "" to detect it.
	Format string
	// Columns are the two ends of an edge in a table, and optionally its weight: names, or numbers from 1.
	Columns []string
	// Weights is "keep", "ignore", or "" to ignore them unless that leaves a nearly complete graph.
	Weights string
	// Threshold keeps the edges whose weight is above it. Density then keeps that share of all pairs,
	// the heaviest first.
	Threshold, Density *float64
	// Absolute takes the absolute value of the weight in each direction, before Threshold and Density.
	Absolute bool
	// Variable is the array, sheet, key or named graph to read, or "" for all.
	Variable string
	// Without, if set, is called for each network with its VertexNames and its number of vertices. It returns
	// vertices to leave out before Threshold and Density apply.
	Without func(vertexNames []string, n int) []int
}

// The options that messages suggest most often.
var (
	asEdgeList       = option.Named("format", edgeList)
	asEdgeListHeader = option.Named("format", edgeListHeader)
	asMatrix         = option.Named("format", matrix)
	asBipartite      = option.Named("format", bipartite)
	asAdjacencyList  = option.Named("format", adjacencyList)
	withEnds         = option.Named("columns", "A", "B")
)

// Check reports a bad value under the name of its option.
func (o Options) Check() error {
	name := strings.ToLower(o.Format)
	switch {
	case name != "" && !slices.Contains(Names(), name):
		return option.Errorf("%s cannot be %q: use one of %s", option.Named("format"), o.Format, strings.Join(Names(), ", "))
	case o.Weights != "" && o.Weights != "keep" && o.Weights != "ignore":
		return option.Errorf("%s cannot be %q: use keep or ignore", option.Named("weights"), o.Weights)
	case o.Threshold != nil && !isFinite(*o.Threshold):
		return option.Errorf("%s must be a finite number, not %v", option.Named("threshold"), *o.Threshold)
	case o.Density != nil && !(*o.Density > 0 && *o.Density <= 1):
		return option.Errorf("%s must be above 0 and at most 1, not %v", option.Named("density"), *o.Density)
	case len(o.Columns) == 0:
		return nil
	case len(o.Columns) < 2 || len(o.Columns) > 3 || !distinct(o.Columns) || slices.Contains(o.Columns, "") || slices.Contains(o.Columns, "0"):
		return option.Errorf("%s takes two or three different columns, as names or as numbers from 1: the ends of an edge, then its weight", option.Named("columns"))
	}
	return nil
}

// usesWeights reports whether the graph depends on the values of the weights.
func (o Options) usesWeights() bool {
	return o.Weights == "keep" || o.Threshold != nil || o.Density != nil
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
