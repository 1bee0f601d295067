package format

import (
	"encoding/xml"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// xmlRecord lists the tokens with their lines.
type xmlRecord struct {
	line   int
	tokens []string
}

func (r *xmlRecord) start(element xml.StartElement) error {
	r.tokens = append(r.tokens, fmt.Sprintf("%d <%s %q", r.line, element.Name.Local, element.Attr))
	return nil
}

func (r *xmlRecord) text(text string) {
	r.tokens = append(r.tokens, fmt.Sprintf("%d %q", r.line, text))
}

func (r *xmlRecord) end(name string) error {
	r.tokens = append(r.tokens, fmt.Sprintf("%d </%s", r.line, name))
	return nil
}

func recordXML(document string, declines int) (tokens []string, plainLines int) {
	var r xmlRecord
	w := &xmlWalker{visitor: &r, limited: io.LimitedReader{R: strings.NewReader(document)}, line: &r.line, declines: declines}
	if err := w.walk(); err != nil {
		r.tokens = append(r.tokens, inFile("x", err).Error())
	}
	return r.tokens, w.plainLines
}

func TestPlainElementsReadAsTheDecoderReadsThem(t *testing.T) {
	whole := []string{"\n", " ", `<e s="1" t="a b"/>`, "<e\n s=\"1\"\n/>", `<d k="w">0.5</d>`, "<e>\n<d>\"x\"</d><d/>\n</e>", `<e a="1"b="'"></e>`, "<_a.b-1 c=\"x\ny\"/>",
		strings.Repeat("<e s=\"1\"><d>2</d></e>\n", 700), "<d>&amp;é</d>", `<y:d xmlns="u" y:a='1'/>`, "<!-- c -->", "<d><![CDATA[<]]></d>", "<e ></e >", "\r\n"}
	broken := []string{"<", ">", "/", `"`, "=", "]]>", "&", "<e>", "</e>", "<e a>", "<1/>", "<[/>", "<e a=1/>", `<e a="<"/>`, "\x01", strings.Repeat("<e>", maxDepth) + strings.Repeat("</e>", maxDepth)}
	rapid.Check(t, func(t *rapid.T) {
		parts := rapid.SliceOfN(rapid.SampledFrom(whole), 0, 12).Draw(t, "parts")
		for range rapid.IntRange(0, 2).Draw(t, "faults") {
			parts = slices.Insert(parts, rapid.IntRange(0, len(parts)).Draw(t, "place"), rapid.SampledFrom(broken).Draw(t, "fault"))
		}
		document := `<g xmlns="u"><first/>` + strings.Join(parts, "") + "</g>\n"
		got, _ := recordXML(document, 0)
		if want, _ := recordXML(document, math.MaxInt); !slices.Equal(got, want) {
			t.Fatalf("got %.500q, and the decoder alone gives %.500q", fmt.Sprint(got), fmt.Sprint(want))
		}
	})
	if _, lines := recordXML("<g><e/>\n<e/>\n<e/></g>", 0); lines != 2 {
		t.Errorf("%d lines were read as plain, where 2 are", lines)
	}
}
