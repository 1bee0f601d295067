package format

import (
	"slices"
	"strings"

	"specgrid/internal/option"
)

// attributedGraph builds a graph whose edges have named attributes, one of which may be the weight.
type attributedGraph struct {
	*declaredGraph
	// chosen is the attribute that Options.Columns asks for, and used the one first met.
	chosen, used string
}

// attributedEdge is an edge and the likeliest of its attributes to be the weight.
type attributedEdge struct {
	line           int
	source, target string
	name, weight   string
	// rival is another attribute that is as likely.
	rival string
}

func (in *input) newAttributedGraph() *attributedGraph {
	g := &attributedGraph{declaredGraph: in.newDeclaredGraph()}
	if c := in.options.Columns; len(c) == 3 && strings.EqualFold(c[0], "source") && strings.EqualFold(c[1], "target") {
		g.chosen, in.columnsUsed = c[2], true
	}
	return g
}

// rank is 0 for an attribute that is no weight, and higher the likelier it is one.
func (g *attributedGraph) rank(name string) int {
	switch {
	case g.chosen != "" && name == g.chosen:
		return 1
	case g.chosen != "" || !isWeightName(name):
		return 0
	}
	return 2 + slices.Index([]string{"Value", "value", "Weight", "weight"}, name)
}

func (g *attributedGraph) offer(e *attributedEdge, name, value string) {
	switch rank := g.rank(name); {
	case rank == 0 || rank < g.rank(e.name):
	case rank == g.rank(e.name) && name != e.name:
		e.rival = name
	default:
		e.name, e.weight, e.rival = name, value, ""
	}
}

func (g *attributedGraph) add(e attributedEdge) error {
	if g.used == "" {
		g.used = e.name
	}
	if e.name != "" && e.name != g.used {
		e.rival = g.used
	}
	if e.rival != "" && g.in.options.usesWeights() {
		return errorAt(e.line, "the weight could be %s or %s; choose with %s", shown(min(e.name, e.rival)), shown(max(e.name, e.rival)), option.Named("columns", "source", "target", "NAME"))
	}
	return g.edge(e.line, e.source, e.target, weightOf(e.weight))
}

func (g *attributedGraph) finish() error {
	switch {
	case g.chosen != "" && g.used == "":
		return option.Errorf("no edge has the attribute %s that %s names", shown(g.chosen), option.Named("columns"))
	case g.used != "" && g.used != "weight" && g.in.options.usesWeights():
		g.remark("the attribute %s read as the weight", shown(g.used))
	}
	return g.declaredGraph.finish()
}
