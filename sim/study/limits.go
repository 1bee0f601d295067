package study

const (
	// MaxExactVertices keeps an exact spectrum from taking more than about 10 GB.
	MaxExactVertices = 50_000
	// ExactLimit is the most vertices at which a network's spectrum is exact unless the user or the kind says otherwise.
	ExactLimit = 10_000
)

// The other limits of a study. Each is checked before the lists and ranges that it bounds are expanded.
const (
	maxFileBytes = 1 << 20

	minVertices = 2

	maxCells           = 50_000
	maxReplicates      = 100_000_000
	maxTotalReplicates = 2_000_000_000
	maxReferenceGraphs = 100_000
	maxResamples       = 100_000

	// maxNumbers counts the parameter and search values of every cell, which bounds the time to plan.
	maxNumbers = 20_000_000

	maxFiles        = 1_000_000
	maxListEntries  = 200
	maxCommands     = 100
	maxParameters   = 100
	maxCommandBytes = 16 << 20
)
