// Package trend draws the results of generated cells against n, and against each parameter that varies.
package trend

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/group"
	"specgrid/sim"
	"specgrid/sim/table"
)

// Size is the name of the axis of n. No parameter has it.
const Size = "n"

// mostLines is how many lines a report's colours tell apart.
const mostLines = 6

// Point is one result of a cell.
type Point struct {
	table.Cell
	// Written is Plan.Written. A formula keeps its cells on one line against n.
	Written []string
	Panel   string
	Y       float64
	Bar     table.Interval
}

// Plot makes a figure for each model and axis, with a line for each choice of all else.
type Plot struct {
	// Stem starts the figures' names. Subject and Detail are the start and the end of their captions.
	Stem, Subject, Detail string
	// Y names the vertical axes, and Finish, if set, may change each panel.
	Y      string
	Finish func(*table.Panel)
	// Keys follow those of the lines.
	Keys []table.Key
	// OnlyParameters leaves out the figures against n.
	OnlyParameters bool
}

func (plot Plot) name(model, axis string) string { return table.FigureName(plot.Stem, model+" "+axis) }

// Reserve adds to a plan the names that the figures can have.
func (plot Plot) Reserve(p *sim.Plan) {
	for _, cells := range group.Split(p.SeriesOf, func(s *sim.Series) string { return s.Model }) {
		if m := cells[0].Source.Model; m != nil {
			p.Figures = append(p.Figures, plot.name(m.Name, Size))
			for _, parameter := range m.Parameters {
				p.Figures = append(p.Figures, plot.name(m.Name, parameter.Name))
			}
		}
	}
}

// placed is a point on one line.
type placed struct {
	*Point
	line string
	x    float64
}

// Figures leaves out an axis along which no line has two points.
func (plot Plot) Figures(points []Point) (figures []table.Figure) {
	for _, ofModel := range group.Split(points, func(p Point) string { return p.Model }) {
		var axes []string
		for word := range strings.FieldsSeq(ofModel[0].Parameters) {
			name, _, _ := strings.Cut(word, "=")
			axes = append(axes, name)
		}
		if !plot.OnlyParameters {
			axes = append(axes, Size)
		}
		for _, axis := range axes {
			lines := group.Split(place(ofModel, axis), func(p placed) string { return p.line })
			if !slices.ContainsFunc(lines, func(line []placed) bool { return len(group.Distinct(line, func(p placed) float64 { return p.x })) > 1 }) {
				continue
			}
			for some := range slices.Chunk(lines, mostLines) {
				figures = append(figures, plot.figure(axis, some))
			}
		}
	}
	return figures
}

// place puts each point on its lines. A parameter of several numbers is no axis.
func place(points []Point, axis string) (all []placed) {
	for i := range points {
		p := &points[i]
		values, x, err := strings.Fields(p.Parameters), float64(p.N), error(nil)
		isAxis := func(word string) bool { return strings.HasPrefix(word, axis+"=") }
		if at := slices.IndexFunc(values, isAxis); at >= 0 {
			x, err = strconv.ParseFloat(values[at][len(axis)+1:], 64)
		} else if axis != Size {
			continue
		}
		if err != nil {
			continue
		}
		for _, line := range group.Distinct(p.Written, func(written string) string {
			words := slices.DeleteFunc(strings.Fields(written), isAxis)
			if axis != Size {
				words = append(words, "n="+strconv.Itoa(p.N))
			}
			return strings.TrimSuffix(table.Cell{Model: p.Model, Parameters: strings.Join(words, " ")}.Title()+", "+p.Group, ", ")
		}) {
			all = append(all, placed{p, line, x})
		}
	}
	return all
}

func (plot Plot) figure(axis string, lines [][]placed) table.Figure {
	model := lines[0][0].Model
	f := table.Figure{Name: plot.name(model, axis), Caption: "Model " + model + ": " + plot.Subject + " against " + axis + ". " + plot.Detail}
	for i, line := range lines {
		f.Legend = append(f.Legend, table.Key{Label: line[0].line, Style: table.Marked(i)})
	}
	for _, points := range group.Split(slices.Concat(lines...), func(p placed) string { return p.Panel }) {
		panel := table.Panel{Title: points[0].Panel}
		var xs, ys []float64
		slices.SortStableFunc(points, func(a, b placed) int { return cmp.Compare(a.x, b.x) })
		for _, key := range f.Legend {
			line := table.Line{Style: key.Style}
			for _, p := range points {
				if p.line != key.Label {
					continue
				}
				line.X, line.Y, line.Bars, line.Open = append(line.X, p.x), append(line.Y, p.Y), append(line.Bars, p.Bar), append(line.Open, p.Approximate)
				xs, ys = append(xs, p.x), append(ys, p.Y, p.Bar.Low, p.Bar.High)
				if p.Approximate {
					f.Notices = []string{table.Approximate + " Open marks show where."}
				}
			}
			panel.Lines = append(panel.Lines, line)
		}
		if panel.X, panel.Y = Axis(axis, xs), (table.Axis{Label: plot.Y}).Around(ys, 0.08); axis == Size {
			panel.X = SizeAxis(xs)
		}
		if plot.Finish != nil {
			plot.Finish(&panel)
		}
		f.Panels = append(f.Panels, panel)
	}
	f.Legend = append(f.Legend, plot.Keys...)
	return f
}

// Axis spans values, on a log scale if they are positive and most would otherwise crowd into its first fifth.
func Axis(label string, values []float64) table.Axis {
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(values)), math.IsNaN)
	crowded := len(sorted) > 2 && sorted[0] > table.Tiny && sorted[len(sorted)-1] > 5*sorted[len(sorted)/2]
	return table.Axis{Label: label, Log: crowded}.Around(values, 0.08)
}

// SizeAxis has a tick at each of the sizes.
func SizeAxis(sizes []float64) table.Axis {
	ticks := slices.Compact(slices.Sorted(slices.Values(sizes)))
	return table.Axis{Label: "vertices, n", Log: true, Ticks: ticks}.Around(ticks, 0.08)
}
