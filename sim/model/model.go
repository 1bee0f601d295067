// Package model holds the random graph models, one file each.
//
// A graph depends on its Stream alone and is the same on every processor. So samplers use integers and the
// correctly rounded operations only, wrap each product that feeds a sum in float64() to forbid fusing, and take
// logarithms and powers from portable.go instead of package math.
package model

import (
	"errors"
	"fmt"

	"specgrid/spectral/graph"
)

// SamplingVersion rises whenever a built-in model draws another graph from the same stream.
const SamplingVersion = 1

// Sampler draws graphs of one model, size and parameter point. It owns its workspace, so it serves one goroutine.
type Sampler interface {
	// Sample replaces g with a graph that depends on stream alone.
	Sample(stream *Stream, g *graph.Graph) error
}

// BitSampler is a Sampler that can spare a dense graph its list of edges.
type BitSampler interface {
	// SampleBits replaces b with the graph that Sample would give, and leaves stream as Sample would.
	SampleBits(stream *Stream, b *graph.Bits)
}

// ErrImpossible marks parameters that are each in range but admit no graph of the size, such as an odd n·d.
// It is an error for a generator and a skipped point in a search.
var ErrImpossible = errors.New("no such graph")

func impossible(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrImpossible, fmt.Sprintf(format, args...))
}

// Convention is a parameter whose default follows igraph. With the value Other, the model is NetworkX's.
type Convention struct {
	Parameter string
	Other     float64
}

// Model is a family of random graphs.
type Model struct {
	Name, Doc  string
	Parameters []Parameter
	// New returns a sampler for n ≥ 1 and values that passed Complete. It is cheap: workspace is made on the first Sample.
	New func(n int, values Values) (Sampler, error)
	// Edges estimates the expected number of edges, for arguments that New accepts. It may be nil.
	Edges func(n int, values Values) float64
	// Size returns the vertex count that values imply, or 0 if they leave it free. It may be nil.
	Size func(values Values) int
	// Law, if set, lets the model be fitted without reference graphs.
	Law *Law
	// Blocks, if set, returns the sizes of fixed blocks, whose vertices are numbered block by block, and the
	// probabilities of their independent edges. The centred spectrum of such a model has a law.
	Blocks func(n int, values Values) (sizes []int, p [][]float64)
	// Search, if set, fits the model to a network without the user's ranges.
	Search func(Network) FitDefaults
	// ExactEdges says that all graphs of one size and point have the same number of edges.
	ExactEdges bool
	// Convention is set for a model that programs define in two ways.
	Convention *Convention
	// Built is set instead of New in a model that is built on a network.
	Built *Built
}
