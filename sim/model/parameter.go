package model

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Shape says how many numbers a parameter takes.
type Shape int

const (
	// Scalar is one number.
	Scalar Shape = iota
	// Vector is one number or a list of numbers.
	Vector
	// Square is one number or a square matrix, stored row by row.
	Square
)

// Value holds the numbers of one parameter.
type Value []float64

// Values maps parameter names to their values.
type Values map[string]Value

// or returns a parameter's number, or the given one if it has none.
func (v Values) or(name string, otherwise float64) float64 {
	if len(v[name]) == 0 {
		return otherwise
	}
	return v[name][0]
}

// Parameter describes one parameter of a model.
// Studies store those of the user's own models.
type Parameter struct {
	Name    string `json:"name"`
	Doc     string `json:"-"`
	Shape   Shape  `json:"shape,omitzero"`
	Integer bool   `json:"integer,omitzero"`
	// Fractional lets an Integer, which ranges and searches step through by 1, take the numbers between too.
	Fractional bool `json:"-"`
	// Min and Max bound each number, inclusively.
	Min float64 `json:"min"`
	Max float64 `json:"max"`
	// Default stands in when the parameter is left out. Without one it is required, unless Optional.
	Default  Value `json:"default,omitzero"`
	Optional bool  `json:"optional,omitzero"`
	// Implied keeps the Default out of Format, and so out of labels and keys, which are older than the parameter.
	Implied bool `json:"-"`
}

// Whole says whether the parameter takes whole numbers only.
func (p Parameter) Whole() bool { return p.Integer && !p.Fractional }

// Check reports whether v has the parameter's shape and range.
func (p Parameter) Check(v Value) error {
	switch side := v.side(); {
	case len(v) == 0:
		return fmt.Errorf("%s has no value: give %s", p.Name, p.allowed())
	case p.Shape == Scalar && len(v) > 1:
		return fmt.Errorf("%s has %d numbers: give one", p.Name, len(v))
	case p.Shape == Square && side*side != len(v):
		return fmt.Errorf("%s has %d numbers: give one, or a square matrix", p.Name, len(v))
	}
	for _, x := range v {
		if !(x >= p.Min && x <= p.Max) || math.IsInf(x, 0) || p.Whole() && x != math.Trunc(x) {
			return fmt.Errorf("%s cannot be %s: give %s", p.Name, decimal(x), p.allowed())
		}
	}
	return nil
}

// allowed names the parameter's range in words.
func (p Parameter) allowed() string {
	kind := "a number"
	if p.Whole() {
		kind = "a whole number"
	}
	switch low, high := p.Min > -math.MaxFloat64, p.Max < math.MaxFloat64; {
	case low && high:
		return fmt.Sprintf("%s from %s to %s", kind, decimal(p.Min), decimal(p.Max))
	case low:
		return fmt.Sprintf("%s of at least %s", kind, decimal(p.Min))
	case high:
		return fmt.Sprintf("%s of at most %s", kind, decimal(p.Max))
	}
	return kind
}

// side returns the row length of a square matrix.
func (v Value) side() int { return int(math.Sqrt(float64(len(v)))) }

// Parameter returns the parameter of that name.
func (m *Model) Parameter(name string) (Parameter, bool) {
	for _, p := range m.Parameters {
		if p.Name == name {
			return p, true
		}
	}
	return Parameter{}, false
}

// Complete checks the names, shapes and ranges of values and returns a copy with the defaults filled in.
// How the values suit each other and the size is for New to check.
func (m *Model) Complete(values Values) (Values, error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if _, ok := m.Parameter(name); !ok {
			return nil, m.unknownParameter(name)
		}
	}
	complete := make(Values, len(m.Parameters))
	for _, p := range m.Parameters {
		v, given := values[p.Name]
		switch {
		case given:
		case len(p.Default) > 0:
			v = p.Default
		case p.Optional:
			continue
		default:
			return nil, fmt.Errorf("%s needs %s: give %s", m.Name, p.Name, p.allowed())
		}
		if err := p.Check(v); err != nil {
			return nil, err
		}
		complete[p.Name] = slices.Clone(v)
	}
	return complete, nil
}

func (m *Model) unknownParameter(name string) error {
	names := make([]string, len(m.Parameters))
	for i, p := range m.Parameters {
		names[i] = p.Name
	}
	return fmt.Errorf("%s has no parameter %.40q: it takes %s", m.Name, name, cmp.Or(strings.Join(names, ", "), "none"))
}
