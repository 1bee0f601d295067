package participants

import (
	"strings"

	"specgrid/internal/document"
	"specgrid/sim/design"
	"specgrid/sim/study"
)

// Keys say how to read the subject table. They follow study.Networks.
var Keys = study.Fields{
	{Name: "subjects", Doc: "A cohort's table of subjects, with a row for each network: CSV, TSV or .xlsx.", Schema: study.Text, Arguments: study.Takes("table"),
		Read: func(p *study.Parser, v document.Value) { inputOf(p.Study).Table.Path = p.ReadPath(v) }},
	study.NamesKey("match", "columns", "The columns that match rows to networks, or order. The default is to find one.",
		func(s *design.Study, names []string) { inputOf(s).Table.Match = names }),
	study.NamesKey("groups", "columns", "Columns to take as groups.", func(s *design.Study, names []string) { inputOf(s).Table.Groups = names }),
	study.NamesKey("numbers", "columns", "Columns to take as numbers.", func(s *design.Study, names []string) { inputOf(s).Table.Numbers = names }),
	study.NamesKey("missing", "codes", "The codes for a missing value in the table, in place of the usual ones.",
		func(s *design.Study, codes []string) { inputOf(s).Table.Missing = codes }),
	{Name: "levels", Doc: "The groups of a column in their order, such as {dose: [low, high]}.", Read: readLevels,
		Schema:    study.OneOrList(study.Schema{"type": "object", "additionalProperties": study.OneOrList(study.Text)}),
		Arguments: []study.Argument{{Form: study.Entry, Placeholder: "mapping"}}},
	{Name: "subject", Doc: "The column that says who each network belongs to. The default is the id by which rows were matched.",
		Schema: study.OneOrList(study.Text), Arguments: study.Takes("column"),
		Read: func(p *study.Parser, v document.Value) {
			inputOf(p.Study).Table.Subject = strings.Join(study.ReadNames(v), ",")
		}},
	study.ChoiceKey("missing-regions", "Whether regions that some networks lack leave every network, or stay as isolated vertices.",
		[]string{dropRegions, isolateRegions}, func(s *design.Study, choice string) { inputOf(s).missingRegions = choice }),
	study.SwitchKey("drop-incomplete", "Leaves out, and names, the subjects that lack a network, a row or a value.",
		func(s *design.Study, on bool) { inputOf(s).DropIncomplete = on }),
}

func readLevels(p *study.Parser, list document.Value) {
	t := &inputOf(p.Study).Table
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
