// Package participants joins the networks of a study with its subject table, for the kinds that compare subjects.
package participants

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"specgrid/internal/group"
	"specgrid/internal/option"
	"specgrid/sim/design"
	"specgrid/sim/study"
	"specgrid/sim/subjects"
	"specgrid/spectral/graph/format"
)

const (
	minNetworks = 3
	// maxNetworks keeps the distances, and the copy that clustering takes, within 20 GB.
	maxNetworks = 50_000
)

// DropIncomplete is the option that errors suggest for subjects who lack something.
var DropIncomplete = option.Switch("drop-incomplete")

// Input is embedded in the Options of a kind that has Keys and Loading.
type Input struct {
	// DropIncomplete leaves out the subjects that lack a network, a row or a value, which are otherwise an error.
	DropIncomplete bool `json:"drop_incomplete,omitzero"`
	// Table serves only to make Subjects, so that no column which the study does not use is stored or sent to workers.
	Table TableOptions `json:"-"`
	// Subjects is set once the networks are read.
	Subjects *Subjects `json:"subjects,omitzero"`

	// uses lists the columns that the analysis names, each once.
	uses []use
	// wantsRegions is set by UseRegions.
	wantsRegions bool
	// missingRegions is dropRegions, isolateRegions, or empty to refuse networks that lack regions which others have.
	missingRegions string
	table          *subjects.Table
	// labelled says that the networks bring their own rows of the table, which labels gathers.
	labelled bool
	labels   []map[string]string
	vertices vertexLists
	// droppedNote is set once the networks have been read again without their missing regions.
	droppedNote string
}

// TableOptions say how to read the subject table, if there is one.
type TableOptions struct {
	Path, Subject                   string
	Match, Groups, Numbers, Missing []string
	Levels                          map[string][]string
}

type use struct {
	name string
	as   subjects.Type
}

func (in *Input) input() *Input { return in }

func inputOf(s *design.Study) *Input { return s.Options.(interface{ input() *Input }).input() }

// Use asks for columns or properties of the networks, before those are read. It passes over empty names. A column is
// taken as the user says, or else as its first use does.
func (in *Input) Use(as subjects.Type, names ...string) {
	for _, name := range names {
		if name == "" || slices.ContainsFunc(in.uses, func(u use) bool { return subjects.SameName(u.name, name) }) {
			continue
		}
		u := use{name, as}
		if slices.ContainsFunc(in.Table.Groups, sameAs(name)) {
			u.as = subjects.Groups
		} else if slices.ContainsFunc(in.Table.Numbers, sameAs(name)) {
			u.as = subjects.Numbers
		}
		in.uses = append(in.uses, u)
	}
}

// UseRegions asks for Subjects.Regions, before the networks are read. They are refused unless their vertices correspond.
func (in *Input) UseRegions() { in.wantsRegions = true }

func sameAs(name string) func(string) bool {
	return func(other string) bool { return subjects.SameName(name, other) }
}

// Loading makes the Subjects of a study whose cells are its networks.
var Loading = study.Loading{
	Compared: true,
	// A mistake in a column's name need not wait for all the networks.
	Start:     func(s *design.Study, paths []string) error { return inputOf(s).start(s, paths) },
	UsesOrder: func(s *design.Study) bool { return inputOf(s).matchesInOrder() },
	Add:       func(s *design.Study, g study.Network, c *design.Cell) error { return inputOf(s).add(s, g, c) },
	AddEmpty:  func(s *design.Study, name string) error { return inputOf(s).addEmpty(s, name) },
	Finish:    func(s *design.Study) error { return inputOf(s).findSubjects(s) },
}

func (in *Input) start(s *design.Study, paths []string) error {
	if in.wantsRegions && (s.Files.DropIsolated || s.Files.LargestComponent) {
		return option.Errorf("a test of regions needs the same vertices in each network, so it cannot use %s or %s", option.Switch("drop-isolated"), option.Switch("largest-component"))
	}
	t := &in.Table
	if in.labelled = t.Path == "" && !slices.ContainsFunc(paths, func(path string) bool { return !format.IsTUDataset(path) }); in.labelled {
		return nil
	}
	if t.Path == "" {
		return in.checkColumns()
	}
	table, err := subjects.Read(t.Path, filepath.Base(t.Path), slices.Concat(in.columnNames(), t.Match))
	if err != nil {
		return err
	}
	return in.setTable(table)
}

func (in *Input) add(s *design.Study, g study.Network, c *design.Cell) error {
	switch {
	case len(s.Cells) == maxNetworks:
		return fmt.Errorf("the cohort passes the limit of %d networks", maxNetworks)
	case g.UnusedIDs != "" && in.table != nil && in.Table.Match == nil:
		return option.Errorf("%q may hold the ids of the stack's matrices, but cannot be used; save the ids as the file's one list of plain text, "+
			"as ids.astype(str) or cellstr(ids) gives, or use %s if the rows are in the order of the stack", g.UnusedIDs, option.Named("match", subjects.ByOrder))
	case g.Weighted && s.Files.Weights == "":
		return option.Errorf("it carries weights, and the result depends on what is done with them; add %s or %s",
			option.Named("weights", "keep"), option.Named("weights", "ignore"))
	}
	if in.labelled {
		in.labels = append(in.labels, g.Columns)
	}
	if g.IsMatrix || in.wantsRegions {
		in.vertices.add(c.Network, g)
	}
	return nil
}

// addEmpty gives a network without data a cell without vertices. That keeps its place until the rows are matched.
func (in *Input) addEmpty(s *design.Study, name string) error {
	if !in.DropIncomplete {
		return option.Errorf("leave it out with %s", DropIncomplete)
	}
	s.Cells = append(s.Cells, design.Cell{Network: &design.Network{Name: name}})
	return nil
}

// useLabels makes the subject table of the labels of a TUDataset.
func (in *Input) useLabels(cells []design.Cell) error {
	const label = "label"
	header := append([]string{"network"}, slices.Sorted(maps.Keys(in.labels[0]))...)
	rows := make([][]string, len(cells))
	for i, c := range cells {
		rows[i] = []string{c.Network.Name}
		for _, column := range header[1:] {
			rows[i] = append(rows[i], in.labels[i][column])
		}
	}
	// The labels are classes, whatever numbers stand for them.
	for i, u := range in.uses {
		if subjects.SameName(u.name, label) && u.as == subjects.Unknown {
			in.uses[i].as = subjects.Groups
		}
	}
	if in.Table.Missing == nil {
		in.Table.Missing = []string{}
	}
	return in.setTable(subjects.NewTable("the table of the graphs' labels", header, rows))
}

func (in *Input) setTable(t *subjects.Table) error {
	in.table, t.Missing, t.Subject, t.Levels = t, in.Table.Missing, in.Table.Subject, in.Table.Levels
	t.Used = group.Distinct(in.uses, func(u use) string { return u.name })
	return in.checkColumns()
}

// columnNames lists the columns that the study names.
func (in *Input) columnNames() []string {
	t := &in.Table
	return slices.Concat(group.Distinct(in.uses, func(u use) string { return u.name }), t.Groups, t.Numbers, slices.Sorted(maps.Keys(t.Levels)))
}

func (in *Input) checkColumns() error {
	t, names := &in.Table, in.columnNames()
	if in.table == nil && t.Subject != "" {
		names = append(names, t.Subject)
	}
	for _, name := range names {
		switch {
		case slices.ContainsFunc(t.Groups, sameAs(name)) && slices.ContainsFunc(t.Numbers, sameAs(name)):
			return fmt.Errorf("%s cannot be both groups and numbers", name)
		case in.isProperty(name) && !slices.ContainsFunc(t.Groups, sameAs(name)):
		case in.table == nil:
			return option.Errorf("the column %s needs a table of the subjects; name one with %s", name, option.Named("subjects"))
		default:
			if _, err := in.table.Find(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (in *Input) isProperty(name string) bool {
	return properties[strings.ToLower(name)] != nil && !in.table.Has(name)
}

func (in *Input) matchesInOrder() bool {
	match := in.Table.Match
	return in.table != nil && len(match) == 1 && subjects.SameName(match[0], subjects.ByOrder) && !in.table.Has(subjects.ByOrder)
}
