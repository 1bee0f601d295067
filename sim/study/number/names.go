package number

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"specgrid/internal/document"
	"specgrid/internal/lazy"
)

// nameOrNumber matches numbers too, so that the e of 1e-3 is no name. A name before a bracket is a function's.
var nameOrNumber = lazy.Regexp(`[\d.][\d._]*([eE][+-]?\d+)?|[A-Za-z]\w*( *\()?`)

// Mentioned returns those of some names that the formulas in v use.
func Mentioned(v document.Value, names []string) (used []string) {
	if !v.Given() {
		return nil
	}
	for _, child := range v.Children() {
		used = append(used, Mentioned(child, names)...)
	}
	if v.Node.Kind == yaml.ScalarNode {
		for _, word := range nameOrNumber().FindAllString(v.Node.Value, -1) {
			if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, word) }); i >= 0 {
				used = append(used, names[i])
			}
		}
	}
	return used
}

// Substituted returns a copy of v with numbers in place of the names that are known.
func Substituted(v document.Value, known map[string]float64) document.Value {
	v.Node = substituted(v.Node, func(word string) string {
		for name, x := range known {
			if strings.EqualFold(name, word) {
				return "(" + Format(x) + ")"
			}
		}
		return word
	})
	return v
}

func substituted(node *yaml.Node, replace func(word string) string) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	copied := *node
	copied.Value, copied.Content = nameOrNumber().ReplaceAllStringFunc(node.Value, replace), slices.Clone(node.Content)
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			copied.Content[i] = substituted(child, replace)
		}
	}
	return &copied
}

// Spelling returns the text of the i-th of the count values that v stands for, or "" for one of a range.
func Spelling(v document.Value, i, count int) string {
	switch items := v.Items(); {
	case slices.ContainsFunc(items, document.Value.IsMapping):
		return ""
	case count == 1:
		return spell(v)
	default:
		return spell(items[i])
	}
}
