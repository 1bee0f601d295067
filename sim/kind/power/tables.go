package power

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/text"
	"specgrid/sim/table"
)

// addTables adds the sheets, listings and findings of the tallies that have results, and returns those.
func addTables(t *table.Tables, tallies []*tally, level float64) []*tally {
	tallies = slices.DeleteFunc(tallies, func(c *tally) bool { return c.combined.Count == 0 })
	const gained = "subjects_second,ratio,borderline"
	end := func(c *tally, row table.Row) table.Row {
		return t.End(row, c.first).Int(c.groups()[1]).Number(c.ratio()).Bool(c.borderline())
	}
	table.AddRows(t, table.NewSheet("power", "n,subjects,first,second,count,replicates,rate,ci_low,ci_high,rate_distance,rate_features,level").Gain(gained), tallies,
		func(c *tally) table.Row {
			return end(c, table.Row{}.Int(c.first.N, c.Subjects).Text(c.first.Generator(), c.second).Int(c.combined.Hits, int(c.combined.Count)).
				Number(c.combined.Share()).Interval(c.interval()).Number(c.distance.Share(), c.features.Share(), level))
		})
	all := curves(tallies)
	table.AddRows(t, table.NewSheet("sample-sizes", "n,first,second,subjects,rate,ci_low,ci_high,reached").Gain(gained), all, func(curve []*tally) table.Row {
		c := smallest(curve)
		return end(c, table.Row{}.Int(c.first.N).Text(c.first.Generator(), c.second).Int(c.Subjects).Number(c.combined.Share()).Interval(c.interval()).Bool(c.reached()))
	})
	t.AddListings(listings(all, level)...)
	var findings []string
	for _, curve := range all {
		findings = append(findings, finding(curve, t.Partial()))
	}
	t.AddFindings(findings...)
	return tallies
}

func (c *tally) intervalText() string {
	return text.Between(text.Percent(c.interval().Low), text.Percent(c.interval().High))
}

func (c *tally) borderlineText() string {
	if c.borderline() {
		return "borderline"
	}
	return ""
}

func finding(curve []*tally, partial bool) string {
	c := smallest(curve)
	power, size := text.Percent(c.combined.Share())+" "+c.intervalText(), c.text()+" subjects"
	if c.groups()[1] == c.Subjects {
		size += " a group"
	}
	sentence := fmt.Sprintf("For %s against %s at n = %d, the test rejects in %s of %s with %s.",
		c.first.Title(), c.second, c.first.N, power, text.Count(int(c.combined.Count), "cohort"), size)
	if c.fromPilot {
		sentence = fmt.Sprintf("For %s against %s, the pilot predicts a power of %s with %s.", c.first.Model, c.second, power, size)
	}
	switch {
	case c.first.Generator() == c.second:
		return sentence + " The groups are alike, so this is its size at level " + text.Short(c.level) + "."
	case partial:
		return sentence
	case c.reached():
		sentence += fmt.Sprintf(" That is the smallest size tried with a power of %.0f%%.", 100*target)
	default:
		sentence += fmt.Sprintf(" No size tried has a power of %.0f%%.", 100*target)
	}
	var borderline []string
	for _, c := range curve {
		if c.borderline() {
			borderline = append(borderline, c.text())
		}
	}
	if borderline != nil {
		sentence += fmt.Sprintf(" These sizes are borderline, as their interval holds %.0f%%: %s.", 100*target, strings.Join(borderline, "; "))
	}
	return sentence
}

func listings(curves [][]*tally, level float64) []table.Listing {
	rates := table.Listing{
		Title: "Share rejected at " + text.Short(level), Labels: 3, Keys: 4, Sheet: "power",
		Header: []string{"n", "first", "second", "subjects a group", "power", "95% interval", "distances alone", "features alone", "note"},
	}
	sizes := table.Listing{
		Title: fmt.Sprintf("Smallest size tried that reaches a power of %.0f%%", 100*target), Labels: 3, Sheet: "sample-sizes",
		Header: []string{"n", "first", "second", "subjects a group", "note"},
	}
	for _, curve := range curves {
		labels := func(l *table.Listing, entries ...string) []string {
			return append([]string{strconv.Itoa(curve[0].first.N), l.Label(curve[0].first), curve[0].second}, entries...)
		}
		for i, c := range curve {
			rates.Add(i == 0 && len(curve) > 1, labels(&rates, c.text(), text.Percent(c.combined.Share()), c.intervalText(),
				text.Percent(c.distance.Share()), text.Percent(c.features.Share()), c.borderlineText())...)
		}
		c := smallest(curve)
		size := c.text()
		if !c.reached() {
			size = "none up to " + size
		}
		sizes.Add(false, labels(&sizes, size, c.borderlineText())...)
	}
	if len(curves) > 0 && curves[0][0].fromPilot {
		rates.Notes = append(rates.Notes, "The intervals cover the pilot's own uncertainty. A larger pilot narrows them; more replicates hardly do.")
	}
	rates.DropEmptyColumns()
	sizes.DropEmptyColumns()
	return []table.Listing{rates, sizes}
}
