package format

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"specgrid/internal/option"
	"specgrid/spectral/graph"
)

// A TUDataset is files with one prefix. Their lines stand for the arcs, the vertices or the graphs of the whole set.
const (
	tuArcs            = "_A.txt"
	tuArcAttributes   = "_edge_attributes.txt"
	tuGraphOfVertex   = "_graph_indicator.txt"
	tuGraphLabels     = "_graph_labels.txt"
	tuGraphAttributes = "_graph_attributes.txt"
)

// tuPrefix returns the start of the paths of a TUDataset, if path is its file of arcs.
func tuPrefix(path string) (prefix string, ok bool) {
	if prefix, ok = strings.CutSuffix(path, tuArcs); ok {
		_, err := os.Stat(prefix + tuGraphOfVertex)
		ok = err == nil
	}
	return prefix, ok
}

// IsTUDataset reports whether ReadFile takes the path for a whole TUDataset.
func IsTUDataset(path string) bool {
	_, is := tuPrefix(path)
	return is
}

type tuReader struct {
	in       *input
	prefix   string
	graphs   []*builder
	vertices []tuVertex
}

// tuVertex is the graph of a vertex of the set, and its number there.
type tuVertex struct{ graph, number int32 }

func readTUDataset(prefix string, o Options) ([]Network, error) {
	r := tuReader{in: &input{options: o, format: "tudataset"}, prefix: prefix}
	if err := r.lines(tuGraphOfVertex, r.vertex); err != nil {
		return nil, err
	}
	for _, step := range []func() error{r.declareGraphs, r.describeGraphs, r.arcs} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	for i, b := range r.graphs {
		if err := b.finish(); err != nil {
			return nil, fmt.Errorf("graph %d: %w", i+1, err)
		}
	}
	return r.in.results()
}

// lines visits the cells of each line that is not empty.
func (r *tuReader) lines(suffix string, visit func(cells []string) error) error {
	file, err := os.Open(r.prefix + suffix)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	in, err := newInput(file, Options{})
	if err != nil {
		return err
	}
	in.startText()
	var cells []string
	for line, ok := in.nextLine(); ok && err == nil; line, ok = in.nextLine() {
		if cells = splitPlain(cells[:0], line, ','); (&row{cells: cells}).width() > 0 {
			r.in.line = in.line
			err = visit(cells)
		}
	}
	if err = errors.Join(err, in.failure()); err != nil {
		return errorAt(0, "line %d of %s: %w", r.in.line, filepath.Base(file.Name()), err)
	}
	return nil
}

func (r *tuReader) vertex(cells []string) error {
	number, ok := count(cells[0])
	switch {
	case !ok || number < 1 || number > maxGraphs || len(cells) > 1:
		return fmt.Errorf("expected the number of a graph, from 1 to %d, found %s", maxGraphs, row{cells: cells})
	case len(r.vertices) == graph.MaxVertices:
		return tooManyVertices(0)
	}
	r.vertices = append(r.vertices, tuVertex{graph: int32(number - 1)})
	return nil
}

func (r *tuReader) declareGraphs() error {
	for i, v := range r.vertices {
		if int(v.graph) >= len(r.vertices) {
			return fmt.Errorf("there is a graph %d, but only %d vertices", v.graph+1, len(r.vertices))
		}
		for len(r.graphs) <= int(v.graph) {
			r.graphs = append(r.graphs, r.in.newBuilder())
		}
		g := r.graphs[v.graph].Graph
		r.vertices[i].number = int32(g.N)
		g.N++
	}
	return nil
}

// describeGraphs fills the columns "label" and "attribute", which are numbered if a line has several.
func (r *tuReader) describeGraphs() error {
	for _, part := range [][2]string{{tuGraphLabels, "label"}, {tuGraphAttributes, "attribute"}} {
		seen := 0
		err := r.lines(part[0], func(cells []string) error {
			if seen++; seen > len(r.graphs) {
				return fmt.Errorf("there are more lines than the %d graphs", len(r.graphs))
			}
			b := r.graphs[seen-1]
			if b.Columns == nil {
				b.Columns = map[string]string{}
			}
			for i, cell := range cells {
				name := part[1]
				if len(cells) > 1 {
					name += fmt.Sprint(i + 1)
				}
				b.Columns[name] = cell
			}
			return nil
		})
		if err == nil && seen < len(r.graphs) {
			err = fmt.Errorf("%s has %d lines for %d graphs", filepath.Base(r.prefix+part[0]), seen, len(r.graphs))
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// weights returns the attribute of the arcs that Options.Columns chooses, or nil.
func (r *tuReader) weights() (weights []float64, err error) {
	chosen := r.in.chosenAttribute()
	if chosen == "" {
		if _, err := os.Stat(r.prefix + tuArcAttributes); err == nil && r.in.options.usesWeights() {
			return nil, option.Errorf("the edges have attributes, but none is marked as the weight; choose one by its number with %s", option.Named("columns", "source", "target", "1"))
		}
		return nil, nil
	}
	column, _ := count(chosen)
	weights = []float64{}
	err = r.lines(tuArcAttributes, func(cells []string) error {
		if column < 1 || column > int64(len(cells)) {
			return fmt.Errorf("the attributes are numbered from 1 to %d, and none is %s", len(cells), shown(chosen))
		}
		value, ok := number(cells[column-1])
		if weights = append(weights, value); !ok {
			return fmt.Errorf("expected a weight, found %s", shown(cells[column-1]))
		}
		return nil
	})
	return weights, err
}

func (r *tuReader) arcs() error {
	weights, err := r.weights()
	if err != nil {
		return err
	}
	seen := 0
	err = r.lines(tuArcs, func(cells []string) error {
		if len(cells) != 2 {
			return fmt.Errorf("expected two vertices with a comma between them, found %s", row{cells: cells})
		}
		from, fromErr := position(0, cells[0], len(r.vertices))
		to, toErr := position(0, cells[1], len(r.vertices))
		switch seen++; {
		case fromErr != nil:
			return fromErr
		case toErr != nil:
			return toErr
		case seen > graph.MaxEdges:
			return tooManyEdges(0)
		}
		u, v, weight := r.vertices[from], r.vertices[to], 1.0
		if u.graph != v.graph {
			return fmt.Errorf("the edge joins graph %d to graph %d", u.graph+1, v.graph+1)
		}
		if seen <= len(weights) {
			weight = weights[seen-1]
		}
		return r.graphs[u.graph].joinWeighted(int(u.number), int(v.number), weight)
	})
	if err == nil && weights != nil && len(weights) != seen {
		err = fmt.Errorf("%s has %d lines for %d arcs", filepath.Base(r.prefix+tuArcAttributes), len(weights), seen)
	}
	return err
}
