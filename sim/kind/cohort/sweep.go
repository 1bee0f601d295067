package cohort

import (
	"fmt"

	"specgrid/sim/fit"
	"specgrid/sim/table"
)

// andSweep ends a sentence on what p-values are corrected for.
func (r *results) andSweep() string {
	if len(r.cuts) == 1 {
		return ""
	}
	return ", and for the sweep"
}

func (o *outcome) leadingName() string { return fit.FeatureNames[strongestFirst(o.features)[0]] }

// leadingContrast is the place of the leading feature's largest contrast at the outcome's cut. All cuts show that one.
func (o *outcome) leadingContrast() (place int) {
	e := o.leading[o.at.index]
	for name := e.largest().Name; e.Contrasts[place].Name != name; {
		place++
	}
	return place
}

func (r *results) addSweeps(outcomes []*outcome) {
	if len(r.cuts) == 1 {
		outcomes = nil
	}
	var rows []table.Row
	var listings []table.Listing
	var figures []table.Figure
	for _, o := range outcomes {
		l := table.Listing{
			Title: "Sweep of " + o.String(), Header: append([]string{o.at.option}, statisticHeader...), Labels: 1, Sheet: "sweep",
			Notes: []string{"Each p-value is corrected for the whole sweep, so the least p value is that of the test."},
		}
		for k, at := range r.cuts {
			row := o.sweep[k].statistics(o.row().Text(at.option).Number(at.value)).Text(o.leadingName())
			rows = append(rows, withContrast(row, o.leading[k].Contrasts[o.leadingContrast()]))
			l.Add(false, append([]string{at.label()}, o.sweep[k].entries()...)...)
		}
		listings, figures = append(listings, l), append(figures, r.sweepFigure(o))
	}
	table.AddRows(r.t, table.NewSheet("sweep", testColumns+",swept,at,"+statisticColumns+",feature,"+contrastColumns), rows, r.end)
	r.t.AddListings(listings...)
	r.t.Figures = append(r.t.Figures, figures)
}

func (r *results) sweepFigure(o *outcome) table.Figure {
	shares, effects := table.Line{Style: table.Marked(0)}, table.Line{Style: table.Marked(0)}
	heights, contrast := []float64{0}, o.leadingContrast()
	for k, at := range r.cuts {
		shares.X, shares.Y, shares.Open = append(shares.X, at.value), append(shares.Y, o.sweep[k].RSquared), append(shares.Open, o.sweep[k].p.Combined > level)
		size := o.leading[k].Contrasts[contrast].Standardised
		extend(&effects, size)
		effects.X, effects.Open, heights = shares.X, append(effects.Open, o.leading[k].p > level), append(heights, size.Low, size.High)
	}
	x, y := table.Axis{Label: o.at.option}.Around(shares.X, 0.05), table.Axis{Label: "R²"}.Around(append(shares.Y, 0), 0.08)
	y.Low = 0
	f := r.newFigure("sweep", o.Term)
	f.Caption = fmt.Sprintf("The effect of %s against the %s. Over the whole sweep, p = %s. %s is the feature with the least p-value, "+
		"and its band has pointwise 95%% intervals.", o.Test, o.at.option, pText(o.p.Combined), o.leadingName())
	f.Notices = append(f.Notices, filledNotice)
	f.Panels = []table.Panel{
		{Title: "Share explained by " + o.Term, X: x, Y: y, Lines: []table.Line{shares}},
		{
			Title: o.leadingName() + ", " + o.leading[0].Contrasts[contrast].Name, X: x,
			Y: table.Axis{Label: "effect in residual SDs"}.Around(heights, 0.05), Lines: []table.Line{zeroLine([]float64{x.Low, x.High}), effects},
		},
	}
	return f
}
