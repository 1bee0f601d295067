package power

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/table"
)

// target is the power that a study usually aims at.
const target = 0.8

// tally counts how often a condition's tests reject.
type tally struct {
	condition
	combined, distance, features fitted.Rate
}

// secondName gives the second group's size only where it is not the first's.
func (c condition) secondName() string {
	if c.second.N != c.first.N {
		return c.second.Label
	}
	return c.second.Row().Generator()
}

func tabulate(p *sim.Plan, conditions []condition, t *table.Tables, r sim.Results) error {
	level := p.Study.Options.(*Options).Level
	var tallies []*tally
	for i, c := range conditions {
		counts := &tally{condition: c}
		_, _, err := p.Gather(t, i, r, func(values []float64) error {
			for k, rate := range []*fitted.Rate{&counts.combined, &counts.distance, &counts.features} {
				rate.Record(values[k] <= level, nil)
			}
			return nil
		})
		if err != nil {
			return err
		}
		if counts.combined.Count > 0 {
			tallies = append(tallies, counts)
		}
	}
	// A curve is one pair of models at every group size.
	curves := group.Split(tallies, func(c *tally) [2]string { return [2]string{c.first.Label, c.second.Label} })
	for _, curve := range curves {
		slices.SortStableFunc(curve, func(a, b *tally) int { return cmp.Compare(a.subjects, b.subjects) })
	}
	table.AddRows(t, table.NewSheet("power", "n,subjects,first,second,count,replicates,rate,ci_low,ci_high,rate_distance,rate_features,level"), tallies,
		func(c *tally) table.Row {
			return t.End(table.Row{}.Int(c.first.N, c.subjects).Text(c.first.Row().Generator(), c.secondName()).Int(c.combined.Hits, int(c.combined.Count)).
				Number(c.combined.Share()).Interval(c.combined.Interval()).Number(c.distance.Share(), c.features.Share(), level), c.first.Row())
		})
	table.AddRows(t, table.NewSheet("sample-sizes", "n,first,second,subjects,rate,ci_low,ci_high,reached"), curves, func(curve []*tally) table.Row {
		c, reached := smallest(curve)
		return t.End(table.Row{}.Int(c.first.N).Text(c.first.Row().Generator(), c.secondName()).Int(c.subjects).
			Number(c.combined.Share()).Interval(c.combined.Interval()).Bool(reached), c.first.Row())
	})
	t.AddListings(listings(curves, level)...)
	t.AddFindings(findings(curves, level, t.Partial())...)
	t.Figures = append(t.Figures, []table.Figure{subjectFigure(curves), parameterFigure(tallies)})
	return nil
}

// smallest returns the smallest size that reaches the target, or else the largest.
func smallest(curve []*tally) (c *tally, reached bool) {
	if i := slices.IndexFunc(curve, func(c *tally) bool { return c.combined.Share() >= target }); i >= 0 {
		return curve[i], true
	}
	return curve[len(curve)-1], false
}

func findings(curves [][]*tally, level float64, partial bool) (sentences []string) {
	for _, curve := range curves {
		c, reached := smallest(curve)
		interval := c.combined.Interval()
		rate := fmt.Sprintf("%s %s of %s with %d subjects a group", text.Percent(c.combined.Share()),
			text.Between(text.Percent(interval.Low), text.Percent(interval.High)), text.Count(int(c.combined.Count), "cohort"), c.subjects)
		sentence := fmt.Sprintf("For %s against %s at n = %d, the test rejects in %s.", c.first.Row().Title(), c.secondName(), c.first.N, rate)
		switch {
		case c.first.Label == c.second.Label:
			sentence += " The groups are alike, so this is its size at level " + text.Short(level) + "."
		case partial:
		case reached:
			sentence += fmt.Sprintf(" That is the smallest size tried with a power of %.0f%%.", 100*target)
		default:
			sentence += fmt.Sprintf(" No size tried has a power of %.0f%%.", 100*target)
		}
		sentences = append(sentences, sentence)
	}
	return sentences
}

func listings(curves [][]*tally, level float64) []table.Listing {
	rates := table.Listing{
		Title: "Share rejected at " + text.Short(level), Labels: 3, Keys: 4, Sheet: "power",
		Header: []string{"n", "first", "second", "subjects a group", "power", "95% interval", "distances alone", "features alone"},
	}
	sizes := table.Listing{
		Title: fmt.Sprintf("Smallest size tried that reaches a power of %.0f%%", 100*target), Labels: 3, Sheet: "sample-sizes",
		Header: []string{"n", "first", "second", "subjects a group"},
	}
	for _, curve := range curves {
		labels := func(l *table.Listing, entries ...string) []string {
			return append([]string{strconv.Itoa(curve[0].first.N), l.Label(curve[0].first.Row()), curve[0].secondName()}, entries...)
		}
		for i, c := range curve {
			interval := c.combined.Interval()
			rates.Add(i == 0 && len(curve) > 1, labels(&rates, strconv.Itoa(c.subjects), text.Percent(c.combined.Share()),
				text.Between(text.Percent(interval.Low), text.Percent(interval.High)), text.Percent(c.distance.Share()), text.Percent(c.features.Share()))...)
		}
		if c, reached := smallest(curve); reached {
			sizes.Add(false, labels(&sizes, strconv.Itoa(c.subjects))...)
		} else {
			sizes.Add(false, labels(&sizes, "none up to "+strconv.Itoa(c.subjects))...)
		}
	}
	return []table.Listing{rates, sizes}
}
