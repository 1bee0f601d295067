package estimates

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim/kind/internal/trend"
	"specgrid/sim/table"
)

// track is the estimates of one parameter of one generator, by ascending n.
type track struct {
	title string
	rows  []Summary
}

// tracks splits the summaries of one model by how their generators are written, so that a formula keeps its cells together.
func tracks(summaries []Summary) (all []track) {
	var rows []Summary
	for _, s := range summaries {
		for _, s.Parameters = range s.Written {
			rows = append(rows, s)
		}
	}
	for _, part := range group.Split(rows, func(s Summary) [2]string { return [2]string{s.Parameters, s.Parameter} }) {
		slices.SortStableFunc(part, func(a, b Summary) int { return cmp.Compare(a.N, b.N) })
		all = append(all, track{part[0].Title(), part})
	}
	return all
}

func (t track) sizeAxis() table.Axis {
	return trend.SizeAxis(group.Distinct(t.rows, func(s Summary) float64 { return float64(s.N) }))
}

// points makes a line for each criterion.
func (t track) points(criteria []string, value func(Summary) (float64, table.Interval)) (all []table.Line, span []float64) {
	for i, criterion := range criteria {
		s := table.Line{Style: table.Marked(i), Shift: float64(2*i+1-len(criteria)) * 1.3}
		for _, row := range t.rows {
			if row.Criterion == criterion {
				y, bar := value(row)
				s.X, s.Y = append(s.X, float64(row.N)), append(s.Y, y)
				s.Bars, s.Open = append(s.Bars, bar), append(s.Open, row.Approximate)
				span = append(span, y, bar.Low, bar.High)
			}
		}
		all = append(all, s)
	}
	return all, span
}

// byModel makes a figure for each model, with the panels that build returns for its tracks.
func byModel(summaries []Summary, stem, caption string, ofTruth []table.Key, build func(track, []string) (table.Panel, bool)) []table.Figure {
	criteria := group.Distinct(summaries, func(s Summary) string { return s.Criterion })
	var figures []table.Figure
	for _, rows := range group.Split(summaries, func(s Summary) string { return s.Model }) {
		f := table.Figure{Name: table.FigureName(stem, rows[0].Model), Caption: "Model " + rows[0].Model + ": " + caption}
		for i, criterion := range criteria {
			if slices.ContainsFunc(rows, func(s Summary) bool { return s.Criterion == criterion }) {
				f.Legend = append(f.Legend, table.Key{Label: criterion, Style: table.Marked(i)})
			}
		}
		if slices.ContainsFunc(rows, func(s Summary) bool { return !math.IsNaN(s.Truth) }) {
			f.Legend = append(f.Legend, ofTruth...)
		}
		if slices.ContainsFunc(rows, func(s Summary) bool { return s.Approximate }) {
			open := table.Style{Colour: table.Black, Radius: table.Marked(0).Radius, Hollow: true}
			f.Legend = append(f.Legend, table.Key{Label: "open marks: approximate (Lanczos)", Style: open})
		}
		for _, t := range tracks(rows) {
			if p, ok := build(t, criteria); ok {
				f.Panels = append(f.Panels, p)
			}
		}
		figures = append(figures, f)
	}
	return figures
}

// meanFigures draws the mean estimate against n, with its interval and the truth.
func meanFigures(summaries []Summary) []table.Figure {
	const caption = "the mean estimate against the number of vertices. Bars are 95% intervals for the mean."
	return byModel(summaries, "estimates", caption, []table.Key{{Label: "true value", Style: table.Truth}}, func(t track, criteria []string) (table.Panel, bool) {
		x := t.sizeAxis()
		truth := table.Line{Style: table.Truth}
		for _, row := range t.rows {
			truth.X, truth.Y = append(truth.X, float64(row.N)), append(truth.Y, row.Truth)
		}
		if slices.Min(truth.Y) == slices.Max(truth.Y) {
			truth.X, truth.Y = []float64{x.Low, x.High}, []float64{truth.Y[0], truth.Y[0]}
		}
		points, span := t.points(criteria, func(s Summary) (float64, table.Interval) { return s.mean, s.interval })
		y := table.Axis{Label: "estimate of " + t.rows[0].Parameter}.Around(append(span, truth.Y...), 0.08)
		return table.Panel{Title: t.title, X: x, Y: y, Lines: append([]table.Line{truth}, points...)}, true
	})
}

var misspecified = trend.Plot{
	Stem: "misspecified", Subject: "the mean estimate of another model's parameter", Detail: "Bars are 95% intervals for the mean.",
	Y: "mean estimate", OnlyParameters: true,
}

// misspecifiedFigures draws the estimates that have no truth against the generator's own parameters.
func misspecifiedFigures(summaries []Summary) []table.Figure {
	var points []trend.Point
	for _, s := range summaries {
		if s.Group = ""; math.IsNaN(s.Truth) {
			points = append(points, trend.Point{Cell: s.Cell, Written: s.Written, Panel: s.Parameter + ", " + s.Criterion, Y: s.mean, Bar: s.interval})
		}
	}
	return misspecified.Figures(points)
}

// errorFigures draws the RMSE against n on log axes, with the fitted rate. It leaves out generators with a single n.
func errorFigures(summaries []Summary) []table.Figure {
	const caption = "the root mean squared error against the number of vertices, with 95% intervals. " +
		"Lines are least-squares fits, so the RMSE varies as n to the power of the slope. An RMSE below a millionth of the true value is not shown."
	return byModel(summaries, "rmse", caption, nil, func(t track, criteria []string) (table.Panel, bool) {
		points, span := t.points(criteria, func(s Summary) (float64, table.Interval) {
			// What is left at this size is the tolerance of the search, which has no rate.
			if s.rmse < 1e-6*math.Abs(s.Truth) {
				return 0, table.Interval{Low: math.NaN()}
			}
			// The interval is for the logarithm, so that it stays above zero.
			factor := math.Exp(1.96 * s.rmseSE / s.rmse)
			return s.rmse, table.Interval{Low: s.rmse / factor, High: s.rmse * factor}
		})
		p := table.Panel{Title: t.title, X: t.sizeAxis(), Keys: []table.Key{{Label: "slope"}}}
		for _, s := range points {
			fitted, slope, ok := powerLaw(s)
			if s.Width = 0; ok {
				p.Lines = append(p.Lines, fitted)
				span = append(span, fitted.Y...)
				p.Keys = append(p.Keys, table.Key{Label: text.Signed(slope, 2), Style: s.Style})
			}
			p.Lines = append(p.Lines, s)
		}
		p.Y = table.Axis{Label: "RMSE of " + t.rows[0].Parameter, Log: true}.Around(span, 0.08)
		return p, len(p.Keys) > 1
	})
}

// powerLaw fits a straight line to the logarithms of the positive points of s.
func powerLaw(s table.Line) (fitted table.Line, slope float64, ok bool) {
	var x, y []float64
	for i := range s.X {
		if s.Y[i] > table.Tiny {
			x, y = append(x, math.Log(s.X[i])), append(y, math.Log(s.Y[i]))
		}
	}
	if len(x) < 2 || x[0] == x[len(x)-1] {
		return table.Line{}, 0, false
	}
	intercept, slope := stat.LinearRegression(x, y, nil, false)
	fitted = table.Line{Style: s.Style, Shift: s.Shift}
	fitted.Radius = 0
	for _, end := range []float64{x[0], x[len(x)-1]} {
		fitted.X, fitted.Y = append(fitted.X, math.Exp(end)), append(fitted.Y, math.Exp(intercept+slope*end))
	}
	return fitted, slope, true
}
