package study

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"specgrid/internal/group"
	"specgrid/internal/ordered"
	"specgrid/sim/design"
	"specgrid/sim/model/external"
	"specgrid/spectral/graph/format"
)

// Loading is what a kind of study adds to the loading of its networks. Every field may be left out.
type Loading struct {
	// Compared says that the networks' spectra are compared with each other, so their sizes choose the scale.
	Compared bool
	// ExactLimit, if set, stands in for the constant.
	ExactLimit int
	// Independent says that some networks give their results even if others are refused.
	Independent bool
	// Start precedes the first of these files.
	Start func(s *Study, paths []string) error
	// UsesOrder says whether the results depend on the order of the files.
	UsesOrder func(s *Study) bool
	// Add completes the cell of a network, or says why the kind cannot take it. It must not keep the graph.
	Add func(s *Study, g Network, c *design.Cell) error
	// AddEmpty takes the place of Add for a matrix whose entries are all missing. Without it, that is refused.
	AddEmpty func(s *Study, name string) error
	// Finish follows the last network. It may return ErrReadAgain.
	Finish func(s *Study) error
}

// ErrReadAgain asks for all networks to be read anew, after a change to Study.Files.
var ErrReadAgain = errors.New("the networks must be read twice, which standard input cannot be; save them to a file")

// Network is a graph on its way from a file into a study.
type Network struct {
	// Name is that of the file, with a suffix such as "#2" if the file holds several graphs.
	Name string
	format.Network
	// Vertices counts those that were read, of which Graph may have lost some. Its vertex i is then the file's Kept[i].
	Vertices int
	Kept     []int
	tag      string
}

// describeVertices is for the commands that want them.
func (g Network) describeVertices() external.Vertices {
	places, names := g.Places(g.Vertices), g.VertexNames()
	if g.Kept != nil {
		for i, v := range g.Kept {
			places[i] = places[v]
		}
		places = places[:len(g.Kept)]
	}
	if names != nil || g.NumbersVertices() {
		names = g.Names()
	}
	return external.DescribeVertices(g.tag, places, names)
}

// Names calls the vertices of the graph as their file does, or by their numbers there, from 1.
func (g Network) Names() []string {
	inFile, names := g.VertexNames(), make([]string, g.Graph.N)
	for i := range names {
		v := i
		if g.Kept != nil {
			v = g.Kept[i]
		}
		if names[i] = strconv.Itoa(v + 1); inFile != nil {
			names[i] = inFile[v]
		}
	}
	return names
}

// ReadOptions set how ReadNetworks works. None changes a result.
type ReadOptions struct {
	// Threads is the number of files that are read at a time. Up to twice as many are held.
	Threads int
	// Ignore, if set, names files that are no networks, such as a run's own output.
	Ignore func(path string) bool
	// Progress, if set, is told how many files have been read.
	Progress func(done, total int)
	// Visit, if set, sees each network that becomes a cell.
	Visit func(Network)
	// Use, if set, is given a study of the latest networks whenever they fill a batch or the memory for them. Their graphs
	// are then dropped, which spares them a temporary file. One call at a time runs beside the reading.
	Use func(latest *Study) error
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
	if err != nil {
		return err
	}
	paths := group.Distinct(files.sources, func(from source) string { return from.Path })
	if kind.Start != nil {
		if err := kind.Start(s, paths); err != nil {
			return err
		}
	}
	if files.unclearOrder != nil && kind.UsesOrder != nil && kind.UsesOrder(s) {
		return fmt.Errorf("%w, so the order of the networks is unclear; list the files one by one in the order of the rows, "+
			"or give the table a column of their names", files.unclearOrder)
	}
	for err = readAll(ctx, s, files.sources, o); errors.Is(err, ErrReadAgain) && !slices.Contains(paths, "-"); {
		s.Cells, _ = nil, s.Graphs.Close() // It only holds copies.
		err = readAll(ctx, s, files.sources, o)
	}
	notes := append(skippedNotes(files.skipped), Notes(s)...)
	if err == nil && kind.Compared && s.Scale == "" {
		notes = append(notes, chooseScale(s)...)
	}
	if o.Tell != nil && ctx.Err() == nil {
		for _, note := range notes {
			o.Tell(note)
		}
	}
	return err
}

func readAll(ctx context.Context, s *Study, sources []source, o ReadOptions) error {
	var refused []refusal
	batches := &batches{s: s, o: o}
	err := ordered.Map(ctx, len(sources), o.Threads,
		func(i int) []prepared { return read(s, sources[i]) },
		func(i int, networks []prepared) error {
			for _, g := range networks {
				if err := g.addCell(s); err != nil {
					refused = append(refused, refusal{g.label, err})
				} else if err := g.store(s); err != nil {
					return err
				} else if o.Visit != nil {
					o.Visit(g.Network)
				}
				if err := batches.offer(); err != nil {
					return err
				}
			}
			if o.Progress != nil {
				o.Progress(i+1, len(sources))
			}
			return nil
		})
	err = cmp.Or(err, batches.running.Wait())
	switch kind := kinds[s.Kind].Loading; {
	case err != nil:
		return err
	case refused != nil && kind.Independent && len(s.Cells) > 0:
		return PartlyRead{joinRefusals(refused)}
	case refused != nil || kind.Finish == nil:
		return joinRefusals(refused)
	default:
		return kind.Finish(s)
	}
}

// AddNetwork makes a cell of a graph that comes from no file.
func AddNetwork(s *Study, g Network) error {
	p := prepare(s, g)
	if err := p.addCell(s); err != nil {
		return err
	}
	return p.store(s)
}
