// Package statistic holds the built-in statistics: numbers that a study can measure on each graph.
package statistic

import (
	"context"
	"math"
	"slices"

	"specgrid/spectral/graph"
)

var registry = []*Statistic{
	Edges,
	Density,
	Triangles,
	Clustering,
	Components,
	Largest,
	Smallest,
	Eigenvalue,
	Gap,
	Localization,
	Moment,
	Energy,
	Entropy,
	Dimension,
	EmbeddingKL,
}

// Statistic is one built-in statistic. Stored values are found by Name, so another definition needs another name.
type Statistic struct {
	Name, Doc string
	// CheckK, if set, makes the statistic take a whole number, as in "moment 3", and says whether k is one.
	CheckK func(k int) error
	// Spectral says that it reads Input.Spectrum. Any other statistic depends on the graph and its seed alone.
	Spectral bool
	// AtEnds says that it needs only a few eigenvalues at an end, which it computes if Input.Spectrum is empty.
	// With Eigenvectors it always must.
	AtEnds, Eigenvectors bool
	// ExactLimit, if positive, is the most vertices at which a statistic that solves its own eigenproblem is sure to be exact.
	ExactLimit int
	// Cost, if set, guesses the seconds and the bytes that one graph takes. It only steers the size of tasks.
	Cost func(n, edges float64) (seconds, bytes float64)
	// New returns a Measure for one goroutine.
	New func(k int) Measure
}

// Measure returns the statistic of one graph, or Undefined. An error is the failure of that graph.
// It changes nothing in its input.
type Measure func(Input) (float64, error)

// Input is one graph.
type Input struct {
	Context context.Context
	Graph   *graph.Graph
	// Spectrum holds the ascending, unscaled eigenvalues of Matrix, for a Spectral statistic.
	Spectrum []float64
	Matrix   graph.Matrix
	// Seed belongs to this graph.
	Seed uint64
}

// Undefined is the value of a statistic that a graph does not have. It is NaN.
var Undefined = math.NaN()

// All returns the built-in statistics.
func All() []*Statistic { return slices.Clone(registry) }

// Lookup returns nil for an unknown name.
func Lookup(name string) *Statistic {
	if i := slices.IndexFunc(registry, func(s *Statistic) bool { return s.Name == name }); i >= 0 {
		return registry[i]
	}
	return nil
}

// plain is the New of a statistic that keeps no storage and cannot fail.
func plain(value func(in Input, k int) float64) func(int) Measure {
	return func(k int) Measure {
		return func(in Input) (float64, error) { return value(in, k), nil }
	}
}
