package cohort

import (
	"fmt"
	"math"
	"slices"

	"specgrid/internal/text"
	"specgrid/sim/fit"
	"specgrid/sim/table"
	"specgrid/spectral/graph"
)

// fewestListed features or regions are listed even if none is significant.
const fewestListed = 3

// meanings has each feature's definition, and what raises it in an adjacency matrix.
var meanings = map[string][2]string{
	"second-moment":   {"root mean square eigenvalue", "more or heavier edges"},
	"third-moment":    {"skew of the eigenvalues", "triangles"},
	"fourth-moment":   {"weight of the tails", "hubs and 4-cycles"},
	"mean-absolute":   {"mean size of an eigenvalue", "graph energy"},
	"smallest":        {"least eigenvalue", "lower if nearly bipartite"},
	"second-smallest": {"next to least eigenvalue"},
	"second-largest":  {"next to greatest eigenvalue", "modules"},
	"largest":         {"greatest eigenvalue", "a dense core"},
	"quantile-10":     {"lower edge of the bulk"},
	"quantile-30":     {"lower middle of the bulk"},
	"quantile-70":     {"upper middle of the bulk"},
	"quantile-90":     {"upper edge of the bulk"},
	"zeros":           {"share of zero eigenvalues", "isolated or twin vertices"},
	"asymmetry":       {"greatest plus least eigenvalue", "0 if bipartite"},
	"irregularity":    {"log of greatest less mean degree", "uneven degrees"},
}

func (r *results) meaning(feature int) string {
	words := meanings[fit.FeatureNames[feature]]
	if r.Study.Matrix != graph.Adjacency || words[1] == "" {
		return words[0]
	}
	return words[0] + ": " + words[1]
}

func (r *results) addFeatures(outcomes []*outcome) {
	addSheet := func(s table.Sheet, items []*outcome, write func(o *outcome, f int, e effect, emit func(table.Row))) {
		table.AddSheet(r.t, s, items, func(o *outcome, emit func(table.Row)) error {
			for f, e := range o.features {
				write(o, f, e, emit)
			}
			return nil
		})
	}
	start := func(o *outcome, f int) table.Row { return o.row().Text(fit.FeatureNames[f]) }
	those := func(has func(e effect) bool) []*outcome {
		return slices.DeleteFunc(slices.Clone(outcomes), func(o *outcome) bool { return !has(o.features[0]) })
	}
	addSheet(table.NewSheet("features", testColumns+",feature,effect,direction,p_value").Gain(contrastColumns+",meaning,at"), outcomes,
		func(o *outcome, f int, e effect, emit func(table.Row)) {
			emit(withContrast(r.end(start(o, f).Number(e.size).Text(e.direction).Number(e.p)), e.largest()).Text(r.meaning(f)).Number(e.at.value))
		})
	addSheet(table.NewSheet("contrasts", testColumns+",feature,"+contrastColumns+",residual_sd,at"), those(func(e effect) bool { return e.Contrasts != nil }),
		func(o *outcome, f int, e effect, emit func(table.Row)) {
			for _, c := range e.Contrasts {
				emit(r.end(withContrast(start(o, f), c).Number(e.ResidualSD, e.at.value)))
			}
		})
	addSheet(table.NewSheet("group-means", testColumns+",feature,group,networks,mean,at"), those(func(e effect) bool { return e.Means != nil }),
		func(o *outcome, f int, e effect, emit func(table.Row)) {
			for k, g := range o.design().Groups {
				emit(r.end(start(o, f).Text(g.Name).Int(len(g.Networks)).Number(e.Means[k], e.at.value)))
			}
		})
	var listings []table.Listing
	for _, o := range outcomes {
		count := countSignificant(o.features)
		title, shown := fmt.Sprintf("Features that differ by %s%s", o.Test, o.at), strongestFirst(o.features)[:count]
		if count == 0 {
			title, shown = fmt.Sprintf("No feature differs by %s%s: the nearest", o.Test, o.at), strongestFirst(o.features)[:fewestListed]
		}
		listings = append(listings, r.featureListing(o, title, shown), contrastListing(o, shown))
	}
	r.t.AddListings(listings...)
}

func (r *results) featureListing(o *outcome, title string, shown []int) table.Listing {
	l := table.Listing{
		Title: title, Header: []string{"feature", "meaning", "direction"}, Labels: 3, Keys: 1, Sheet: "features",
		Notes: []string{"The p-values are corrected for the number of features" + r.andSweep() + "."},
	}
	groups := len(o.features[0].Means)
	if groups > mostPaired {
		groups = 0
	}
	for k := range groups {
		l.Header = append(l.Header, o.design().Groups[k].Name+" mean")
	}
	if l.Header = append(l.Header, "effect", "p value"); groups > 0 {
		l.Notes[0] += " The means are adjusted as the test is."
	}
	for _, f := range shown {
		e := o.features[f]
		entries := []string{fit.FeatureNames[f], r.meaning(f), e.direction}
		for _, mean := range e.Means[:groups] {
			// Enough digits to show the groups' differences.
			entries = append(entries, text.RoundedLike(mean, max(slices.Max(e.Means)-slices.Min(e.Means), math.Abs(mean)/1e4), 2))
		}
		size := ""
		if e.Contrasts == nil {
			size = text.RoundedLike(e.size, 1, 3)
		} else if groups > 0 {
			entries[2] = "" // The means show it.
		}
		l.Add(false, append(entries, size, pText(e.p))...)
	}
	l.DropEmptyColumns()
	return l
}

// contrastListing shows every contrast of a small term, and the largest of a large one.
func contrastListing(o *outcome, shown []int) table.Listing {
	const mostContrasts = 3
	l := table.Listing{
		Title: fmt.Sprintf("Effects of %s%s", o.Test, o.at), Header: append([]string{"feature"}, contrastHeader...), Labels: 2, Sheet: "contrasts",
		Notes: []string{contrastNote},
	}
	for _, f := range shown {
		contrasts := o.features[f].Contrasts
		if len(contrasts) > mostContrasts {
			contrasts, l.Notes = append(contrasts[:0:0], o.features[f].largest()), []string{contrastNote + " Only each feature's largest contrast is shown."}
		}
		for k, c := range contrasts {
			l.Add(k == 0 && len(contrasts) > 1, append([]string{fit.FeatureNames[f]}, contrastEntries(c)...)...)
		}
	}
	return l
}
