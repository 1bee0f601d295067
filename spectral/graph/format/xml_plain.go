package format

import (
	"encoding/xml"
	"strings"
)

// Nearly all of a large XML file is plain elements: their names have no prefix, and their text is ASCII without
// entities, comments or declarations. Those are read here, five times as fast as by encoding/xml, which reads all else.

// maxPlainTokens bounds the work that is lost on an element which turns out not to be plain.
const maxPlainTokens = 4096

// plainToken is a start tag, an end tag or a text. Its strings are parts of what was scanned.
type plainToken struct {
	isStart, isEnd bool
	// text is the name of a tag.
	text string
	// attributes ends those of this and earlier tokens in plainScanner.attributes.
	attributes int
	// lines counts the line ends in the token.
	lines int
}

type plainScanner struct {
	tokens     []plainToken
	attributes []xml.Attr
	open       []string
}

// scan reads as many whole plain elements as start the input, with the text between them, and returns their length.
// They may be nested up to the given depth.
func (s *plainScanner) scan(input string, depth int) (length int) {
	s.tokens, s.attributes, s.open = s.tokens[:0], s.attributes[:0], s.open[:0]
	rest, whole := input, 0
	for ok := true; ok && len(s.tokens) < maxPlainTokens; {
		if text := rest[:plainLength(rest, &inPlainText)]; text != "" {
			s.add(plainToken{text: text}, text)
			rest = rest[len(text):]
		}
		if rest, ok = s.tag(rest, depth); ok && len(s.open) == 0 {
			length, whole = len(input)-len(rest), len(s.tokens)
		}
	}
	s.tokens = s.tokens[:whole]
	return length
}

func (s *plainScanner) add(t plainToken, source string) {
	if t.attributes = len(s.attributes); strings.IndexByte(source, '\n') >= 0 {
		t.lines = strings.Count(source, "\n")
	}
	s.tokens = append(s.tokens, t)
}

func (s *plainScanner) tag(input string, depth int) (rest string, ok bool) {
	if rest, ok = strings.CutPrefix(input, "</"); ok {
		name := plainXMLName(rest)
		if rest, ok = strings.CutPrefix(rest[len(name):], ">"); !ok || len(s.open) == 0 || name != s.open[len(s.open)-1] {
			return "", false
		}
		s.open = s.open[:len(s.open)-1]
		s.add(plainToken{isEnd: true, text: name}, "")
		return rest, true
	}
	rest, ok = strings.CutPrefix(input, "<")
	name := plainXMLName(rest)
	if !ok || name == "" || len(s.open) >= depth {
		return "", false
	}
	for rest = rest[len(name):]; ; {
		rest = rest[plainLength(rest, &isXMLSpace):]
		key := plainXMLName(rest)
		if key == "" {
			break
		}
		rest, ok = strings.CutPrefix(rest[len(key):], `="`)
		value := rest[:plainLength(rest, &inPlainValue)]
		if !ok || key == "xmlns" || !strings.HasPrefix(rest[len(value):], `"`) {
			return "", false
		}
		s.attributes, rest = append(s.attributes, xml.Attr{Name: xml.Name{Local: key}, Value: value}), rest[len(value)+1:]
	}
	s.add(plainToken{isStart: true, text: name}, input[:len(input)-len(rest)])
	if rest, empty := strings.CutPrefix(rest, "/>"); empty {
		s.add(plainToken{isEnd: true, text: name}, "")
		return rest, true
	}
	s.open = append(s.open, name)
	return strings.CutPrefix(rest, ">")
}

// visit hands on the tokens, and keeps line at the start of each.
func (s *plainScanner) visit(v xmlVisitor, line *int) (err error) {
	first := 0
	for _, t := range s.tokens {
		switch {
		case t.isStart:
			err = v.start(xml.StartElement{Name: xml.Name{Local: t.text}, Attr: s.attributes[first:t.attributes]})
		case t.isEnd:
			err = v.end(t.text)
		default:
			v.text(t.text)
		}
		if err != nil {
			return err
		}
		first, *line = t.attributes, *line+t.lines
	}
	return nil
}

func plainXMLName(text string) string {
	if text == "" || text[0] < 'A' {
		return ""
	}
	return text[:plainLength(text, &inPlainName)]
}

func plainLength(text string, allowed *[256]bool) (n int) {
	for n < len(text) && allowed[text[n]] {
		n++
	}
	return n
}

const (
	lettersAndDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
	plainCharacters  = lettersAndDigits + " \t\n!#$%'()*+,-./:;=?@[\\]^_`{|}~"
)

var (
	isXMLSpace   = byteSet(" \t\n")
	inPlainName  = byteSet(lettersAndDigits + "._-")
	inPlainValue = byteSet(plainCharacters)
	inPlainText  = byteSet(plainCharacters + `"`)
)
