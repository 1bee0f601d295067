// Package external runs a user's own model or statistic as a long-lived command. docs/own-models.md and
// docs/statistics.md describe the protocols.
package external

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"time"

	"specgrid/internal/option"
	"specgrid/sim/model"
	"specgrid/spectral/graph"
)

// DefaultTimeout stands in for a Timeout of zero.
const DefaultTimeout = time.Minute

// Definition is all that a machine needs to run the command. Studies store it as JSON.
type Definition struct {
	Name string `json:"name"`
	// Command is the program and its arguments. No shell reads it.
	Command []string `json:"command"`
	// Files maps relative names, with forward slashes, to contents. The command runs in a folder of just these.
	Files map[string][]byte `json:"files,omitzero"`
	// Parameters have finite bounds, because JSON has no infinity.
	Parameters []model.Parameter `json:"parameters,omitzero"`
	// Timeout limits the time for one graph, including the start of the command but no time spent suspended.
	Timeout time.Duration `json:"timeout,omitzero"`
	// WantsVertices asks for the Vertices of a network before each request about it.
	WantsVertices bool `json:"wants_vertices,omitzero"`
	// Fingerprint, if set, says what the command computes. It serves files whose bytes vary, as those of a pickled function do.
	Fingerprint string `json:"fingerprint,omitzero"`
}

// Digest hashes the Fingerprint, or else the command and the files.
func (d Definition) Digest() [32]byte {
	if d.Fingerprint != "" {
		return sha256.Sum256([]byte("specgrid fingerprint " + d.Fingerprint))
	}
	text := fmt.Appendf(nil, "specgrid command 1 %d", len(d.Command))
	for _, word := range d.Command {
		text = fmt.Appendf(text, " %x", sha256.Sum256([]byte(word)))
	}
	for _, name := range slices.Sorted(maps.Keys(d.Files)) {
		text = fmt.Appendf(text, " %x %x", sha256.Sum256([]byte(name)), sha256.Sum256(d.Files[name]))
	}
	return sha256.Sum256(text)
}

// Model returns a model for checking and formatting values. Its samplers refuse to run: those of a Runner do.
func (d Definition) Model() *model.Model {
	return &model.Model{
		Name:       d.Name,
		Doc:        "external command",
		Parameters: d.Parameters,
		New:        func(int, model.Values) (model.Sampler, error) { return refusal{}, nil },
	}
}

type refusal struct{}

func (refusal) Sample(*model.Stream, *graph.Graph) error {
	return option.Errorf("this model runs a command: pass %s if you trust the study", option.Switch("allow-commands"))
}
