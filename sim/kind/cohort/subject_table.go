package cohort

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/internal/document"
	"specgrid/internal/option"
	"specgrid/sim/design"
	"specgrid/sim/study"
	"specgrid/sim/subjects"
)

// TableOptions say how to read the subject table, if there is one.
type TableOptions struct {
	Path, Subject                   string
	Match, Groups, Numbers, Missing []string
	Levels                          map[string][]string

	read *subjects.Table
}

// tableKeys say how to read the subject table.
var tableKeys = study.Fields{
	{Name: "subjects", Doc: "A cohort's table of subjects, with a row for each network: CSV, TSV or .xlsx.", Schema: study.Text, Arguments: study.Takes("table"),
		Read: func(p *study.Parser, v document.Value) { options(p.Study).Table.Path = p.ReadPath(v) }},
	study.NamesKey("match", "columns", "The columns that match rows to networks, or order. The default is to find one.",
		func(s *design.Study, names []string) { options(s).Table.Match = names }),
	study.NamesKey("groups", "columns", "Columns to take as groups.", func(s *design.Study, names []string) { options(s).Table.Groups = names }),
	study.NamesKey("numbers", "columns", "Columns to take as numbers.", func(s *design.Study, names []string) { options(s).Table.Numbers = names }),
	study.NamesKey("missing", "codes", "The codes for a missing value in the table, in place of the usual ones.",
		func(s *design.Study, codes []string) { options(s).Table.Missing = codes }),
	{Name: "levels", Doc: "The groups of a column in their order, such as {dose: [low, high]}.", Read: readLevels,
		Schema:    study.OneOrList(study.Schema{"type": "object", "additionalProperties": study.OneOrList(study.Text)}),
		Arguments: []study.Argument{{Form: study.Entry, Placeholder: "mapping"}}},
	{Name: "subject", Doc: "The column that says who each network belongs to. The default is the id by which rows were matched.",
		Schema: study.OneOrList(study.Text), Arguments: study.Takes("column"),
		Read: func(p *study.Parser, v document.Value) {
			options(p.Study).Table.Subject = strings.Join(study.ReadNames(v), ",")
		}},
	study.SwitchKey("drop-incomplete", "Leaves out, and names, the subjects that lack a network, a row or a value.",
		func(s *design.Study, on bool) { options(s).DropIncomplete = on }),
}

func readLevels(p *study.Parser, list document.Value) {
	t := &options(p.Study).Table
	t.Levels = map[string][]string{}
	for _, item := range study.ReadEntries(list) {
		m := item.Mapping("{dose: [low, high]}")
		for _, column := range m.Keys {
			if t.Levels[column.Value] != nil {
				item.Fail("%s is listed twice; remove one", column.Value)
			}
			for _, level := range m.Get(column.Value).Items() {
				t.Levels[column.Value] = append(t.Levels[column.Value], level.Scalar("a group"))
			}
		}
	}
}

// readTable reads the subject table, and checks that it has the columns that are named.
func (o *Options) readTable() (err error) {
	t := &o.Table
	names, _ := o.used()
	names = slices.Concat(names, t.Groups, t.Numbers, slices.Sorted(maps.Keys(t.Levels)))
	if t.Path != "" {
		if t.read, err = subjects.Read(t.Path, filepath.Base(t.Path), slices.Concat(names, t.Match)); err != nil {
			return err
		}
		t.read.Missing, t.read.Subject, t.read.Levels = t.Missing, t.Subject, t.Levels
	}
	if t.Subject != "" && t.read == nil {
		names = append(names, t.Subject)
	}
	for _, name := range names {
		switch {
		case slices.ContainsFunc(t.Groups, sameAs(name)) && slices.ContainsFunc(t.Numbers, sameAs(name)):
			return fmt.Errorf("%s cannot be both groups and numbers", name)
		case o.isProperty(name) && !slices.ContainsFunc(t.Groups, sameAs(name)):
		case t.read == nil:
			return option.Errorf("the column %s needs a table of the subjects; name one with %s", name, option.Named("subjects"))
		default:
			if _, err := t.read.Find(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *TableOptions) matchesInOrder() bool {
	return t.read != nil && len(t.Match) == 1 && subjects.SameName(t.Match[0], subjects.ByOrder) && !t.read.Has(subjects.ByOrder)
}

// match gives each cell its row, and takes the cells without one out of the study.
func (o *Options) match(s *design.Study, found *Subjects) (rows []int, err error) {
	t := o.Table.read
	if t == nil {
		found.IDs, found.Owners = make([]string, len(s.Cells)), networkNames(s.Cells)
		return nil, nil
	}
	m, err := t.Match(networkNames(s.Cells), o.Table.Match)
	if err != nil {
		return nil, err
	}
	found.Notes = append(found.Notes, fmt.Sprintf("The rows of %s were matched to the networks %s.", t.Name, m.How))
	if unmatched := strings.Join(m.Unmatched, "; "); unmatched != "" && !o.DropIncomplete {
		return nil, option.Errorf("%s, matched %s: %s\nMend the table, or leave these out with %s", t.Name, m.How, unmatched, dropIncomplete)
	} else if unmatched != "" {
		found.Notes = append(found.Notes, "Left out: "+unmatched+".")
	}
	var kept []design.Cell
	for i, row := range m.Rows {
		if row >= 0 {
			kept, rows, found.IDs = append(kept, s.Cells[i]), append(rows, row), append(found.IDs, strings.ToValidUTF8(m.IDs[i], "\uFFFD"))
			found.Owners = append(found.Owners, strings.ToValidUTF8(m.Subjects[i], "\uFFFD"))
		}
	}
	s.Cells, found.OwnersBy = kept, m.SubjectsBy
	return rows, nil
}
