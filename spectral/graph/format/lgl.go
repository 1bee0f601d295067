package format

import "strings"

// lglLine splits "# vertex", which starts a list, or "neighbour [weight]".
func lglLine(line string) (words []string, starts, valid bool) {
	line, starts = strings.CutPrefix(tidy(line), "#")
	words = strings.Fields(line)
	return words, starts, len(words) == 1 || !starts && (len(words) == 0 || len(words) == 2 && isNumber(words[1]))
}

// lglEvidence says whether the head has the shape of LGL, and whether the vertices that start lists
// recur as neighbours. With weights, the shape is also that of an edge list with comments.
func lglEvidence(s fileStart) (shaped, recurs, weighted bool) {
	head := s.head
	if len(head) > headBytes/2 {
		head = head[:strings.LastIndexByte(head, '\n')+1]
	}
	starters, neighbors, current := map[string]bool{}, map[string]bool{}, ""
	for line := range strings.Lines(head) {
		words, starts, valid := lglLine(line)
		switch {
		case !valid || len(words) > 0 && !starts && current == "":
			return false, false, false
		case starts:
			current, starters[words[0]] = words[0], true
		case len(words) > 0 && words[0] != current:
			neighbors[words[0]], weighted = true, weighted || len(words) == 2
		}
	}
	for name := range starters {
		recurs = recurs || neighbors[name]
	}
	return current != "", recurs && len(starters) > 1, weighted
}

func isLGL(s fileStart) bool {
	shaped, recurs, weighted := lglEvidence(s)
	return shaped && s.extension == ".lgl" || recurs && !weighted
}

// mayBeLGL holds for a file of another name that is as likely an edge list.
func mayBeLGL(s fileStart) bool {
	_, recurs, _ := lglEvidence(s)
	return recurs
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
			err = b.joinWeighted(from, v, weightOf(strings.Join(words[1:], "")))
		}
		if err != nil {
			return err
		}
	}
	b.sortVertices(names)
	return b.finish()
}
