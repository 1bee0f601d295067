package cohort

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/internal/moments"
	"specgrid/internal/text"
	"specgrid/sim/table"
	"specgrid/spectral"
)

// grouping divides subjects for the figures: by a term's groups, at its median, or by cluster.
type grouping struct {
	term   string
	groups []*subgroup
	x      []float64
}

type subgroup struct {
	name    string
	members []int
	// density has the members' densities at each x.
	density []moments.Running
}

func newGrouping(term string, names []string, members []int, groupOf func(k int) int) *grouping {
	g := &grouping{term: term}
	for _, name := range names {
		g.groups = append(g.groups, &subgroup{name: name})
	}
	for k, i := range members {
		g.groups[groupOf(k)].members = append(g.groups[groupOf(k)].members, i)
	}
	return g
}

func (r *results) groupings(l *layout) (all []*grouping) {
	for _, m := range r.terms() {
		term := m.model.Term
		if term.Levels != nil {
			all = append(all, newGrouping(m.Term, term.Levels, m.members, func(k int) int { return int(term.Values[k]) }))
			continue
		}
		sorted := slices.Sorted(slices.Values(term.Values))
		cut := sorted[min((len(sorted)-1)/2, slices.Index(sorted, slices.Max(sorted))-1)]
		all = append(all, newGrouping(m.Term, []string{"up to " + text.Short(cut), "above " + text.Short(cut)}, m.members, func(k int) int {
			if term.Values[k] > cut {
				return 1
			}
			return 0
		}))
	}
	if all == nil && l != nil {
		var names []string
		for number := range int(slices.Max(l.clusters)) + 1 {
			names = append(names, "cluster "+strconv.Itoa(number+1))
		}
		all = append(all, newGrouping("", names, r.Subjects.Complete(), func(k int) int { return int(l.clusters[k]) }))
	}
	return all
}

// bulk returns points across the range that holds most of most spectra.
func bulk(scaled [][]float64) []float64 {
	const points = 300
	var lows, highs []float64
	for _, spectrum := range scaled {
		margin := 3 * spectral.Bandwidth(spectrum)
		lows, highs = append(lows, spectral.Quantile(spectrum, 0.04)-margin), append(highs, spectral.Quantile(spectrum, 0.96)+margin)
	}
	slices.Sort(lows)
	slices.Sort(highs)
	return floats.Span(make([]float64, points), spectral.Quantile(lows, 0.1), spectral.Quantile(highs, 0.9))
}

func (g *grouping) average(scaled [][]float64, x []float64) {
	var density spectral.Density
	g.x = x
	for _, s := range g.groups {
		s.density = make([]moments.Running, len(x))
		for _, i := range s.members {
			density.Smooth(scaled[i], nil, spectral.Bandwidth(scaled[i]))
			for k := range x {
				s.density[k].Add(density.At(x[k]))
			}
		}
	}
}

// curve returns a group's mean density, less that of base if that is not nil, with pointwise 95% intervals.
func (g *grouping) curve(s, base *subgroup) table.Line {
	line, count, quantile := table.Line{X: g.x}, len(s.members), math.NaN()
	if base != nil {
		count = min(count, len(base.members))
	}
	if count > 1 {
		quantile = distuv.StudentsT{Sigma: 1, Nu: float64(count - 1)}.Quantile(0.975)
	}
	for k, d := range s.density {
		mean, variance := d.Mean, d.Variance()/d.Count
		if base != nil {
			mean, variance = mean-base.density[k].Mean, variance+base.density[k].Variance()/base.density[k].Count
		}
		margin := quantile * math.Sqrt(variance)
		line.Y, line.Band = append(line.Y, mean), append(line.Band, table.Interval{Low: mean - margin, High: mean + margin})
	}
	return line
}

// addGroups takes a nil layout until it is stored.
func (r *results) addGroups(l *layout) {
	var groupings []*grouping
	var figures []table.Figure
	if r.sample != nil {
		groupings = r.groupings(l)
		x := bulk(r.sample.Scaled)
		for _, g := range groupings {
			g.average(r.sample.Scaled, x)
			figures = append(figures, r.figure(g, l))
		}
	}
	r.t.Figures = append(r.t.Figures, figures)
	sheet := table.NewSheet("group-densities", "term,group,subjects,x,density,ci_low,ci_high")
	sheet.Long = true
	table.AddSheet(r.t, sheet, groupings, func(g *grouping, emit func(table.Row)) error {
		for _, s := range g.groups {
			line := g.curve(s, nil)
			for k, x := range line.X {
				emit(r.end(table.Row{}.Text(g.term, s.name).Int(len(s.members)).Number(x, line.Y[k]).Interval(line.Band[k])))
			}
		}
		return nil
	})
}

func (r *results) figure(g *grouping, l *layout) table.Figure {
	by := "cluster"
	if g.term != "" {
		by = g.term
	}
	f := table.Figure{
		Name: table.FigureName("cohort", g.term), Columns: 2, Notices: []string{table.BulkOnly},
		Caption: fmt.Sprintf("The cohort by %s. Bands are pointwise 95%% intervals, without covariates or pairing. "+
			"The map is the classical scaling of the roots of the l1-cdf distances.", by),
		Panels: []table.Panel{g.densityPanel("Mean density by "+by, nil), g.densityPanel("Difference from "+g.groups[0].name, g.groups[0])},
	}
	for i, s := range g.groups {
		f.Legend = append(f.Legend, table.Key{Label: fmt.Sprintf("%s (%d)", s.name, len(s.members)), Style: table.Marked(i)})
	}
	if l != nil {
		f.Panels = append(f.Panels, g.mapPanel(l), g.treePanel(l))
	}
	if r.approximate {
		f.Notices = append(f.Notices, table.Approximate)
	}
	return f
}
