package figure

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"specgrid/sim/table"
)

const (
	// markRadius is the room that a label leaves around a point.
	markRadius = vg.Length(2.2)
)

// sides lists the directions from its point in which a label may stand, the best first.
var sides = []vg.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}, {X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: -1}}

// labels draws the Labels of a panel's lines.
type labels struct {
	panel      table.Panel
	typesetter typesetter
}

func box(centre, half vg.Point) vg.Rectangle {
	return vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}

// Plot implements plot.Plotter. A label covers no other, and no point of a line that has labels.
func (l labels) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	var taken []vg.Rectangle
	var points []vg.Point
	var texts []string
	for _, s := range l.panel.Lines {
		for i, label := range s.Labels {
			if !l.panel.X.Holds(s.X[i]) || !l.panel.Y.Holds(s.Y[i]) {
				continue
			}
			at := vg.Point{X: toX(s.X[i]), Y: toY(s.Y[i])}
			if taken = append(taken, box(at, vg.Point{X: markRadius, Y: markRadius})); label != "" {
				points, texts = append(points, at), append(texts, label)
			}
		}
	}
	for i, label := range shorten(l.typesetter, texts, func(s string) string { return s }, c.Size().X/2) {
		half := vg.Point{X: width(label)/2 + 0.5, Y: labelSize * 0.45}
		for _, side := range sides {
			centre := points[i].Add(vg.Point{X: side.X * (half.X + markRadius + 0.1), Y: side.Y * (half.Y + markRadius + 0.1)})
			room := box(centre, half)
			if c.Contains(room.Min) && c.Contains(room.Max) && !slices.ContainsFunc(taken, func(other vg.Rectangle) bool { return overlap(room, other) }) {
				c.FillText(textStyle(labelSize, draw.XCenter, draw.YCenter), centre, label)
				taken = append(taken, room)
				break
			}
		}
	}
}
