package design

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"

	"specgrid/sim/model"
)

// MostNeighbors is the most reference graphs on which Likelihood regresses in a grid.
const MostNeighbors = 500

// Candidate is a model with the parameter points that a fit may choose from.
type Candidate struct {
	Model string `json:"model"`
	// Name, if set, tells two candidates of one model apart.
	Name string `json:"name,omitzero"`
	// Fixed holds the parameters that are not searched.
	Fixed model.Values `json:"fixed"`
	// Axes holds the searched parameters, in the model's order.
	Axes []Axis `json:"axes,omitzero"`
	// Graphs is the number of simulated graphs a point, or 0 for a fit against the model's limit law.
	Graphs int `json:"graphs,omitzero"`
	// Points, if positive, replaces the grid by so many points of a space-filling design, with one graph each.
	Points int `json:"points,omitzero"`
	// Neighbors is the number of reference graphs on which Likelihood regresses. Zero means MostNeighbors.
	Neighbors int `json:"neighbors,omitzero"`
	// In a fit to a network, Matched is the parameter that gives the graphs its edges, and DropIsolated says that
	// they lose their isolated vertices as it has.
	Matched      string `json:"matched,omitzero"`
	DropIsolated bool   `json:"drop_isolated,omitzero"`
	// Connected says that the network is connected, and that the graphs are to be so too.
	Connected bool `json:"connected,omitzero"`
	// Sides has 0 or 1 for each vertex of a bipartite network, if the graphs are to keep them.
	Sides []int32 `json:"sides,omitzero"`
}

// Label names a candidate in the results.
func (c Candidate) Label() string { return cmp.Or(c.Name, c.Model) }

// Axis is the range of one searched parameter.
type Axis struct {
	Name string `json:"name"`
	// Values ascend and are distinct.
	Values []float64 `json:"values"`
	// Continuous means every number between the Values too. A grid has no such axis.
	Continuous bool `json:"continuous,omitzero"`
	// Stride is at least 1. Every Stride-th point and the last are knots, which are simulated; the others are interpolated.
	Stride int `json:"stride"`
	// KnotsOnly says that Values leaves out the points between knots, which lie at even steps.
	KnotsOnly bool `json:"knots_only,omitzero"`
}

// Size returns the number of points.
func (a Axis) Size() int {
	if a.KnotsOnly {
		return (len(a.Values)-1)*a.Stride + 1
	}
	return len(a.Values)
}

// Knots returns the number of knots.
func (a Axis) Knots() int { return (a.Size()+a.Stride-2)/a.Stride + 1 }

// At returns the value of a point.
func (a Axis) At(point int) float64 {
	if !a.KnotsOnly {
		return a.Values[point]
	}
	from, step := a.Values[point/a.Stride], point%a.Stride
	if step == 0 {
		return from
	}
	return model.Round(from+(a.Values[point/a.Stride+1]-from)*float64(step)/float64(a.Stride), 7)
}

// Expanded returns the same axis with every point in Values.
func (a Axis) Expanded() Axis {
	if a.KnotsOnly {
		values := make([]float64, a.Size())
		for point := range values {
			values[point] = a.At(point)
		}
		a.Values, a.KnotsOnly = values, false
	}
	return a
}

// SetCandidates points a cell to its candidates, which it adds to s.Searches unless they are there.
func (s *Study) SetCandidates(c *Cell, candidates []Candidate) {
	hash := sha256.New()
	_ = json.NewEncoder(hash).Encode(candidates) // Their numbers are finite.
	key := [32]byte(hash.Sum(nil))
	number, known := s.searchNumbers[key]
	if !known {
		if s.searchNumbers == nil {
			s.searchNumbers = map[[32]byte]int{}
		}
		number, s.searchNumbers[key] = len(s.Searches), len(s.Searches)
		s.Searches = append(s.Searches, candidates)
	}
	c.Search = number
}
