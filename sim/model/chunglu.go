package model

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"specgrid/spectral/graph"
)

// chungLu joins u and v independently with probability min(1, w[u]·w[v] / Σw) (Chung and Lu, 2002). There are no
// loops, so a degree falls short of its weight by w²/Σw on average, and by more where the minimum acts.
// It costs O(n + edges), by the method of Miller and Hagberg (2011).
var chungLu = &Model{
	Name: "chung-lu",
	Doc:  "Chung-Lu configuration model: independent edges with given expected degrees",
	Parameters: []Parameter{
		{Name: "degrees", Doc: "expected degree of each vertex, or one number for their mean", Shape: Vector, Max: math.MaxInt32},
		{Name: "exponent", Doc: "spreads one mean degree as a power law with this exponent", Min: 2, Max: math.MaxFloat64, Optional: true},
	},
	New: func(n int, values Values) (Sampler, error) {
		if err := checkDegreeCount(n, values); err != nil {
			return nil, err
		}
		if len(values["degrees"]) > 1 && values["exponent"] != nil {
			return nil, errors.New("exponent spreads one mean degree: give degrees as one number, or leave exponent out")
		}
		return &chungLuSampler{n: n, values: values}, nil
	},
	Edges: degreeEdges,
	Size:  degreeCount,
	Search: func(g Network) FitDefaults {
		if g.Given("degrees") {
			return FitDefaults{}
		}
		return FitDefaults{Matched: "degrees", Ranges: map[string][]float64{"exponent": {2, 2.2, 2.5, 3, 4, 10}}}
	},
}

type chungLuSampler struct {
	n      int
	values Values
	// weights descend, and weights[i] belongs to vertex names[i].
	weights []float64
	names   []int32
	total   float64
}

func (s *chungLuSampler) prepare() {
	s.weights = degreeList(s.n, s.values)
	s.total = sum(s.weights)
	if exponent := s.values["exponent"]; exponent != nil {
		for v := range s.weights {
			s.weights[v] = exp(ln(float64(v+1)) / (1 - exponent[0]))
		}
		scale := s.total / sum(s.weights)
		for v := range s.weights {
			s.weights[v] *= scale
		}
	}
	s.names = descending(s.weights)
	slices.SortFunc(s.weights, func(a, b float64) int { return cmp.Compare(b, a) })
}

func (s *chungLuSampler) Sample(stream *Stream, g *graph.Graph) error {
	if s.weights == nil {
		s.prepare()
	}
	start(g, s.n, roomFor(s.n, s.total/2))
	for u, weight := range s.weights {
		if weight == 0 {
			break
		}
		// Probabilities fall along a row, so jump with the last one seen and thin out to the true one.
		bound := newCoin(1)
		for v := u + 1; v < s.n; v += 1 + bound.gap(stream) {
			p := min(1, weight*s.weights[v]/s.total)
			if stream.Float64()*bound.p < p {
				g.Add(int(s.names[u]), int(s.names[v]))
			}
			if p != bound.p {
				bound = newCoin(p)
			}
		}
	}
	return nil
}
