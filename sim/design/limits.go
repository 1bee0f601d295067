package design

import "specgrid/spectral/graph"

// The largest graph that may be sampled. MaxEdges bounds the expected number.
const (
	MaxVertices = 10_000_000
	MaxEdges    = graph.MaxEdges
)

// MaxResamples bounds the size of a goodness-of-fit test.
const MaxResamples = maxResamples

// The other limits of a study. Each is checked before the lists and ranges that it bounds are expanded.
const (
	maxFileBytes = 1 << 20

	minVertices = 2

	maxCells           = 50_000
	maxReplicates      = 100_000_000
	maxTotalReplicates = 2_000_000_000
	maxReferenceGraphs = 100_000
	maxResamples       = 100_000

	maxCandidates = 200
	maxAxes       = 6
	maxGridPoints = 1_100_000
	// maxTotalPoints counts a grid once, however many cells share it.
	maxTotalPoints = 2_500_000
	// maxNumbers counts the parameter and search values of every cell, which bounds the time to plan.
	maxNumbers = 20_000_000

	maxNetworks     = 100_000
	maxCommands     = 100
	maxParameters   = 100
	maxCommandBytes = 16 << 20
)
