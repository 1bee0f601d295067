package model

import "specgrid/spectral/graph"

// attachmentTree is the linear preferential attachment tree (Bhamidi, Evans and Sen, 2012): each new vertex picks
// its parent with weight children + 1 + a. It costs O(n) and no workspace.
var attachmentTree = &Model{
	Name:       "pa-tree",
	Doc:        "linear preferential attachment tree: each new vertex picks its parent with weight children + 1 + a",
	Parameters: []Parameter{{Name: "a", Doc: "added to every weight: -1 gives a star, and large values a uniform choice", Min: -1, Max: 1e9}},
	New:        func(n int, values Values) (Sampler, error) { return &treeSampler{n: n, base: 1 + values["a"][0]}, nil },
	Edges:      func(n int, _ Values) float64 { return float64(n - 1) },
	ExactEdges: true,
	Search: func(Network) FitDefaults {
		return FitDefaults{Ranges: map[string][]float64{"a": {-1, -.8, -.5, 0, 1, 3, 10, 100}}}
	},
}

type treeSampler struct {
	n    int
	base float64
}

func (s *treeSampler) Sample(stream *Stream, g *graph.Graph) error {
	start(g, s.n, s.n-1)
	for v := 1; v < s.n; v++ {
		// The weights are one for each child, and base for each vertex.
		children := float64(v - 1)
		if stream.Float64()*(children+float64(float64(v)*s.base)) < children {
			g.Add(int(g.Edges[stream.IntN(v-1)].U), v)
		} else {
			g.Add(stream.IntN(v), v)
		}
	}
	return nil
}
