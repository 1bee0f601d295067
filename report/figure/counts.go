package figure

import (
	"image/color"
	"math"
	"strconv"

	"specgrid/sim/table"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const rowHeight = vg.Length(15)

// heatMap draws a table.Counts.
type heatMap table.Counts

// height allows for the label of the axis, which is as long as three rows.
func (h heatMap) height() vg.Length { return vg.Length(max(3, len(h.Rows)))*rowHeight + 2.5*lineHeight }

// width estimates the room that the counts and labels need.
func (h heatMap) width() vg.Length {
	const perCharacter = tickSize * 0.56
	label, column := 0, 4
	for _, row := range h.Rows {
		label = max(label, min(len(row.Label), 30))
		column = max(column, len(strconv.Itoa(row.Total)))
	}
	for _, name := range h.Columns {
		column = max(column, min(len(name), 12))
	}
	return vg.Length(label+len(h.Columns)*(column+1))*perCharacter + 2*lineHeight + panelGap
}

// split halves the columns until each part fits a width, or has only a few.
func (h heatMap) split(room vg.Length) []heatMap {
	half := (len(h.Columns) + 1) / 2
	if h.width() <= room || len(h.Columns) <= 4 {
		return []heatMap{h}
	}
	left, right := heatMap{Columns: h.Columns[:half]}, heatMap{Columns: h.Columns[half:]}
	for _, row := range h.Rows {
		left.Rows = append(left.Rows, table.CountRow{Label: row.Label, Counts: row.Counts[:half], Total: row.Total, Framed: row.Framed})
		right.Rows = append(right.Rows, table.CountRow{Label: row.Label, Counts: row.Counts[half:], Total: row.Total, Framed: row.Framed - half})
	}
	return append(left.split(room), right.split(room)...)
}

// addTo adds the heat map to a plot of the given width, with ticks that name its rows and columns.
func (h heatMap) addTo(p *plot.Plot, l typesetter, room vg.Length) {
	p.Add(h)
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, float64(len(h.Columns)), 0, float64(len(h.Rows))
	var columns, rows plot.ConstantTicks
	widest := vg.Length(0)
	for i, label := range shorten(l, h.Rows, func(r table.CountRow) string { return r.Label }, room*0.45) {
		label = l.fit(label, room*0.45)
		rows = append(rows, plot.Tick{Value: float64(len(h.Rows)-i) - 0.5, Label: label})
		widest = max(widest, width(label))
	}
	each := (room - widest - 2*lineHeight) / vg.Length(len(h.Columns))
	for i, name := range shorten(l, h.Columns, func(name string) string { return name }, each) {
		columns = append(columns, plot.Tick{Value: float64(i) + 0.5, Label: l.fit(name, each)})
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = columns, rows
	p.X.Tick.Length, p.Y.Tick.Length = 1, 1
}

// Plot implements plot.Plotter.
func (h heatMap) Plot(c draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&c)
	for i, row := range h.Rows {
		top, bottom := toY(float64(len(h.Rows)-i)), toY(float64(len(h.Rows)-i-1))
		for j, count := range row.Counts {
			left, right := toX(float64(j)), toX(float64(j+1))
			corners := []vg.Point{{X: left, Y: top}, {X: right, Y: top}, {X: right, Y: bottom}, {X: left, Y: bottom}, {X: left, Y: top}}
			style := textStyle(tickSize, draw.XCenter, draw.YCenter)
			if count == 0 {
				style.Color = color.Gray{Y: 0x77}
			} else {
				// The root lets a few errors show.
				depth := math.Sqrt(float64(count) / float64(row.Total))
				c.FillPolygon(color.RGBA{uint8(255 - 247*depth), uint8(255 - 174*depth), uint8(255 - 99*depth), 255}, corners)
				if depth > 0.72 {
					style.Color = color.White
				}
			}
			if j == row.Framed {
				c.StrokeLines(draw.LineStyle{Color: color.Black, Width: 0.6}, corners)
			}
			c.FillText(style, vg.Point{X: (left + right) / 2, Y: (top + bottom) / 2}, strconv.Itoa(count))
		}
	}
}
