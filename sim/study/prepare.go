package study

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"specgrid/internal/option"
	"specgrid/sim/design"
	"specgrid/sim/model/external"
	"specgrid/spectral/graph"
	"specgrid/spectral/graph/component"
	"specgrid/spectral/graph/format"
)

// prepared is a network that is ready to join a study, unless err says why not.
type prepared struct {
	Network
	cell design.Cell
	// stored holds the binary form of the graph at each value of a sweep, or of the one graph.
	stored [][]byte
	// err starts with label, which is the name of the network or the path of its file.
	err   error
	label string
}

// read changes nothing in s, so that several files can be read at a time.
func read(s *Study, from source) (networks []prepared) {
	var inFile []format.Network
	options, err := s.Files.Options, from.err
	options.RowNames, options.ColumnNames = from.Rows, from.Columns
	if options.LaterCuts = laterCuts(s.Files); err == nil {
		inFile, err = format.ReadFile(from.Path, options)
	}
	if err != nil {
		return []prepared{{Network: Network{Name: from.Name}, err: err, label: from.Path}}
	}
	for _, g := range inFile {
		p := prepared{Network: Network{Name: from.Name + g.Name, Network: g, tag: from.Tag}, err: g.Err, label: from.Path + g.Name}
		if g.Err == nil {
			p = prepare(s, p.Network)
		}
		networks = append(networks, p)
	}
	return networks
}

func prepare(s *Study, g Network) prepared {
	p := prepared{Network: g, label: g.Name}
	p.Vertices, p.HoldsIsolated = g.Graph.N, g.HoldsIsolated && !s.Files.DropIsolated && !s.Files.LargestComponent
	for k, cut := range append([]*graph.Graph{g.Graph}, g.Later...) {
		about := design.Network{Name: g.Name, Format: g.Format, Notes: g.Notes()}
		kept, err := dropVertices(s.Files, cut, &about)
		var cell design.Cell
		var stored []byte
		if err == nil {
			cell, stored, err = newCell(s, cut, about)
		}
		if err != nil {
			p.err = fmt.Errorf("%s: %w", g.Name, err)
			break
		}
		if p.stored = append(p.stored, stored); k == 0 {
			p.cell, p.Kept = cell, kept
			if slices.ContainsFunc(s.Commands, measuresVertices) {
				cell.Network.Vertices = p.describeVertices()
			}
		} else {
			cell.Network.Notes, p.cell.Later = nil, append(p.cell.Later, cell)
		}
	}
	return p
}

// measuresVertices holds for a statistic that asks for the vertices. Without one, it does not matter which is which.
func measuresVertices(d external.Definition) bool {
	return d.WantsVertices && strings.HasPrefix(d.Name, design.StatisticCommand)
}

// dropVertices returns the former number of each vertex that is left, or nil if no option drops any.
func dropVertices(files *design.Files, g *graph.Graph, about *design.Network) (kept []int, err error) {
	before, dropped := g.N, "isolated vertices"
	switch {
	case files.DropIsolated && len(g.Edges) == 0:
		return nil, option.Errorf("it has no edges, so %s leaves nothing of it", option.Switch("drop-isolated"))
	case files.LargestComponent:
		kept, dropped = component.KeepLargest(g), "vertices outside the largest component"
	case files.DropIsolated:
		kept = g.DropIsolated()
	}
	if g.N < before {
		about.Notes = append(about.Notes, fmt.Sprintf("%s dropped: %d", dropped, before-g.N))
	}
	return kept, nil
}

// newCell completes the description of a graph, and also returns its binary form.
func newCell(s *Study, g *graph.Graph, about design.Network) (c design.Cell, stored []byte, err error) {
	c = design.Cell{Network: &about, Replicates: 1}
	if err := chooseSpectrum(s, g, &c); err != nil {
		return c, nil, err
	}
	if c.N, about.Edges = g.N, len(g.Edges); g.Weights != nil {
		about.Weight = new(floats.Sum(g.Weights))
	}
	stored, err = g.MarshalBinary()
	if kind := kinds[s.Kind]; kind.CommandOnly && !kind.OnlyStatistics && !c.Approximate {
		// Nothing is stored or random, so any unique key serves. The hash would add a sixth to the time of a full matrix.
		_, _ = rand.Read(about.Hash[:])
	} else {
		// With the study's seed, the hash also seeds all that is random in the network's analysis.
		about.Hash = sha256.Sum256(stored)
	}
	return c, stored, err
}

// chooseSpectrum decides between an exact and an approximate spectrum.
func chooseSpectrum(s *Study, g *graph.Graph, c *design.Cell) error {
	if err := s.Matrix.Check(g); errors.Is(err, graph.ErrNegativeWeight) {
		return option.Errorf("%w; use %s, or %s", err, option.Switch("absolute"), option.Named("threshold", "0"))
	} else if err != nil {
		return err
	}
	kind := kinds[s.Kind]
	switch limit := cmp.Or(kind.Loading.ExactLimit, ExactLimit); {
	case !kind.NeedsSpectra(s):
	case s.Files.Spectrum == "lanczos":
		c.Approximate = true
	// Uneven weights defeat the Lanczos method, so a weighted graph gets it only by name.
	case s.Files.Spectrum == "" && g.N > limit && g.Weights == nil:
		c.Approximate = true
		c.Network.Notes = append(c.Network.Notes, fmt.Sprintf("the spectrum is approximate, as the graph has more than %d vertices", limit))
	case g.N > MaxExactVertices:
		return option.Errorf("an exact spectrum is limited to %d vertices, and the graph has %d; use %s", MaxExactVertices, g.N, option.Named("spectrum", "lanczos"))
	}
	return nil
}

// addCell returns the reason why the network is refused, if it is.
func (p *prepared) addCell(s *Study) error {
	kind := kinds[s.Kind].Loading
	switch {
	case errors.Is(p.err, format.ErrAllMissing) && kind.AddEmpty != nil:
		if err := kind.AddEmpty(s, p.Name); err != nil {
			return fmt.Errorf("%w; %w", p.err, err)
		}
		return nil
	case p.err != nil:
		return p.err
	case kind.Add != nil:
		if err := kind.Add(s, p.Network, &p.cell); err != nil {
			return fmt.Errorf("%s: %w", p.Name, err)
		}
	}
	s.Cells = append(s.Cells, p.cell)
	return nil
}

// store keeps the graphs with the study.
func (p *prepared) store(s *Study) error {
	for k, stored := range p.stored {
		if err := s.Graphs.Put(p.cell.At(k).Network.Hash, stored); err != nil {
			return err
		}
	}
	return nil
}
