package selection

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim/table"
)

// matrix is one confusion matrix. Each row counts the graphs of one cell that went to each candidate, and frames
// the cell's own model.
type matrix struct {
	table.Counts
	group, criterion string
	n                int
	cells            []tallied
	approximate      bool
}

// confusions returns, for each group, a matrix for each n and criterion. Those of a group have the same candidates.
func confusions(all []tallied) (groups [][]matrix) {
	for _, members := range group.Split(all, func(c tallied) string { return c.Group }) {
		var names []string
		for _, c := range members {
			names = append(names, c.Tally.candidates...)
		}
		candidates := group.Distinct(names, func(name string) string { return name })
		slices.SortStableFunc(members, func(a, b tallied) int { return cmp.Compare(a.N, b.N) })
		var matrices []matrix
		for _, part := range group.Split(members, func(c tallied) [2]any { return [2]any{c.N, c.Criterion} }) {
			m := matrix{Counts: table.Counts{Columns: candidates}, group: part[0].Group, criterion: part[0].Criterion, n: part[0].N}
			label := briefLabels(part)
			for _, c := range part {
				row := table.CountRow{Label: label(c), Counts: make([]int, len(candidates)), Total: c.Replicates(), Framed: slices.Index(candidates, c.Tally.own)}
				for k, rate := range c.Tally.rates {
					row.Counts[slices.Index(candidates, c.Tally.candidates[k])] = rate.Hits
				}
				m.Rows, m.cells, m.approximate = append(m.Rows, row), append(m.cells, c), m.approximate || c.Approximate
			}
			matrices = append(matrices, m)
		}
		groups = append(groups, matrices)
	}
	return groups
}

// briefLabels names each row by its model, and by just those parameters that tell the rows of that model apart.
func briefLabels(rows []tallied) func(tallied) string {
	ofModel, ofValue := map[string]int{}, map[[2]string]int{}
	for _, c := range rows {
		ofModel[c.Model]++
		for word := range strings.FieldsSeq(c.Parameters) {
			ofValue[[2]string{c.Model, word}]++
		}
	}
	return func(c tallied) string {
		words := slices.DeleteFunc(strings.Fields(c.Parameters), func(word string) bool { return ofValue[[2]string{c.Model, word}] == ofModel[c.Model] })
		return table.Cell{Model: c.Model, Parameters: strings.Join(words, " ")}.Title()
	}
}

func criteriaOf(matrices []matrix) []string {
	return group.Distinct(matrices, func(m matrix) string { return m.criterion })
}

// countListings sets a group's criteria side by side, as far as they fit across a page, and its sizes one under another.
func countListings(matrices []matrix) (all []table.Listing) {
	const widest = 15
	criteria := criteriaOf(matrices)
	fit := max(1, widest/len(matrices[0].Columns))
	tables := (len(criteria) + fit - 1) / fit
	for some := range slices.Chunk(criteria, (len(criteria)+tables-1)/tables) {
		all = append(all, countListing(matrices, some))
	}
	return all
}

func countListing(matrices []matrix, criteria []string) table.Listing {
	candidates := matrices[0].Columns
	l := table.Listing{
		Title: "Graphs given to each candidate", Sheet: table.Confusion.Name,
		Bands: []table.Band{{Columns: 2}}, Header: []string{"n", "generator"}, Labels: 2,
	}
	if name := matrices[0].group; name != "" {
		l.Title += ", group " + name
	}
	for _, criterion := range criteria {
		l.Bands, l.Header = append(l.Bands, table.Band{Title: criterion, Columns: len(candidates)}), append(l.Header, candidates...)
	}
	place := map[table.Cell]int{}
	for _, m := range matrices {
		which := slices.Index(criteria, m.criterion)
		if which < 0 {
			continue
		}
		for i, cell := range m.cells {
			if _, seen := place[cell.Cell]; !seen {
				place[cell.Cell] = len(l.Rows)
				entries := make([]string, len(l.Header))
				entries[0], entries[1] = strconv.Itoa(m.n), cell.Generator()+l.Mark(cell.Approximate)
				l.Add(i == 0, entries...)
			}
			r, first := &l.Rows[place[cell.Cell]], l.Labels+which*len(candidates)
			for j, count := range m.Rows[i].Counts {
				r.Entries[first+j] = strconv.Itoa(count)
			}
			if right := m.Rows[i].Framed; right >= 0 {
				r.Strong = append(r.Strong, first+right)
			}
		}
	}
	return l
}

// heatMaps draws the matrices of one group.
func heatMaps(matrices []matrix, shortName string, planned map[groupSize]int, partial bool) table.Figure {
	const mostRows = 30
	f := table.Figure{
		Name: table.FigureName("confusion", matrices[0].group), Columns: 3,
		Caption: "How many graphs of each generator were given to each candidate. The shade shows the share of the row, and a frame marks the right model.",
	}
	if name := matrices[0].group; name != "" {
		f.Caption, f.Legend = "Group "+name+". "+f.Caption, []table.Key{{Label: "group " + shortName}}
	}
	for _, m := range matrices {
		p := table.Panel{Title: fmt.Sprintf("n = %d, %s", m.n, m.criterion), X: table.Axis{Label: "selected"}, Y: table.Axis{Label: "generator"}}
		if errors := pool(m.cells); errors.stands(planned[groupSize{m.group, m.n}], partial) {
			p.Title += ": " + text.Percent(errors.share) + " wrong"
		}
		if m.approximate {
			p.Title, f.Notices = p.Title+", approximate", []string{table.Approximate}
		}
		for rows := range slices.Chunk(m.Rows, mostRows) {
			p.Counts = &table.Counts{Columns: m.Columns, Rows: rows}
			f.Panels = append(f.Panels, p)
		}
	}
	if len(criteriaOf(matrices))%2 == 0 || len(f.Panels) < 3 {
		f.Columns = 2
	}
	return f
}
