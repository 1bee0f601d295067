package cohort

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/internal/group"
	"specgrid/internal/moments"
	"specgrid/internal/text"
	"specgrid/sim/subjects"
	"specgrid/sim/table"
	"specgrid/spectral"
	"specgrid/spectral/wild"
)

// grouping divides networks for the figures: by a term's groups, at its median, or by cluster.
type grouping struct {
	Test
	members []int
	// Each group holds places in members.
	groups []wild.Group
	// design is the test's, at the middle cut. Clusters have none.
	design *wild.Design
	// split says that a number was split at its median.
	split bool
	// means has a curve for each group, and differences one for each contrast, which contrasts names.
	means, differences []table.Line
	contrasts          []string
}

// name says what the networks are divided by.
func (g *grouping) name() string { return cmp.Or(g.Term, "cluster") }

// adjusted says whether the test takes anything out of the networks.
func (g *grouping) adjusted() bool {
	return g.design != nil && (len(g.Adjust) > 0 || g.Within != "" || g.design.WithinSubjects)
}

// adjustment names what an adjusted test takes out.
func (g *grouping) adjustment() string {
	names := slices.Clone(g.Adjust)
	if g.design.WithinSubjects {
		names = append(names, "subject")
	} else if g.Within != "" {
		names = append(names, g.Within)
	}
	return "adjusted for " + strings.Join(names, ", ")
}

func groupsOf(v wild.Variable) []wild.Group {
	groups := make([]wild.Group, len(v.Levels))
	for level, name := range v.Levels {
		groups[level].Name = name
	}
	for k, level := range v.Values {
		groups[int(level)].Networks = append(groups[int(level)].Networks, k)
	}
	return groups
}

func splitAtMedian(v wild.Variable) wild.Variable {
	sorted := slices.Sorted(slices.Values(v.Values))
	median := sorted[min((len(sorted)-1)/2, slices.Index(sorted, slices.Max(sorted))-1)]
	halves := wild.Variable{Levels: []string{"up to " + text.Short(median), "above " + text.Short(median)}, Values: make([]float64, len(sorted))}
	for k, value := range v.Values {
		if value > median {
			halves.Values[k] = 1
		}
	}
	return halves
}

// groupings returns one for each test, or else that by cluster.
func (r *results) groupings(a *atlas) (all []*grouping) {
	for _, m := range r.comparisons {
		t := m.tests[r.middle().index]
		g := &grouping{Test: m.Test, members: m.members, design: t.design}
		switch term := t.model.Term[0]; {
		case t.design == nil && slices.ContainsFunc(all, func(other *grouping) bool { return subjects.SameName(other.Term, m.Term) }):
			continue // Without a design nothing is adjusted, so the figure would be the same.
		case t.design != nil && t.design.Groups != nil:
			g.groups = t.design.Groups
		case term.Levels != nil:
			g.groups = groupsOf(term)
		default:
			g.groups, g.split = groupsOf(splitAtMedian(term)), true
		}
		all = append(all, g)
	}
	if all == nil && a != nil {
		clusters := wild.Variable{Values: a.clusters}
		for number := range a.clusterCount() {
			clusters.Levels = append(clusters.Levels, "cluster "+strconv.Itoa(number+1))
		}
		all = append(all, &grouping{members: r.Subjects.Complete(), groups: groupsOf(clusters)})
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

// densities returns, for each x, the density of each spectrum.
func densities(scaled [][]float64, x []float64) [][]float64 {
	all := make([][]float64, len(x))
	for k := range all {
		all[k] = make([]float64, len(scaled))
	}
	var density spectral.Density
	for i, spectrum := range scaled {
		density.Smooth(spectrum, nil, spectral.Bandwidth(spectrum))
		for k := range x {
			all[k][i] = density.At(x[k])
		}
	}
	return all
}

// subjectsIn returns the places in the grouping's members of each subject's networks in a group.
func (r *results) subjectsIn(g *grouping, of wild.Group) [][]int {
	return group.Split(of.Networks, func(k int) string { return r.owners[g.members[k]] })
}

// average sets the curves. A subject counts once in a group's mean, and differences are those of the tested model.
func (r *results) average(g *grouping, x []float64, densities [][]float64) {
	var inGroup [][][]int
	for _, some := range g.groups {
		inGroup, g.means = append(inGroup, r.subjectsIn(g, some)), append(g.means, table.Line{X: x})
	}
	for _, all := range densities {
		y := pick(all, g.members)
		var contrasts []wild.Contrast
		if g.design != nil {
			contrasts = regress(g.design, y).Contrasts
		}
		if g.adjusted() {
			y = g.design.Adjusted(y)
		}
		running := make([]moments.Running, len(g.groups))
		for k := range running {
			s := &running[k]
			for _, networks := range inGroup[k] {
				var sum float64
				for _, i := range networks {
					sum += y[i]
				}
				s.Add(sum / float64(len(networks)))
			}
			extend(&g.means[k], withLimits(s.Mean, s.Variance()/s.Count, s.Count))
			if base := running[0]; g.design == nil && k > 0 {
				contrasts = append(contrasts, wild.Contrast{Raw: withLimits(s.Mean-base.Mean, s.Variance()/s.Count+base.Variance()/base.Count, min(s.Count, base.Count))})
			}
		}
		for k, c := range contrasts {
			if k == len(g.differences) {
				g.differences, g.contrasts = append(g.differences, table.Line{X: x}), append(g.contrasts, c.Name)
			}
			extend(&g.differences[k], c.Raw)
		}
	}
}

// withLimits returns the 95% t interval of a mean of count values.
func withLimits(mean, variance, count float64) wild.Interval {
	margin := none
	if count > 1 {
		margin = distuv.StudentsT{Sigma: 1, Nu: count - 1}.Quantile(0.975) * math.Sqrt(variance)
	}
	return wild.Interval{Estimate: mean, Low: mean - margin, High: mean + margin}
}

func extend(line *table.Line, point wild.Interval) {
	line.Y, line.Band = append(line.Y, point.Estimate), append(line.Band, table.Interval{Low: point.Low, High: point.High})
}

// addGroups takes a nil atlas until it is stored.
func (r *results) addGroups(groupings []*grouping, a *atlas) {
	var figures []table.Figure
	if r.sample == nil {
		groupings = nil
	} else if groupings != nil {
		x := bulk(r.sample.Scaled)
		all := densities(r.sample.Scaled, x)
		for _, g := range groupings {
			r.average(g, x, all)
			figures = append(figures, r.groupFigure(g, a))
		}
	}
	r.t.Figures = append(r.t.Figures, figures)
	sheet := table.NewSheet("group-densities", "term,group,subjects,x,density,ci_low,ci_high").Gain("adjust,within,networks")
	sheet.Long = true
	table.AddSheet(r.t, sheet, groupings, func(g *grouping, emit func(table.Row)) error {
		for place, some := range g.groups {
			line, count := g.means[place], len(r.subjectsIn(g, some))
			for k, x := range line.X {
				row := table.Row{}.Text(g.Term, some.Name).Int(count).Number(x, line.Y[k]).Interval(line.Band[k])
				emit(append(r.end(row), g.row()[1:]...).Int(len(some.Networks)))
			}
		}
		return nil
	})
}
