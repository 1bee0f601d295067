package study

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"specgrid/internal/option"
	"specgrid/internal/ordered"
	"specgrid/sim/design"
	"specgrid/spectral/graph"
	"specgrid/spectral/graph/format"
)

// Loading is what a kind of study adds to the loading of its networks. Every field may be left out.
type Loading struct {
	// ExactLimit, if set, stands in for the constant.
	ExactLimit int
	// Independent says that some networks give their results even if others are refused.
	Independent bool
	// Start precedes the first file.
	Start func(s *Study) error
	// UsesOrder says whether the results depend on the order of the files.
	UsesOrder func(s *Study) bool
	// Add completes the cell of a network, or says why the kind cannot take it. It must not keep the graph.
	Add func(s *Study, g Network, c *design.Cell) error
	// Finish follows the last network.
	Finish func(s *Study) error
}

// Network is a graph on its way from a file into a study.
type Network struct {
	// Name is that of the file, with a suffix such as "#2" if the file holds several graphs.
	Name string
	format.Network
}

// ReadOptions set how ReadNetworks works. None changes a result.
type ReadOptions struct {
	// Threads is the number of files that are read, and held, at a time.
	Threads int
	// Ignore, if set, names files that are no networks, such as a run's own output.
	Ignore func(path string) bool
	// Progress, if set, is told how many files have been read.
	Progress func(done, total int)
	// Tell, if set, gets the notes on what was skipped and what was done to the graphs, even if some were refused.
	Tell func(note string)
}

// PartlyRead names the networks that were refused, in a study that can go on with the others.
type PartlyRead struct{ error }

func (e PartlyRead) Unwrap() error { return e.error }

// ReadNetworks makes a cell of each network that a study names, and leaves other studies alone. It holds only a few
// graphs at a time. Their stored forms go to s.Graphs, which the caller closes. Its error names every refused network.
func ReadNetworks(ctx context.Context, s *Study, o ReadOptions) error {
	if s.Files == nil {
		return nil
	}
	kind := kinds[s.Kind].Loading
	files, err := findFiles(s.Files, o.Ignore)
	if err == nil && kind.Start != nil {
		err = kind.Start(s)
	}
	if err != nil {
		return err
	}
	if files.unclearOrder != nil && kind.UsesOrder != nil && kind.UsesOrder(s) {
		return fmt.Errorf("%w, so the order of the networks is unclear; list the files one by one in the order of the rows, "+
			"or give the table a column of their names", files.unclearOrder)
	}
	var refused []refusal
	err = ordered.Map(ctx, len(files.sources), o.Threads,
		func(i int) []loaded { return read(s, files.sources[i]) },
		func(i int, networks []loaded) error {
			for _, g := range networks {
				if g.err == nil {
					g.err = addCell(s, g)
				}
				if g.err != nil {
					refused = append(refused, refusal{g.Name, g.err})
				} else if err := g.keep(s); err != nil {
					return err
				}
			}
			if o.Progress != nil {
				o.Progress(i+1, len(files.sources))
			}
			return nil
		})
	if err != nil {
		return err
	}
	for _, note := range append(skippedNotes(files.skipped), Notes(s)...) {
		if o.Tell != nil {
			o.Tell(note)
		}
	}
	switch {
	case refused != nil && kind.Independent && len(s.Cells) > 0:
		return PartlyRead{joinRefusals(refused)}
	case refused != nil || kind.Finish == nil:
		return joinRefusals(refused)
	}
	return kind.Finish(s)
}

// AddNetwork makes a cell of a graph that comes from no file.
func AddNetwork(s *Study, g Network) error {
	l := prepare(s, g)
	if l.err == nil {
		l.err = addCell(s, l)
	}
	if l.err != nil {
		return l.err
	}
	return l.keep(s)
}

// loaded is a network that is ready to become a cell, unless err says why not. That error starts with its Name.
type loaded struct {
	Network
	notes  []string
	stored []byte
	// hash also seeds all that is random in the network's analysis, with the study's seed.
	hash        [32]byte
	approximate bool
	err         error
	// later holds the network at the other values of a sweep.
	later []loaded
}

// keep stores the graphs with the study.
func (l *loaded) keep(s *Study) error {
	err := s.Graphs.Put(l.hash, l.stored)
	for _, later := range l.later {
		err = cmp.Or(err, later.keep(s))
	}
	return err
}

func (l *loaded) describe() design.Network {
	n := design.Network{Name: l.Name, Format: l.Format, Edges: len(l.Graph.Edges), Notes: l.notes, Hash: l.hash}
	if l.Graph.Weights != nil {
		n.Weight = new(max(-math.MaxFloat64, min(floats.Sum(l.Graph.Weights), math.MaxFloat64)))
	}
	for _, later := range l.later {
		n.Later = append(n.Later, later.describe())
	}
	return n
}

// read changes nothing in s, so that several files can be read at a time.
func read(s *Study, from source) (networks []loaded) {
	if from.err != nil {
		return []loaded{{Network: Network{Name: from.Path}, err: from.err}}
	}
	inFile, err := format.ReadFile(from.Path, s.Files.Options)
	if err != nil {
		return []loaded{{Network: Network{Name: from.Path}, err: err}}
	}
	for _, g := range inFile {
		networks = append(networks, prepare(s, Network{from.Name + g.Name, g}))
	}
	for k := 1; s.Files.Sweep != nil && k < len(s.Files.Sweep.Values); k++ {
		options := s.Files.Options
		if x := &s.Files.Sweep.Values[k]; s.Files.Sweep.Option == "density" {
			options.Density = x
		} else {
			options.Threshold = x
		}
		inFile, _ := format.ReadFile(from.Path, options)
		for i, g := range inFile {
			networks[i].later = append(networks[i].later, prepare(s, Network{from.Name + g.Name, g}))
		}
	}
	return networks
}

func prepare(s *Study, g Network) loaded {
	l := loaded{Network: g, notes: g.Notes()}
	err := l.dropIsolated(s.Files)
	if err == nil {
		err = l.chooseSpectrum(s)
	}
	if err == nil {
		l.stored, err = g.Graph.MarshalBinary()
	}
	if l.hash = sha256.Sum256(l.stored); err != nil {
		l.err = fmt.Errorf("%s: %w", g.Name, err)
	}
	return l
}

func (l *loaded) dropIsolated(files *design.Files) error {
	if !files.DropIsolated {
		return nil
	}
	if len(l.Graph.Edges) == 0 {
		return option.Errorf("it has no edges, so %s leaves nothing of it", option.Switch("drop-isolated"))
	}
	n := l.Graph.N
	if l.Graph.DropIsolated(); l.Graph.N < n {
		l.notes = append(l.notes, fmt.Sprintf("isolated vertices dropped: %d", n-l.Graph.N))
	}
	l.HoldsIsolated = false
	return nil
}

// chooseSpectrum decides between an exact and an approximate spectrum.
func (l *loaded) chooseSpectrum(s *Study) error {
	if err := s.Matrix.Check(l.Graph); errors.Is(err, graph.ErrNegativeWeight) {
		return option.Errorf("%w; use %s, or %s", err, option.Switch("absolute"), option.Named("threshold", "0"))
	} else if err != nil {
		return err
	}
	kind, n := kinds[s.Kind], l.Graph.N
	switch limit := cmp.Or(kind.Loading.ExactLimit, ExactLimit); {
	case !kind.NeedsSpectra(s):
	case s.Files.Spectrum == "lanczos":
		l.approximate = true
	// Uneven weights defeat the Lanczos method, so a weighted graph gets it only by name.
	case s.Files.Spectrum == "" && n > limit && l.Graph.Weights == nil:
		l.approximate = true
		l.notes = append(l.notes, fmt.Sprintf("the spectrum is approximate, as the graph has more than %d vertices", limit))
	case n > MaxExactVertices:
		return option.Errorf("an exact spectrum is limited to %d vertices, and the graph has %d; use %s", MaxExactVertices, n, option.Named("spectrum", "lanczos"))
	}
	return nil
}

func addCell(s *Study, g loaded) error {
	cell := design.Cell{N: g.Graph.N, Replicates: 1, Approximate: g.approximate, Network: new(g.describe())}
	if add := kinds[s.Kind].Loading.Add; add != nil {
		if err := add(s, g.Network, &cell); err != nil {
			return fmt.Errorf("%s: %w", g.Name, err)
		}
	}
	s.Cells = append(s.Cells, cell)
	return nil
}
