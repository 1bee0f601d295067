package fitted

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim/kind/internal/trend"
	"specgrid/sim/table"
)

// addRejections says how often the goodness-of-fit test rejected the fitted model: its size or its power.
func addRejections[T Tally](t *table.Tables, all []*Tallied[T], level float64) {
	sheet := table.NewSheet("tests", "model,n,parameters,criterion,level,count,replicates,rate,ci_low,ci_high,group").Gain("repeated")
	table.AddRows(t, sheet, all, func(c *Tallied[T]) table.Row {
		return t.End(table.Row{}.Cell(c.Cell).Text(c.Criterion).Number(level).Int(c.rejections.Hits, c.Replicates()).
			Number(c.rejections.Share()).Interval(c.rejections.Interval()).Text(c.Group), c.Cell).Bool(c.Repeated)
	})
	l := table.Listing{
		Title: "Rejections by the goodness-of-fit test", Sheet: sheet.Name, Labels: 2, Keys: 3,
		Header: []string{"generator", "criterion", "n", "level", "rejected", "graphs", "rate", "95% interval"},
	}
	var points []trend.Point
	for _, c := range all {
		interval := c.rejections.Interval()
		points = append(points, trend.Point{Cell: c.Cell, Written: c.Written, Panel: c.Criterion, Y: c.rejections.Share(), Bar: interval})
		l.Add(false, l.Label(c.Cell), c.Criterion, strconv.Itoa(c.N), text.Short(level), strconv.Itoa(c.rejections.Hits),
			strconv.Itoa(c.Replicates()), text.Percent(c.rejections.Share()), text.Between(text.Percent(interval.Low), text.Percent(interval.High)))
	}
	t.AddListings(l)
	t.AddFindings(rejectionFindings(all, level)...)
	t.Figures = append(t.Figures, powerCurves(level).Figures(points))
}

// rejectionFindings keeps the test's size apart from its power.
func rejectionFindings[T Tally](all []*Tallied[T], level float64) (findings []string) {
	once := slices.DeleteFunc(slices.Clone(all), func(c *Tallied[T]) bool { return c.Repeated })
	for _, alike := range group.Split(once, func(c *Tallied[T]) bool { return c.Own }) {
		var shares []float64
		for _, c := range alike {
			shares = append(shares, c.rejections.Share())
		}
		which := "is"
		if !alike[0].Own {
			which = "is not"
		}
		findings = append(findings, fmt.Sprintf("Where the generator's model %s a candidate, the goodness-of-fit test at level %s rejects %s of the graphs, in %s under %s.",
			which, text.Short(level), text.Range(shares, text.Percent),
			text.Count(len(group.Distinct(alike, func(c *Tallied[T]) table.Cell { return c.Cell })), "cell"),
			strings.Join(group.Distinct(alike, func(c *Tallied[T]) string { return c.Criterion }), ", ")))
	}
	return findings
}

func powerCurves(level float64) trend.Plot {
	return trend.Plot{
		Stem: "power", Subject: "the share of graphs that the goodness-of-fit test rejects", Detail: "Bars are 95% intervals.",
		Y: "share rejected", Keys: []table.Key{{Label: "level " + text.Short(level), Style: table.Truth}},
		Finish: func(p *table.Panel) {
			p.Y = p.Y.Around([]float64{0, 1}, 0.04)
			p.Lines = append(p.Lines, table.Line{Style: table.Truth, X: []float64{p.X.Low, p.X.High}, Y: []float64{level, level}})
		},
	}
}
