package networks

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"specgrid/internal/text"
	"specgrid/sim/fit/local"
	"specgrid/spectral"
	"specgrid/spectral/graph"
)

// departure is a property in which a network can differ from a model's graphs.
type departure struct {
	// more and less complete "The network has".
	more, less string
	// ifMore is a usual cause, where the matrix is the adjacency matrix.
	ifMore, ifMoreInLaplacian string
	// measure takes an ascending, unscaled spectrum.
	measure       func(spectrum []float64) float64
	isShare       bool
	onlyAdjacency bool
}

// departures are stored by their index.
var departures = []departure{
	{more: "a larger top eigenvalue", less: "a smaller top eigenvalue", ifMore: "Hubs or a dense core are a usual cause.",
		measure: func(x []float64) float64 { return x[len(x)-1] }},
	{more: "a larger second eigenvalue", less: "a smaller second eigenvalue", ifMore: "Communities are a usual cause.",
		measure: func(x []float64) float64 { return x[len(x)-2] }},
	{more: "a most negative eigenvalue of greater size", less: "a most negative eigenvalue of smaller size", onlyAdjacency: true,
		ifMore:  "Hubs with many leaves, or two groups that join mostly each other, are a usual cause.",
		measure: func(x []float64) float64 { return -x[0] }},
	{more: "more triangles", less: "fewer triangles", ifMore: "Its vertices form tight groups.", onlyAdjacency: true,
		measure: func(x []float64) float64 { return math.Round(sumOfPowers(x, 3) / 6) }},
	{more: "more closed walks of four steps", less: "fewer closed walks of four steps", onlyAdjacency: true,
		ifMore: "Hubs, or vertices that share several neighbours, are a usual cause.", measure: func(x []float64) float64 { return math.Round(sumOfPowers(x, 4)) }},
	{more: "more eigenvalues near 0", less: "fewer eigenvalues near 0", isShare: true,
		ifMore: "Leaves that share a neighbour are a usual cause, and isolated vertices another.", ifMoreInLaplacian: "Each component gives a 0, and each weakly joined part nearly one.",
		measure: shareNear(0)},
	{more: "more eigenvalues near −1", less: "fewer eigenvalues near −1", isShare: true, onlyAdjacency: true,
		ifMore: "Cliques whose members have the same other neighbours are a usual cause.", measure: shareNear(-1)},
	{more: "a higher tenth percentile of the eigenvalues", less: "a lower tenth percentile of the eigenvalues",
		measure: func(x []float64) float64 { return spectral.Quantile(x, 0.1) }},
	{more: "a higher ninetieth percentile of the eigenvalues", less: "a lower ninetieth percentile of the eigenvalues",
		measure: func(x []float64) float64 { return spectral.Quantile(x, 0.9) }},
	{more: "a larger mean absolute eigenvalue", less: "a smaller mean absolute eigenvalue",
		measure: func(x []float64) float64 { return floats.Norm(x, 1) / float64(len(x)) }},
	{more: "a higher second-lowest eigenvalue", less: "a lower second-lowest eigenvalue", measure: func(x []float64) float64 { return x[1] }},
}

func sumOfPowers(spectrum []float64, power float64) (sum float64) {
	for _, x := range spectrum {
		sum += math.Pow(x, power)
	}
	return sum
}

func shareNear(centre float64) func([]float64) float64 {
	return func(spectrum []float64) float64 {
		return float64(floats.Count(func(x float64) bool { return math.Abs(x-centre) < 0.1 }, spectrum)) / float64(len(spectrum))
	}
}

// storeDeparture finds the property in which the network lies most standard deviations from the model's graphs.
func (f *fitting) storeDeparture(graphs []*local.Summary, o storedFit) {
	values, spectrum := make([][]float64, len(departures)), make([]float64, f.n)
	for _, g := range append([]*local.Summary{f.observed}, graphs...) {
		floats.ScaleTo(spectrum, 1/spectral.Scale(f.matrix, f.n), g.Values())
		for k, d := range departures {
			values[k] = append(values[k], d.measure(spectrum))
		}
	}
	furthest := -1.0
	for k, d := range departures {
		mean, sd := stat.PopMeanStdDev(values[k][1:], nil)
		// A gap that the printed digits hide would explain nothing.
		z := math.Abs(values[k][0]-mean) / (sd + 0.003*math.Abs(mean) + 1e-3)
		if z > furthest && (f.matrix == graph.Adjacency || !d.onlyAdjacency) {
			furthest, *o.departure, *o.inNetwork, *o.inModel = z, float64(k), values[k][0], mean
		}
	}
}

// describeDeparture gives the stored departure as sentences.
func describeDeparture(o storedFit, m graph.Matrix) string {
	d := departures[int(*o.departure)]
	spell := func(x float64) string {
		if d.isShare {
			return text.Percent(x)
		} else if math.Abs(x) >= 1000 || x == math.Round(x) {
			return fmt.Sprintf("%.0f", x+0)
		}
		return text.Rounded(x, 3)
	}
	which, cause := d.more, d.ifMore
	if *o.inNetwork <= *o.inModel {
		which, cause = d.less, ""
	} else if m != graph.Adjacency {
		cause = d.ifMoreInLaplacian
	}
	return strings.TrimSpace(fmt.Sprintf("The network has %s than the model's graphs (%s against %s). %s", which, spell(*o.inNetwork), spell(*o.inModel), cause))
}
