package coordinator

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/study"
)

// This file opens stores of format 1, whose study has another shape and whose series have other keys. No record is
// rewritten: a run replaces the study and the format number in one commit, and old records are indexed under their
// new keys. So a kill loses nothing, and cells that the last study had dropped are found too when they return.

// decodeStudy reads a stored study of any format.
func decodeStudy(data []byte) (*design.Study, error) {
	if !bytes.HasPrefix(data, []byte(`{"Name":`)) {
		return study.Decode(data)
	}
	s, err := study.Decode(data) // Most fields differ only in letter case.
	if err != nil {
		return nil, err
	}
	var old struct {
		Files json.RawMessage
		Cells []struct{ Candidates []design.Candidate }
	}
	if err := json.Unmarshal(data, &old); err != nil {
		return nil, err
	}
	if s.Files != nil {
		var files struct{ DropIsolated bool }
		if err := errors.Join(json.Unmarshal(old.Files, &files), json.Unmarshal(old.Files, s.Options)); err != nil {
			return nil, err
		}
		s.Files.DropIsolated = files.DropIsolated
	}
	for i, c := range old.Cells {
		for _, candidate := range c.Candidates {
			for a := range candidate.Axes {
				if axis := &candidate.Axes[a]; s.Files != nil && axis.Stride > 1 {
					var knots []float64
					for between := range slices.Chunk(axis.Values, axis.Stride) {
						knots = append(knots, between[0])
					}
					axis.Values, axis.KnotsOnly = knots, true
				}
			}
		}
		if len(c.Candidates) > 0 {
			s.SetCandidates(&s.Cells[i], c.Candidates)
		}
	}
	study.RestoreFormulas(s)
	return s, nil
}

// format1Keys maps the keys that the plan's series had in format 1 to those that they have now.
func format1Keys(p *sim.Plan) map[sim.Key]sim.Key {
	keys, searches := map[sim.Key]sim.Key{}, map[*sim.SearchIdentity]sim.Key{nil: {}}
	for _, s := range p.Series {
		id := &s.Identity
		if !inFormat1(*id) {
			continue
		}
		graphs := id.Network
		if id.Model != "" {
			graphs = format1Key(id.Role, id.Seed, id.Model, id.Command, id.Parameters, id.N, id.Matrix, id.Approximate)
		}
		if s.Reference {
			keys[format1Key(graphs, id.Count)] = s.Key
			continue
		}
		if _, known := searches[id.Search]; !known {
			searches[id.Search] = format1Search(id)
		}
		keys[format1Key(p.Study.Kind, id.Seed, graphs, searches[id.Search], id.Resamples)] = s.Key
	}
	return keys
}

// inFormat1 says whether a series depends on nothing that format 1 did not know of.
func inFormat1(id sim.Identity) bool {
	known := sim.Identity{
		Result: id.Result, Sampling: 1, Seed: id.Seed, Role: id.Role, Model: id.Model, Command: id.Command, Parameters: id.Parameters, N: id.N,
		Network: id.Network, Matrix: id.Matrix, Approximate: id.Approximate, Count: id.Count, Search: id.Search, Resamples: id.Resamples,
	}
	if id.Search != nil && slices.ContainsFunc(id.Search.Candidates, func(c sim.CandidateIdentity) bool { return c.Points > 0 || c.Neighbors > 0 }) {
		return false
	}
	return reflect.DeepEqual(id, known) &&
		slices.Contains([]string{"spectrum", "spectrum and centred spectrum", "estimation", "selection", "networks"}, id.Result)
}

func format1Search(id *sim.Identity) sim.Key {
	options := struct {
		Matrix   string
		N        int
		Unscaled bool
		Criteria []string
		Penalty  float64
		Groups   int
	}{id.Matrix, id.N, id.Search.Unscaled, id.Search.Criteria, id.Search.Penalty, id.Search.Groups}
	var parts []string
	var commands []sim.Key
	for _, c := range id.Search.Candidates {
		words, axes := []string{c.Model, "against simulation"}, []string{}
		if c.Graphs == 0 {
			words[1] = "against its law"
		}
		for _, a := range c.Axes {
			values := design.Axis{Values: a.Values, Stride: a.Stride, KnotsOnly: a.KnotsOnly}.Expanded().Values
			span, stride := fmt.Sprintf("from %v to %v", values[0], values[len(values)-1]), "full"
			if !a.Continuous {
				span = fmt.Sprintf("%d values %s (%.8x)", len(values), span, format1Key(values))
			}
			if a.Stride > 1 {
				stride = fmt.Sprintf("adaptive, simulating one value in %d", a.Stride)
			}
			words, axes = append(words, "searching "+a.Name), append(axes, span, stride)
		}
		if c.Fixed != "" {
			words = append(words, "with "+c.Fixed)
		}
		parts, commands = append(append(parts, strings.Join(words, " "), fmt.Sprint(c.Graphs)), axes...), append(commands, c.Command)
	}
	return format1Key(id.Seed, options, parts, commands, id.Approximate)
}

func format1Key(parts ...any) sim.Key {
	text, _ := json.Marshal([]any{1, 1, parts}) // The numbers are finite.
	return sha256.Sum256(text)
}
