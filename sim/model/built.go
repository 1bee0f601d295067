package model

import (
	"slices"

	"specgrid/spectral/graph"
)

// Built describes a model that takes part of its definition from an observed network.
type Built struct {
	// New returns a sampler for values that passed Complete. It keeps nothing of the network's storage.
	New func(network *graph.Graph, values Values) Sampler
	// Rung is 1 for a model that takes the degrees, and 2 for one that adds structure.
	Rung int
	// Drifts says that building the model on one of its own graphs gives another model.
	Drifts bool
}

// OnNetworks returns the models that are built on a network. They can be fitted, but are no generators.
func OnNetworks() []*Model {
	return slices.Clone(onNetworks)
}

var onNetworks = []*Model{networkDegrees, degreesGeometry, degreesBlocks, cliques}

// networkDegrees is fixedDegree with the network's own list.
var networkDegrees = &Model{
	Name:       "degrees",
	Doc:        "uniform over the graphs with the network's degrees",
	ExactEdges: true,
	Built: &Built{Rung: 1, New: func(network *graph.Graph, _ Values) Sampler {
		return &fixedDegreeSampler{degrees: degreesOf(network)}
	}},
}

func degreesOf(g *graph.Graph) Value {
	degrees := make(Value, g.N)
	for _, e := range g.Edges {
		degrees[e.U]++
		degrees[e.V]++
	}
	return degrees
}
