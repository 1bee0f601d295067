package power

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"specgrid/internal/group"
	"specgrid/sim/table"
)

const (
	bySubjects, byParameter = "power-by-subjects", "power-by-parameter"
	bars                    = " Bars are 95% intervals, and the dotted line is 80%."
	// mostLines is the most whose keys fit above a panel.
	mostLines = 4
)

// addPanels draws lines, each a list of tallies, against x.
func addPanels(f *table.Figure, title, axis string, lines [][]*tally, x func(*tally) float64, name func(*tally) string) {
	for some := range slices.Chunk(lines, mostLines) {
		p := table.Panel{Title: title, Y: table.Axis{Label: "power", Low: -0.03, High: 1.03}}
		var places []float64
		for i, tallies := range some {
			line := table.Line{Style: table.Marked(i)}
			for _, c := range slices.SortedStableFunc(slices.Values(tallies), func(a, b *tally) int { return cmp.Compare(x(a), x(b)) }) {
				line.X, line.Y, line.Bars = append(line.X, x(c)), append(line.Y, c.combined.Share()), append(line.Bars, c.combined.Interval())
				if c.first.Source.Approximate {
					f.Notices = []string{table.Approximate}
				}
			}
			p.Lines, p.Keys, places = append(p.Lines, line), append(p.Keys, table.Key{Label: name(tallies[0]), Style: line.Style}), append(places, line.X...)
		}
		p.X = table.Axis{Label: axis}.Around(places, 0.06)
		p.Lines = append(p.Lines, table.Line{Style: table.Truth, X: []float64{p.X.Low, p.X.High}, Y: []float64{target, target}})
		f.Panels = append(f.Panels, p)
	}
}

func (c *tally) title() string {
	return fmt.Sprintf("%s, n = %d, against", c.first.Row().Title(), c.first.N)
}

func subjectFigure(curves [][]*tally) table.Figure {
	f := table.Figure{Name: bySubjects, Columns: 1, Caption: "Power against the size of each group." + bars}
	for _, alike := range group.Split(curves, func(curve []*tally) string { return curve[0].first.Label }) {
		addPanels(&f, alike[0][0].title(), "subjects in each group", alike, func(c *tally) float64 { return float64(c.subjects) }, (*tally).secondName)
	}
	return f
}

// parameterFigure has a panel for each parameter of a second group that takes several values while all else stays.
func parameterFigure(tallies []*tally) table.Figure {
	f := table.Figure{Name: byParameter, Columns: 1, Caption: "Power against a parameter of the second group." + bars}
	for _, alike := range group.Split(tallies, func(c *tally) [3]any { return [3]any{c.first.Label, c.second.Model, c.second.N} }) {
		m := alike[0].second.Source.Model
		for _, parameter := range m.Parameters {
			others := func(c *tally) string {
				values := maps.Clone(c.second.Source.Values)
				delete(values, parameter.Name)
				return m.Format(values)
			}
			scalar := slices.DeleteFunc(slices.Clone(alike), func(c *tally) bool { return len(c.second.Source.Values[parameter.Name]) != 1 })
			for _, varied := range group.Split(scalar, others) {
				if lines := group.Split(varied, func(c *tally) int { return c.subjects }); len(lines[0]) > 1 {
					addPanels(&f, varied[0].title()+" "+table.Cell{Model: m.Name, Parameters: others(varied[0])}.Title(), parameter.Name, lines,
						func(c *tally) float64 { return c.second.Source.Values[parameter.Name][0] },
						func(c *tally) string { return fmt.Sprintf("%d subjects", c.subjects) })
				}
			}
		}
	}
	return f
}
