package fitted

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"specgrid/sim"
)

// Set adds the settings of a candidate, which the study file has under key.
func (s *Setup) Set(p *sim.Plan, scope, key string, candidate int) {
	id := s.identity.Candidates[candidate]
	search := id.Model + " against its law"
	if id.Graphs > 0 {
		search = id.Model + " against simulation"
		p.Set("", "reference.graphs", id.Graphs)
	}
	for _, axis := range id.Axes {
		values, stride := fmt.Sprintf("from %v to %v", axis.Values[0], axis.Values[len(axis.Values)-1]), "full"
		if !axis.Continuous {
			text, _ := json.Marshal([]any{1, 1, []any{axis.Values}}) // The numbers are finite.
			values = fmt.Sprintf("%d values %s (%.8x)", len(axis.Values), values, sha256.Sum256(text))
		}
		if axis.Stride > 1 {
			stride = fmt.Sprintf("adaptive, simulating one value in %d", axis.Stride)
		}
		p.Set(scope, key+"."+axis.Name, values)
		p.Set(scope, key+"."+axis.Name+" (search)", stride)
		search += " searching " + axis.Name
	}
	if id.Fixed != "" {
		search += " with " + id.Fixed
	}
	p.Set(scope, key, search)
}
