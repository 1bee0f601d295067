package subjects

import (
	"fmt"
	"slices"
	"strings"

	"specgrid/internal/option"
)

// ByOrder, in place of columns, gives the first row to the first network, and so on.
const ByOrder = "order"

// Matching gives each network its row.
type Matching struct {
	// Rows has -1 for a network without one.
	Rows []int
	// IDs holds the cells by which each network was matched.
	IDs []string
	// Subjects says who each network belongs to, and is empty for one without a row. Equal texts are one subject.
	Subjects []string
	// SubjectsBy names the column or the labels that say so. Without any it is empty, and each network is a subject.
	SubjectsBy string
	// How completes "matched to the networks".
	How string
	// Unmatched names the networks without a row, and the rows without a network.
	Unmatched []string

	// by holds a reading for each column that was used, and conflicts describes the networks that fit several rows.
	by        []*reading
	conflicts []string
}

// Match matches rows to networks by the named columns. Without any it finds the columns, or takes an unnamed stack in order.
// A network is named like dir/file.csv, file.npz/array or stack.npy#3, or by any other text.
func (t *Table) Match(networks, by []string) (*Matching, error) {
	if len(networks) == 0 || len(t.rows) == 0 {
		return nil, fmt.Errorf("%s has %d rows for %d networks", t.Name, len(t.rows), len(networks))
	}
	names := newNetworkNames(networks)
	m, err := t.match(names, by)
	if err == nil {
		err = t.setSubjects(names, m)
	}
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (t *Table) match(names *networkNames, by []string) (*Matching, error) {
	switch {
	case len(by) == 1 && SameName(by[0], ByOrder) && !t.Has(ByOrder):
		if err := t.checkOrder(names); err != nil {
			return nil, err
		}
		return t.matchInOrder(names)
	case len(by) > 0:
		return t.matchAsAsked(names, by)
	}
	return t.findMatching(names)
}

func (t *Table) matchAsAsked(names *networkNames, columns []string) (*Matching, error) {
	var by []*reading
	for _, name := range columns {
		column, err := t.Find(name)
		if err != nil {
			return nil, err
		}
		all := t.readings(names, column)
		if all == nil {
			return nil, fmt.Errorf("%s: no cell of the column %s, such as %.40q, stands in the name of a network, such as %s", t.Name, name, t.cell(0, column), names.full[0])
		}
		r, err := t.choose(all)
		if err != nil {
			return nil, err
		}
		by = append(by, r)
	}
	for _, id := range by {
		for _, r := range by {
			if r.mayBePartOf(id) && splits(id.ofRow, r.ofRow) && splits(id.ofNetwork, indices(len(id.ofNetwork))) {
				return nil, fmt.Errorf("%s: the numbers of the column %s do not tell apart the networks of one %s; spell them as in the names, such as %s",
					t.Name, t.header[r.column], t.header[id.column], names.full[0])
			}
		}
	}
	m := t.matchBy(names, by)
	return m, t.check(names, m)
}

func (t *Table) findMatching(names *networkNames) (*Matching, error) {
	all := t.findIDs(names)
	if len(all) == 0 && IsStack(names.full) {
		if err := t.checkRowNumbers(); err != nil {
			return nil, err
		}
		return t.matchInOrder(names)
	} else if len(all) == 0 {
		return nil, option.Errorf("no column of %s clearly holds the names of networks such as %s, or ids that stand in them; "+
			"add one, name it with %s, or use %s if the rows are in the order of the networks",
			t.Name, names.full[0], option.Named("match", "COLUMN"), option.Named("match", ByOrder))
	}
	id, err := t.choose(all)
	if err != nil {
		return nil, err
	}
	if err := t.checkOtherIDs(names, id); err != nil {
		return nil, err
	}
	by, err := t.withScans(names, id)
	if err != nil {
		return nil, err
	}
	m := t.matchBy(names, by)
	if err := t.check(names, m); err != nil {
		return nil, err
	}
	return m, t.checkSharing(names, m)
}

func (t *Table) titles(by []*reading) (titles []string) {
	for _, r := range by {
		titles = append(titles, t.header[r.column])
	}
	return titles
}

func (t *Table) id(row int, by []*reading) string {
	var cells []string
	for _, r := range by {
		cells = append(cells, t.cell(row, r.column))
	}
	return strings.Join(cells, " ")
}

func (t *Table) describe(row int, by []*reading) string {
	return fmt.Sprintf("%.40q on line %d", t.id(row, by), t.rows[row].Line)
}

// combined numbers the combinations of cells that the rows have. A network whose combination no row has gets -1.
func combined(by []*reading) (ofRow, ofNetwork []int) {
	ofRow, ofNetwork = make([]int, len(by[0].ofRow)), make([]int, len(by[0].ofNetwork))
	for _, r := range by {
		first := map[[2]int]int{}
		for row, cell := range r.ofRow {
			pair := [2]int{ofRow[row], cell}
			if _, seen := first[pair]; !seen {
				first[pair] = row
			}
			ofRow[row] = first[pair]
		}
		for i, cell := range r.ofNetwork {
			row, seen := first[[2]int{ofNetwork[i], cell}]
			if ofNetwork[i] = row; !seen || cell < 0 {
				ofNetwork[i] = -1
			}
		}
	}
	return ofRow, ofNetwork
}

func (t *Table) matchBy(names *networkNames, by []*reading) *Matching {
	var noRow, noNetwork []string
	ofRow, rows := combined(by)
	m := &Matching{How: "by " + strings.Join(t.titles(by), " and "), Rows: rows, IDs: make([]string, len(rows)), by: by}
	// last holds, for the first row with some cells, the last row with the same.
	last, used := make([]int, len(ofRow)), make([]bool, len(ofRow))
	for row, first := range ofRow {
		last[first] = row
	}
	for i, name := range names.full {
		conflict := func(a, b int) {
			m.Rows[i], m.conflicts = -1, append(m.conflicts, fmt.Sprintf("%s fits %s and %s", name[strings.LastIndex(name, "/")+1:], t.describe(a, by), t.describe(b, by)))
		}
		switch row, unclear := rows[i], slices.IndexFunc(by, func(r *reading) bool { return r.second[i] >= 0 }); {
		case unclear >= 0:
			conflict(by[unclear].ofNetwork[i], by[unclear].second[i])
		case row < 0:
			noRow = append(noRow, name)
		case last[row] != row:
			conflict(row, last[row])
		default:
			m.IDs[i], used[row] = t.id(row, by), true
		}
	}
	for row := range t.rows {
		if !used[row] {
			noNetwork = append(noNetwork, t.describe(row, by))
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

// check refuses a network that fits several rows, and the variables of a file that fit one.
func (t *Table) check(names *networkNames, m *Matching) error {
	if err := t.checkVariables(names, m); err != nil {
		return err
	}
	if len(m.conflicts) > 0 {
		return option.Errorf("%s, matched %s: %s\nEach network needs one row. Where a subject has several, name the columns that tell them apart, "+
			"as in %s", t.Name, m.How, Some(m.conflicts), option.Named("match", "participant_id", "session"))
	}
	return nil
}
