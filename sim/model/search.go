package model

import (
	"math"
	"strconv"
)

// Network is what a default search may know of an observed graph.
type Network struct {
	N, Edges int
	// Given says whether the user fixes or searches a parameter.
	Given func(parameter string) bool
	// Connected says that the model's graphs are to be connected, as the network is.
	Connected bool
	// Blocks counts the network's blocks, and says whether they are about equal and no edge joins two of them.
	Blocks func() (count int, separate bool)
}

// FitDefaults says how a model is fitted to a network, in each parameter that the user leaves out.
type FitDefaults struct {
	Fixed Values
	// Ranges holds ascending values of each searched parameter, about evenly spaced in their effect on the spectrum.
	Ranges map[string][]float64
	// Matched names the parameter that gives the graphs the network's number of edges.
	Matched string
}

func (g Network) density() float64 { return float64(g.Edges) / pairs(g.N) }

// matching is the search of a model whose only free parameter sets its edges.
func matching(parameter string) func(Network) FitDefaults {
	return func(Network) FitDefaults { return FitDefaults{Matched: parameter} }
}

// Match sets a parameter, with which the expected edges rise, to the least value that gives so many.
// It returns ErrImpossible if the other values rule that out.
func (m *Model) Match(n int, values Values, name string, edges float64) error {
	p, _ := m.Parameter(name)
	x := Value{p.Min}
	values[name] = x
	if _, err := m.New(n, values); err != nil {
		return err
	}
	if m.Edges(n, values) < edges {
		low, high := p.Min, min(p.Max, float64(max(n, 16)))
		for high-low > 1e-9*high {
			if x[0] = (low + high) / 2; m.Edges(n, values) < edges {
				low = x[0]
			} else {
				high = x[0]
			}
		}
		x[0] = Round(high, 7)
	}
	if got := m.Edges(n, values); math.Abs(got-edges) > 1+edges/50 {
		return impossible("no %s gives %s about %.0f edges; change its other parameters", name, m.Name, edges)
	}
	return nil
}

// Round keeps so many significant digits of x.
func Round(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return x
}
