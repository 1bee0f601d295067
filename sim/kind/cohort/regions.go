package cohort

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"specgrid/internal/text"
	"specgrid/sim"
	"specgrid/sim/table"
	"specgrid/spectral/regions"
	"specgrid/spectral/wild"
)

const (
	perRegion = len(regions.Names)
	// The most regions in a listing, and in a figure.
	mostListed, mostDrawn = 20, 1000

	filledNotice = "Filled marks have a corrected p-value of at most 0.05."
)

// addRegionFeatures takes the series of a network's spectrum, and adds that of its vertices' features.
func (c *cohort) addRegionFeatures(s sim.Series) *sim.Series {
	s.Label, s.Identity = s.Label+" regions", sim.Identity{Result: "region features", N: s.N, Network: s.Identity.Network}
	s.Source.NoSpectrum, s.Source.Approximate, s.Width, s.Valid = true, false, perRegion*s.N, nil
	s.Cost = func(n, edges float64) (seconds, bytes float64) {
		paths := 4 * edges * edges / n
		return min(2e-10*n*n*n, 5e-9*paths), 40*edges + min(8*n*n, 256*paths/n)
	}
	s.Analyse = func(*sim.Task) sim.Analysis {
		return func(d sim.Draw) ([]float64, error) { return regions.Features(d.Graph), nil }
	}
	return c.AddTogether([]*sim.Series{&s})[0]
}

// byRegion takes the features of each member's vertices, and returns each feature of each region for the members.
func (c *cohort) byRegion(members []int, networks [][]float64) [][]float64 {
	features := make([][]float64, perRegion*len(c.Subjects.Regions.Names))
	for f := range features {
		features[f] = make([]float64, len(members))
	}
	for k, i := range members {
		for v, region := range c.Subjects.Regions.Of(i) {
			for f := range perRegion {
				features[perRegion*int(region)+f][k] = networks[k][perRegion*v+f]
			}
		}
	}
	return features
}

func (c *cohort) addRegionTests(m *comparison) {
	matched := c.Subjects.Regions
	count, places := perRegion*len(matched.Names), digest([]any{len(matched.Names), matched.Orders, pick(matched.OrderOf, m.members)})
	for k, at := range c.cuts {
		t := &m.tests[k]
		t.regions = c.addBootstrap(derived{
			label: m.String() + at.String() + " in the regions", inputs: pick(at.regions, m.members), settings: []any{t.model, places},
			numbers: float64(count) * t.featureNumbers(),
		}, t.design, m.draws, count, func(l *loaded) *wild.Test { return wild.NewTest(t.design, nil, c.byRegion(m.members, l.networks())) })
	}
}

// regionEffects returns each feature of each region at the cut where its statistic is largest, or nil until all are stored.
func (r *results) regionEffects(m *comparison) []effect {
	sweep := r.readBootstraps(m, func(t cutTest) bootstrap { return t.regions })
	if sweep == nil {
		return nil
	}
	effects := make([]effect, len(sweep[0].Features))
	for k, at := range r.cuts {
		networks := r.each(pick(at.regions, m.members))
		if networks == nil {
			return nil
		}
		for f, y := range r.byRegion(m.members, networks) {
			if k == 0 || sweep[k].Features[f] > effects[f].statistic {
				effects[f] = m.newEffect(at, sweep[k], f, y)
			}
		}
	}
	return effects
}

// regionOutcome is a test at each region.
type regionOutcome struct {
	Test
	names   []string
	effects []effect
	// strongest has the place in effects of each region's strongest feature, the strongest region first.
	strongest []int
	// differing counts the regions that are significant.
	differing int
}

func (o regionOutcome) name(place int) string { return o.names[place/perRegion] }

func (r *results) addRegions() {
	for _, at := range r.cuts {
		r.each(at.regions) // A partial run counts them too.
	}
	var outcomes []regionOutcome
	var listings []table.Listing
	var figures []table.Figure
	for k := 0; r.Regions && k < len(r.comparisons); k++ {
		o := regionOutcome{Test: r.comparisons[k].Test, names: r.Subjects.Regions.Names, effects: r.regionEffects(r.comparisons[k])}
		if o.effects == nil {
			continue
		}
		seen := make([]bool, len(o.names))
		for _, place := range strongestFirst(o.effects) {
			if !seen[place/perRegion] {
				seen[place/perRegion], o.strongest = true, append(o.strongest, place)
			}
		}
		o.differing = countSignificant(pick(o.effects, o.strongest))
		outcomes, r.findings = append(outcomes, o), append(r.findings, o.finding())
		listings, figures = append(listings, r.regionListing(o)), append(figures, r.regionFigure(o))
	}
	sheet := table.NewSheet("regions", "term,region,feature,effect,p_value,adjust,within,direction,statistic,"+contrastColumns+",at")
	table.AddSheet(r.t, sheet, outcomes, func(o regionOutcome, emit func(table.Row)) error {
		for place, e := range o.effects {
			row := append(table.Row{}.Text(o.Term, o.name(place), regions.Names[place%perRegion]).Number(e.size, e.p), o.row()[1:]...)
			emit(r.end(withContrast(row.Text(e.direction).Number(e.statistic), e.largest()).Number(e.at.value)))
		}
		return nil
	})
	r.t.AddListings(listings...)
	r.t.Figures = append(r.t.Figures, figures)
}

func (o regionOutcome) finding() finding {
	p := o.effects[o.strongest[0]].p
	if o.differing == 0 {
		return finding{p, fmt.Sprintf("None of the %d regions differs by %s after correction (least p = %s).", len(o.names), o.Test, pText(p))}
	}
	var names []string
	for _, place := range o.strongest[:o.differing] {
		names = append(names, text.Clip(o.name(place), table.LongestKey))
	}
	return finding{p, fmt.Sprintf("After correction, a difference by %s is found in %d of the %d regions. The strongest first: %s.", o.Test, o.differing, len(o.names), text.Some(names))}
}

func (r *results) regionListing(o regionOutcome) table.Listing {
	l := table.Listing{
		Title: fmt.Sprintf("Regions that differ by %s", o.Test), Labels: 3, Keys: 1, Sheet: "regions",
		Header: slices.Concat([]string{"region", "feature"}, contrastHeader, []string{"at " + r.middle().option, "p value"}),
		Notes: []string{
			"Each region has its strongest feature and largest contrast. The p-values are corrected for all regions and features" + r.andSweep() + ".",
			"Strength is the sum of a region's weights, and the k-th moment is the k-th root of the weight of its closed walks of k steps.", contrastNote,
		},
	}
	count := min(o.differing, mostListed)
	if count == 0 {
		l.Title, count = fmt.Sprintf("No region differs by %s: the nearest", o.Test), min(fewestListed, len(o.names))
	} else if o.differing > count {
		l.Notes = append(l.Notes, fmt.Sprintf("These are the strongest %d of %d. All are in regions.csv.", count, o.differing))
	}
	for _, place := range o.strongest[:count] {
		e := o.effects[place]
		l.Add(false, slices.Concat([]string{o.name(place), regions.Names[place%perRegion]}, contrastEntries(e.largest()), []string{e.at.label(), pText(e.p)})...)
	}
	l.DropEmptyColumns()
	return l
}

func (r *results) regionFigure(o regionOutcome) table.Figure {
	f := table.Figure{Name: table.FigureName("regions", o.Term), Tall: true, Notices: []string{filledNotice}}
	f.Caption = fmt.Sprintf("The effect of %s in each region, on its strongest feature. The regions with the least p-values are named.", o.Test)
	if len(o.names) > mostDrawn {
		f.Notices = append(f.Notices, fmt.Sprintf("Only the strongest %d of the %d regions are drawn.", mostDrawn, len(o.names)))
	}
	lines, labels := make([]table.Line, perRegion), table.Line{}
	for k, name := range regions.Names {
		lines[k].Style = dots(k, 0)
		f.Legend = append(f.Legend, table.Key{Label: strings.ReplaceAll(name, "_", " "), Style: lines[k].Style})
	}
	title := "Effect of " + o.effects[0].Contrasts[0].Name
	for rank, place := range o.strongest[:min(len(o.names), mostDrawn)] {
		e, line, label := o.effects[place], &lines[place%perRegion], ""
		x, y := float64(place/perRegion+1), e.largest().Standardised.Estimate
		if len(e.Contrasts) > 1 {
			title, y = "Size of the largest contrast of "+o.Term, math.Abs(y) // Regions differ in which that is.
		}
		if rank < cmp.Or(min(o.differing, mostListed), fewestListed) {
			label = o.name(place)
		}
		line.X, line.Y, line.Open = append(line.X, x), append(line.Y, y), append(line.Open, e.p > level)
		labels.X, labels.Y, labels.Labels = append(labels.X, x), append(labels.Y, y), append(labels.Labels, label)
	}
	x := table.Axis{Label: "regions, in their order"}.Around([]float64{1, float64(len(o.names))}, 0.03)
	f.Panels = []table.Panel{{
		Title: title, X: x, Y: table.Axis{Label: "effect in residual SDs"}.Around(append([]float64{0}, labels.Y...), 0.06),
		Lines: slices.Concat([]table.Line{zeroLine([]float64{x.Low, x.High})}, lines, []table.Line{labels}),
	}}
	return f
}
