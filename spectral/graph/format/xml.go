package format

import (
	"bufio"
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"golang.org/x/net/html/charset"
)

// walkXML visits the tokens of a document that is well formed and within the limits. It keeps line at
// the start of the token.
func walkXML(r io.Reader, line *int, visit func(xml.Token) error) error {
	limited := &io.LimitedReader{R: r}
	decoder := xml.NewDecoder(bufio.NewReader(limited))
	decoder.CharsetReader = func(label string, r io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf-16") {
			return r, nil // decoded by its byte-order mark already
		}
		return charset.NewReaderLabel(label, r)
	}
	for depth := 0; ; {
		limited.N = maxTokenBytes
		*line, _ = decoder.InputPos()
		token, err := decoder.Token()
		if limited.N <= 0 {
			return errorAt(*line, "a tag or text is longer than the limit of %d MiB", maxTokenBytes>>20)
		}
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return errorAt(syntax.Line, "malformed XML: %.200s", syntax.Msg)
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		switch token.(type) {
		case xml.StartElement:
			if depth++; depth > maxDepth {
				return errorAt(*line, "elements are nested deeper than the limit of %d", maxDepth)
			}
		case xml.EndElement:
			depth--
		}
		if err := visit(token); err != nil {
			return err
		}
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
