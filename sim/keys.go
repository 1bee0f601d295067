package sim

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
)

// Key is a SHA-256 hash of everything that a result depends on, or of some content.
type Key = [32]byte

// Identity is everything that the results of a series depend on. Its key is the hash of its JSON.
//
// Stored results are found by that key, so in these structures no tag may change, and no field may move or change
// its meaning. Every field is left out while it is zero: a new one whose zero means "as before" keeps old keys.
type Identity struct {
	// Result names the meaning and layout of the values. Another meaning needs another name.
	Result   string `json:"result,omitzero"`
	Sampling int    `json:"sampling,omitzero"`
	Seed     uint64 `json:"seed,omitzero"`

	// The graphs: those of a model, with the digest of its command if it is the user's, or one network.
	Role       string `json:"role,omitzero"`
	Model      string `json:"model,omitzero"`
	Command    Key    `json:"command,omitzero"`
	Parameters string `json:"parameters,omitzero"`
	N          int    `json:"n,omitzero"`
	Network    Key    `json:"network,omitzero"`

	Matrix      string `json:"matrix,omitzero"`
	Approximate bool   `json:"approximate,omitzero"`
	// Count is set for a series that is only ever used whole.
	Count     int             `json:"count,omitzero"`
	Search    *SearchIdentity `json:"search,omitzero"`
	Resamples int             `json:"resamples,omitzero"`
	// Inputs lists the keys of needed series that nothing above determines.
	Inputs []Key `json:"inputs,omitzero"`
	// Statistic names what is measured on each graph, with its arguments or the digest of its command.
	Statistic string `json:"statistic,omitzero"`
	// Approximation is the revision of the Lanczos method that last changed such spectra. Plan.Add sets it.
	Approximation int `json:"approximation,omitzero"`
	// Scale is that at which the spectra of Inputs are compared.
	Scale string `json:"scale,omitzero"`
	// Step names a part of the work for the series that has the rest of this identity.
	Step string `json:"step,omitzero"`
	// Vertices is the hash of Source.Vertices where a command is told of them. Series.TellVertices sets it.
	Vertices Key `json:"vertices,omitzero"`
}

// SearchIdentity is what each graph of a series is fitted to, and how.
type SearchIdentity struct {
	Criteria   []string            `json:"criteria,omitzero"`
	Unscaled   bool                `json:"unscaled,omitzero"`
	Penalty    float64             `json:"penalty,omitzero"`
	Groups     int                 `json:"groups,omitzero"`
	Candidates []CandidateIdentity `json:"candidates,omitzero"`
	// ByFeatures says that the features may move an estimate under l1-cdf.
	ByFeatures bool `json:"by_features,omitzero"`
}

// CandidateIdentity is one candidate of a search.
type CandidateIdentity struct {
	Model   string         `json:"model,omitzero"`
	Command Key            `json:"command,omitzero"`
	Fixed   string         `json:"fixed,omitzero"`
	Graphs  int            `json:"graphs,omitzero"`
	Axes    []AxisIdentity `json:"axes,omitzero"`
	// The rest are as in design.Candidate.
	Points       int     `json:"points,omitzero"`
	Neighbors    int     `json:"neighbors,omitzero"`
	Matched      string  `json:"matched,omitzero"`
	DropIsolated bool    `json:"drop_isolated,omitzero"`
	Connected    bool    `json:"connected,omitzero"`
	Sides        []int32 `json:"sides,omitzero"`
}

// AxisIdentity is one searched parameter.
type AxisIdentity struct {
	Name       string    `json:"name,omitzero"`
	Values     []float64 `json:"values,omitzero"`
	Continuous bool      `json:"continuous,omitzero"`
	Stride     int       `json:"stride,omitzero"`
	KnotsOnly  bool      `json:"knots_only,omitzero"`
}

// Key returns the key of the series.
func (id *Identity) Key() Key {
	text, err := json.Marshal(id)
	if err != nil {
		panic(fmt.Sprintf("sim: a study holds a value that has no key: %v", err))
	}
	return sha256.Sum256(text)
}

// Setting is a choice that stored results depend on. Two runs may share a folder if they agree on every
// setting that both have. Key is the key in the study file, and Scope the part of the study that it governs.
// All three are stored and compared as text, so a released one cannot be reworded.
type Setting struct {
	Scope, Key, Value string
	// Command is the name of the command that the setting stands for, if any.
	Command string
}
