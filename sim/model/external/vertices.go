package external

import (
	"fmt"
	"net/url"
	"strings"
)

// Vertices is the text that precedes a request about a network, for a command that asks for it. Empty is none.
type Vertices string

// DescribeVertices takes the place in its file of each vertex, and their names if they have any. The tag may be empty.
func DescribeVertices(tag string, places []int, names []string) Vertices {
	var text strings.Builder
	fmt.Fprintln(&text, strings.TrimSpace(fmt.Sprintf("vertices %d %s", len(places), url.PathEscape(tag))))
	for v, place := range places {
		if fmt.Fprint(&text, place); names != nil && names[v] != "" {
			fmt.Fprint(&text, " ", url.PathEscape(names[v]))
		}
		text.WriteByte('\n')
	}
	return Vertices(text.String())
}

// withVertices starts a request about a graph of n vertices with them, if the command wants them and they are as many.
func (r *Runner) withVertices(n int, request request) request {
	if r.definition.WantsVertices && strings.Count(string(r.Vertices), "\n") == n+1 {
		request.text = append([]byte(r.Vertices), request.text...)
	}
	return request
}
