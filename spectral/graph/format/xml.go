package format

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// xmlVisitor takes the tokens of a document. It must copy a string that it keeps for long.
type xmlVisitor interface {
	start(element xml.StartElement) error
	text(text string)
	end(name string) error
}

// xmlWalker reads plain elements itself, between the tokens of its decoder.
type xmlWalker struct {
	visitor xmlVisitor
	limited io.LimitedReader
	// source is read by the decoder byte by byte, unless recoded is set.
	source  *bufio.Reader
	recoded bool
	plain   plainScanner
	// line is at the start of the token. It is plainLines ahead of the decoder's.
	line              *int
	plainLines, depth int
	// declines counts the tokens that plain is not offered, after it has found nothing.
	declines int
}

// walkXML visits the tokens of a document that is well formed and within the limits. It keeps line at
// the start of the token.
func walkXML(r io.Reader, line *int, visitor xmlVisitor) error {
	w := &xmlWalker{visitor: visitor, limited: io.LimitedReader{R: r}, line: line}
	return w.walk()
}

func (w *xmlWalker) walk() error {
	w.source = bufio.NewReaderSize(&w.limited, bufferBytes)
	decoder := xml.NewDecoder(w.source)
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return r, nil // decoded by its byte-order mark already
		}
		w.recoded = true
		return charset.NewReaderLabel(label, r)
	}
	for {
		w.limited.N = maxTokenBytes
		*w.line, _ = decoder.InputPos()
		*w.line += w.plainLines
		token, err := decoder.Token()
		if w.limited.N <= 0 {
			return errorAt(*w.line, "a tag or text is longer than the limit of %d MiB", maxTokenBytes>>20)
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return errorAt(syntax.Line+w.plainLines, "malformed XML: %.200s", syntax.Msg)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = w.visit(token)
		}
		// After an end tag, the decoder has read nothing ahead and owes no token.
		if _, ended := token.(xml.EndElement); ended && err == nil && !w.recoded {
			*w.line, _ = decoder.InputPos()
			*w.line += w.plainLines
			err = w.visitPlain()
		}
		if err != nil {
			return err
		}
	}
}

func (w *xmlWalker) visit(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		if w.depth++; w.depth > maxDepth {
			return errorAt(*w.line, "elements are nested deeper than the limit of %d", maxDepth)
		}
		return w.visitor.start(token)
	case xml.CharData:
		w.visitor.text(string(token))
	case xml.EndElement:
		w.depth--
		return w.visitor.end(token.Name.Local)
	}
	return nil
}

// visitPlain takes the plain elements that come next.
func (w *xmlWalker) visitPlain() error {
	// A try copies this much, so one that fails is not repeated at once.
	const tried, pause = 8 << 10, 32
	if w.declines--; w.declines >= 0 {
		return nil
	}
	for w.declines = pause; ; w.declines = 0 {
		w.limited.N = maxTokenBytes
		ahead, _ := w.source.Peek(tried) // an error comes again with the next read
		length, before := w.plain.scan(string(ahead), maxDepth-w.depth), *w.line
		if length == 0 {
			return nil
		}
		_, _ = w.source.Discard(length)
		if err := w.plain.visit(w.visitor, w.line); err != nil {
			return err
		}
		w.plainLines += *w.line - before
	}
}

func xmlAttribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name && a.Name.Space == "" {
			return a.Value
		}
	}
	return ""
}
