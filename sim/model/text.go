package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Format writes values like "p=0.3 neighbors=2", in the model's order.
// Commas join the numbers of a list, and semicolons the rows of a matrix.
func (m *Model) Format(values Values) string {
	var text strings.Builder
	for _, p := range m.Parameters {
		v := values[p.Name]
		if p.Implied && slices.Equal(v, p.Default) {
			continue
		}
		for i, x := range v {
			switch {
			case i == 0:
				text.WriteString(" " + p.Name + "=")
			case p.Shape == Square && i%v.side() == 0:
				text.WriteByte(';')
			default:
				text.WriteByte(',')
			}
			text.WriteString(decimal(x))
		}
	}
	return strings.TrimPrefix(text.String(), " ")
}

// decimal returns the shortest text that reads back as x, with an exponent only at extreme sizes.
func decimal(x float64) string {
	switch size := math.Abs(x); {
	case x == 0:
		return "0" // never -0
	case size < 1e-6 || size >= 1e21:
		return strconv.FormatFloat(x, 'g', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}

// Parse reads the words that Format writes, with names in any letter case, and passes them through Complete.
// number reads one number.
func (m *Model) Parse(words []string, number func(text string) (float64, error)) (Values, error) {
	values := Values{}
	for _, word := range words {
		name, text, ok := strings.Cut(word, "=")
		if !ok {
			return nil, fmt.Errorf("%.40q is not NAME=VALUE: write it without spaces, like p=0.3", word)
		}
		i := slices.IndexFunc(m.Parameters, func(p Parameter) bool { return strings.EqualFold(p.Name, name) })
		if i < 0 {
			return nil, m.unknownParameter(name)
		}
		p := m.Parameters[i]
		if values[p.Name] != nil {
			return nil, fmt.Errorf("%s is given twice: remove one", p.Name)
		}
		v, err := p.parse(text, number)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.Name, err)
		}
		values[p.Name] = v
	}
	return m.Complete(values)
}

func (p Parameter) parse(text string, number func(string) (float64, error)) (Value, error) {
	if p.Shape == Scalar {
		x, err := number(text)
		return Value{x}, err
	}
	var v Value
	rows := strings.Split(strings.Trim(text, "[]"), ";")
	for _, row := range rows {
		items := strings.Split(row, ",")
		if p.Shape == Square && len(items) != len(rows) || p.Shape == Vector && len(rows) > 1 {
			return nil, fmt.Errorf("%.40q has the wrong shape: write a list like 1,2,3 and a square matrix like '1,2;2,1'", text)
		}
		for _, item := range items {
			x, err := number(item)
			if err != nil {
				return nil, err
			}
			v = append(v, x)
		}
	}
	return v, nil
}
