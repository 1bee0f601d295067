package measured

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim/table"
)

// addRanges finds the least and the greatest of each statistic.
func (p *report) addRanges() {
	defined := slices.DeleteFunc(slices.Clone(p.summaries), func(s summary) bool { return math.IsNaN(s.mean) })
	var findings []string
	for _, part := range group.Split(defined, func(s summary) string { return s.name }) {
		subject, over := "The mean of "+part[0].name, text.Count(len(part), "cell")
		name := func(s summary) string {
			s.row.Parameters = s.cell.written[0]
			return fmt.Sprintf("%s at n = %d", s.row.Title(), s.row.N)
		}
		if p.ofNetworks() {
			subject, over, name = "The statistic "+part[0].name, text.Count(len(part), "network"), func(s summary) string { return s.row.Model }
		}
		byMean := func(a, b summary) int { return cmp.Compare(a.mean, b.mean) }
		switch low, high := slices.MinFunc(part, byMean), slices.MaxFunc(part, byMean); {
		case len(part) == 1:
			findings = append(findings, fmt.Sprintf("%s is %s in %s.", subject, spell(low.mean), name(low)))
		case spell(low.mean) == spell(high.mean):
			findings = append(findings, fmt.Sprintf("%s is %s in each of %s.", subject, spell(low.mean), over))
		default:
			names := text.Shorten([]string{name(low), name(high)}, text.Within(table.LongestLabel))
			findings = append(findings, fmt.Sprintf("%s runs from %s (%s) to %s (%s) over %s.", subject, spell(low.mean), names[0], spell(high.mean), names[1], over))
		}
	}
	p.tables.AddFindings(findings...)
}

// strongest describes the closest pair of statistics, among those with the most graphs, if there is one.
func (p pool) strongest(all []association) []string {
	all = slices.DeleteFunc(slices.Clone(all), func(a association) bool { return math.IsNaN(a.spearman) })
	if len(all) == 0 || p.tables.Partial() {
		return nil
	}
	a := slices.MaxFunc(all, func(a, b association) int {
		return cmp.Or(cmp.Compare(a.count, b.count), cmp.Compare(math.Abs(a.spearman), math.Abs(b.spearman)))
	})
	over := p.title()
	finding := fmt.Sprintf("Over %s (%s), %s and %s have a Spearman correlation of %s", over, text.Count(a.count, "graph"), a.first.name, a.second.name,
		strings.TrimSpace(twoPlaces(a.spearman)+" "+text.Between(twoPlaces(a.interval.Low), twoPlaces(a.interval.High))))
	if len(all) > 1 && !slices.ContainsFunc(all, func(b association) bool { return b.count != a.count }) {
		finding += fmt.Sprintf(", the strongest of %d pairs", len(all))
	}
	return []string{finding + "."}
}
