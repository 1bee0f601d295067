package cohort

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/internal/option"
	"specgrid/internal/text"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/subjects"
	"specgrid/sim/table"
)

// Autocorrelation takes the networks in the order of a column, or else of their stack.
type Autocorrelation struct {
	Statistic string `json:"statistic"`
	Order     string `json:"order,omitzero"`
	Lags      int    `json:"lags"`
}

type timeSeries struct {
	Autocorrelation
	measure measure
	uneven  bool
}

func (c *cohort) planAutocorrelation(a Autocorrelation) (err error) {
	s, members := timeSeries{Autocorrelation: a}, c.Subjects.Complete(a.Order)
	if len(members) < fewestPairs {
		return fmt.Errorf("an autocorrelation needs at least %d networks, and has %d", fewestPairs, len(members))
	}
	if a.Order == "" && !subjects.IsStack(participants.Names(c.Study.Cells)) {
		return option.Errorf("an autocorrelation of several files needs their times; name a column with %s", option.Named("order"))
	}
	// Networks of one subject are alike, which would pass for a correlation in time.
	if count := len(c.bySubject(members)); count > 1 && count < len(members) {
		return fmt.Errorf("an autocorrelation needs the networks of one subject, or one network of each, but these %d belong to %d subjects; "+
			"give it those of one subject", len(members), count)
	}
	if a.Order != "" {
		column := c.Subjects.Column(a.Order)
		if column.Levels != nil {
			return fmt.Errorf("an autocorrelation needs times, and %s", column.Describe())
		}
		times := column.Values
		slices.SortStableFunc(members, func(i, j int) int { return cmp.Compare(times[i], times[j]) })
		for k, i := range members[1:] {
			step := times[i] - times[members[k]]
			if step == 0 {
				return fmt.Errorf("%s and %s have the same %s, so they are not of one time series", c.Study.Cells[members[k]].Network.Name, c.Study.Cells[i].Network.Name, a.Order)
			}
			s.uneven = s.uneven || math.Abs(step-(times[members[1]]-times[members[0]])) > step/100
		}
	}
	s.measure, err = c.planMeasure(a.Statistic, members)
	c.timeSeries = append(c.timeSeries, s)
	return err
}

// autocorrelations returns those at the lags from 1, as R's acf does, and Ljung and Box's p-value up to each.
// All are NaN for a constant series.
func autocorrelations(values []float64, lags int) (correlations, p []float64) {
	n, x := float64(len(values)), slices.Clone(values)
	if slices.Min(x) == slices.Max(x) {
		none := slices.Repeat([]float64{math.NaN()}, lags)
		return none, none
	}
	floats.AddConst(-stat.Mean(x, nil), x)
	var sum float64
	for lag := 1; lag <= lags; lag++ {
		r := floats.Dot(x[lag:], x[:len(x)-lag]) / floats.Dot(x, x)
		sum += n * (n + 2) * r * r / (n - float64(lag))
		correlations, p = append(correlations, r), append(p, distuv.ChiSquared{K: float64(lag)}.Survival(sum))
	}
	return correlations, p
}

func (r *results) addAutocorrelations(ctx context.Context) {
	var rows []table.Row
	var figures []table.Figure
	l := table.Listing{
		Title: "Autocorrelations", Header: []string{"statistic", "lag", "autocorrelation", "p value"}, Labels: 1, Keys: 2, Sheet: "autocorrelations",
		Notes: []string{"The p-value is Ljung and Box's, for all lags up to that one."},
	}
	for _, s := range r.timeSeries {
		if s.uneven {
			r.note("The steps of %s are uneven. A lag counts networks, and not time.", s.Order)
		}
		values := r.values(ctx, s.measure)
		if values == nil {
			continue
		}
		correlations, p := autocorrelations(values, min(s.Lags, len(values)-1))
		bound, line := distuv.UnitNormal.Quantile(0.975)/math.Sqrt(float64(len(values))), table.Line{Style: table.Marked(0), Y: correlations}
		for k, correlation := range correlations {
			line.X = append(line.X, float64(k+1))
			rows = append(rows, table.Row{}.Text(s.Statistic, s.Order).Int(len(values), k+1).Number(correlation, bound, p[k]))
			l.Add(k == 0, s.Statistic, strconv.Itoa(k+1), text.RoundedLike(correlation, 1, 3), pText(p[k]))
		}
		if last := len(p) - 1; !math.IsNaN(p[last]) {
			r.findings = append(r.findings, finding{p[last], fmt.Sprintf("The autocorrelation of %s is %s at lag 1 (p = %s for all lags up to %d).",
				s.Statistic, text.RoundedLike(correlations[0], 1, 3), pText(p[last]), len(p))})
		}
		x, band := table.Axis{Label: "lag", High: float64(len(correlations) + 1)}, table.Interval{Low: -bound, High: bound}
		zero := table.Line{Style: table.Truth, X: []float64{0, x.High}, Y: []float64{0, 0}, Band: []table.Interval{band, band}}
		figures = append(figures, table.Figure{
			Name:    table.FigureName("autocorrelation", s.Statistic),
			Caption: "The autocorrelation of " + s.Statistic + ". About 95% of those of independent networks lie in the band.",
			Panels:  []table.Panel{{Title: s.Statistic, X: x, Y: table.Axis{Label: "autocorrelation", Low: -1, High: 1}, Lines: []table.Line{zero, line}}},
		})
	}
	table.AddRows(r.t, table.NewSheet(l.Sheet, "statistic,order,count,lag,autocorrelation,bound,p_value"), rows, r.end)
	r.t.AddListings(l)
	r.t.Figures = append(r.t.Figures, figures)
}
