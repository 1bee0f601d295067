package cohort

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/table"
	"specgrid/spectral/wild"
)

// mostNumbered is the most networks that get a map with their numbers, as a page lists no more.
const mostNumbered = 1000

func (c *cohort) planOutliers() {
	n := len(c.Study.Cells)
	c.outliers = c.add(derived{
		result: "outliers", label: "outliers", inputs: c.middle().spectra, count: 1, width: n, numbers: 50 * pairsAmong(n),
		analyse: func(l *loaded) sim.Analysis {
			return func(sim.Draw) ([]float64, error) {
				ratios := make([]float64, n)
				for _, o := range wild.Outliers(l.sample().Distances()) {
					ratios[o.Network] = min(o.Ratio, math.MaxFloat64)
				}
				return ratios, nil
			}
		},
	})
}

// atlas is the layout, with what a reader needs to find a network in it.
type atlas struct {
	*layout
	// ratios has each outlier's wild.Outlier.Ratio, and outlierNames its label. The other networks have zeros.
	ratios       []float64
	outlierNames []string
}

func (l *layout) clusterCount() int { return int(slices.Max(l.clusters)) + 1 }

// atlas returns nil until it is stored.
func (r *results) atlas() *atlas {
	values, ratios := r.whole(r.layout), make([]float64, len(r.Study.Cells))
	if r.outliers != nil {
		ratios = r.whole(r.outliers)
	}
	if values == nil || ratios == nil {
		return nil
	}
	a := &atlas{r.layoutOf(values), ratios, make([]string, len(ratios))}
	for i, ratio := range ratios {
		if ratio > 0 {
			a.outlierNames[i] = path.Base(r.Study.Cells[i].Network.Name)
		}
	}
	return a
}

func (r *results) addOutliers(a *atlas) {
	if a == nil {
		return
	}
	outliers := slices.DeleteFunc(r.Subjects.Complete(), func(i int) bool { return a.ratios[i] == 0 })
	slices.SortStableFunc(outliers, func(i, j int) int { return cmp.Compare(a.ratios[j], a.ratios[i]) })
	var names []string
	for _, i := range outliers {
		names = append(names, fmt.Sprintf("%s (%s times the usual distance)", r.Study.Cells[i].Network.Name, text.Rounded(a.ratios[i], 2)))
	}
	if names == nil {
		return
	}
	sentence := fmt.Sprintf("Far from all other networks%s: %s. Check for a mistake, such as another unit.", r.middle(), text.Some(names))
	if r.comparisons != nil {
		sentence += " An outlier stays in the p value, where it can hide a difference."
	}
	r.t.AddFindings(sentence)
	r.t.Notes = append(r.t.Notes, sentence)
}

// byTerm returns the first grouping of each term.
func byTerm(groupings []*grouping) (first []*grouping) {
	for _, alike := range group.Split(groupings, func(g *grouping) string { return g.Term }) {
		if alike[0].Term != "" {
			first = append(first, alike[0])
		}
	}
	return first
}

// groupNames returns the group of each of the cohort's networks. Those that the test leaves out have none.
func (r *results) groupNames(g *grouping) []string {
	names := make([]string, len(r.Study.Cells))
	for _, some := range g.groups {
		for _, i := range pick(g.members, some.Networks) {
			names[i] = some.Name
		}
	}
	return names
}

// addPositions takes a nil atlas until it is stored.
func (r *results) addPositions(groupings []*grouping, a *atlas) {
	var members []int
	terms, groups := byTerm(groupings), make([]string, len(r.Study.Cells))
	if terms != nil {
		groups = r.groupNames(terms[0])
	}
	if a != nil {
		members = r.Subjects.Complete()
		r.t.Appendix = append(r.t.Appendix, r.positionListing(terms, a))
		r.t.Figures = append(r.t.Figures, r.numberedMaps(groupings, a))
	}
	sheet := table.NewSheet("positions", "network,subject,x,y,cluster,silhouette,vertices,edges").Gain("belongs_to,group,outlier")
	table.AddRows(r.t, sheet, members, func(i int) table.Row {
		cell := r.middle().cells[i]
		row := table.Row{}.Text(cell.Network.Name, r.Subjects.IDs[i]).Number(a.x[i], a.y[i]).Int(int(a.clusters[i]) + 1).Number(a.silhouettes[i])
		return r.t.End(row.Int(cell.N, cell.Network.Edges), r.Row(i)).Text(r.owners[i], groups[i]).Bool(a.ratios[i] > 0)
	})
}

func (r *results) positionListing(terms []*grouping, a *atlas) table.Listing {
	const mostTerms = 3
	l := table.Listing{Title: "The networks on the map" + r.middle().String(), Header: []string{"no.", "network", "subject"}, Keys: 1, Sheet: "positions"}
	var groups [][]string
	for _, g := range terms[:min(len(terms), mostTerms)] {
		l.Header, groups = append(l.Header, g.Term), append(groups, r.groupNames(g))
	}
	l.Labels = len(l.Header)
	l.Header = append(l.Header, "cluster", "first axis", "second axis", "outlier")
	span := slices.Max(a.y) - slices.Min(a.y)
	folder, _ := path.Split(r.Study.Cells[0].Network.Name)
	if slices.ContainsFunc(r.Study.Cells, func(c design.Cell) bool { return !strings.HasPrefix(c.Network.Name, folder) }) {
		folder = ""
	}
	for i, cell := range r.Study.Cells {
		entries := []string{strconv.Itoa(i + 1), cell.Network.Name[len(folder):], ""}
		if r.owners[i] != cell.Network.Name {
			entries[2] = r.owners[i]
		}
		for _, names := range groups {
			entries = append(entries, names[i])
		}
		outlier := ""
		if a.ratios[i] > 0 {
			outlier = "yes"
		}
		l.Add(false, append(entries, strconv.Itoa(int(a.clusters[i])+1), text.RoundedLike(a.x[i], span, 3), text.RoundedLike(a.y[i], span, 3), outlier)...)
	}
	l.DropEmptyColumns()
	return l
}

func (r *results) numberedMaps(groupings []*grouping, a *atlas) (figures []table.Figure) {
	if len(a.x) > mostNumbered {
		return nil
	}
	labels := make([]string, len(a.x))
	for i := range labels {
		if labels[i] = strconv.Itoa(i + 1); a.ratios[i] > 0 {
			labels[i] += " " + a.outlierNames[i]
		}
	}
	for _, g := range groupings {
		f := r.figure("map", g)
		f.Caption = "The map by " + g.name() + `. The numbers are those of the table "The networks on the map", ` +
			"whose positions, which are not adjusted, identify any point that has no room for its number."
		if f.Tall, f.Panels = true, []table.Panel{g.mapPanel(a, false, labels)}; g.adjusted() {
			f.Panels = append(f.Panels, g.mapPanel(a, true, labels))
		}
		figures = append(figures, f)
	}
	return figures
}
