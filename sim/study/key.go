package study

import (
	"slices"
	"strings"

	"specgrid/internal/document"
	"specgrid/internal/group"
	"specgrid/sim/study/number"
)

// Key declares an option once. The parser, the JSON Schema, and the commands' arguments and help all come from it.
type Key struct {
	Name, Doc string
	Schema    Schema
	// Example shows a value, for the error if a Required key is missing.
	Required bool
	Example  string
	// Read is called for a key that is given. It is nil if another key's Read sees to this one.
	Read func(p *Parser, v document.Value)
	// Arguments are the ways in which a command takes the key. Without any, only a study file can have it.
	Arguments []Argument
	// Keys are those of the mapping that the value may be. A command takes the ones that have Arguments.
	Keys Fields
	// OfModel, if set, makes the value a mapping of these keys and the parameters of the entry's model.
	OfModel Fields
}

// Argument is a key as a command takes it.
type Argument struct {
	// Name and Doc are the key's unless set.
	Name, Doc string
	Form      Form
	// Placeholder stands for the value in the help.
	Placeholder string
}

// Form says how the text of an argument becomes the value of its key.
type Form int

const (
	// Single is one value, and may be given once.
	Single Form = iota
	// Switch is true when it is given without a value.
	Switch
	// List is values with commas between them, quoted as in CSV. It may be repeated.
	List
	// Entry is one item of a list, in YAML. It may be repeated.
	Entry
)

// Takes lets a command take the key as one value.
func Takes(placeholder string) []Argument { return []Argument{{Placeholder: placeholder}} }

// TakesList lets a command take the key as a list.
func TakesList(placeholder string) []Argument {
	return []Argument{{Form: List, Placeholder: placeholder}}
}

// SwitchKey declares an option that is true or false.
func SwitchKey(name, doc string, set func(s *Study, on bool)) *Key {
	return &Key{Name: name, Doc: doc, Schema: boolean, Arguments: []Argument{{Form: Switch}},
		Read: func(p *Parser, v document.Value) { set(p.Study, v.Boolean()) }}
}

// WholeKey declares an option that is a whole number within limits.
func WholeKey(name, doc string, least, most int, set func(s *Study, value int)) *Key {
	return &Key{Name: name, Doc: doc, Schema: WholeSchema(uint64(least), uint64(most)), Arguments: Takes("number"),
		Read: func(p *Parser, v document.Value) { set(p.Study, ReadCount(v, least, most)) }}
}

// NumberKey declares an option that is a number. An error from set is the user's mistake.
func NumberKey(name, doc string, set func(s *Study, value float64) error) *Key {
	return &Key{Name: name, Doc: doc, Schema: Ref("number"), Arguments: Takes("number"), Read: func(p *Parser, v document.Value) {
		if err := set(p.Study, number.Read(v, 0)); err != nil {
			v.Fail("%v", err)
		}
	}}
}

// ChoiceKey declares an option that is one of some names.
func ChoiceKey[T ~string](name, doc string, choices []T, set func(s *Study, choice T)) *Key {
	names := group.Distinct(choices, func(choice T) string { return string(choice) })
	return &Key{Name: name, Doc: doc, Schema: Enum(choices...),
		Arguments: []Argument{{Placeholder: "name", Doc: doc + " One of " + strings.Join(names, ", ") + "."}},
		Read:      func(p *Parser, v document.Value) { set(p.Study, document.Choice(v, choices...)) }}
}

// NamesKey declares an option that is a name, or a list of them.
func NamesKey(name, placeholder, doc string, set func(s *Study, names []string)) *Key {
	return &Key{Name: name, Doc: doc, Schema: OneOrList(Text), Arguments: TakesList(placeholder),
		Read: func(p *Parser, v document.Value) { set(p.Study, ReadNames(v)) }}
}

// ReadCount reads a whole number within limits.
func ReadCount(v document.Value, least, most int) int {
	return int(number.ReadWhole(v, uint64(least), uint64(most)))
}

// ReadEntries returns the items of a short list, or none if it was left out.
func ReadEntries(list document.Value) []document.Value {
	if !list.Given() {
		return nil
	}
	if len(list.Items()) > maxListEntries {
		list.Fail("the list passes the limit of %d entries", maxListEntries)
	}
	return list.Items()
}

// ReadNames reads a short list of names, or none if it was left out.
func ReadNames(list document.Value) (names []string) {
	for _, item := range ReadEntries(list) {
		names = append(names, item.Label())
	}
	return names
}

// ReadChoices reads a list of distinct names among choices.
func ReadChoices(list document.Value, choices []string) (names []string) {
	for _, item := range list.Items() {
		name := document.Choice(item, choices...)
		if slices.Contains(names, name) {
			item.Fail("%s is listed twice; remove one", name)
		}
		names = append(names, name)
	}
	return names
}

// Fields lists the keys of one mapping.
type Fields []*Key

// Names lists each name once.
func (f Fields) Names() []string { return group.Distinct(f, func(k *Key) string { return k.Name }) }

// Read reads v as a mapping of just these keys. example shows one.
func (f Fields) Read(p *Parser, v document.Value, example string) document.Mapping {
	m := v.Mapping(example).Allow(f.Names()...)
	f.readFrom(p, m)
	return m
}

func (f Fields) readFrom(p *Parser, m document.Mapping) {
	for _, key := range f {
		if key.Required {
			m.Require(key.Name, key.Example)
		}
		if v := m.Get(key.Name); v.Given() && key.Read != nil {
			key.Read(p, v)
		}
	}
}
