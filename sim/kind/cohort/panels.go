package cohort

import (
	"fmt"
	"slices"

	"specgrid/internal/text"
	"specgrid/sim/table"
)

// figure starts one about the networks at the middle cut, with the groups in its legend.
func (r *results) figure(stem string, g *grouping) table.Figure {
	f := r.newFigure(stem, g.Term)
	for i, some := range g.groups {
		f.Legend = append(f.Legend, table.Key{Label: fmt.Sprintf("%s (%d)", some.Name, len(some.Networks)), Style: table.Marked(i)})
	}
	if r.Study.Files.Sweep != nil {
		f.Notices = append(f.Notices, fmt.Sprintf("The networks%s.", r.middle()))
	}
	return f
}

func (r *results) newFigure(stem, term string) table.Figure {
	f := table.Figure{Name: table.FigureName(stem, term)}
	if r.approximate {
		f.Notices = []string{table.Approximate}
	}
	return f
}

func (r *results) groupFigure(g *grouping, a *atlas) table.Figure {
	f, suffix := r.figure("cohort", g), ""
	if g.adjusted() {
		suffix = ", " + g.adjustment()
	}
	f.Columns, f.Notices = 2, append(f.Notices, table.BulkOnly)
	f.Caption = fmt.Sprintf("The cohort by %s%s. The legend counts networks. Bands are pointwise 95%% intervals. "+
		"The map is the classical scaling of the roots of the l1-cdf distances.", g.name(), suffix)
	for i := range g.means {
		g.means[i].Style = table.Plain(i)
	}
	means := densityPanel("Mean density by "+g.name()+suffix, g.means)
	means.Y.Low = 0
	f.Panels = []table.Panel{means, g.differencePanel(suffix)}
	if a != nil {
		f.Panels = append(f.Panels, g.mapPanel(a, g.adjusted(), a.outlierNames), g.treePanel(a.layout))
	}
	return f
}

func densityPanel(title string, lines []table.Line) table.Panel {
	heights := []float64{0}
	for _, line := range lines {
		heights = append(heights, line.Y...)
		for _, band := range line.Band {
			heights = append(heights, band.Low, band.High)
		}
	}
	return table.Panel{
		Title: title, Lines: lines,
		X: table.Axis{Label: "scaled eigenvalue"}.Around(lines[0].X, 0), Y: table.Axis{Label: "density"}.Around(heights, 0.05),
	}
}

func (g *grouping) differencePanel(suffix string) table.Panel {
	title, lines := "Difference from "+g.groups[0].Name, []table.Line{zeroLine(g.means[0].X)}
	// The contrasts of a number or an interaction are not those of the legend's groups, so they get keys of their own.
	ownKeys := g.design != nil && (g.split || g.Interaction != nil)
	var keys []table.Key
	for k, line := range g.differences {
		if line.Style = table.Plain(k + 1); ownKeys {
			line.Style = table.Plain(len(g.groups) + k)
			keys = append(keys, table.Key{Label: g.contrasts[k], Style: line.Style})
		}
		lines = append(lines, line)
	}
	const mostKeys = 5
	switch {
	case len(keys) > mostKeys:
		title, keys, lines = fmt.Sprintf("The first %d contrasts of %s", mostKeys, g.Term), keys[:mostKeys], lines[:1+mostKeys]
	case ownKeys && g.Interaction == nil:
		title, keys = "Change with one unit of "+g.Term, nil
	case ownKeys:
		title = "The interaction"
	}
	p := densityPanel(title+suffix, lines)
	p.Keys = keys
	return p
}

func zeroLine(x []float64) table.Line {
	return table.Line{Style: table.Truth, X: []float64{x[0], x[len(x)-1]}, Y: []float64{0, 0}}
}

// dots is the style of a scatter plot, whose marks shrink as they grow in number.
func dots(colour, count int) table.Style {
	style := table.Marked(colour)
	if style.Width = 0; count > 200 {
		style.Radius /= 2
	}
	return style
}

// marks draws each group at the places of the members.
func (g *grouping) marks(x, y []float64) (lines []table.Line) {
	for colour, some := range g.groups {
		lines = append(lines, table.Line{Style: dots(colour, len(x)), X: pick(x, some.Networks), Y: pick(y, some.Networks)})
	}
	return lines
}

// mapPanel takes a label for each network of the cohort. Adjusting is linear, so it keeps the axes of the map.
func (g *grouping) mapPanel(a *atlas, adjusted bool, labels []string) table.Panel {
	title, x, y := "Map", pick(a.x, g.members), pick(a.y, g.members)
	axes := [2]string{"first axis, " + text.Percent(a.shares[0]), "second axis, " + text.Percent(a.shares[1])}
	if adjusted {
		title, x, y, axes = "Map, "+g.adjustment(), g.design.Adjusted(x), g.design.Adjusted(y), [2]string{"first axis", "second axis"}
	}
	return table.Panel{
		Title: title, X: table.Axis{Label: axes[0]}.Around(x, 0.06), Y: table.Axis{Label: axes[1]}.Around(y, 0.06),
		Lines: append(g.marks(x, y), table.Line{X: x, Y: y, Labels: pick(labels, g.members)}),
	}
}

func (g *grouping) treePanel(l *layout) table.Panel {
	tree := l.tree()
	leaves, heights := make([]float64, len(l.x)), make([]float64, len(l.x))
	for place, i := range tree.Order() {
		leaves[i] = float64(place)
	}
	p := table.Panel{
		Title: "Dendrogram",
		X:     table.Axis{Label: "networks", Ticks: []float64{}}.Around(leaves, 0.03),
		Y:     table.Axis{Label: "height"}.Around([]float64{0, slices.Max(l.heights)}, 0.05),
	}
	x := slices.Clone(leaves)
	for _, m := range tree {
		a, b := m.First, m.Second
		p.Lines = append(p.Lines, table.Line{
			Style: table.Style{Colour: table.Black, Width: 0.5},
			X:     []float64{x[a], x[a], x[b], x[b]}, Y: []float64{heights[a], m.Height, m.Height, heights[b]},
		})
		x[a], heights[a] = (x[a]+x[b])/2, m.Height
	}
	p.Lines = append(p.Lines, g.marks(pick(leaves, g.members), make([]float64, len(g.members)))...)
	return p
}
