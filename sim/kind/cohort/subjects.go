package cohort

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"specgrid/internal/option"
	"specgrid/sim/design"
	"specgrid/sim/subjects"
	"specgrid/spectral/permanova"
)

// Subjects is what the study uses of the subject table, in the order of its cells.
type Subjects struct {
	IDs []string `json:"ids"`
	// Owners says who each network belongs to: equal texts are one subject. OwnersBy names the evidence, if there is any.
	Owners   []string          `json:"owners,omitzero"`
	OwnersBy string            `json:"owners_by,omitzero"`
	Columns  []subjects.Column `json:"columns,omitzero"`
	// ByName says that tests take the networks in the order of their names, so that the order of a list changes no p-value.
	ByName bool `json:"by_name,omitzero"`
	// Notes say how the table was read, and who was left out.
	Notes []string `json:"notes,omitzero"`
}

var dropIncomplete = option.Switch("drop-incomplete")

// properties of a network can be used like columns, unless the table has one of the same name.
var properties = map[string]func(design.Cell) float64{
	"vertices": func(c design.Cell) float64 { return float64(c.N) },
	"edges":    func(c design.Cell) float64 { return float64(c.Network.Edges) },
	"density":  func(c design.Cell) float64 { return 2 * float64(c.Network.Edges) / max(1, float64(c.N)*float64(c.N-1)) },
}

func property(name string, cells []design.Cell) subjects.Column {
	column, of := subjects.Column{Variable: permanova.Variable{Name: name}}, properties[strings.ToLower(name)]
	for _, c := range cells {
		column.Values = append(column.Values, of(c))
	}
	return column
}

func sameAs(name string) func(string) bool {
	return func(other string) bool { return subjects.SameName(name, other) }
}

// used lists the columns that the study names, each once, and how to take each.
func (o *Options) used() (names []string, types []subjects.Type) {
	add := func(as subjects.Type, some ...string) {
		for _, name := range some {
			if name == "" || slices.ContainsFunc(names, sameAs(name)) {
				continue
			}
			names, types = append(names, name), append(types, as)
			if slices.ContainsFunc(o.Table.Groups, sameAs(name)) {
				types[len(types)-1] = subjects.Groups
			} else if slices.ContainsFunc(o.Table.Numbers, sameAs(name)) {
				types[len(types)-1] = subjects.Numbers
			}
		}
	}
	for _, a := range o.Autocorrelations {
		add(subjects.Numbers, a.Order)
	}
	for _, t := range o.Tests {
		add(subjects.Unknown, t.Term)
		add(subjects.Unknown, t.Adjust...)
	}
	for _, c := range o.Correlations {
		add(subjects.Unknown, c.Between)
		add(subjects.Strata, c.Pairs)
	}
	for _, t := range o.Tests {
		add(subjects.Strata, t.Within)
	}
	return names, types
}

func (o *Options) isProperty(name string) bool {
	return properties[strings.ToLower(name)] != nil && !o.Table.read.Has(name)
}

func networkNames(cells []design.Cell) (names []string) {
	for _, c := range cells {
		names = append(names, c.Network.Name)
	}
	return names
}

// findSubjects follows the last network.
func (o *Options) findSubjects(s *design.Study) error {
	found := new(Subjects)
	o.Subjects = found
	rows, err := o.match(s, found)
	if err != nil {
		return err
	}
	if len(s.Cells) < minNetworks {
		return fmt.Errorf("a cohort needs at least %d networks, and has %d", minNetworks, len(s.Cells))
	}
	found.ByName = !o.Table.matchesInOrder() && !subjects.IsStack(networkNames(s.Cells))
	var problems []error
	names, types := o.used()
	for i, name := range names {
		var column subjects.Column
		if o.isProperty(name) {
			column = property(name, s.Cells)
		} else if column, err = o.Table.read.Column(name, rows, types[i]); err != nil {
			problems = append(problems, err)
			continue
		} else if properties[strings.ToLower(name)] != nil {
			found.Notes = append(found.Notes, name+" is the table's column, and not the property of the networks.")
		}
		found.Columns, found.Notes = append(found.Columns, column), append(found.Notes, column.Describe())
		var lacking []string
		for _, subject := range column.Missing {
			lacking = append(lacking, s.Cells[subject].Network.Name)
		}
		if lacking != nil && !o.DropIncomplete {
			problems = append(problems, option.Errorf("%s has no %s for %s; fill it in, or leave these out with %s",
				o.Table.read.Name, name, subjects.Some(lacking), dropIncomplete))
		} else if lacking != nil {
			found.Notes = append(found.Notes, fmt.Sprintf("Left out wherever %s is used, for lack of a value: %s.", name, subjects.Some(lacking)))
		}
	}
	return errors.Join(problems...)
}

func (s *Subjects) column(name string) subjects.Column {
	return s.Columns[slices.IndexFunc(s.Columns, func(c subjects.Column) bool { return subjects.SameName(c.Name, name) })]
}

// complete lists the subjects that have a value in each of the columns. An empty name stands for none.
func (s *Subjects) complete(names ...string) (members []int) {
	for i := range s.IDs {
		members = append(members, i)
	}
	for _, name := range names {
		if name != "" {
			column := s.column(name)
			members = slices.DeleteFunc(members, func(i int) bool { return !column.Has(i) })
		}
	}
	return members
}
