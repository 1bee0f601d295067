package format

import "strings"

// newRowReader tells from the head of the file how its cells are separated.
func newRowReader(in *input) *rowReader {
	var tagged []string
	lines := make([]string, 0, min(sampleRows, strings.Count(in.head, "\n")+1))
	for line := range strings.Lines(in.head) {
		if len(lines) == sampleRows || len(tagged) == sampleRows {
			break
		}
		line, _ = cutAttributes(strings.TrimSuffix(line, "\n"))
		switch trimmed := strings.TrimSpace(line); {
		case trimmed != "" && allDigits(trimmed[:1]) && !strings.Contains(line, `"`):
			lines = append(lines, line)
		case isTag(trimmed) && isComment(trimmed):
			tagged = append(tagged, line)
		case !isComment(trimmed) && strings.Trim(trimmed, " \t,;") != "":
			pieces := strings.Split(line, `"`)
			for i := 1; i < len(pieces); i += 2 {
				pieces[i] = "q" // marks within quotes separate nothing
			}
			lines = append(lines, strings.Join(pieces, `"`))
		}
	}
	if len(lines) == 0 {
		lines = tagged
	}
	r := &rowReader{in: in, separator: separatorOf(lines)}
	r.tagsAreNames = strings.Contains(in.head, "#") && some(append(lines, tagged...), func(line string) bool {
		if !strings.Contains(line, "#") {
			return false
		}
		cells := splitPlain(nil, line, r.separator)
		return len(cells) > 1 && isTag(cells[1]) && isWord(cells[1][1:]) && !isMissing(cells[1])
	})
	return r
}

// separatorOf takes the mark that divides the most lines, and on a tie the one least often part of a
// name or number. Blanks serve where no mark divides half of them.
func separatorOf(lines []string) byte {
	best, bestCount := byte(blanks), 0
	for _, mark := range []byte("\t;,|") {
		divided := howMany(lines, func(line string) bool { return divides(mark, line) })
		const titles = 2 // in a short file they can outnumber the edges
		if divided > bestCount && (2*divided >= len(lines) || len(lines)-divided <= titles && divides(mark, lines[len(lines)-1])) {
			best, bestCount = mark, divided
		}
	}
	oneShape := func(separator byte) bool {
		first := splitPlain(nil, lines[0], separator)
		return all(lines, func(line string) bool { return len(splitPlain(first[:0], line, separator)) == len(first) })
	}
	hasSpacedName := func(line string) bool {
		cells := splitPlain(nil, line, '\t')
		return len(cells) > 1 && strings.Contains(cells[0]+cells[1], " ")
	}
	if best == '\t' && !oneShape('\t') && oneShape(blanks) && !some(lines, hasSpacedName) {
		return blanks // tabs and spaces are mixed, or tabs align the columns
	}
	return best
}

// divides reports whether mark ends the first cell of line. It does not in "1 2;" or in "a b 0,5".
func divides(mark byte, line string) bool {
	at := strings.IndexByte(line, mark)
	if at < 0 || allDigits(line[:at]) {
		return at >= 0
	}
	first, rest := line[:at], line[at+1:]
	words := splitPlain(nil, first, blanks)
	switch {
	case len(words) > 1 && all(words[:2], isNumber), mark == '\t' && strings.TrimRight(first, ",;") != first:
		return false
	case mark == '\t':
		return true
	}
	endsEdge := len(words) > 1 && mark == ';' && strings.TrimSpace(rest) == ""
	inWeight := len(words) > 2 && mark == ',' && isNumber(words[len(words)-1]+","+rest)
	return !endsEdge && !inWeight && !strings.Contains(first, " # ")
}
