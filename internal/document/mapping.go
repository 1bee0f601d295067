package document

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Mapping is a YAML mapping with its merges applied and its keys folded.
type Mapping struct {
	Value
	// Keys holds the key nodes: the mapping's own in order, then the merged ones.
	Keys   []*yaml.Node
	values map[string]Value
}

// Mapping reads v as a mapping. example shows one, for the error if v is something else.
func (v Value) Mapping(example string) Mapping {
	if !v.IsMapping() {
		v.Fail("give keys with values, each with a space after its colon, such as %s", example)
	}
	m := Mapping{Value: v, values: map[string]Value{}}
	var merged Value
	for i := 0; i < len(v.Node.Content); i += 2 {
		key := newValue("a key", v.Node.Content[i])
		name := fold(key.Scalar("a name"))
		item := newValue(key.Node.Value, v.Node.Content[i+1])
		if name != "" && strings.Trim(name, "0123456789") == "" && item.Node.Tag == "!!null" {
			Fail(key.Line, "a comma splits a number before %.40q; write decimals with a point (0.5) and thousands without a comma (1000)", name)
		}
		earlier := m.values[name]
		if name == "<<" {
			earlier = merged
		}
		switch {
		case earlier.Given():
			Fail(key.Line, "the key %.40q is repeated; keep this one or the one on line %d", name, earlier.Line)
		case name == "<<":
			merged = item
		default:
			m.Keys = append(m.Keys, key.Node)
			m.values[name] = item
		}
	}
	if merged.Given() {
		for _, source := range merged.Items() {
			m.merge(source.Mapping(example))
		}
	}
	return m
}

func (m *Mapping) merge(source Mapping) {
	for _, key := range source.Keys {
		if name := fold(key.Value); !m.values[name].Given() {
			m.Keys = append(m.Keys, key)
			m.values[name] = source.values[name]
		}
	}
}

// Allow refuses every key but known.
func (m Mapping) Allow(known ...string) Mapping {
	for _, key := range m.Keys {
		if IndexFolded(known, key.Value) >= 0 {
			continue
		}
		if strings.Contains(key.Value, ":") {
			Fail(key.Line, "%.40q is read as one key; put a space after the colon", key.Value)
		}
		Fail(key.Line, "unknown key %.40q; %s", key.Value, suggest(key.Value, known))
	}
	return m
}

// Get returns the zero Value for a key that was left out.
func (m Mapping) Get(key string) Value { return m.values[fold(key)] }

// Require is Get for a key that must be there.
func (m Mapping) Require(key, example string) Value {
	if !m.Get(key).Given() {
		Fail(m.Line, "%s is missing; add it, such as %s: %s", key, key, example)
	}
	return m.Get(key)
}
