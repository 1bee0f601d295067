package design

import (
	"errors"

	"go.yaml.in/yaml/v3"

	"specgrid/internal/document"
)

// Locator is the Options of a kind whose study names files besides its networks.
type Locator interface {
	// Locate follows the search for the networks. dir is the folder of the study file.
	Locate(s *Study, dir string)
}

// WholeKey returns a key that takes a whole number within limits.
func WholeKey(name, doc string, least, most int, set func(p *Parser, value int)) *Key {
	return &Key{Name: name, Doc: doc, Schema: whole(uint64(least), uint64(most)),
		Read: func(p *Parser, v document.Value) { set(p, ReadCount(v, least, most)) }}
}

// BooleanKey returns a key that takes true or false.
func BooleanKey(name, doc string, set func(p *Parser, value bool)) *Key {
	return &Key{Name: name, Doc: doc, Schema: boolean, Read: func(p *Parser, v document.Value) { set(p, v.Boolean()) }}
}

// ReadCount reads a whole number within limits.
func ReadCount(v document.Value, least, most int) int {
	return int(readWhole(v, uint64(least), uint64(most)))
}

// Schema describes a mapping of just these keys.
func (f Fields) Schema() Schema { return f.object() }

// Read reads v as a mapping of just these keys, and calls the Read of those that have one.
func (f Fields) Read(p *Parser, v document.Value, example string) document.Mapping {
	m := v.Mapping(example).Allow(f.names()...)
	for _, key := range f {
		if key.Required {
			m.Require(key.Name, key.Example)
		}
		if v := m.Get(key.Name); v.Given() && key.Read != nil {
			key.Read(p, v)
		}
	}
	return m
}

// RefuseFitKeys refuses the keys of every study that only a fit has a use for.
func (p *Parser) RefuseFitKeys() {
	for _, name := range []string{"criteria", "reference"} {
		if v := p.Top.Get(name); v.Given() {
			v.Fail("a %s study fits no model, and compares spectra by %s; remove the key", p.kind.Name, DefaultCriterion)
		}
	}
}

// Generated returns the cells that v would make under Generate, without adding them to the study.
func (p *Parser) Generated(v document.Value) (cells []Cell) {
	kept := p.Study.Cells
	p.Study.Cells = nil
	clear(p.cellLines)
	p.readGenerators(v)
	cells, p.Study.Cells = p.Study.Cells, kept
	return cells
}

// AddCell adds a cell that the kind has made from v, within the limit on cells.
func (p *Parser) AddCell(v document.Value, c Cell) {
	if len(p.Study.Cells) == maxCells {
		failCells(v)
	}
	p.Study.Cells = append(p.Study.Cells, c)
}

// BuiltInStatistic reads a name such as "largest" or "moment 3" that does not come from a study file.
func BuiltInStatistic(name string) (s Statistic, err error) {
	func() {
		defer document.Catch("", &err)
		s = readBuiltIn(document.Value{Key: "statistic", Node: &yaml.Node{Kind: yaml.ScalarNode, Value: name}})
	}()
	if mistake, ok := errors.AsType[*document.Error](err); ok {
		err = errors.New(mistake.Message)
	}
	return s, err
}

// ReadSizes reads whole numbers from 2 up, with lists and ranges, as Sizes does.
func ReadSizes(v document.Value) []int { return readSizes(v) }
