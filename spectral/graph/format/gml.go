package format

import (
	"regexp"
	"strings"
)

// gmlToken is a bracket, a word or number, or a string. The zero kind ends the file.
type gmlToken struct {
	kind byte // '[', ']', 'w' or '"'
	text string
	line int
}

type gmlReader struct {
	in     *input
	buffer []byte
}

var gmlKey = regexp.MustCompile(`^[\pL_]`)

// readGML reads each top-level graph list.
func readGML(in *input) error {
	r := &gmlReader{in: in}
	in.line = 1
	return r.list(gmlToken{}, 0, func(key string, value gmlToken) error {
		if value.kind == '[' && (key == "node" || key == "edge") {
			return errorAt(value.line, "the %s lies outside the graph: there is a ] too many above it", key)
		}
		if key != "graph" || value.kind != '[' {
			return r.skip(value, 1)
		}
		return r.graph(value)
	})
}

func (r *gmlReader) graph(start gmlToken) error {
	g := r.in.newDeclaredGraph()
	err := r.list(start, 1, func(kind string, item gmlToken) error {
		if item.kind != '[' || kind != "node" && kind != "edge" {
			return r.skip(item, 2)
		}
		var id, source, target, weight string
		fields := map[string]*string{"id": &id, "source": &source, "target": &target}
		err := r.list(item, 2, func(key string, value gmlToken) error {
			field := fields[key]
			switch {
			case value.kind == '[' && (key == "node" || key == "edge"):
				return errorAt(item.line, "the %s lacks its closing ]", kind)
			case value.kind == '[':
				return r.skip(value, 3)
			case field != nil && (key == "id") == (kind == "node"):
				if *field != "" {
					return errorAt(value.line, "the %s has a second %s", kind, key)
				}
				*field = value.text
			case kind == "edge" && isWeightName(key):
				weight = value.text
			}
			return nil
		})
		if err != nil {
			return err
		}
		if kind == "node" {
			return g.node(item.line, id)
		}
		return g.edge(item.line, source, target, weightOf(weight))
	})
	if err != nil {
		return err
	}
	return g.finish()
}

// list visits the pairs up to the bracket that closes start, or at depth 0 up to the end of the file.
// If a value opens a list, visit must read it.
func (r *gmlReader) list(start gmlToken, depth int, visit func(key string, value gmlToken) error) error {
	if depth > maxDepth {
		return errorAt(start.line, "lists are nested deeper than the limit of %d", maxDepth)
	}
	for {
		key, err := r.token()
		switch {
		case err != nil:
			return err
		case key.kind == 0 && depth == 0, key.kind == ']' && depth > 0:
			return nil
		case key.kind == 0:
			return errorAt(start.line, "the file ends before this [ is closed")
		case key.kind != 'w' || !gmlKey.MatchString(key.text):
			return errorAt(key.line, "expected a GML key, found %s", shown(key.text))
		}
		value, err := r.token()
		if err != nil {
			return err
		}
		if value.kind == 0 || value.kind == ']' {
			return errorAt(key.line, "%s has no value", shown(key.text))
		}
		if err := visit(strings.ToLower(key.text), value); err != nil {
			return err
		}
	}
}

func (r *gmlReader) skip(value gmlToken, depth int) error {
	if value.kind != '[' {
		return nil
	}
	return r.list(value, depth, func(_ string, inner gmlToken) error { return r.skip(inner, depth+1) })
}

func (r *gmlReader) token() (gmlToken, error) {
	for {
		line := r.in.line
		c, ok := r.next()
		switch {
		case !ok:
			return gmlToken{}, nil
		case c <= ' ':
		case c == '[' || c == ']':
			return gmlToken{c, string(c), line}, nil
		case c == '#':
			for ok && c != '\n' {
				c, ok = r.next()
			}
		case c == '"':
			text, err := r.until(line, func(c byte) bool { return c == '"' })
			if _, closed := r.next(); err == nil && !closed {
				err = errorAt(line, "the string has no closing quote")
			}
			return gmlToken{'"', text, line}, err
		default:
			_ = r.in.text.UnreadByte()
			text, err := r.until(line, func(c byte) bool { return c <= ' ' || c == '[' || c == ']' || c == '"' })
			return gmlToken{'w', text, line}, err
		}
	}
}

func (r *gmlReader) next() (byte, bool) {
	c, err := r.in.text.ReadByte()
	if c == '\n' {
		r.in.line++
	}
	return c, err == nil
}

// until returns the text before the first byte that ends it, and leaves that byte unread.
func (r *gmlReader) until(line int, ends func(byte) bool) (string, error) {
	r.buffer = r.buffer[:0]
	for len(r.buffer) <= maxTokenBytes {
		if ahead, _ := r.in.text.Peek(1); len(ahead) == 0 || ends(ahead[0]) {
			return string(r.buffer), nil
		}
		c, _ := r.next()
		r.buffer = append(r.buffer, c)
	}
	return "", errorAt(line, "a word or string is longer than the limit of %d MiB", maxTokenBytes>>20)
}
