package cohort

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"specgrid/internal/group"
	"specgrid/sim"
	"specgrid/sim/fit"
	"specgrid/sim/subjects"
	"specgrid/spectral/permanova"
)

const (
	// block is the number of permutations in one result. Each has three statistics.
	block = 100
	// mostPaired is the most groups that are compared pair by pair.
	mostPaired = 12
)

// comparison is a test of some subjects.
type comparison struct {
	Test
	members []int
	model   permanova.Model
	design  *permanova.Design
	// pairs compares each two groups, where there are more.
	pairs []*comparison
	notes []string

	effect, permutations *sim.Series
}

func (t Test) String() string {
	name := t.Term
	if len(t.Adjust) > 0 {
		name += " adjusted for " + strings.Join(t.Adjust, ", ")
	}
	if t.Within != "" {
		name += " within " + t.Within
	}
	return name
}

func (c *cohort) planTest(t Test) error {
	members := c.Subjects.Complete(append([]string{t.Term, t.Within}, t.Adjust...)...)
	if cells := c.Study.Cells; c.Subjects.ByName {
		slices.SortStableFunc(members, func(i, j int) int { return strings.Compare(cells[i].Network.Name, cells[j].Network.Name) })
	}
	whole, err := c.newComparison(t, members)
	if err != nil {
		return fmt.Errorf("%s cannot be tested: %w", t, err)
	}
	term := whole.model.Term
	if least := whole.design.LeastP(); least > level+1e-9 {
		return fmt.Errorf("%s cannot be tested: %d subjects are too few, as no arrangement of them gives a p-value below %.2g", t, len(whole.members), least)
	}
	for _, alike := range group.Split(term.Values, func(level float64) float64 { return level }) {
		if term.Levels != nil && len(alike) == 1 {
			return fmt.Errorf("%s cannot be tested: the group %.40q has only one subject", t, term.Levels[int(alike[0])])
		}
	}
	whole.notes = c.loners(whole)
	c.addSeries(whole, t.String())
	c.comparisons = append(c.comparisons, whole)
	if len(term.Levels) > mostPaired {
		whole.notes = append(whole.notes, fmt.Sprintf("%s has more than %d groups, so they are not compared in pairs.", t.Term, mostPaired))
	} else if len(term.Levels) > 2 {
		c.planPairs(whole)
	}
	return nil
}

// loners names the subjects whose covariate or stratum gives them a mean of their own, which in effect leaves them out.
func (c *cohort) loners(m *comparison) (notes []string) {
	for _, name := range append([]string{m.Within}, m.Adjust...) {
		if name == "" {
			continue
		}
		column := c.Subjects.Column(name)
		if column.Levels == nil && name != m.Within {
			continue
		}
		var alone []string
		for _, alike := range group.Split(m.members, func(i int) float64 { return column.Values[i] }) {
			if len(alike) == 1 {
				alone = append(alone, c.Study.Cells[alike[0]].Network.Name)
			}
		}
		if alone != nil {
			notes = append(notes, fmt.Sprintf("These share their %s with no other subject, and so add nothing to the test of %s: %s.", name, m.Term, subjects.Some(alone)))
		}
	}
	return notes
}

func (c *cohort) planPairs(whole *comparison) {
	term := whole.model.Term
	for first := range term.Levels {
		for second := first + 1; second < len(term.Levels); second++ {
			var members []int
			for k, i := range whole.members {
				if level := int(term.Values[k]); level == first || level == second {
					members = append(members, i)
				}
			}
			name := fmt.Sprintf("%s, %s against %s", whole.Test, term.Levels[first], term.Levels[second])
			if pair, err := c.newComparison(whole.Test, members); err != nil {
				whole.notes = append(whole.notes, fmt.Sprintf("%s cannot be tested: %v.", name, err))
			} else {
				c.addSeries(pair, name)
				whole.pairs = append(whole.pairs, pair)
			}
		}
	}
}

func (c *cohort) newComparison(t Test, members []int) (_ *comparison, err error) {
	m := &comparison{Test: t, members: members, model: permanova.Model{Term: c.Subjects.Column(t.Term).Of(members)}}
	for _, name := range t.Adjust {
		m.model.Adjust = append(m.model.Adjust, c.Subjects.Column(name).Of(members))
	}
	if t.Within != "" {
		m.model.Within = new(c.Subjects.Column(t.Within).Of(members))
	}
	m.design, err = permanova.NewDesign(m.model)
	return m, err
}

func (c *cohort) addSeries(m *comparison, name string) {
	test := func(l *loaded) *permanova.Test {
		prepare, _ := l.tests.LoadOrStore(m, sync.OnceValue(func() *permanova.Test { return l.Test(m.design) }))
		return prepare.(func() *permanova.Test)()
	}
	m.effect = c.add(derived{
		result: "effect", label: "effect of " + name, members: m.members, settings: m.model,
		count: 1, width: 5 + len(fit.FeatureNames)*m.featureWidth(), passes: c.Study.Cells[0].N,
		analyse: func(l *loaded, _ int) ([]float64, error) {
			e := test(l).Observe()
			values := []float64{e.Distance, e.LargestFeature, e.Spread, e.RSquared, e.Partial}
			for _, f := range e.Features {
				values = append(append(values, f.Statistic), f.Coefficients...)
			}
			return values, nil
		},
	})
	m.permutations = c.add(derived{
		result: "permutations", label: "permutations of " + name, members: m.members, settings: m.model,
		count: (c.Permutations + block - 1) / block, width: 3 * block, passes: block * m.design.Columns(),
		analyse: func(l *loaded, index int) (values []float64, _ error) {
			for _, s := range test(l).Permute(rand.New(rand.NewChaCha8(digest([]uint64{c.Study.Seed, uint64(index)}))), block) {
				values = append(values, s.Distance, s.LargestFeature, s.Spread)
			}
			return values, nil
		},
	})
}

// featureWidth counts a feature's statistic and coefficients.
func (m *comparison) featureWidth() int { return max(2, len(m.model.Term.Levels)) }

// outcome is a comparison with its results.
type outcome struct {
	*comparison
	permanova.Effect
	p permanova.PValues
	// holm is the corrected p-value of a pair.
	holm float64
}

// outcome returns nil until all of a comparison is stored.
func (r *results) outcome(m *comparison) *outcome {
	effect, values := r.whole(m.effect), r.whole(m.permutations)
	if effect == nil || values == nil {
		return nil
	}
	statistics := func(v []float64) permanova.Statistics {
		return permanova.Statistics{Distance: v[0], LargestFeature: v[1], Spread: v[2]}
	}
	o := &outcome{comparison: m, Effect: permanova.Effect{Statistics: statistics(effect), RSquared: effect[3], Partial: effect[4]}}
	for f := range slices.Chunk(effect[5:], m.featureWidth()) {
		o.Features = append(o.Features, permanova.FeatureEffect{Statistic: f[0], Coefficients: f[1:]})
	}
	var permuted []permanova.Statistics
	for v := range slices.Chunk(values[:3*r.Permutations], 3) {
		permuted = append(permuted, statistics(v))
	}
	o.p = o.Against(permuted)
	return o
}
