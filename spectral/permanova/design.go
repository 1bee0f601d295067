// Package permanova tests a term of a linear model by permutation, on the distances between subjects and on their features.
package permanova

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/internal/group"
	"specgrid/spectral/vector"
	"specgrid/spectral/wild"
)

const (
	// MaxColumns bounds a design, since each permutation costs a pass over the distances for each column.
	MaxColumns = 200
	// negligible is the share of a length that is left to rounding.
	negligible = 1e-7
)

// columns returns the standardised numbers, or the indicator of each level after the first.
func columnsOf(v Variable) (columns [][]float64) {
	if v.Levels == nil {
		x := make([]float64, len(v.Values))
		if mean, sd := stat.MeanStdDev(v.Values, nil); floats.Min(v.Values) < floats.Max(v.Values) {
			for i, value := range v.Values {
				x[i] = (value - mean) / sd
			}
		}
		return [][]float64{x}
	}
	for range v.Levels[1:] {
		columns = append(columns, make([]float64, len(v.Values)))
	}
	for i, level := range v.Values {
		if level > 0 {
			columns[int(level)-1][i] = 1
		}
	}
	return columns
}

// Variable is that of package wild.
type Variable = wild.Variable

// Model is a term, the variables that it is adjusted for, and the strata, if any, within which subjects are permuted.
type Model struct {
	Term   Variable
	Adjust []Variable
	Within *Variable
}

// Design is a Model that can be tested. Each stratum has a mean of its own.
type Design struct {
	term   Variable
	strata [][]int
	// basis is orthonormal and sums to 0 in each stratum. The first adjusted of its vectors span the covariates.
	basis    [][]float64
	adjusted int
	// pooled is the design without strata.
	pooled *Design
}

// NewDesign says why a model cannot be tested, if it cannot.
func NewDesign(m Model) (*Design, error) {
	n, width := len(m.Term.Values), 0
	var covariates []string
	for _, v := range append(slices.Clip(m.Adjust), m.Term) {
		width, covariates = width+max(1, len(v.Levels)-1), append(covariates, v.Name)
	}
	if width > MaxColumns {
		return nil, fmt.Errorf("the groups and numbers of %s make %d columns, and the limit is %d", strings.Join(covariates, ", "), width, MaxColumns)
	}
	if n == 0 || floats.Min(m.Term.Values) == floats.Max(m.Term.Values) {
		return nil, fmt.Errorf("no two subjects differ in %s", m.Term.Name)
	}
	d := &Design{term: m.Term, strata: split(n, m.Within)}
	for _, v := range m.Adjust {
		d.extend(v)
	}
	d.adjusted = len(d.basis)
	whole := d.extend(m.Term)
	switch {
	case m.Within != nil && !(&Design{strata: d.strata}).extend(m.Term):
		return nil, fmt.Errorf("%s is confounded with %s: a test within %[2]s needs subjects of the same %[2]s that differ in %[1]s", m.Term.Name, m.Within.Name)
	case n-len(d.strata)-d.adjusted-max(1, len(m.Term.Levels)-1) < 2:
		return nil, fmt.Errorf("%d subjects are too few for a model of %s: fewer than 2 degrees of freedom are left", n, strings.Join(covariates, ", "))
	case !whole:
		return nil, fmt.Errorf("%s is confounded with %s: their effects cannot be told apart", m.Term.Name, strings.Join(d.confounders(m), " and "))
	}
	var err error
	if d.pooled = d; m.Within != nil {
		d.pooled, err = NewDesign(Model{Term: m.Term, Adjust: m.Adjust})
	}
	return d, err
}

func split(n int, by *Variable) [][]int {
	subjects := make([]int, n)
	for i := range subjects {
		subjects[i] = i
	}
	if by == nil {
		return [][]int{subjects}
	}
	return group.Split(subjects, func(i int) float64 { return by.Values[i] })
}

// extend adds what is new in a variable to the basis, and reports whether all of it was.
func (d *Design) extend(v Variable) (whole bool) {
	whole = true
	for _, x := range columnsOf(v) {
		length := floats.Norm(x, 2)
		d.residual(d.residual(x, d.basis), d.basis) // The second pass removes the rounding of the first.
		if left := floats.Norm(x, 2); left > negligible*length {
			floats.Scale(1/left, x)
			d.basis = append(d.basis, x)
		} else {
			whole = false
		}
	}
	return whole
}

// confounders names the first covariate that alone determines part of the term, or else all of them.
func (d *Design) confounders(m Model) (names []string) {
	for _, v := range m.Adjust {
		alone := &Design{strata: d.strata}
		if alone.extend(v); !alone.extend(m.Term) {
			return []string{v.Name}
		}
		names = append(names, v.Name)
	}
	return names
}

// residual takes the strata's means and the span of basis out of x.
func (d *Design) residual(x []float64, basis [][]float64) []float64 {
	for _, stratum := range d.strata {
		var sum float64
		for _, i := range stratum {
			sum += x[i]
		}
		for _, i := range stratum {
			x[i] -= sum / float64(len(stratum))
		}
	}
	return projectOut(x, basis)
}

func projectOut(x []float64, basis [][]float64) []float64 {
	for _, q := range basis {
		vector.AddBlend(x, q, q, -vector.Dot(x, q), 0)
	}
	return x
}

// unitResidual returns what the reduced model leaves of y, at length 1, or zeros if it leaves nothing.
func (d *Design) unitResidual(y []float64) []float64 {
	e := d.residual(columnsOf(Variable{Values: y})[0], d.basis[:d.adjusted])
	if left := floats.Norm(e, 2); left > negligible*math.Sqrt(float64(len(e))) {
		floats.Scale(1/left, e)
	} else {
		clear(e)
	}
	return e
}

// Columns is the number of the design's columns, less those of the means.
func (d *Design) Columns() int { return len(d.basis) }

// freedom returns the degrees of freedom of the term and of the residual.
func (d *Design) freedom() (term, residual float64) {
	return float64(len(d.basis) - d.adjusted), float64(len(d.term.Values) - len(d.strata) - len(d.basis))
}

// FTest returns the p-value of the term in an ordinary regression of y.
func (d *Design) FTest(y []float64) float64 {
	e, share := d.unitResidual(y), 0.0
	for _, q := range d.basis[d.adjusted:] {
		share += math.Pow(vector.Dot(e, q), 2)
	}
	term, residual := d.freedom()
	return distuv.Beta{Alpha: term / 2, Beta: residual / 2}.Survival(share)
}

// LeastP returns the least p-value that the distinct arrangements of the term allow.
func (d *Design) LeastP() float64 {
	var logP float64
	logFactorial := func(n int) float64 { log, _ := math.Lgamma(float64(n + 1)); return log }
	profiles := make([]string, len(d.term.Levels))
	for s, stratum := range d.strata {
		logP -= logFactorial(len(stratum))
		for _, alike := range group.Split(stratum, func(i int) float64 { return d.term.Values[i] }) {
			if logP += logFactorial(len(alike)); d.term.Levels != nil {
				profiles[int(d.term.Values[alike[0]])] += fmt.Sprint(s, len(alike), ";")
			}
		}
	}
	// Groups of the same size in every stratum can swap their names without changing the statistic.
	for _, alike := range group.Split(profiles, func(profile string) string { return profile }) {
		logP += logFactorial(len(alike))
	}
	return math.Exp(logP)
}
