package format

import (
	"strings"
)

// pajekReader reads a network file, or the networks of a project file.
type pajekReader struct {
	in      *input
	network *builder
	// firstMode is the number of vertices of the first kind in a two-mode network, or 0.
	firstMode int
	section   string
	// sectionLine is where the section began, and seen counts its vertex lines or matrix cells.
	sectionLine, seen int
	// title names the next network, and labels the vertices of this one.
	title  string
	labels map[int]string
}

// otherObject is the section of partitions, vectors and the like. Each has a *Vertices line of its own.
const otherObject = "other"

func readPajek(in *input) error {
	r := pajekReader{in: in}
	var words []string
	for {
		line, ok := in.nextLine()
		if !ok {
			break
		}
		line = tidy(line)
		if line == "" || isComment(line) {
			continue
		}
		words = words[:0]
		for word := range strings.FieldsSeq(line) {
			words = append(words, word)
		}
		if len(words) == 0 {
			continue
		}
		read := r.entry
		if line[0] == '*' {
			read = r.begin
		}
		if err := read(words); err != nil {
			return err
		}
	}
	if err := r.endSection(); err != nil {
		return err
	}
	return r.endNetwork()
}

func (r *pajekReader) begin(words []string) error {
	if err := r.endSection(); err != nil {
		return err
	}
	keyword, _, _ := strings.Cut(strings.ToLower(words[0]), ":")
	switch keyword {
	case "*network":
		r.section, r.title = "", strings.Trim(strings.Join(words[1:], " "), `"`)
		return r.endNetwork()
	case "*partition", "*vector", "*permutation", "*cluster", "*hierarchy":
		keyword = otherObject
	case "*description":
		return nil
	case "*vertices":
		if r.section == otherObject {
			return nil
		}
		if err := r.beginNetwork(words[1:]); err != nil {
			return err
		}
	case "*arcs", "*edges", "*arcslist", "*edgeslist", "*matrix":
		if r.network == nil {
			return errorAt(r.in.line, "%s comes before *Vertices", words[0])
		}
		// Lists of neighbours often give each edge at both its ends.
		r.network.direction = map[string]direction{"*arcs": directed, "*arcslist": directed, "*edges": undirected}[keyword]
		if keyword == "*matrix" {
			r.network.checkAsMatrix()
			r.in.expectCells(int64(r.network.Graph.N) * int64(r.network.Graph.N))
		}
	default:
		return errorAt(r.in.line, "%s is not a Pajek section that can be read", shown(words[0]))
	}
	r.section, r.sectionLine, r.seen = keyword, r.in.line, 0
	return nil
}

func (r *pajekReader) beginNetwork(sizes []string) error {
	if err := r.endNetwork(); err != nil {
		return err
	}
	sizes = append(sizes, "", "")
	n, ok := count(sizes[0])
	firstMode, _ := count(sizes[1])
	if !ok || firstMode > n {
		return errorAt(r.in.line, "*Vertices needs the number of vertices, and may add how many of them are of the first mode")
	}
	r.network, r.firstMode = r.in.newBuilder(), 0
	r.network.variable, r.title, r.labels = r.title, "", map[int]string{}
	if 0 < firstMode && firstMode < n {
		r.firstMode = int(firstMode)
		r.network.remarkTwoKinds(r.firstMode, int(n-firstMode))
	}
	return r.network.declare(r.in.line, n)
}

func (r *pajekReader) endNetwork() error {
	if r.network == nil {
		return nil
	}
	finished := r.network
	if r.network = nil; len(r.labels) == finished.Graph.N {
		names := make([]string, len(r.labels))
		for v, label := range r.labels {
			names[v] = label
		}
		finished.nameVertices(names)
	}
	return finished.finish()
}

func (r *pajekReader) endSection() error {
	if r.section == "*matrix" {
		if rows, columns := r.matrixSize(); r.seen != rows*columns {
			return errorAt(r.sectionLine, "the matrix has %d of its %d × %d entries", r.seen, rows, columns)
		}
	}
	return nil
}

func (r *pajekReader) matrixSize() (rows, columns int) {
	n := r.network.Graph.N
	if r.firstMode > 0 {
		return r.firstMode, n - r.firstMode
	}
	return n, n
}

func (r *pajekReader) entry(words []string) error {
	switch r.section {
	case otherObject, "":
		return nil
	case "*vertices":
		if r.seen++; r.seen > r.network.Graph.N {
			return errorAt(r.in.line, "there are more vertex lines than the %d of *Vertices; is *Edges or *Arcs missing?", r.network.Graph.N)
		}
		v, err := position(r.in.line, words[0], r.network.Graph.N)
		if len(words) > 1 {
			r.labels[v] = words[1]
			if quoted, ok := strings.CutPrefix(strings.Join(words[1:], " "), `"`); ok {
				r.labels[v], _, _ = strings.Cut(quoted, `"`)
			}
		}
		return err
	case "*matrix":
		return r.matrixCells(words)
	}
	if len(words) > 1 && strings.HasSuffix(words[0], ":") {
		words = words[1:] // the number of the relation
	}
	weight := 1.0
	if !strings.HasSuffix(r.section, "list") {
		if len(words) < 2 {
			return errorAt(r.in.line, "an edge needs two vertices, found only %s", shown(words[0]))
		}
		if len(words) > 2 && (isNumber(words[2]) || isMissing(words[2])) {
			weight = r.network.weigh(words[2])
		}
		words = words[:2]
	}
	from := 0
	for i, word := range words {
		v, err := position(r.in.line, word, r.network.Graph.N)
		if i == 0 {
			from = v
		} else if err == nil {
			err = r.network.joinWeighted(from, v, weight)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// matrixCells takes entries in row order, however they are spread over lines.
func (r *pajekReader) matrixCells(words []string) error {
	rows, columns := r.matrixSize()
	for _, word := range words {
		value, ok := number(word)
		switch {
		case !ok:
			return errorAt(r.in.line, "expected a number in the matrix, found %s", shown(word))
		case r.seen == rows*columns:
			return errorAt(r.in.line, "the matrix has more than its %d × %d entries", rows, columns)
		}
		if err := r.network.joinIfNonzero(r.seen/columns, r.firstMode+r.seen%columns, value); err != nil {
			return err
		}
		r.seen++
	}
	return nil
}
