package format

import (
	"encoding/xml"
	"fmt"

	"specgrid/internal/lazy"
)

var gexfStart = lazy.Regexp(`^(?s:(<!--.*?-->|<[?!][^>]*>)\s*)*<(\w+:)?gexf[\s>]`)

var gexfTimes = []string{"start", "end", "startopen", "endopen", "timestamp", "timestamps", "intervals"}

// gexfReader follows the elements of a GEXF document of any version. gonum's types fit only 1.2, and
// cannot tell a weight of 0 from none.
type gexfReader struct {
	in   *input
	open []gexfElement

	graph *attributedGraph
	edge  attributedEdge
	// titles holds the names of the edges' attributes by id, and defaults the weight of an edge that has none.
	titles   map[string]string
	defaults attributedEdge
	title    string

	nested, dynamic bool
}

type gexfElement struct {
	// name is "" for an element that is no part of the structure.
	name          string
	line          int
	stated        string
	nodesAndEdges int64
}

func readGEXF(in *input) error {
	r := gexfReader{in: in, open: []gexfElement{{name: "document"}}}
	return walkXML(in.text, &in.line, &r)
}

func (r *gexfReader) text(text string) {
	if r.open[len(r.open)-1].name == "default" {
		r.graph.offer(&r.defaults, r.title, text)
	}
}

func (r *gexfReader) start(element xml.StartElement) (err error) {
	line, name, parent := r.in.line, element.Name.Local, &r.open[len(r.open)-1]
	attribute := func(name string) string { return xmlAttribute(element, name) }
	timed := some(gexfTimes, func(name string) bool { return attribute(name) != "" })
	r.dynamic = r.dynamic || timed
	switch path := parent.name + "/" + name; path {
	case "document/gexf", "graph/nodes", "graph/edges", "node/edges", "edge/attvalues", "attribute/default":
	case "gexf/graph":
		*r = gexfReader{in: r.in, open: r.open, graph: r.in.newAttributedGraph(), titles: map[string]string{}, dynamic: attribute("mode") == "dynamic"}
		r.graph.usual = directionOf(attribute("defaultedgetype"), unstated)
	case "graph/attributes":
		if attribute("class") != "edge" {
			name = ""
		}
	case "attributes/attribute":
		r.title = attribute("title")
		r.titles[attribute("id")] = r.title
	case "node/nodes":
		r.nested = true
	case "nodes/node":
		parent.nodesAndEdges++
		err = r.graph.node(line, attribute("id"))
		r.graph.label(attribute("label"))
	case "edges/edge":
		parent.nodesAndEdges++
		r.edge = r.defaults
		r.edge.line, r.edge.source, r.edge.target = line, attribute("source"), attribute("target")
		r.edge.direction = directionOf(attribute("type"), unstated)
		if weight := attribute("weight"); weight != "" {
			r.graph.offer(&r.edge, "weight", weight)
		}
	case "attvalues/attvalue":
		title, declared := r.titles[attribute("for")]
		if !declared {
			title = attribute("for") + attribute("id")
		}
		if timed && r.graph.rank(title) > 0 && r.in.options.usesWeights() {
			return errorAt(line, "the weight changes over time; export one moment or interval as a static graph")
		}
		r.graph.offer(&r.edge, title, attribute("value"))
	default:
		if parent.name == "document" {
			return fmt.Errorf("the file is XML with the root %s, not GEXF", shown(name))
		}
		if parent.name != "" && (name == "node" || name == "edge" || name == "nodes" || name == "edges") {
			return errorAt(line, "GEXF has no <%s> inside <%s>", name, parent.name)
		}
		name = ""
	}
	r.open = append(r.open, gexfElement{name: name, line: line, stated: attribute("count")})
	return err
}

func (r *gexfReader) end(string) error {
	closed := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	switch closed.name {
	case "edge":
		return r.graph.add(r.edge)
	case "nodes", "edges":
		// Writers differ on whether nested nodes count.
		if stated, ok := count(closed.stated); ok && stated != closed.nodesAndEdges && !r.nested {
			return errorAt(closed.line, "<%s> states a count of %d, but holds %d", closed.name, stated, closed.nodesAndEdges)
		}
	case "graph":
		if r.nested {
			r.graph.remark(nestedGraphs)
		}
		if r.dynamic {
			r.graph.remark("all times of the dynamic graph joined into one")
		}
		return r.graph.finish()
	}
	return nil
}
