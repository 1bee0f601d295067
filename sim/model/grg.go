package model

// geometricSquare joins uniform points of the unit square that are closer than r, without wrap-around.
// It costs O(n + edges).
var geometricSquare = &Model{
	Name:       "grg",
	Doc:        "geometric graph: uniform points in the unit square, joined when closer than r",
	Parameters: []Parameter{radiusParameter},
	New:        func(n int, values Values) (Sampler, error) { return newSpace(n, 2, values["r"][0], false), nil },
	Edges:      func(n int, values Values) float64 { return squareEdges(n, values["r"][0]) },
	Search:     matching("r"),
}

func squareEdges(n int, r float64) float64 { return pairs(n) * closeChance(2, r, false) }
