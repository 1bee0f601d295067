package document

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"
)

// Value is a YAML node with the key that it stands under. The zero value is a key that was left out.
type Value struct {
	Key  string
	Node *yaml.Node
	// Line is where the value is used, which for an alias is not where it is defined.
	Line int
}

func newValue(key string, node *yaml.Node) Value {
	v := Value{key, node, node.Line}
	if node.Kind == yaml.AliasNode {
		v.Node = node.Alias
	}
	return v
}

// Given says whether the key was there.
func (v Value) Given() bool     { return v.Node != nil }
func (v Value) IsList() bool    { return v.Given() && v.Node.Kind == yaml.SequenceNode }
func (v Value) IsMapping() bool { return v.Given() && v.Node.Kind == yaml.MappingNode }

// Or returns v, or fallback if v was left out.
func (v Value) Or(fallback Value) Value {
	if v.Given() {
		return v
	}
	return fallback
}

// Fail abandons the parse at v.
func (v Value) Fail(format string, args ...any) {
	panic(&Error{Line: v.Line, Key: v.Key, Message: fmt.Sprintf(format, args...)})
}

// Items returns the members of a list. Anything else is a list of one.
func (v Value) Items() []Value {
	if !v.IsList() {
		return []Value{v}
	}
	if len(v.Node.Content) == 0 {
		v.Fail("the list is empty; give at least one item")
	}
	return v.Children()
}

// Children returns the members of a list, or the values of a mapping.
func (v Value) Children() (children []Value) {
	for i, node := range v.Node.Content {
		if !v.IsMapping() || i%2 == 1 {
			children = append(children, newValue(v.Key, node))
		}
	}
	return children
}

// Scalar returns the text as it was typed. YAML's own typing is never used, since it reads 010 as 8.
func (v Value) Scalar(want string) string {
	switch {
	case v.Node.Kind != yaml.ScalarNode:
		v.Fail("give %s, not a list or a mapping", want)
	case v.Node.Tag == "!!null":
		v.Fail("the value is missing; give %s", want)
	case strings.ContainsRune(v.Node.Value, utf8.RuneError):
		v.Fail("the text is not UTF-8; save the file as UTF-8")
	}
	return v.Node.Value
}

// Path is Scalar for the name of a file, which may be any bytes but not empty.
func (v Value) Path(want string) string {
	if v.Node.Kind == yaml.ScalarNode && !utf8.ValidString(v.Node.Value) {
		return v.Node.Value // Only a command's argument can be such text.
	}
	if v.Scalar(want) == "" {
		v.Fail("the name is empty; give %s", want)
	}
	return v.Node.Value
}

// Label returns a short line of text.
func (v Value) Label() string {
	text := norm.NFC.String(strings.TrimSpace(v.Scalar("a name")))
	if text == "" || utf8.RuneCountInString(text) > maxText || strings.ContainsFunc(text, unicode.IsControl) {
		v.Fail("give one line of 1 to %d characters", maxText)
	}
	return text
}

// Choice returns the one of options that v names, or "" if v was left out.
func Choice[T ~string](v Value, options ...T) T {
	if !v.Given() {
		return ""
	}
	names := make([]string, len(options))
	for i, option := range options {
		names[i] = string(option)
	}
	text := strings.TrimSpace(v.Scalar("one of " + strings.Join(names, ", ")))
	index := IndexFolded(names, text)
	if index < 0 {
		v.Fail("%.40q is unknown; %s", text, suggest(text, names))
	}
	return options[index]
}

// Boolean is false for a key that was left out.
func (v Value) Boolean() bool {
	return slices.Contains([]string{"true", "yes", "on"}, Choice(v, "true", "false", "yes", "no", "on", "off"))
}

// fold makes names that differ in case or width, or in _ for -, equal.
func fold(name string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFKC.String(name)), "_", "-")
}

// IndexFolded finds a name in any of its spellings.
func IndexFolded(names []string, name string) int {
	name = fold(name)
	return slices.IndexFunc(names, func(known string) bool { return fold(known) == name })
}

// suggest returns a remedy for a name that is not among known.
func suggest(name string, known []string) string {
	remedy := "use one of " + strings.Join(known, ", ")
	if len(name) > maxText {
		return remedy
	}
	best, least := "", math.MaxInt
	for _, candidate := range known {
		if distance := editDistance(fold(name), fold(candidate)); distance < least {
			best, least = candidate, distance
		}
	}
	if least <= (max(len(name), len(best))+2)/3 && least < len(name) {
		return "did you mean " + best + "? Otherwise " + remedy
	}
	return remedy
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
