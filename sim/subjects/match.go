package subjects

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"specgrid/internal/group"
	"specgrid/internal/option"
)

// ByOrder, in place of columns, gives the first row to the first network, and so on.
const ByOrder = "order"

var (
	stackSuffix = regexp.MustCompile(`#\d+$`)
	idColumn    = regexp.MustCompile(`(?i)(^|[^\pL])id$|^(participant|subject|sub|file|path|network|name)`)
)

// Matching gives each network its row.
type Matching struct {
	// Rows has -1 for a network without one.
	Rows []int
	// IDs holds the cells by which each network was matched.
	IDs []string
	// How completes "matched to the networks".
	How string
	// Unmatched names the networks without a row, and the rows without a network.
	Unmatched []string

	conflicts []string
	matched   int
}

// IsStack reports whether the networks are the graphs of one file.
func IsStack(networks []string) bool {
	return len(group.Distinct(networks, func(name string) string { return stackSuffix.ReplaceAllString(name, "") })) == 1
}

// Match matches rows to networks by the named columns. Without any it finds the column, or takes a stack in order.
func (t *Table) Match(networks, by []string) (*Matching, error) {
	names := newFileNames(networks)
	var m *Matching
	var err error
	switch {
	case len(by) == 1 && SameName(by[0], ByOrder) && !t.Has(ByOrder):
		return t.matchInOrder(networks, true)
	case len(by) > 0:
		columns := make([]int, len(by))
		for i, name := range by {
			if columns[i], err = t.Find(name); err != nil {
				return nil, err
			}
		}
		m = t.matchBy(names, columns...)
	default:
		if m, err = t.findMatching(names); err != nil {
			return nil, err
		}
		if m == nil && IsStack(networks) {
			return t.matchInOrder(networks, false)
		} else if m == nil {
			return nil, option.Errorf("no column of %s holds the names of files such as %s, or ids that stand as whole words in them; "+
				"add one, or use %s if the rows are in the order of the files", t.Name, networks[0], option.Named("match", ByOrder))
		}
	}
	if len(m.conflicts) > 0 {
		return nil, option.Errorf("%s, matched %s: %s\nEach network needs a row of its own. Where a subject has several, name the columns that tell them apart, "+
			"as in %s", t.Name, m.How, Some(m.conflicts), option.Named("match", "participant_id", "session"))
	}
	return m, nil
}

// matchInOrder lets an id repeat only if the user asked for this matching.
func (t *Table) matchInOrder(networks []string, asked bool) (*Matching, error) {
	if len(networks) != len(t.rows) {
		return nil, fmt.Errorf("%s has %d rows for %d networks, so they cannot be matched in order", t.Name, len(t.rows), len(networks))
	}
	m := &Matching{How: "in order", IDs: make([]string, len(networks))}
	id, seen := slices.IndexFunc(t.header, idColumn.MatchString), map[string]bool{}
	for row := range t.rows {
		if m.Rows = append(m.Rows, row); id < 0 {
			continue
		}
		if m.IDs[row] = t.cell(row, id); seen[m.IDs[row]] && !asked {
			return nil, option.Errorf("%s: the id %.40q on line %d repeats; if a subject has several networks, add %s", t.Name, m.IDs[row], t.rows[row].Line, option.Named("match", ByOrder))
		}
		seen[m.IDs[row]] = true
	}
	return m, nil
}

// findMatching tries the columns whose names suggest ids, and only then the others. It returns nil if none matches.
func (t *Table) findMatching(names []fileName) (best *Matching, err error) {
	for _, likely := range []bool{true, false} {
		for column, name := range t.header {
			// A column without a name holds the row numbers of R or pandas.
			if name == "" || idColumn.MatchString(name) != likely {
				continue
			}
			switch m := t.matchBy(names, column); {
			case m.matched == 0 && (!likely || len(m.conflicts) == 0):
			case best == nil || m.matched > best.matched:
				best, err = m, nil
			case m.matched == best.matched && !slices.Equal(m.Rows, best.Rows):
				err = option.Errorf("%s could be matched to the networks %s or %s; choose with %s", t.Name, best.How, m.How, option.Named("match", "COLUMN"))
			}
		}
		if best != nil {
			break
		}
	}
	return best, err
}

func (t *Table) matchBy(names []fileName, columns ...int) *Matching {
	var titles []string
	rowsOf := make([]map[string][]int, len(columns))
	for c, column := range columns {
		titles, rowsOf[c] = append(titles, t.header[column]), map[string][]int{}
		for row := range t.rows {
			for _, key := range listedAs(t.cell(row, column)) {
				rowsOf[c][key] = append(rowsOf[c][key], row)
			}
		}
	}
	id := func(row int) string {
		var cells []string
		for _, column := range columns {
			cells = append(cells, t.cell(row, column))
		}
		return strings.Join(cells, " ")
	}
	describe := func(row int) string { return fmt.Sprintf("%.40q on line %d", id(row), t.rows[row].Line) }

	m := &Matching{How: "by " + strings.Join(titles, " and "), Rows: slices.Repeat([]int{-1}, len(names)), IDs: make([]string, len(names))}
	owners := make([]string, len(t.rows))
	var noRow, noNetwork []string
	for i, name := range names {
		rows := name.rows(rowsOf[0])
		for _, others := range rowsOf[1:] {
			also := name.rows(others)
			rows = slices.DeleteFunc(rows, func(row int) bool { _, found := slices.BinarySearch(also, row); return !found })
		}
		switch {
		case len(rows) == 0:
			noRow = append(noRow, name.network)
		case len(rows) > 1:
			m.conflicts = append(m.conflicts, fmt.Sprintf("%s fits %s and %s", path.Base(name.network), describe(rows[0]), describe(rows[1])))
		case owners[rows[0]] != "":
			m.conflicts = append(m.conflicts, fmt.Sprintf("%s fits %s and %s", describe(rows[0]), path.Base(owners[rows[0]]), path.Base(name.network)))
		default:
			m.Rows[i], m.IDs[i], owners[rows[0]] = rows[0], id(rows[0]), name.network
			m.matched++
		}
	}
	for row, owner := range owners {
		if owner == "" {
			noNetwork = append(noNetwork, describe(row))
		}
	}
	if len(noRow) > 0 {
		m.Unmatched = append(m.Unmatched, "no row for "+Some(noRow))
	}
	if len(noNetwork) > 0 {
		m.Unmatched = append(m.Unmatched, "no network for "+Some(noNetwork))
	}
	return m
}
