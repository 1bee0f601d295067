package power

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim/table"
)

const (
	bySubjects, byParameter = "power-by-subjects", "power-by-parameter"
	bars                    = " Bars are 95% intervals, and the dotted line is 80%."
	// mostLines is the most whose keys fit above a panel.
	mostLines = 4
	// mostTicks is the most places that each get a tick.
	mostTicks = 4
	// apart is the distance in points between the bars of lines that are single points.
	apart = 8
)

// addPanels draws lines, each a list of tallies, against x.
func addPanels(f *table.Figure, title, axis string, lines [][]*tally, x func(*tally) float64, name func(*tally) string) {
	for some := range slices.Chunk(lines, mostLines) {
		p := table.Panel{Title: title, Y: table.Axis{Label: "power", Low: -0.03, High: 1.03}}
		var places []float64
		for i, tallies := range some {
			line := table.Line{Style: table.Marked(i)}
			if len(tallies) == 1 {
				line.Shift = apart * (float64(i) - float64(len(some)-1)/2)
			}
			for _, c := range slices.SortedStableFunc(slices.Values(tallies), func(a, b *tally) int { return cmp.Compare(x(a), x(b)) }) {
				line.X, line.Y, line.Bars = append(line.X, x(c)), append(line.Y, c.combined.Share()), append(line.Bars, c.interval())
				if c.first.Approximate {
					f.Notices = []string{table.Approximate}
				}
			}
			p.Lines, p.Keys, places = append(p.Lines, line), append(p.Keys, table.Key{Label: name(tallies[0]), Style: line.Style}), append(places, line.X...)
		}
		p.X = table.Axis{Label: axis}.Around(places, 0.06)
		// Round ticks between a few sizes would be fractions of a subject.
		if places = slices.Compact(slices.Sorted(slices.Values(places))); f.Name == bySubjects && len(places) <= mostTicks {
			p.X.Ticks = places
		}
		p.Lines = append(p.Lines, table.Line{Style: table.Truth, X: []float64{p.X.Low, p.X.High}, Y: []float64{target, target}})
		f.Panels = append(f.Panels, p)
	}
}

func (c *tally) title() string {
	if c.fromPilot {
		return c.first.Model + ", against"
	}
	return fmt.Sprintf("%s, n = %d, against", c.first.Title(), c.first.N)
}

func subjectFigure(tallies []*tally) table.Figure {
	f := table.Figure{Name: bySubjects, Columns: 1, Caption: "Power against the size of the groups." + bars}
	axis, name := "subjects in each group", func(c *tally) string { return c.second }
	if slices.ContainsFunc(tallies, func(c *tally) bool { return c.ratio() != 1 }) {
		axis, name = "subjects in the first group", func(c *tally) string { return c.second + ", ratio " + text.Short(c.ratio()) }
	}
	for _, alike := range group.Split(curves(tallies), func(curve []*tally) table.Cell { return curve[0].first }) {
		addPanels(&f, alike[0][0].title(), axis, alike, func(c *tally) float64 { return float64(c.Subjects) }, name)
	}
	return f
}

// parameterFigure has a panel for each parameter of a second group's model that takes several values while all else stays.
func parameterFigure(tallies []*tally) table.Figure {
	f := table.Figure{Name: byParameter, Columns: 1, Caption: "Power against a parameter of the second group." + bars}
	for _, alike := range group.Split(tallies, func(c *tally) [3]any { return [3]any{c.first, c.source.Model.Name, c.source.N} }) {
		m := alike[0].source.Model
		for _, parameter := range m.Parameters {
			others := func(c *tally) string {
				values := maps.Clone(c.source.Values)
				delete(values, parameter.Name)
				return m.Format(values)
			}
			scalar := slices.DeleteFunc(slices.Clone(alike), func(c *tally) bool { return len(c.source.Values[parameter.Name]) != 1 })
			for _, varied := range group.Split(scalar, others) {
				if lines := group.Split(varied, func(c *tally) Size { return c.Size }); len(lines[0]) > 1 {
					addPanels(&f, varied[0].title()+" "+table.Cell{Model: m.Name, Parameters: others(varied[0])}.Title(), parameter.Name, lines,
						func(c *tally) float64 { return c.source.Values[parameter.Name][0] },
						func(c *tally) string { return c.text() + " subjects" })
				}
			}
		}
	}
	return f
}
