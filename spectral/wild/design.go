package wild

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"specgrid/spectral/vector"
)

const (
	// MaxColumns bounds a design, strata apart, since each column costs passes over the distances.
	MaxColumns = 200
	// level is the p-value that a design must be able to reach.
	level = 0.05
)

// Design is a Model that can be tested. Its fields are for reading.
type Design struct {
	// Networks, Subjects and Units are counts. A unit is a subject, unless Units is less than Subjects.
	Networks, Subjects, Units int
	// JoinedBy then names the variable whose groups are units, each with any other that shares a subject. Those are
	// strata with a median below 10 networks, and strata or groups of a covariate that typically hold two subjects.
	JoinedBy string
	// WithinSubjects says that each subject has a mean of its own in the nuisance. That is so if Within is the
	// subject. It is also so, unless subjects cross strata, if all of the term can be estimated within subjects and
	// most of its variation lies there, as that of a session does.
	WithinSubjects bool
	// Groups follow the order of the levels, the last variable's changing fastest. A term of numbers has none.
	Groups []Group
	// LeastP is the least p-value that the signs of the units allow.
	LeastP float64

	units       [][]int
	ranks, unit []int
	// covariates are those of Adjust, and effects those of the term's margins and then of the term.
	covariates, effects []regressor
	// full is the nuisance and then the term, whose basis is term. Its regressors from firstEffect on are effects.
	nuisance, full span
	term           [][]float64
	firstEffect    int
	sandwich       func() *sandwich
	contrasts      func() []contrast
	adjuster       func() func(y []float64) []float64
}

// NewDesign says in plain words why a model cannot be tested, if it cannot.
func NewDesign(m Model) (*Design, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	n := len(m.Term[0].Values)
	if m.Subjects == nil {
		m.Subjects = sequence(n)
	}
	strata, subjects := [][]int{sequence(n)}, partition(m.Subjects)
	if m.Within != nil {
		strata = partition(m.Within.Values)
	}
	d := &Design{Networks: n, Subjects: len(subjects), Groups: m.groups()}
	rank, joinedBy := m.units()
	d.units, d.JoinedBy = partition(rank), joinedBy
	slices.SortFunc(d.units, func(a, b []int) int { return rank[a[0]] - rank[b[0]] })
	for _, unit := range d.units {
		d.ranks = append(d.ranks, rank[unit[0]])
	}
	d.Units, d.unit = len(d.units), labels(n, d.units)
	for _, v := range m.Adjust {
		d.covariates = append(d.covariates, v.regressors()...)
	}
	for _, margin := range m.margins() {
		d.effects = append(d.effects, interaction(margin)...)
	}
	term := interaction(m.Term)
	d.effects = append(d.effects, term...)
	if err := d.checkGroups(m); err != nil {
		return nil, err
	}
	whole := d.fit(strata, term)
	if d.residualFreedom() < 2 {
		return nil, fmt.Errorf("%d networks are too few for a model of %s: fewer than 2 degrees of freedom are left", n, names(append(slices.Clip(m.Adjust), m.Term...), ", "))
	}
	if !whole {
		return nil, m.confounded(strata, term)
	}
	stratum := labels(n, strata)
	if len(subjects) < n && !slices.ContainsFunc(subjects, func(networks []int) bool { return !alike(networks, stratum) }) {
		if within := *d; len(subjects) == len(strata) || d.shareWithin(subjects) > 0.5 && within.fit(subjects, term) && within.residualFreedom() >= 2 {
			*d, d.WithinSubjects = within, true
		}
	}
	if err := d.checkUnits(m); err != nil {
		return nil, err
	}
	d.sandwich = sync.OnceValue(func() *sandwich { return d.newSandwich(d.correct(d.term)) })
	d.contrasts, d.adjuster = sync.OnceValue(d.newContrasts), sync.OnceValue(d.newAdjuster)
	return d, nil
}

func (m Model) check() error {
	if len(m.Term) == 0 {
		return fmt.Errorf("the model has no term")
	}
	all, columns := append(slices.Clip(m.Adjust), m.Term...), 1.0
	for _, v := range m.Term {
		if v.Constant() {
			return fmt.Errorf("no two networks differ in %s", v.Name)
		}
		columns *= float64(v.width() + 1)
	}
	for _, v := range m.Adjust {
		if v.Constant() {
			return fmt.Errorf("%s is the same for all networks, so there is nothing to adjust for", v.Name)
		}
		columns += float64(v.width())
	}
	if columns-1 > MaxColumns {
		return fmt.Errorf("the groups and numbers of %s make %.0f columns, and the limit is %d", names(all, ", "), columns-1, MaxColumns)
	}
	return nil
}

// checkGroups refuses a group in which the variation between units cannot be seen.
func (d *Design) checkGroups(m Model) error {
	for _, g := range d.Groups {
		if len(g.Networks) == 0 {
			return fmt.Errorf("the group %.40q has no network", g.Name)
		}
		if !alike(g.Networks, d.unit) {
			continue
		}
		if alike(g.Networks, m.Subjects) {
			return fmt.Errorf("the group %.40q has only one subject", g.Name)
		}
		return fmt.Errorf("the group %.40q lies in only one unit: %s", g.Name, d.whyJoined())
	}
	return nil
}

func (d *Design) whyJoined() string {
	return fmt.Sprintf("few networks have the same %s, so all that share it, or share a subject, count as one unit", d.JoinedBy)
}

// fit sets the spans, and reports whether all of the term is new to the nuisance.
func (d *Design) fit(strata [][]int, term []regressor) bool {
	d.full = span{strata: strata}
	d.full.extend(d.covariates)
	d.firstEffect = len(d.full.basis)
	d.full.extend(d.effects[:len(d.effects)-len(term)])
	d.nuisance = d.full
	determined := d.full.extend(term)
	d.term = d.full.basis[len(d.nuisance.basis):]
	return determined == nil
}

func (d *Design) residualFreedom() int { return d.Networks - len(d.full.strata) - len(d.full.basis) }

// shareWithin returns the share of the term's squares that the subjects' means leave.
func (d *Design) shareWithin(subjects [][]int) (share float64) {
	means := span{strata: subjects}
	for _, q := range d.term {
		share += vector.Dot(q, means.residual(slices.Clone(q))) / float64(len(d.term))
	}
	return share
}

// confounded names the strata, or the first covariate, that alone determine part of the term, or else all the nuisance.
func (m Model) confounded(strata [][]int, term []regressor) error {
	determines := func(covariate []regressor) bool {
		s := span{strata: strata}
		s.extend(covariate)
		return s.extend(term) != nil
	}
	name, with := names(m.Term, ":"), slices.Clip(m.Adjust)
	if m.Within != nil {
		if determines(nil) {
			return fmt.Errorf("%s is confounded with %s: a test within %[2]s needs networks of the same %[2]s that differ in %[1]s", name, m.Within.Name)
		}
		with = append(with, *m.Within)
	}
	if len(m.Term) > 1 {
		with = append(with, m.Term...)
	}
	if k := slices.IndexFunc(m.Adjust, func(v Variable) bool { return determines(v.regressors()) }); k >= 0 {
		with = m.Adjust[k : k+1]
	}
	return fmt.Errorf("%s is confounded with %s: their effects cannot be told apart", name, names(with, " and "))
}

// checkUnits sets LeastP from the units that bear on the term. Flipping all their signs changes nothing.
func (d *Design) checkUnits(m Model) error {
	count := 0
	for _, unit := range d.units {
		if slices.ContainsFunc(unit, func(i int) bool {
			return slices.ContainsFunc(d.term, func(q []float64) bool { return math.Abs(q[i]) > 1e-10 })
		}) {
			count++
		}
	}
	if d.LeastP = math.Ldexp(1, 1-count); d.LeastP <= level {
		return nil
	}
	units, why := "subjects", ""
	if d.Units < d.Subjects {
		units, why = "units", "; "+d.whyJoined()
	}
	return fmt.Errorf("the %s that bear on %s are too few: with %d, no p-value can be below %.2g%s", units, names(m.Term, ":"), count, d.LeastP, why)
}
