package format

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// graphMLReader follows the elements of a GraphML document. Nested graphs join the outermost one.
type graphMLReader struct {
	in *input
	// open names the enclosing elements. Those that are no part of the structure, such as the
	// drawing inside a data element, are "".
	open       []string
	graph      *declaredGraph
	nested     bool
	weightKeys map[string]bool
	inWeight   bool
	// edges are the open edge elements, each joined at its end, when its weight is known.
	edges []graphMLEdge
}

type graphMLEdge struct {
	line                   int
	source, target, weight string
}

func readGraphML(in *input) error {
	limited := &io.LimitedReader{R: in.text}
	decoder := xml.NewDecoder(bufio.NewReader(limited))
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return r, nil // decoded by its byte-order mark already
		}
		return charset.NewReaderLabel(label, r)
	}
	r := graphMLReader{in: in, weightKeys: map[string]bool{}}
	for {
		limited.N = maxTokenBytes
		in.line, _ = decoder.InputPos()
		token, err := decoder.Token()
		syntax := new(xml.SyntaxError)
		switch {
		case limited.N <= 0:
			return errorAt(in.line, "a tag or text is longer than the limit of %d MiB", maxTokenBytes>>20)
		case errors.Is(err, io.EOF):
			return nil
		case errors.As(err, &syntax):
			return errorAt(syntax.Line, "malformed XML: %.200s", syntax.Msg)
		case err != nil:
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = r.start(token)
		case xml.EndElement:
			err = r.end()
		case xml.CharData:
			if r.inWeight {
				r.edges[len(r.edges)-1].weight = string(token)
			}
		}
		if err != nil {
			return err
		}
	}
}

func (r *graphMLReader) start(element xml.StartElement) (err error) {
	line, name, parent := r.in.line, element.Name.Local, "document"
	if len(r.open) > 0 {
		parent = r.open[len(r.open)-1]
	}
	attribute := func(name string) string {
		for _, a := range element.Attr {
			if a.Name.Local == name && a.Name.Space == "" {
				return a.Value
			}
		}
		return ""
	}
	switch path := parent + "/" + name; {
	case len(r.open) == maxDepth:
		return errorAt(line, "elements are nested deeper than the limit of %d", maxDepth)
	case path == "document/graphml":
	case parent == "document":
		return fmt.Errorf("the file is XML with the root %s, not GraphML%s", shown(name), saveAsOther)
	case path == "graphml/key":
		r.weightKeys[attribute("id")] = isWeightName(attribute("attr.name"))
	case path == "graphml/graph":
		r.graph, r.nested = r.in.newDeclaredGraph(), false
	case path == "node/graph", path == "edge/graph":
		r.nested = true
	case path == "graph/node":
		err = r.graph.node(line, attribute("id"))
	case path == "graph/edge":
		r.edges = append(r.edges, graphMLEdge{line, attribute("source"), attribute("target"), attribute("weight")})
	case path == "edge/data":
		r.inWeight, name = r.weightKeys[attribute("key")] || isWeightName(attribute("key")), ""
	case path == "graph/hyperedge":
		return errorAt(line, "a hyperedge has no place in a simple graph; replace it with edges")
	case parent != "" && (strings.EqualFold(name, "node") || strings.EqualFold(name, "edge") || name == "nodes" || name == "edges"):
		return errorAt(line, "GraphML has no <%s> inside <%s>", name, parent)
	default:
		name = ""
	}
	r.open = append(r.open, name)
	return err
}

func (r *graphMLReader) end() error {
	name := r.open[len(r.open)-1]
	r.open, r.inWeight = r.open[:len(r.open)-1], false
	if name == "edge" {
		e := r.edges[len(r.edges)-1]
		r.edges = r.edges[:len(r.edges)-1]
		return r.graph.edge(e.line, e.source, e.target, weightOf(e.weight))
	}
	if name != "graph" || len(r.open) > 1 {
		return nil
	}
	if r.nested {
		r.graph.remark("nested graphs joined into one, with each group as a vertex")
	}
	return r.graph.finish()
}
