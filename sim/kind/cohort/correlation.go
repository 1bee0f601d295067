package cohort

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/internal/group"
	"specgrid/internal/option"
	"specgrid/internal/text"
	"specgrid/sim/kind/internal/measured"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/subjects"
	"specgrid/sim/table"
)

const fewestPairs = 5

// Correlation sets a statistic in the two groups of Between against each other, matched by Pairs.
type Correlation struct {
	Statistic string `json:"statistic"`
	Between   string `json:"between"`
	Pairs     string `json:"pairs"`
}

// pairedLists measures all of the first list, and then all of the second.
type pairedLists struct {
	Correlation
	measure measure
	lists   []string
	notes   []string
}

func (c *cohort) planCorrelation(r Correlation) (err error) {
	members := c.Subjects.Complete(r.Between, r.Pairs)
	between, pairs := c.Subjects.Column(r.Between), c.Subjects.Column(r.Pairs)
	p := pairedLists{Correlation: r, lists: between.Of(members).Levels}
	if len(p.lists) != 2 {
		return fmt.Errorf("a correlation is between two groups, and %s", between.Describe())
	}
	var first, second []int
	var unpaired []string
	for _, pair := range group.Split(members, func(i int) float64 { return pairs.Values[i] }) {
		if len(pair) != 2 || between.Values[pair[0]] == between.Values[pair[1]] {
			for _, i := range pair {
				unpaired = append(unpaired, c.Study.Cells[i].Network.Name)
			}
			continue
		}
		if between.Values[pair[0]] > between.Values[pair[1]] {
			slices.Reverse(pair)
		}
		first, second = append(first, pair[0]), append(second, pair[1])
	}
	if unpaired != nil {
		problem := fmt.Sprintf("%s does not give one network of each %s to the pairs of %s", r.Pairs, r.Between, subjects.Some(unpaired))
		if !c.DropIncomplete {
			return option.Errorf("%s; mend the table, or leave these out with %s", problem, participants.DropIncomplete)
		}
		p.notes = []string{"Left out of the correlation: " + problem + "."}
	}
	if err := c.checkPairsIndependent(first, second); err != nil {
		return err
	}
	if len(first) < fewestPairs {
		return fmt.Errorf("a correlation needs at least %d pairs, and %s gives %d", fewestPairs, r.Pairs, len(first))
	}
	p.measure, err = c.planMeasure(r.Statistic, append(first, second...))
	c.paired = append(c.paired, p)
	return err
}

// checkPairsIndependent refuses a subject with networks in several pairs, which would count as more evidence than they are.
func (c *cohort) checkPairsIndependent(first, second []int) error {
	pairOf := map[string]int{}
	for k, i := range slices.Concat(first, second) {
		owner, pair := c.owners[i], k%len(first)
		if other, seen := pairOf[owner]; seen && other != pair {
			return fmt.Errorf("a correlation needs independent pairs, but the subject %.40q is in more than one; keep one pair of each subject", owner)
		}
		pairOf[owner] = pair
	}
	return nil
}

// spearmanP is the p-value of a rank correlation by the t approximation, but never below the chance of a perfect order.
func spearmanP(rho float64, pairs int) float64 {
	if math.IsNaN(rho) {
		return rho
	}
	n := float64(pairs)
	return max(distuv.Beta{Alpha: 0.5, Beta: (n - 2) / 2}.Survival(rho*rho), 2/math.Gamma(n+1))
}

func (r *results) addCorrelations(ctx context.Context) {
	var rows []table.Row
	var figures []table.Figure
	l := table.Listing{
		Title: "Correlations of paired networks", Labels: 3, Sheet: "paired-correlations",
		Header: []string{"statistic", "first", "second", "pairs", "Spearman", "95% interval", "p value"},
	}
	places := func(v float64) string { return text.RoundedLike(v, 1, 3) }
	for _, p := range r.paired {
		r.t.Notes = append(r.t.Notes, p.notes...)
		values := r.values(ctx, p.measure)
		if values == nil {
			continue
		}
		x, y, first, second := values[:len(values)/2], values[len(values)/2:], p.lists[0], p.lists[1]
		rho, interval := measured.Spearman(x, y)
		pValue := spearmanP(rho, len(x))
		rows = append(rows, table.Row{}.Text(p.Statistic, p.Between).Text(p.lists...).Int(len(x)).Number(rho).Interval(interval).Number(pValue))
		l.Add(false, p.Statistic, first, second, strconv.Itoa(len(x)), places(rho), text.Between(places(interval.Low), places(interval.High)), pText(pValue))
		r.findings = append(r.findings, finding{pValue, fmt.Sprintf("Over %d pairs, Spearman's correlation of %s between %s and %s is %s (p = %s).",
			len(x), p.Statistic, first, second, cmp.Or(places(rho), "undefined"), cmp.Or(pText(pValue), "undefined"))})
		figures = append(figures, table.Figure{
			Name: table.FigureName("correlation", p.Statistic), Caption: "The statistic " + p.Statistic + " in each pair of networks.",
			Panels: []table.Panel{{
				Title: p.Statistic, X: table.Axis{Label: first}.Around(x, 0.06), Y: table.Axis{Label: second}.Around(y, 0.06),
				Lines: []table.Line{{Style: dots(0, len(x)), X: x, Y: y}},
			}},
		})
	}
	table.AddRows(r.t, table.NewSheet(l.Sheet, "statistic,between,first,second,count,spearman,ci_low,ci_high,p_value"), rows, r.end)
	r.t.AddListings(l)
	r.t.Figures = append(r.t.Figures, figures)
}
