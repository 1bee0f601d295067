package networks

import (
	"fmt"

	"specgrid/sim"
	"specgrid/sim/fit"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/table"
)

// figuresOf draws a network's density against its best fits, and the distance against each searched parameter.
func figuresOf(c fitted.Cell, results []Result, r sim.Results) []table.Figure {
	name := results[0].File
	figure := func(stem, caption string, draw func(*table.Figure, fitted.Cell, []Result, *fitted.Outcome)) table.Figure {
		f := table.Figure{Name: table.FigureName(stem, name), Caption: name + ": " + caption}
		if results[0].Approximate {
			f.Notices = []string{table.Approximate}
		}
		f.Load = func(f *table.Figure) error {
			return c.Scan(r, 1, func(_ int, o *fitted.Outcome) { draw(f, c, results, o) })
		}
		return f
	}
	return []table.Figure{
		figure("fit", "the spectral density of the network against the best fit of each candidate. "+table.BulkOnly, drawFits),
		figure("profile", "the distance from the network to each candidate, at the parameter values that were simulated.", drawProfiles),
	}
}

func (m ModelFit) title() string {
	title := m.Model
	for _, e := range m.estimates {
		if title += fmt.Sprintf(" %s=%.3g", e.name, e.value); e.onEdge {
			title += " (edge of range)"
		}
	}
	if title += fmt.Sprintf(", distance %.3g", m.Distance); m.selected {
		title += ", selected"
	}
	if m.Rejected {
		title += ", rejected"
	}
	return title
}

func drawFits(f *table.Figure, c fitted.Cell, results []Result, o *fitted.Outcome) {
	f.Legend = []table.Key{{Label: results[0].File, Style: table.Plain(0)}, {Label: "best fit under " + results[0].Criterion, Style: table.Plain(1)}}
	curves := curvesOf(c, o)
	for k, m := range results[0].Models {
		f.Panels = append(f.Panels, table.DensityPanel(m.title(), []table.Curve{curves[0], curves[1+k]}, table.Plain, 2))
	}
}

func drawProfiles(f *table.Figure, c fitted.Cell, results []Result, o *fitted.Outcome) {
	style := table.Marked(0)
	style.Radius = 1.1
	f.Legend = []table.Key{{Label: results[0].File, Style: style}, {Label: "estimate", Style: table.Truth}}
	for i, r := range results {
		for k, m := range r.Models {
			line := table.Line{Style: style}
			for knot, distance := range o.Verdicts[i].Fits[k].Profile {
				if distance != unmeasured && len(m.estimates) == 1 {
					line.X, line.Y = append(line.X, fit.Lattice(c.Candidates[k].Axes).Knot(knot)[0]), append(line.Y, distance)
				}
			}
			if len(line.X) < 2 {
				continue
			}
			if len(line.X) > 60 {
				line.Style = table.Plain(0)
			}
			e := m.estimates[0]
			// A search for a sparse graph crowds its values near zero.
			x := table.Axis{Label: e.name, Log: line.X[0] >= 0 && line.X[len(line.X)/3] < line.X[len(line.X)-1]/12 && e.value > 0}
			y := table.Axis{Label: "distance under " + r.Criterion}.Around(line.Y, 0.06)
			mark := table.Line{Style: table.Truth, X: []float64{e.value, e.value}, Y: []float64{y.Low, y.High}}
			f.Panels = append(f.Panels, table.Panel{Title: m.title(), X: x.Around(line.X, 0.04), Y: y, Lines: []table.Line{line, mark}})
		}
	}
}
