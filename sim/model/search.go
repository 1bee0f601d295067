package model

import (
	"math"
	"strconv"
)

// Network is what a default search may know of an observed graph.
type Network struct {
	N, Edges int
	Regular  bool
}

// Search is the range in which a model is fitted to a network unless the user gives one.
type Search struct {
	Fixed Values
	// Parameter is empty if nothing is searched. It is simulated at Knots and, unless it is whole, interpolated between.
	Parameter string
	Knots     []float64
	// OnRequest keeps the model from the default candidates of this network.
	OnRequest bool
}

func (g Network) density() float64 { return float64(g.Edges) / pairs(g.N) }

// edgesPerVertex is rounded up, as in section 7 of the paper.
func (g Network) edgesPerVertex() float64 { return max(1, math.Ceil(float64(g.Edges)/float64(g.N))) }

// densityKnots returns the knots of a parameter that sets a model's density, from 0 up to top. They lie on one
// geometric scale, so graphs of a size share them: every coarse-th step over the whole range, where a
// second minimum may lie, and every step where the model has about as many edges as the graph.
func (g Network) densityKnots(edgesAt, scale func(float64) float64, coarse int, top float64) []float64 {
	edges := float64(g.Edges)
	// Far denser graphs than a large one would cost most of the fit. No exact size is cut by this.
	most := max(4e6, 4*edges)
	odds := func(edges float64) float64 { return (edges + 1) / (pairs(g.N) - edges + 1) }
	knots := []float64{0}
	for step := -400; step <= 60; step++ {
		value := Round(scale(float64(step)), 4)
		if value >= top {
			break
		}
		expected := edgesAt(value)
		if expected > most {
			return knots
		}
		near := math.Abs(math.Log2(odds(expected)/odds(edges))) < 0.6
		if expected >= max(1, min(float64(g.N)/8, edges/2)) && (near || step%coarse == 0) {
			knots = append(knots, value)
		}
	}
	return append(knots, top)
}

// Round keeps so many significant digits of x.
func Round(x float64, digits int) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return x
}
