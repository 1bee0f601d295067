package cohort

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"specgrid/internal/group"
	"specgrid/sim/fit"
	"specgrid/sim/kind/internal/participants"
	"specgrid/sim/subjects"
	"specgrid/spectral/wild"
)

// mostPaired is the most groups that are compared pair by pair.
const mostPaired = 12

// comparison is a test of some networks.
type comparison struct {
	Test
	members []int
	// tests has one for each cut. They share the draws.
	tests []cutTest
	draws wild.Draws
	// pairs compares each two groups, where there are more.
	pairs []*comparison
	notes []string
	// permuted stands in for the designs and their series in a study of revision 0.
	permuted *permuted
}

// cutTest is a comparison at one cut.
type cutTest struct {
	model            wild.Model
	design           *wild.Design
	spectra, regions bootstrap
}

// levels returns the groups of a term that is one column of groups.
func (m *comparison) levels() []string {
	if m.Interaction != nil {
		return nil
	}
	return m.tests[0].model.Term[0].Levels
}

func (c *cohort) planTest(t Test) error {
	if subjects.SameName(t.Term, t.Within) {
		return fmt.Errorf("%s cannot be tested: a term is confounded with itself", t)
	}
	if slices.ContainsFunc(t.Adjust, func(name string) bool { return subjects.SameName(name, t.Term) }) {
		return fmt.Errorf("%s cannot be tested: a term is confounded with itself as a covariate; test it apart from the other terms", t)
	}
	// In a fixed order, even the rounding of R² is the same however the files are listed.
	members, names := c.complete(t), participants.Names(c.Study.Cells)
	slices.SortFunc(members, func(i, j int) int {
		return cmp.Or(cmp.Compare(c.owners[i], c.owners[j]), cmp.Compare(names[i], names[j]))
	})
	whole, err := c.newComparison(t, members)
	if err != nil {
		return fmt.Errorf("%s cannot be tested: %w", t, err)
	}
	whole.notes = append(c.loners(whole), unitNotes(whole)...)
	if c.addSpectralTests(whole, t.String()); c.Regions {
		c.addRegionTests(whole)
	}
	c.comparisons = append(c.comparisons, whole)
	c.planPairs(whole, func(members []int, name string) (*comparison, error) {
		m, err := c.amongSome(t, members)
		if err == nil {
			c.addSpectralTests(m, name)
		}
		return m, err
	})
	return nil
}

// complete lists the networks that have every value that a test needs.
func (c *cohort) complete(t Test) []int {
	return c.Subjects.Complete(slices.Concat(t.termColumns(), t.Adjust, []string{t.Within})...)
}

// variable returns a column for some networks. A property of the networks is that at the cut.
func (c *cohort) variable(name string, at *cut, members []int) wild.Variable {
	column := c.Subjects.Column(name)
	if slices.Contains(c.Subjects.Properties, column.Name) {
		column = participants.Property(column.Name, at.cells)
	}
	return column.Of(members)
}

func (c *cohort) model(t Test, at *cut, members []int) (m wild.Model) {
	for _, name := range t.termColumns() {
		m.Term = append(m.Term, c.variable(name, at, members))
	}
	for _, name := range t.Adjust {
		m.Adjust = append(m.Adjust, c.variable(name, at, members))
	}
	if t.Within != "" {
		m.Within = new(c.variable(t.Within, at, members))
	}
	// A subject's signs follow its rank, so the order of the files and rows changes no p-value.
	owners := pick(c.owners, members)
	sorted := slices.Compact(slices.Sorted(slices.Values(owners)))
	for _, owner := range owners {
		rank, _ := slices.BinarySearch(sorted, owner)
		m.Subjects = append(m.Subjects, rank)
	}
	return m
}

func (c *cohort) newComparison(t Test, members []int) (_ *comparison, err error) {
	m := &comparison{Test: t, members: members}
	for k, at := range c.cuts {
		test := cutTest{model: c.model(t, at, members)}
		if k > 0 && reflect.DeepEqual(test.model, m.tests[0].model) {
			test = m.tests[0]
		} else if test.design, err = wild.NewDesign(test.model); err != nil && k > 0 {
			return nil, fmt.Errorf("%s, %w", strings.TrimSpace(at.String()), err)
		} else if err != nil {
			return nil, err
		}
		m.tests = append(m.tests, test)
	}
	m.draws = m.tests[0].design.Draws(c.Study.Seed, c.Permutations)
	return m, nil
}

// amongSome is newComparison for part of a test's networks, among which a covariate may be constant.
func (c *cohort) amongSome(t Test, members []int) (*comparison, error) {
	fewer := t
	fewer.Adjust = slices.DeleteFunc(slices.Clone(t.Adjust), func(name string) bool {
		return slices.ContainsFunc(c.cuts, func(at *cut) bool { return c.variable(name, at, members).Constant() })
	})
	m, err := c.newComparison(fewer, members)
	if err == nil {
		m.Test = t
	}
	return m, err
}

// featureNumbers is about how many numbers a block of draws reads for one feature.
func (t cutTest) featureNumbers() float64 {
	return float64(4 * wild.BlockDraws * t.design.Units * (1 + len(t.model.Adjust) + max(1, len(t.design.Groups))))
}

func (c *cohort) addSpectralTests(m *comparison, name string) {
	for k, at := range c.cuts {
		t := &m.tests[k]
		t.spectra = c.addBootstrap(derived{
			label: name + at.String(), inputs: pick(at.spectra, m.members), settings: t.model,
			numbers: wild.BlockDraws*pairsAmong(t.design.Units) + fit.FeatureCount*t.featureNumbers(),
		}, t.design, m.draws, fit.FeatureCount, func(l *loaded) *wild.Test {
			return wild.NewTest(t.design, l.sample().Distances(), l.sample().Features())
		})
	}
}

// planPairs calls plan with the networks of each two groups, where there are more.
func (c *cohort) planPairs(whole *comparison, plan func(members []int, name string) (*comparison, error)) {
	levels := whole.levels()
	if len(levels) > mostPaired {
		whole.notes = append(whole.notes, fmt.Sprintf("%s has more than %d groups, so they are not compared in pairs.", whole.Term, mostPaired))
	}
	if len(levels) < 3 || len(levels) > mostPaired {
		return
	}
	groups := groupsOf(whole.tests[0].model.Term[0])
	for k, first := range groups {
		for _, second := range groups[k+1:] {
			places := slices.Concat(first.Networks, second.Networks)
			slices.Sort(places)
			name := fmt.Sprintf("%s, %s against %s", whole.Test, first.Name, second.Name)
			if pair, err := plan(pick(whole.members, places), name); err != nil {
				whole.notes = append(whole.notes, fmt.Sprintf("%s cannot be tested: %v.", name, err))
			} else {
				whole.pairs = append(whole.pairs, pair)
			}
		}
	}
}

// unreachable says if no pair of groups could pass Holm's correction, whatever their networks.
func unreachable(whole *comparison) string {
	if whole.permuted != nil || whole.pairs == nil {
		return ""
	}
	least, remedy := 1.0, ""
	for _, pair := range whole.pairs {
		bySigns, byDraws := pair.tests[0].design.LeastP, 1/float64(pair.draws.Count+1)
		if least = min(least, max(bySigns, byDraws)); bySigns*float64(len(whole.pairs)) <= level {
			remedy = " More permutations would lower that."
		}
	}
	if least *= float64(len(whole.pairs)); least <= level {
		return ""
	}
	return fmt.Sprintf("No pair of groups of %s could reach significance: after Holm's correction, no p-value can be below %s.%s",
		whole.Term, pText(min(1, least)), remedy)
}

// unitNotes say what the design made of the strata and of the subjects' repeated networks.
func unitNotes(m *comparison) (notes []string) {
	d := m.tests[0].design
	if d.WithinSubjects {
		notes = append(notes, fmt.Sprintf("%s varies within subjects, so each subject is compared with itself.", m.Term))
	}
	if d.Units < d.Subjects {
		notes = append(notes, fmt.Sprintf("Few networks have the same %s, so the test of %s takes all that share it as one unit, and has %d independent units.",
			d.JoinedBy, m.Term, d.Units))
	}
	return notes
}

// loners names the networks whose covariate or stratum gives them a mean of their own, which in effect leaves them out.
func (c *cohort) loners(m *comparison) (notes []string) {
	check := func(name string, parts [][]int) {
		var alone []string
		for _, alike := range parts {
			if len(alike) == 1 {
				alone = append(alone, c.Study.Cells[alike[0]].Network.Name)
			}
		}
		if alone != nil {
			notes = append(notes, fmt.Sprintf("These share their %s with no other network, and so add nothing to the test of %s: %s.", name, m.Term, subjects.Some(alone)))
		}
	}
	names := m.Adjust
	if m.tests[0].design.WithinSubjects {
		check("subject", c.bySubject(m.members))
	} else if m.Within != "" {
		names = append([]string{m.Within}, names...)
	}
	for _, name := range names {
		if column := c.Subjects.Column(name); column.Levels != nil || name == m.Within {
			check(name, group.Split(m.members, func(i int) float64 { return column.Values[i] }))
		}
	}
	return notes
}
