package participants

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"specgrid/internal/option"
	"specgrid/sim/design"
	"specgrid/sim/subjects"
	"specgrid/spectral/wild"
)

// Subjects is what the study uses of the subject table, in the order of its cells.
type Subjects struct {
	IDs []string `json:"ids"`
	// Owners says who each network belongs to: equal texts are one subject. OwnersBy names the evidence, if there is any.
	Owners   []string          `json:"owners,omitzero"`
	OwnersBy string            `json:"owners_by,omitzero"`
	Columns  []subjects.Column `json:"columns,omitzero"`
	// Regions is set if Input.UseRegions was called.
	Regions *Regions `json:"regions,omitzero"`
	// Notes say how the table was read, and who was left out.
	Notes []string `json:"notes,omitzero"`
}

// properties of a network can be used like columns, unless the table has one of the same name.
var properties = map[string]func(design.Cell) float64{
	"vertices": func(c design.Cell) float64 { return float64(c.N) },
	"edges":    func(c design.Cell) float64 { return float64(c.Network.Edges) },
	"strength": func(c design.Cell) float64 { return c.Network.TotalWeight() },
	"density":  func(c design.Cell) float64 { return 2 * float64(c.Network.Edges) / max(1, float64(c.N)*float64(c.N-1)) },
}

// Property returns one of the properties of the cells' networks as a column.
func Property(name string, cells []design.Cell) subjects.Column {
	column, of := subjects.Column{Variable: wild.Variable{Name: name}}, properties[strings.ToLower(name)]
	for _, c := range cells {
		column.Values = append(column.Values, of(c))
	}
	return column
}

// Names lists those of the cells' networks.
func Names(cells []design.Cell) (names []string) {
	for _, c := range cells {
		names = append(names, c.Network.Name)
	}
	return names
}

// match gives each cell its row, and takes the cells without a row or without data out of the study.
func (in *Input) match(s *design.Study, found *Subjects) (rows []int, err error) {
	names := Names(s.Cells)
	m := &subjects.Matching{Rows: make([]int, len(names)), IDs: make([]string, len(names)), Subjects: names}
	if t := in.table; t != nil {
		if m, err = t.Match(names, in.Table.Match); err != nil {
			return nil, err
		}
		found.Notes = append(found.Notes, fmt.Sprintf("The rows of %s were matched to the networks %s.", t.Name, m.How))
		if unmatched := strings.Join(m.Unmatched, "; "); unmatched != "" && !in.DropIncomplete {
			return nil, option.Errorf("%s, matched %s: %s\nMend the table, or leave these out with %s", t.Name, m.How, unmatched, DropIncomplete)
		} else if unmatched != "" {
			found.Notes = append(found.Notes, "Left out: "+unmatched+".")
		}
	}
	var kept []design.Cell
	var empty []string
	for i, row := range m.Rows {
		if s.Cells[i].N == 0 {
			empty = append(empty, names[i])
		} else if row >= 0 {
			kept, rows = append(kept, s.Cells[i]), append(rows, row)
			found.IDs, found.Owners = append(found.IDs, strings.ToValidUTF8(m.IDs[i], "\uFFFD")), append(found.Owners, strings.ToValidUTF8(m.Subjects[i], "\uFFFD"))
		}
	}
	if empty != nil {
		found.Notes = append(found.Notes, "Left out, as all their entries are missing: "+subjects.Some(empty)+".")
	}
	s.Cells, found.OwnersBy = kept, m.SubjectsBy
	return rows, nil
}

// findSubjects follows the last network.
func (in *Input) findSubjects(s *design.Study) error {
	if in.labelled {
		if err := in.useLabels(s.Cells); err != nil {
			return err
		}
	}
	found := new(Subjects)
	in.Subjects = found
	rows, err := in.match(s, found)
	if err != nil {
		return err
	}
	if len(s.Cells) < minNetworks {
		return fmt.Errorf("a cohort needs at least %d networks, and has %d", minNetworks, len(s.Cells))
	}
	if err := in.settleMissingRegions(s); err != nil {
		return err
	}
	if in.wantsRegions {
		if found.Regions, err = in.matchRegions(s.Cells); err != nil {
			return err
		}
	}
	var problems []error
	for _, u := range in.uses {
		name := u.name
		var column subjects.Column
		if in.isProperty(name) {
			column = Property(name, s.Cells)
		} else if column, err = in.table.Column(name, rows, u.as); err != nil {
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
		if lacking != nil && !in.DropIncomplete {
			problems = append(problems, option.Errorf("%s has no %s for %s; fill it in, or leave these out with %s",
				in.table.Name, name, subjects.Some(lacking), DropIncomplete))
		} else if lacking != nil {
			found.Notes = append(found.Notes, fmt.Sprintf("Left out wherever %s is used, for lack of a value: %s.", name, subjects.Some(lacking)))
		}
	}
	return errors.Join(problems...)
}

// Column returns one that was asked for with Input.Use.
func (s *Subjects) Column(name string) subjects.Column {
	return s.Columns[slices.IndexFunc(s.Columns, func(c subjects.Column) bool { return subjects.SameName(c.Name, name) })]
}

// Complete lists the subjects that have a value in each of the columns. An empty name stands for none.
func (s *Subjects) Complete(names ...string) (members []int) {
	for i := range s.IDs {
		members = append(members, i)
	}
	for _, name := range names {
		if name != "" {
			column := s.Column(name)
			members = slices.DeleteFunc(members, func(i int) bool { return !column.Has(i) })
		}
	}
	return members
}
