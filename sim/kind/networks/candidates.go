package networks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"specgrid/internal/text"
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/spectral/blocks"
	"specgrid/spectral/graph"
	"specgrid/spectral/graph/component"
)

// defaultRequests lists the paper's models, with dr only for a regular graph, and those that are built on a network.
func defaultRequests(s *design.Study, g *graph.Graph) (requests []request) {
	names, degrees := []string{"er", "dr", "grg", "ws", "ba", "bm"}, g.Degrees(nil)
	if slices.Min(degrees) != slices.Max(degrees) {
		names = slices.Delete(names, 1, 2)
	}
	for _, m := range model.OnNetworks() {
		names = append(names, m.Name)
	}
	for _, name := range names {
		m, _ := s.Model(name)
		requests = append(requests, request{Name: name, Model: m})
	}
	return requests
}

// sidesOf returns nil unless a network is bipartite by its nature. A tree is bipartite too, as is a graph with a few
// cycles by chance, so those count only if their file has two kinds of vertices.
func sidesOf(g study.Network, components int) []int32 {
	const fewestCycles = 10
	if len(g.Graph.Edges) == 0 || !g.TwoKinds && len(g.Graph.Edges)-g.Graph.N+components < fewestCycles {
		return nil
	}
	return component.Sides(g.Graph)
}

func (r request) canBeTwoSided() bool {
	return r.Model.Name == model.TwoSidedER.Name && !r.entry.Given() && r.Model.Law != nil || r.Model.Built != nil && r.Model.Built.TwoSided
}

// addSearches gives a network's cell the searches that suit it.
func addSearches(s *design.Study, g study.Network, cell *design.Cell) error {
	o, about := options(s), cell.Network
	if cell.N < fewestVertices {
		return fmt.Errorf("a fit needs at least %d vertices, and the graph has %d", fewestVertices, cell.N)
	}
	requests, components := o.requests, component.Count(g.Graph)
	if len(requests) == 0 {
		requests = defaultRequests(s, g.Graph)
	}
	base := model.Base{Graph: g.Graph}
	if !o.IgnoreSides {
		base.Sides = sidesOf(g, components)
	}
	if base.Sides != nil {
		requests = noteSides(about, base, requests, len(o.requests) == 0)
	}
	dropIsolated := !o.KeepIsolated && !g.HoldsIsolated && about.Edges > 0
	countBlocks := sync.OnceValue(func() int {
		about.Blocks = namedBlocks(g)
		return max(2, len(about.Blocks))
	})
	var candidates []design.Candidate
	for _, r := range requests {
		c, err := r.Resolve(model.Network{N: cell.N, Edges: about.Edges, Blocks: countBlocks})
		if err != nil {
			return err
		}
		if c.TwoSided = base.Sides != nil && r.canBeTwoSided(); c.TwoSided && r.Model.Built == nil {
			c.Matched, c.Fixed = "", model.Values{"p": {model.Round(base.Density(), 7)}}
		}
		c.Graphs, c.DropIsolated = cmp.Or(o.Graphs, defaultGraphs(cell.N, r.Model)), dropIsolated && r.Model.Built == nil
		c.Connected = components == 1 && !o.KeepComponents && !o.KeepIsolated
		candidates = append(candidates, c)
	}
	s.SetCandidates(cell, candidates)
	return nil
}

// noteSides says what becomes of a bipartite network's candidates, and drops the default ones that cannot be bipartite.
func noteSides(about *design.Network, base model.Base, requests []request, areDefaults bool) []request {
	var kept []request
	var others []string
	for _, r := range requests {
		if r.canBeTwoSided() || !areDefaults {
			kept = append(kept, r)
		}
		if !r.canBeTwoSided() {
			others = append(others, r.Name)
		}
	}
	first, second := base.SideSizes()
	note := fmt.Sprintf("bipartite, with sides of %d and %d vertices", first, second)
	if areDefaults {
		note += ", which the candidates keep; left out, as they cannot: " + text.First(len(others), others)
	} else if others != nil {
		note += "; these candidates do not keep the sides: " + text.Some(others)
	}
	about.Notes = append(about.Notes, note)
	return kept
}

// namedBlocks calls the vertices as their file does, or numbers them from 1.
func namedBlocks(g study.Network) (named [][]string) {
	names := g.VertexNames()
	for _, block := range blocks.Find(context.Background(), g.Graph) {
		members := make([]string, len(block))
		for i, v := range block {
			if g.Kept != nil {
				v = g.Kept[v]
			}
			if members[i] = strconv.Itoa(v + 1); names != nil {
				members[i] = names[v]
			}
		}
		named = append(named, members)
	}
	return named
}

// defaultGraphs falls with size, because a larger graph's spectrum varies less and costs more. A chain costs more too.
func defaultGraphs(n int, m *model.Model) int {
	switch {
	case n <= 200 && m.Built == nil:
		return 50
	case n <= 500:
		return 20
	}
	return 7
}

func defaultResamples(n int) int {
	if n <= 500 {
		return 99
	}
	return 39
}
