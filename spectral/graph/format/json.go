package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"

	"specgrid/spectral/graph"
)

var jsonStart = regexp.MustCompile(`^\{\s*"`)

var errNotNodeLink = errors.New(`the JSON is not in node-link form, which is an object with the list "nodes" and one list "links" or "edges"; write it with networkx.node_link_data`)

// nodeLinkReader decodes one node or link at a time. It keeps their ids, as the lists come in any order.
type nodeLinkReader struct {
	in      *input
	limited io.LimitedReader
	decoder *json.Decoder

	graph *attributedGraph
	nodes []string
	links []attributedEdge
	// numberedNode is set if some node's id is a number, and namedEnd if some link's end is none.
	numberedNode, namedEnd bool
}

// readJSON reads the node-link form of NetworkX and D3: one graph, or several in a row.
func readJSON(in *input) error {
	r := &nodeLinkReader{in: in, limited: io.LimitedReader{R: in.text, N: maxTokenBytes}}
	r.decoder = json.NewDecoder(&r.limited)
	for {
		start, err := r.decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && r.limited.N > 0:
			return nil
		case err != nil:
			return r.malformed(err)
		case start != json.Delim('{'):
			return errNotNodeLink
		}
		if err := r.object(); err != nil {
			return err
		}
	}
}

func (r *nodeLinkReader) object() error {
	r.graph, r.nodes, r.links, r.numberedNode, r.namedEnd = r.in.newAttributedGraph(), nil, nil, false, false
	var nodeLists, linkLists int
	for r.decoder.More() {
		key, err := r.decoder.Token()
		if err != nil {
			return r.malformed(err)
		}
		switch key {
		case "nodes":
			nodeLists, err = nodeLists+1, r.list(r.node)
		case "links", "edges":
			linkLists, err = linkLists+1, r.list(r.link)
		default:
			err = r.decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if _, err := r.decoder.Token(); err != nil {
		return r.malformed(err)
	}
	if nodeLists != 1 || linkLists != 1 {
		return errNotNodeLink
	}
	return r.build()
}

// list uses maps, as the fields of a struct would also match attributes such as "Source" and "ID".
func (r *nodeLinkReader) list(visit func(map[string]json.RawMessage) error) error {
	if start, err := r.decoder.Token(); err != nil || start != json.Delim('[') {
		return cmp.Or(r.malformed(err), errNotNodeLink)
	}
	item := map[string]json.RawMessage{}
	for r.decoder.More() {
		clear(item)
		if err := r.decode(&item); err != nil {
			return err
		}
		if err := visit(item); err != nil {
			return err
		}
	}
	_, err := r.decoder.Token()
	return r.malformed(err)
}

func (r *nodeLinkReader) node(item map[string]json.RawMessage) error {
	if len(r.nodes) == graph.MaxVertices {
		return tooManyVertices(0)
	}
	id, isNumber := "", false
	if i := slices.IndexFunc(jsonIDKeys, func(key string) bool { return item[key] != nil }); i >= 0 {
		id, isNumber = jsonText(item[jsonIDKeys[i]])
	}
	r.nodes, r.numberedNode = append(r.nodes, id), r.numberedNode || isNumber
	return nil
}

var jsonIDKeys = []string{"id", "key", "name"}

func (r *nodeLinkReader) link(item map[string]json.RawMessage) error {
	if len(r.links) == graph.MaxEdges {
		return tooManyEdges(0)
	}
	source, numberedSource := jsonText(item["source"])
	target, numberedTarget := jsonText(item["target"])
	if source == "" || target == "" {
		return fmt.Errorf(`link %d lacks its "source" or its "target"`, len(r.links)+1)
	}
	e := attributedEdge{source: source, target: target}
	var nested map[string]json.RawMessage // where Graphology and Gephi put the weight
	if raw := item["attributes"]; raw != nil && json.Unmarshal(raw, &nested) != nil {
		nested = nil
	}
	for _, attributes := range []map[string]json.RawMessage{nested, item} {
		for name, raw := range attributes {
			if r.graph.rank(name) > 0 {
				value, _ := jsonText(raw)
				r.graph.offer(&e, name, value)
			}
		}
	}
	r.links, r.namedEnd = append(r.links, e), r.namedEnd || !numberedSource || !numberedTarget
	return nil
}

// build takes numbers as places in the list of nodes, as D3 does, if no node has a number as its id.
func (r *nodeLinkReader) build() error {
	byPlace := !r.namedEnd && !r.numberedNode && !slices.ContainsFunc(r.nodes, isWhole)
	if byPlace && len(r.links) > 0 {
		r.graph.remark("the ends of links read as places in the list of nodes, from 0")
	}
	for i, id := range r.nodes {
		if byPlace {
			id = strconv.Itoa(i)
		}
		if err := r.graph.node(0, id); err != nil {
			return fmt.Errorf("node %d: %w", i+1, err)
		}
	}
	for i, e := range r.links {
		if err := r.graph.add(e); err != nil {
			return fmt.Errorf("link %d: %w", i+1, err)
		}
	}
	return r.graph.finish()
}

// jsonText returns a string without its quotes, and any other value, such as a tuple of NetworkX, as written.
func jsonText(raw json.RawMessage) (text string, isNumber bool) {
	if len(raw) == 0 || raw[0] == '"' && json.Unmarshal(raw, &text) == nil {
		return text, false
	}
	if raw[0] == '-' || '0' <= raw[0] && raw[0] <= '9' {
		return string(raw), true
	}
	var compact bytes.Buffer
	_ = json.Compact(&compact, raw) // the decoder has checked it
	return compact.String(), false
}

func (r *nodeLinkReader) decode(value any) error {
	r.limited.N = maxTokenBytes
	return r.malformed(r.decoder.Decode(value))
}

func (r *nodeLinkReader) malformed(err error) error {
	switch _, wrongType := errors.AsType[*json.UnmarshalTypeError](err); {
	case err == nil:
		return nil
	case r.limited.N <= 0:
		return fmt.Errorf("a JSON value is longer than the limit of %d MiB", maxTokenBytes>>20)
	case wrongType:
		return errNotNodeLink
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the JSON is cut short")
	}
	return fmt.Errorf("malformed JSON after byte %d: %w", r.decoder.InputOffset(), err)
}
