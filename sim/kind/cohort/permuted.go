package cohort

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"specgrid/internal/group"
	"specgrid/sim"
	"specgrid/sim/fit"
	"specgrid/spectral/wild"
)

// permuted is a test by permutation, as a study of revision 0 stored it. It is reported, and never computed.
type permuted struct {
	// effect holds three statistics, R² and the term's partial share, and then each feature's statistic and
	// coefficients. permutations holds the three statistics of each.
	effect, permutations *sim.Series
	// termFreedom and residualFreedom are those of the model without strata.
	termFreedom, residualFreedom int
}

func (c *cohort) planPermuted(t Test) error {
	plan := func(members []int, name string) (*comparison, error) {
		const block = 100
		model, n := c.model(t, c.cuts[0], members), len(members)
		width, all := max(1, len(model.Term[0].Levels)-1), slices.Concat(model.Adjust, model.Term)
		if full := rank(n, model.Within, all); n-full < 2 || full-rank(n, model.Within, model.Adjust) < width {
			return nil, errors.New("its networks are too few, or the term is confounded")
		}
		add := func(result string, count, width int) *sim.Series {
			s := c.add(derived{result: result, label: result + " of " + name, inputs: pick(c.SeriesOf, members), count: count, width: width, settings: struct {
				Term   wild.Variable
				Adjust []wild.Variable
				Within *wild.Variable
			}{model.Term[0], model.Adjust, model.Within}})
			s.Superseded = "was tested by permutation in an earlier release"
			return s
		}
		return &comparison{Test: t, members: members, tests: []cutTest{{model: model}}, draws: wild.Draws{Count: c.Permutations}, permuted: &permuted{
			effect: add("effect", 1, 5+fit.FeatureCount*(1+width)), permutations: add("permutations", (c.Permutations+block-1)/block, 3*block),
			termFreedom: width, residualFreedom: n - rank(n, nil, all),
		}}, nil
	}
	whole, err := plan(c.complete(t), t.String())
	if err == nil {
		whole.notes = []string{"An earlier release tested " + t.String() + " by permutation, which takes all networks as independent and equally noisy. " +
			"Its figures are not adjusted. Run the study again for the wild bootstrap."}
		c.planPairs(whole, plan)
		c.comparisons = append(c.comparisons, whole)
	}
	return err
}

// rank is that of a design of n networks with these variables and a mean for each stratum.
func rank(n int, within *wild.Variable, variables []wild.Variable) int {
	places := make([]int, n)
	for i := range places {
		places[i] = i
	}
	strata := [][]int{places}
	if within != nil {
		strata = group.Split(places, func(i int) float64 { return within.Values[i] })
	}
	var columns []float64
	for _, v := range slices.DeleteFunc(slices.Clone(variables), wild.Variable.Constant) {
		for level := range max(1, len(v.Levels)) {
			x := slices.Clone(v.Values)
			for i := 0; i < n && v.Levels != nil; i++ {
				if x[i] = 0; int(v.Values[i]) == level {
					x[i] = 1
				}
			}
			floats.Scale(1/stat.StdDev(x, nil), x)
			for _, stratum := range strata {
				mean := stat.Mean(pick(x, stratum), nil)
				for _, i := range stratum {
					x[i] -= mean
				}
			}
			columns = append(columns, x...)
		}
	}
	var svd mat.SVD
	if columns == nil || !svd.Factorize(mat.NewDense(len(columns)/n, n, columns), mat.SVDNone) {
		return len(strata)
	}
	return len(strata) + floats.Count(func(s float64) bool { return s*s > 1e-14*float64(n) }, svd.Values(nil))
}

// permutedOutcome returns nil until all of a comparison is stored.
func (r *results) permutedOutcome(m *comparison) *outcome {
	stored, permutations := r.whole(m.permuted.effect), r.whole(m.permuted.permutations)
	if stored == nil || permutations == nil {
		return nil
	}
	all := slices.Collect(slices.Chunk(slices.Concat(permutations[:3*r.Permutations], stored[:3]), 3))
	tail := func(which int) func(float64) float64 {
		var sorted []float64
		for _, statistics := range all {
			sorted = append(sorted, statistics[which])
		}
		slices.Sort(sorted)
		return func(value float64) float64 {
			below, _ := slices.BinarySearch(sorted, value-1e-11) // Equal arrangements differ by rounding.
			return float64(len(all)-below) / float64(len(all))
		}
	}
	distance, feature := tail(0), tail(1)
	o := &outcome{comparison: m, at: r.cuts[0]}
	o.RSquared, o.PseudoF = stored[3], stored[4]/(1-stored[4])*float64(m.permuted.residualFreedom)/float64(m.permuted.termFreedom)
	o.p = wild.PValues{Distance: distance(stored[0]), LargestFeature: feature(stored[1]), Spread: tail(2)(stored[2])}
	for _, s := range all {
		if min(distance(s[0]), feature(s[1])) <= min(o.p.Distance, o.p.LargestFeature) {
			o.p.Combined++
		}
	}
	o.p.Combined /= float64(len(all))
	for f := range slices.Chunk(stored[5:], 1+m.permuted.termFreedom) {
		e := effect{statistic: f[0], p: feature(f[0]), at: o.at}
		e.setDirection(m.levels(), f[1:])
		o.features = append(o.features, e)
	}
	return o
}
