package cohort

import (
	"slices"

	"specgrid/internal/text"
	"specgrid/sim/table"
)

func (g *grouping) densityPanel(title string, base *subgroup) table.Panel {
	ends := []float64{g.x[0], g.x[len(g.x)-1]}
	p, heights := table.Panel{Title: title, X: table.Axis{Label: "scaled eigenvalue"}.Around(ends, 0)}, []float64{0}
	for i, s := range g.groups {
		line := table.Line{X: ends, Y: []float64{0, 0}}
		if s != base {
			line = g.curve(s, base)
		}
		line.Style, heights = table.Plain(i), append(heights, line.Y...)
		for _, band := range line.Band {
			heights = append(heights, band.Low, band.High)
		}
		p.Lines = append(p.Lines, line)
	}
	if p.Y = (table.Axis{Label: "density"}).Around(heights, 0.05); base == nil {
		p.Y.Low = 0
	}
	return p
}

// dots is the style of a scatter plot, whose marks shrink as they grow in number.
func dots(colour, count int) table.Style {
	style := table.Marked(colour)
	if style.Width = 0; count > 200 {
		style.Radius /= 2
	}
	return style
}

// marks draws each group's members at their places.
func (g *grouping) marks(x, y []float64) (lines []table.Line) {
	for colour, s := range g.groups {
		line := table.Line{Style: dots(colour, len(x))}
		for _, i := range s.members {
			line.X, line.Y = append(line.X, x[i]), append(line.Y, y[i])
		}
		lines = append(lines, line)
	}
	return lines
}

func (g *grouping) mapPanel(l *layout) table.Panel {
	return table.Panel{
		Title: "Map", Lines: g.marks(l.x, l.y),
		X: table.Axis{Label: "first axis, " + text.Percent(l.shares[0])}.Around(l.x, 0.06),
		Y: table.Axis{Label: "second axis, " + text.Percent(l.shares[1])}.Around(l.y, 0.06),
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
	p.Lines = append(p.Lines, g.marks(leaves, make([]float64, len(leaves)))...)
	return p
}
