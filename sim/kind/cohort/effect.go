package cohort

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"specgrid/internal/text"
	"specgrid/sim/table"
	"specgrid/spectral/wild"
)

// effect is that of a term on a feature of the spectrum or of a region.
type effect struct {
	wild.Effect
	at *cut
	// p is corrected for all features and cuts.
	statistic, p float64
	// size is in standard deviations of the feature, and for one standard deviation of each number in the term.
	// Among more than two groups it is the highest less the lowest.
	size      float64
	direction string
}

// regress is Design.Effect with brackets in the names of an interaction's contrasts, as in (M − F) × (2nd − 1st).
func regress(d *wild.Design, y []float64) wild.Effect {
	e := d.Effect(y)
	for k, c := range e.Contrasts {
		factors := strings.Split(c.Name, " × ")
		for i, factor := range factors {
			if len(factors) > 1 && strings.Contains(factor, " − ") {
				factors[i] = "(" + factor + ")"
			}
		}
		e.Contrasts[k].Name = strings.Join(factors, " × ")
	}
	return e
}

// newEffect takes the values y of the feature with that place in a test.
func (m *comparison) newEffect(at *cut, t tested, feature int, y []float64) effect {
	test := m.tests[at.index]
	e := effect{Effect: regress(test.design, y), at: at, statistic: t.Features[feature], p: t.p.Features[feature]}
	if e.statistic == 0 {
		return e
	}
	scale := 1 / stat.StdDev(y, nil)
	for _, v := range test.model.Term {
		if v.Levels == nil {
			scale *= stat.StdDev(v.Values, nil)
		}
	}
	if largest := e.largest(); m.Interaction != nil {
		if e.size, e.direction = scale*largest.Raw.Estimate, largest.Name+" > 0"; e.size < 0 {
			e.direction = largest.Name + " < 0"
		}
		return e
	}
	var coefficients []float64
	for _, c := range e.Contrasts {
		coefficients = append(coefficients, scale*c.Raw.Estimate)
	}
	e.setDirection(m.levels(), coefficients)
	return e
}

// setDirection takes the slope on a number, or each later group less the first.
func (e *effect) setDirection(levels []string, coefficients []float64) {
	means := append([]float64{0}, coefficients...)
	high, low := floats.MaxIdx(means), floats.MinIdx(means)
	if e.size = coefficients[0]; len(levels) > 2 {
		e.size = means[high] - means[low]
	}
	switch {
	case e.statistic == 0:
		e.size = 0
	case levels != nil:
		e.direction = levels[high] + " > " + levels[low]
	case e.size > 0:
		e.direction = "rises"
	default:
		e.direction = "falls"
	}
}

// largest returns the contrast that is largest in size.
func (e effect) largest() wild.Contrast {
	if e.Contrasts == nil {
		unknown := wild.Interval{Estimate: none, Low: none, High: none}
		return wild.Contrast{Raw: unknown, Standardised: unknown}
	}
	return slices.MaxFunc(e.Contrasts, func(a, b wild.Contrast) int { return cmp.Compare(math.Abs(a.Raw.Estimate), math.Abs(b.Raw.Estimate)) })
}

// strongestFirst returns the places of the effects by falling statistic, and so by rising p-value.
func strongestFirst(effects []effect) []int {
	places := make([]int, len(effects))
	for k := range places {
		places[k] = k
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(effects[b].statistic, effects[a].statistic) })
	return places
}

func countSignificant(effects []effect) (count int) {
	for _, e := range effects {
		if e.p <= level {
			count++
		}
	}
	return count
}

const contrastColumns = "contrast,estimate,ci_low,ci_high,standardised,standardised_low,standardised_high"

func withContrast(row table.Row, c wild.Contrast) table.Row {
	return row.Text(c.Name).Number(c.Raw.Estimate, c.Raw.Low, c.Raw.High, c.Standardised.Estimate, c.Standardised.Low, c.Standardised.High)
}

var contrastHeader = []string{"contrast", "estimate", "95% interval", "in SDs", "95% interval"}

const contrastNote = "An estimate is in the feature's own unit, and then in its residual standard deviations. Each interval is for that estimate alone."

func contrastEntries(c wild.Contrast) []string {
	entries := []string{c.Name}
	for _, i := range []wild.Interval{c.Raw, c.Standardised} {
		round := func(v float64) string { return text.RoundedLike(v, max(math.Abs(i.Low), math.Abs(i.High)), 3) }
		entries = append(entries, round(i.Estimate), text.Between(round(i.Low), round(i.High)))
	}
	return entries
}
