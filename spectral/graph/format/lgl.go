package format

import "strings"

// lglLine splits "# vertex", which starts a list, or "neighbour [weight]".
func lglLine(line string) (words []string, starts, valid bool) {
	line, starts = strings.CutPrefix(tidy(line), "#")
	words = strings.Fields(line)
	return words, starts, len(words) == 1 || !starts && (len(words) == 0 || len(words) == 2 && isNumber(words[1]))
}

// lglEvidence is what the head shows of a file that has the shape of LGL. With weights, that is also the
// shape of an edge list with comments.
type lglEvidence struct {
	shaped, weighted bool
	// lists counts those with a neighbour. recurs is set if a vertex that starts one is a neighbour too.
	lists  int
	recurs bool
	// titled is set if words stand above numbers, as titles do.
	titled bool
}

func lglEvidenceOf(s fileStart) (e lglEvidence) {
	starters, neighbors, current, filled := map[string]bool{}, map[string]bool{}, "", ""
	for line := range strings.Lines(s.wholeLines()) {
		words, starts, valid := lglLine(line)
		switch {
		case !valid || len(words) > 0 && !starts && current == "":
			return lglEvidence{}
		case starts:
			current, starters[words[0]], e.shaped = words[0], true, true
		case len(words) > 0 && words[0] != current:
			neighbors[words[0]], e.weighted = true, e.weighted || len(words) == 2
			if filled != current {
				filled, e.lists, e.titled = current, e.lists+1, e.titled || isNumber(words[0]) && !isNumber(current)
			}
		}
	}
	for name := range starters {
		e.recurs = e.recurs || neighbors[name]
	}
	return e
}

func isLGL(s fileStart) bool {
	e := lglEvidenceOf(s)
	return e.shaped && s.extension == ".lgl" || e.recurs && !e.weighted
}

// mayBeLGL holds for a file of another name that could as well be an edge list.
func mayBeLGL(s fileStart) bool {
	e := lglEvidenceOf(s)
	return e.weighted && (e.recurs || e.lists > 1 && !e.titled)
}

// readLGL reads the format of Large Graph Layout, as igraph writes it.
func readLGL(in *input) error {
	b, names, from := in.newBuilder(), newVertexSet(), -1
	for line, ok := in.nextLine(); ok; line, ok = in.nextLine() {
		words, starts, valid := lglLine(line)
		switch {
		case !valid || len(words) > 0 && !starts && from < 0:
			return errorAt(in.line, "expected \"# vertex\", or below that a neighbour and optionally a weight, found %s; names in LGL have no spaces", shown(line))
		case len(words) == 0:
			continue
		}
		v, err := b.vertex(in.line, names, words[0])
		if starts {
			from = v
		} else if err == nil {
			err = b.joinWeighted(from, v, b.weigh(strings.Join(words[1:], "")))
		}
		if err != nil {
			return err
		}
	}
	b.sortVertices(names)
	return b.finish()
}
