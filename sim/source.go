package sim

import (
	"crypto/sha256"

	"specgrid/sim/model"
	"specgrid/sim/model/external"
	"specgrid/spectral/graph"
)

// Source says where graphs come from, and how their spectra are taken: from a model, or from one network.
// With neither, results are made from what the series needs alone.
type Source struct {
	Model  *model.Model
	Values model.Values
	Role   model.Role
	// Network is a content hash, and Edges is that graph's number of them.
	Network *Key
	Edges   int
	// Vertices are those of Network. Commands get them only after Series.TellVertices.
	Vertices external.Vertices
	// Like, beside Network, stands for the graphs of a model that is fitted to that network.
	Like        *Like
	N           int
	Approximate bool
	// NoSpectrum leaves Draw.Spectrum empty, for an analysis of the graph alone.
	NoSpectrum bool
	// SpectrumOnly lets Draw.Graph be empty, for an analysis of the spectrum alone. It changes no result.
	SpectrumOnly bool
	// BulkOnly and ShortRuns are those of lanczos.Solver. They change results, so they must follow from the series' Identity.
	BulkOnly, ShortRuns bool
}

// Like is a model that takes its graphs from a network.
type Like struct {
	// New returns the sampler of a task. Its error is the failure of each graph.
	New    func(t *Task, network *graph.Graph) (model.Sampler, error)
	Family model.Family
	// Seconds is a guess at the time to draw one graph.
	Seconds float64
}

// TellVertices lets the commands of a series know the vertices of its network, on which its results then depend.
func (s *Series) TellVertices() {
	if s.Source.Vertices != "" {
		s.Identity.Vertices = sha256.Sum256([]byte(s.Source.Vertices))
	}
}
