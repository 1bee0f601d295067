package format

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
)

const nestedGraphs = "nested graphs joined into one, with each group as a vertex"

// graphMLReader follows the elements of a GraphML document. Nested graphs join the outermost one.
type graphMLReader struct {
	in *input
	// open names the enclosing elements. Those that are no part of the structure, such as the
	// drawing inside a data element, are "".
	open   []string
	graph  *attributedGraph
	nested bool
	// names holds the names of the edges' attributes by key, and defaults their names and default values.
	names    map[string]string
	defaults [][2]string
	// labelKey is that of the nodes' names.
	labelKey string
	// attribute is the name of the one being read, and value its text so far.
	attribute string
	value     []byte
	// edges are the open edge elements, each joined at its end, when its weight is known.
	edges       []attributedEdge
	defaultEdge attributedEdge
}

func readGraphML(in *input) error {
	return walkXML(in.text, &in.line, &graphMLReader{in: in, names: map[string]string{}})
}

func (r *graphMLReader) text(text string) {
	if n := len(r.open); n > 0 && (r.open[n-1] == "data" || r.open[n-1] == "default" || r.open[n-1] == "label") && len(r.value) < maxTokenBytes {
		r.value = append(r.value, text...)
	}
}

func (r *graphMLReader) start(element xml.StartElement) (err error) {
	line, name, parent := r.in.line, element.Name.Local, "document"
	if len(r.open) > 0 {
		parent = r.open[len(r.open)-1]
	}
	attribute := func(name string) string { return xmlAttribute(element, name) }
	switch path := parent + "/" + name; {
	case path == "document/graphml":
	case parent == "document":
		return fmt.Errorf("the file is XML with the root %s, not GraphML%s", shown(name), saveAsOther)
	case path == "graphml/key" && slices.Contains([]string{"edge", "all", ""}, attribute("for")):
		r.attribute = cmp.Or(attribute("attr.name"), attribute("id"))
		r.names[attribute("id")] = r.attribute
	case path == "graphml/key" && attribute("for") == "node" && isLabelName(attribute("attr.name")):
		r.labelKey, name = cmp.Or(r.labelKey, attribute("id")), ""
	case path == "node/data" && attribute("key") == r.labelKey:
		r.value, name = r.value[:0], "label"
	case path == "key/default":
		r.value = r.value[:0]
	case path == "graphml/graph":
		r.graph, r.nested, r.defaultEdge = r.in.newAttributedGraph(), false, attributedEdge{}
		r.graph.variable, r.graph.usual = attribute("id"), directionOf(attribute("edgedefault"), unstated)
		for _, pair := range r.defaults {
			r.graph.offer(&r.defaultEdge, pair[0], pair[1])
		}
	case path == "node/graph", path == "edge/graph":
		r.nested = true
	case path == "graph/node":
		err = r.graph.node(line, attribute("id"))
	case path == "graph/edge":
		e := r.defaultEdge
		e.line, e.source, e.target = line, attribute("source"), attribute("target")
		e.direction = directionOf(attribute("directed"), unstated)
		if weight := attribute("weight"); weight != "" {
			r.graph.offer(&e, "weight", weight)
		}
		r.edges = append(r.edges, e)
	case path == "edge/data":
		r.attribute, r.value = cmp.Or(r.names[attribute("key")], attribute("key")), r.value[:0]
	case path == "graph/hyperedge":
		return errorAt(line, "a hyperedge has no place in a simple graph; replace it with edges")
	case parent != "" && parent != "data" && parent != "label" && parent != "default" && (strings.EqualFold(name, "node") || strings.EqualFold(name, "edge") || name == "nodes" || name == "edges"):
		return errorAt(line, "GraphML has no <%s> inside <%s>", name, parent)
	default:
		name = ""
	}
	r.open = append(r.open, name)
	return err
}

func (r *graphMLReader) end(string) error {
	name := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	last := len(r.edges) - 1
	switch {
	case name == "default":
		r.defaults = append(r.defaults, [2]string{r.attribute, string(r.value)})
	case name == "label":
		r.graph.label(string(r.value))
	case name == "data":
		r.graph.offer(&r.edges[last], r.attribute, string(r.value))
	case name == "edge":
		e := r.edges[last]
		r.edges = r.edges[:last]
		return r.graph.add(e)
	case name == "graph" && len(r.open) == 1:
		if r.nested {
			r.graph.remark(nestedGraphs)
		}
		return r.graph.finish()
	}
	return nil
}
