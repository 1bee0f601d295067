// Package document reads YAML as people type it, and reports each mistake with its line and a remedy.
package document

import (
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"

	"go.yaml.in/yaml/v3"

	"specgrid/internal/lazy"
)

const (
	maxDepth = 20
	// maxNodes counts keys and values, an alias as all that it stands for.
	maxNodes = 1_000_000
	maxText  = 200
)

// Error is a mistake in a study file. Its message says how to mend it.
type Error struct {
	File string
	Line int
	// Key is set if the mistake is in that key's value.
	Key     string
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Text()) }

// Text is the error without its place.
func (e *Error) Text() string {
	if e.Key == "" {
		return e.Message
	}
	return e.Key + ": " + e.Message
}

// Fail abandons the parse at a line. The panic never leaves the package: see Catch.
func Fail(line int, format string, args ...any) {
	panic(&Error{Line: line, Message: fmt.Sprintf(format, args...)})
}

// Catch, when deferred, turns a Fail into the function's error.
func Catch(file string, err *error) {
	switch recovered := recover().(type) {
	case nil:
	case *Error:
		recovered.File = file
		*err = recovered
	default:
		panic(recovered)
	}
}

// Read returns the one YAML document of text, which is safe to walk through its aliases.
func Read(text string) Value {
	// Text pasted from a web page has no-break spaces, which look like indentation but to YAML are letters.
	text = strings.ReplaceAll(text, "\u00a0", " ")
	documents, err := decode(text)
	switch {
	case err != nil:
		failSyntax(text, err)
	case len(documents) == 0:
		Fail(1, "the study is empty; start from `specgrid examples quick`")
	case len(documents) > 1:
		Fail(documents[1].Line, "a second document starts here; keep one study to a file")
	}
	budget := maxNodes
	measure(documents[0], 0, 0, &budget)
	return newValue("the study", documents[0])
}

// decode returns the documents that are not empty, stopping at the second.
func decode(text string) ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for len(documents) < 2 {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Tag != "!!null" {
			documents = append(documents, root)
		}
	}
	return documents, nil
}

var syntaxPrefix = lazy.Regexp(`^yaml: (line \d+: )?`)

// failSyntax reports the first line up to which the text gives err.
// The decoder's own line is that of the enclosing block, when it gives one at all.
func failSyntax(text string, err error) {
	lines := strings.SplitAfter(text, "\n")
	index := sort.Search(len(lines)-1, func(i int) bool {
		_, partial := decode(strings.Join(lines[:i+1], ""))
		return partial != nil && partial.Error() == err.Error()
	})
	problem := syntaxPrefix().ReplaceAllString(err.Error(), "")
	remedy := "check its indentation and brackets, put a space after each colon, and quote text that holds : or #"
	switch {
	case strings.Contains(problem, "max depth"):
		failDepth(index + 1)
	case strings.Contains(problem, "unknown anchor"):
		remedy = "define it earlier with &, or quote text that starts with *"
	case strings.HasPrefix(lines[index], "```"):
		remedy = "remove the lines of ``` around the study"
	case strings.HasPrefix(strings.TrimLeft(lines[index], " "), "\t"):
		remedy = "indent with spaces, not tabs"
	}
	Fail(index+1, "this is not valid YAML (%s); %s", problem, remedy)
}

func failDepth(line int) {
	Fail(line, "lists, mappings or aliases are nested more than %d deep, which is the limit; flatten them", maxDepth)
}

// measure walks node with its aliases expanded, within the limits. aliasLine is that of the outermost alias, or 0.
func measure(node *yaml.Node, depth, aliasLine int, budget *int) {
	line := node.Line
	if aliasLine != 0 {
		line = aliasLine
	}
	if *budget--; *budget < 0 {
		Fail(line, "with its aliases expanded the study passes the limit of %d values; use fewer aliases", maxNodes)
	}
	if depth > maxDepth {
		failDepth(line)
	}
	if node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!") {
		Fail(line, "the tag %q means nothing here; remove it, or quote text that starts with !", node.Tag)
	}
	if node.Kind == yaml.AliasNode {
		measure(node.Alias, depth, line, budget)
	}
	for _, child := range node.Content {
		measure(child, depth+1, aliasLine, budget)
	}
}
