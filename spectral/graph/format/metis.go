package format

import (
	"errors"
	"hash/maphash"
	"slices"
	"strings"

	"specgrid/spectral/graph"
)

// metisReader reads a header of counts, and then on line v the neighbours of vertex v.
type metisReader struct {
	headerLine      int
	vertices, edges int64
	// leading counts the numbers that describe the vertex itself, and step those of each neighbour.
	leading, step int

	// seen counts the vertex lines, ends their ends of edges, and confirmed the lines that agree with earlier ones.
	seen, ends, confirmed int64
	// awaited sums, for each later vertex, hashes of the edges that its line must list in turn.
	awaited map[int]uint64
	join    func(u, v int, weight float64) error
}

var metisSeed = maphash.MakeSeed()

// isMETIS tries the start of the file, since METIS has no mark and .graph also names edge lists.
func isMETIS(s fileStart) bool {
	r := metisReader{awaited: map[int]uint64{}, join: func(int, int, float64) error { return nil }}
	var err error
	widths, lines, named := map[int]bool{}, 0, slices.Contains([]string{".graph", ".metis", ".chaco"}, s.extension)
	for line := range strings.Lines(s.wholeLines()) {
		if lines++; err == nil {
			err = r.take(lines, line)
		} else if r.headerLine == 0 || !named {
			return false
		}
		if words := strings.Fields(line); len(words) > 0 && !isComment(words[0]) {
			widths[len(words)] = true
		}
	}
	agrees := err == nil && r.confirmed > 0
	if named {
		return r.headerLine > 0 && (agrees || len(widths) > 1 || r.edges == 0 && r.seen == r.vertices && err == nil)
	}
	return agrees && (!s.isWholeFile() || r.end() == nil)
}

func readMETIS(in *input) error {
	b := in.newBuilder()
	r := metisReader{awaited: map[int]uint64{}, join: b.joinWeighted}
	for line, ok := in.nextLine(); ok; line, ok = in.nextLine() {
		if err := r.take(in.line, line); err != nil {
			return err
		}
		if err := b.declare(in.line, r.vertices); err != nil {
			return err
		}
	}
	if err := r.end(); err != nil {
		return err
	}
	if r.seen < r.vertices {
		b.remark("vertices whose empty lines are missing at the end, kept as isolated: %d", r.vertices-r.seen)
	}
	return b.finish()
}

func (r *metisReader) take(line int, text string) error {
	words := strings.Fields(tidy(text))
	switch {
	case len(words) > 0 && isComment(words[0]), len(words) == 0 && (r.headerLine == 0 || r.seen == r.vertices):
		return nil
	case r.headerLine == 0:
		return r.header(line, words)
	case r.seen == r.vertices:
		return errorAt(line, "there are more lines than the %d vertices that the METIS header states", r.vertices)
	case len(words) < r.leading || (len(words)-r.leading)%r.step != 0:
		return errorAt(line, "the line lacks a weight that the METIS header announces")
	}
	u := int(r.seen)
	r.seen++
	var earlier uint64
	for neighbor := range slices.Chunk(words[r.leading:], r.step) {
		v, err := position(line, neighbor[0], int(r.vertices))
		if err != nil {
			return err
		}
		weight := 1.0
		if r.step == 2 {
			var ok bool
			if weight, ok = number(neighbor[1]); !ok {
				return errorAt(line, "expected a weight, found %s", shown(neighbor[1]))
			}
		}
		hash := maphash.Comparable(metisSeed, [3]float64{float64(min(u, v)), float64(max(u, v)), weight})
		if r.ends++; v < u {
			earlier += hash
			continue
		}
		if v > u {
			r.awaited[v] += hash
		} else {
			r.ends++ // a loop is listed once
		}
		if err := r.join(u, v, weight); err != nil {
			return err
		}
	}
	if earlier != r.awaited[u] {
		return errorAt(line, "vertex %d does not agree with the lines above it: METIS lists each edge at both ends, with one weight, and gives an isolated vertex an empty line", u+1)
	}
	if delete(r.awaited, u); earlier != 0 {
		r.confirmed++
	}
	return nil
}

// header reads the counts, three digits that announce vertex sizes, vertex weights and edge weights, and
// the number of vertex weights.
func (r *metisReader) header(line int, words []string) error {
	given := append(slices.Clone(words), "0", "0", "0")
	code := strings.TrimLeft(given[2], "0")
	if len(words) < 2 || len(words) > 4 || !all(words, allDigits) || len(code) > 3 || strings.Trim(code, "01") != "" {
		return errorAt(line, "expected the METIS header (vertices, edges and optionally a code such as 011), found %s", shown(strings.Join(words, " ")))
	}
	r.headerLine = line
	r.vertices, _ = count(words[0])
	r.edges, _ = count(words[1])
	announces := func(digit int) int { return int(("000" + code)[len(code)+digit] - '0') }
	vertexWeights, _ := count(given[3])
	r.leading, r.step = announces(0)+announces(1)*int(min(max(vertexWeights, 1), maxCells)), 1+announces(2)
	switch {
	case r.vertices > graph.MaxVertices:
		return tooManyVertices(line)
	case r.edges > graph.MaxEdges:
		return tooManyEdges(line)
	}
	return nil
}

func (r *metisReader) end() error {
	switch {
	case r.headerLine == 0:
		return errors.New("the METIS file has no header")
	case len(r.awaited) > 0 || r.seen < r.vertices && r.leading > 0:
		return errorAt(r.headerLine, "the METIS header states %d vertices, but the file ends after %d", r.vertices, r.seen)
	case r.ends != 2*r.edges:
		return errorAt(r.headerLine, "the METIS header states %d edges, but the file has %d", r.edges, r.ends/2)
	}
	return nil
}
