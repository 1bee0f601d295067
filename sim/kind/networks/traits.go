package networks

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/statistic"
	"specgrid/spectral/graph"
)

// traitGraphs is the number of a model's graphs whose clustering and shared edges are measured.
const traitGraphs = 20

// traits describe the graphs of a fitted model, beside their spectra.
type traits struct {
	edges []float64
	// clusterings leaves out the graphs where it is undefined. shared is empty unless the model is built on the network.
	clusterings, shared []float64
}

func (f *fitting) addTraits(t *traits, g *graph.Graph) {
	if t.edges = append(t.edges, float64(len(g.Edges))); len(t.edges) > traitGraphs {
		return
	}
	// The only error is that of the context, which the engine sees too.
	if x, _ := f.clustering(statistic.Input{Context: f.task.Context, Graph: g}); !math.IsNaN(x) {
		t.clusterings = append(t.clusterings, x)
	}
	if f.model.Built != nil && f.model.Built.Rung > 0 {
		t.shared = append(t.shared, f.network.SharedEdges(g))
	}
}

// storedMean is undefined without values.
func storedMean(values []float64) float64 { return measured.ToStored(stat.Mean(values, nil)) }

func (t *traits) store(out criterionFit) {
	*out.edges, *out.clustering, *out.shared = storedMean(t.edges), storedMean(t.clusterings), storedMean(t.shared)
}
