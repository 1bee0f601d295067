package subjects

import (
	"cmp"
	"maps"
	"slices"

	"specgrid/internal/option"
	"specgrid/spectral/graph/format"
)

// plainNumbers returns the distinct values of a column that holds only numbers, unless the names mark them with a label.
func (t *Table) plainNumbers(names *networkNames, column int) []float64 {
	values := map[float64]bool{}
	for row := range t.rows {
		if x, ok := format.Number(t.cell(row, column)); ok {
			values[x] = true
		} else if !format.IsMissing(t.cell(row, column)) {
			return nil
		}
	}
	if _, labels := names.numbers(); labelOf(key(t.header[column]), labels) != "" {
		return nil
	}
	return slices.Sorted(maps.Keys(values))
}

// mayHoldIDs rules out a column whose name suggests no ids, if its numbers may just happen to fit, as ages and row numbers do.
func (t *Table) mayHoldIDs(names *networkNames, column int) bool {
	values := t.plainNumbers(names, column)
	return !namesQuantity(t.header[column]) &&
		(values == nil || allWhole(values) && len(values) >= len(names.full) && values[len(values)-1] > float64(len(t.rows)))
}

// mayBeChance reports whether too few cells of a column fit for it to be taken as the ids.
func (r *reading) mayBeChance() bool {
	switch {
	case !r.numeric || r.labelled:
		return !r.likely && r.found == 0
	case r.likely:
		return 2*r.found <= min(r.listed, len(r.ofNetwork))
	}
	return r.found < len(r.ofNetwork)
}

// findIDs returns the readings of the columns whose names suggest ids, and unless the best of those is exact, of the others too.
func (t *Table) findIDs(names *networkNames) (all []*reading) {
	for _, likely := range []bool{true, false} {
		for column, name := range t.header {
			// A column without a name holds the row numbers of R or pandas.
			if name != "" && t.isLikelyID(column) == likely && (likely || t.mayHoldIDs(names, column)) {
				all = append(all, slices.DeleteFunc(t.readings(names, column), (*reading).mayBeChance)...)
			}
		}
		if len(all) > 0 && slices.MaxFunc(all, compareReadings).exact {
			break
		}
	}
	return all
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func compareReadings(a, b *reading) int {
	return cmp.Or(compareBools(a.likely, b.likely), cmp.Compare(a.found, b.found), cmp.Compare(a.networks, b.networks), compareBools(a.exact, b.exact))
}

// choose returns the best of some readings, unless another that is about as good pairs networks with other rows.
func (t *Table) choose(all []*reading) (*reading, error) {
	best := slices.MaxFunc(all, compareReadings)
	for _, r := range all {
		rival := 2*r.found > best.found && 2*r.networks > best.networks
		if best.exact {
			// A plain number is weak evidence, even where it is spelled exactly.
			rival = r.found == best.found && r.networks == best.networks &&
				(r.exact && r.likely == best.likely || best.numeric && (r.column == best.column || !r.numeric))
		}
		switch {
		case !rival || !best.contradicts(r):
		case r.column == best.column:
			return nil, option.Errorf("%s: the column %s fits two parts of the networks' names; add a column of the whole names, and name it with %s",
				t.Name, t.header[r.column], option.Named("match", "COLUMN"))
		default:
			return nil, t.twoPairings(best, r)
		}
	}
	return best, nil
}

func (t *Table) twoPairings(a, b *reading) error {
	return option.Errorf("%s could be matched to the networks by %s or by %s; choose with %s",
		t.Name, t.header[a.column], t.header[b.column], option.Named("match", "COLUMN"))
}

// checkOtherIDs refuses if a column whose name suggests no ids fits as many networks, and gives them other rows.
func (t *Table) checkOtherIDs(names *networkNames, id *reading) error {
	for column, title := range t.header {
		if title == "" || column == id.column || t.isLikelyID(column) || namesQuantity(title) {
			continue
		}
		// Numbers that only count the rows are no evidence.
		cells, _ := t.ids(column)
		counts := slices.IsSortedFunc(cells, func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }) && !t.mayHoldIDs(names, column)
		if counts || !allWhole(t.plainNumbers(names, column)) || t.distinctCells(column) < id.found {
			continue
		}
		for _, r := range t.readings(names, column) {
			if r.found >= id.found && r.networks >= id.networks && (!r.numeric || id.numeric) && id.contradicts(r) {
				return t.twoPairings(id, r)
			}
		}
	}
	return nil
}

// contradicts reports whether two readings give some network cells that no row has together.
func (r *reading) contradicts(other *reading) bool {
	together := map[[2]int]bool{}
	for row, cell := range r.ofRow {
		together[[2]int{cell, other.ofRow[row]}] = true
	}
	for i := range r.ofNetwork {
		if a, b := r.only(i), other.only(i); a >= 0 && b >= 0 && !together[[2]int{a, b}] {
			return true
		}
	}
	return false
}

// only returns the cell of a network, or -1 unless exactly one fits.
func (r *reading) only(network int) int {
	if r.second[network] >= 0 {
		return -1
	}
	return r.ofNetwork[network]
}
