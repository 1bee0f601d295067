package networks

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

// details lists one network's candidates under each criterion, and says in words what was selected and what to watch.
func details(results []Result) table.Listing {
	l := table.Listing{Sheet: "fits", Labels: 4, Keys: 2, Header: []string{
		"criterion", "candidate", "estimate", "fixed", "edges", "clustering", "distance", "misfit", "probability", "p-value",
	}}
	first := results[0]
	l.Title = fmt.Sprintf("%s: %d vertices, %d edges", first.File, first.Vertices, first.Edges)
	// Fits on grids have no rung, and stored no clustering.
	if first.Models[0].Rung > 0 {
		l.Title += ", clustering " + cmp.Or(decimals(first.Clustering, 3), "undefined")
	}
	l.Title += l.Mark(first.Approximate)
	for _, r := range results {
		for i, m := range r.Models {
			fixed, chance := m.fixed, probability(orNaN(m.Probability))
			if m.Rung > 0 && m.Vertices != r.Vertices {
				fixed = strings.TrimSpace(fmt.Sprintf("%s n=%d", fixed, m.Vertices))
			}
			if m.Rejected {
				chance = ""
			}
			l.Add(i == 0, r.Criterion, m.Name, m.describeEstimates(), text.Clip(fixed, table.LongestLabel), decimals(m.Edges, 0), decimals(m.Clustering, 3),
				text.Rounded(m.Distance, 4), text.Rounded(orNaN(m.Misfit), 2), chance, probability(m.PValue))
			if row := &l.Rows[len(l.Rows)-1]; m.selected {
				row.Entries[1], row.Strong = m.Name+" *", []int{1}
			}
		}
		l.Notes = append(l.Notes, r.verdict()...)
	}
	for _, m := range first.Models {
		if m.Off != "" {
			l.Notes = append(l.Notes, fmt.Sprintf("%s is rejected: its %s.", m.Name, m.Off))
		}
	}
	l.DropEmptyColumns()
	return l
}

func decimals(x *float64, places int) string {
	if x == nil {
		return ""
	}
	return strconv.FormatFloat(*x, 'f', places, 64)
}

func probability(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	if p >= 0 {
		return strconv.FormatFloat(p, 'f', 3, 64)
	}
	return ""
}

func (m ModelFit) describeEstimates() string {
	var parts []string
	for _, e := range m.estimates {
		part := strings.TrimSpace(fmt.Sprintf("%s=%.4g %s", e.name, e.value, text.Between(text.Rounded(e.interval.Low, 3), text.Rounded(e.interval.High, 3))))
		if e.onEdge {
			part += " (edge)"
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", ")
}

func (r Result) verdict() []string {
	notes := []string{fmt.Sprintf("* %s selects %s.", r.Criterion, r.Selected)}
	var fitting []string
	for _, m := range r.Models {
		switch {
		case m.selected && !r.AnyFits:
			notes[0] += " No candidate fits: the goodness-of-fit test rejects every one, so this is only the nearest."
		case m.selected && m.Rejected:
			notes[0] += " The goodness-of-fit test rejects it."
		case m.selected:
			notes[0] += " It fits: the goodness-of-fit test cannot tell the network from its graphs."
		case !m.Rejected:
			fitting = append(fitting, m.Name)
		}
		for _, e := range m.estimates {
			if e.onEdge {
				notes = append(notes, fmt.Sprintf("The estimate of %s in %s under %s lies on the edge of the range searched.", e.name, m.Name, r.Criterion))
			}
		}
	}
	if len(fitting) > 0 {
		notes[0] += " Not rejected either: " + strings.Join(fitting, ", ") + "."
	}
	return notes
}

// overviews sets several networks side by side: one table for each criterion, one column for each candidate.
func overviews(all []Result) (listings []table.Listing) {
	for _, results := range group.Split(all, func(r Result) string { return r.Criterion }) {
		if len(results) < 2 {
			continue
		}
		l := table.Listing{
			Title: "Distance from each network to each candidate under " + results[0].Criterion, Sheet: "fits",
			Header: []string{"network", "selected", "verdict"}, Labels: 3, Keys: 1,
		}
		for _, r := range results {
			for _, m := range r.Models {
				if !slices.Contains(l.Header[l.Labels:], m.Name) {
					l.Header = append(l.Header, m.Name)
				}
			}
		}
		for _, r := range results {
			row := table.ListingRow{Entries: make([]string, len(l.Header))}
			row.Entries[0], row.Entries[1], row.Entries[2] = r.label+l.Mark(r.Approximate), r.Selected, r.outcome()
			for _, m := range r.Models {
				column := l.Labels + slices.Index(l.Header[l.Labels:], m.Name)
				if row.Entries[column] = text.Rounded(m.Distance, 4); m.selected && !m.Rejected {
					row.Strong = []int{column}
				}
			}
			l.Rows = append(l.Rows, row)
		}
		if slices.ContainsFunc(results, func(r Result) bool { return r.outcome() == rejected }) {
			l.Notes = append(l.Notes, "Rejected: the goodness-of-fit test rejects the selected candidate, but not every other.")
		}
		listings = append(listings, l)
	}
	return listings
}
