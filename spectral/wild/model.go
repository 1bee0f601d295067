package wild

import (
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Variable has a finite value for each network: a number, or the place of its group in Levels. Every level must occur.
type Variable struct {
	Name   string    `json:"name"`
	Levels []string  `json:"levels,omitzero"`
	Values []float64 `json:"values"`
}

// Constant reports whether the values differ by no more than rounding.
func (v Variable) Constant() bool {
	return len(v.Values) == 0 || floats.Max(v.Values)-floats.Min(v.Values) <= 1e-12*floats.Norm(v.Values, math.Inf(1))
}

// Model says what is tested.
type Model struct {
	// Term is one variable, or the two or more of an interaction. Their main effects and lower interactions are nuisance.
	Term []Variable `json:"term"`
	// Adjust holds the covariates.
	Adjust []Variable `json:"adjust,omitzero"`
	// Within, if set, gives each of its values a mean of its own.
	Within *Variable `json:"within,omitzero"`
	// Subjects has the rank of each network's subject, such as the place of its id among the sorted ids. Ranks may
	// have gaps. A unit's signs follow the least rank in it. Nil makes network i the subject of rank i.
	Subjects []int `json:"subjects,omitzero"`
}

func names(variables []Variable, separator string) string {
	var all []string
	for _, v := range variables {
		all = append(all, v.Name)
	}
	return strings.Join(all, separator)
}

// width is the number of a variable's columns.
func (v Variable) width() int { return max(1, len(v.Levels)-1) }

// regressor is a column of the design.
type regressor struct {
	name   string
	values []float64
	// scale is what the numbers in it were divided by.
	scale float64
}

// regressors returns the centred and scaled numbers, or the indicator of each level after the first.
func (v Variable) regressors() (all []regressor) {
	if v.Levels == nil {
		x, scale := standardised(v.Values)
		return []regressor{{v.Name, x, scale}}
	}
	for _, level := range v.Levels[1:] {
		all = append(all, regressor{level + " − " + v.Levels[0], make([]float64, len(v.Values)), 1})
	}
	for i, level := range v.Values {
		if level > 0 {
			all[int(level)-1].values[i] = 1
		}
	}
	return all
}

// standardised returns y at mean 0 and length 1, or zeros if it is constant, and the length that it had.
func standardised(y []float64) (x []float64, length float64) {
	if (Variable{Values: y}).Constant() {
		return make([]float64, len(y)), 0
	}
	x = slices.Clone(y)
	floats.AddConst(-stat.Mean(x, nil), x)
	length = floats.Norm(x, 2)
	floats.Scale(1/length, x)
	return x, length
}

// interaction returns the products of one regressor of each variable.
func interaction(variables []Variable) (products []regressor) {
	last := variables[len(variables)-1].regressors()
	if len(variables) == 1 {
		return last
	}
	for _, a := range interaction(variables[:len(variables)-1]) {
		for _, b := range last {
			products = append(products, regressor{a.name + " × " + b.name, floats.MulTo(make([]float64, len(a.values)), a.values, b.values), a.scale * b.scale})
		}
	}
	return products
}

// margins returns the main effects and lower interactions of the term.
func (m Model) margins() (all [][]Variable) {
	for subset := 1; subset < 1<<len(m.Term)-1; subset++ {
		var some []Variable
		for k, v := range m.Term {
			if subset>>k&1 == 1 {
				some = append(some, v)
			}
		}
		all = append(all, some)
	}
	return all
}

// Group is a level of the term, or in an interaction a level of each variable that has levels.
type Group struct {
	Name     string
	Networks []int
}

// groups includes the empty ones.
func (m Model) groups() (all []Group) {
	for _, v := range m.Term {
		if v.Levels == nil {
			continue
		}
		outer, separator := all, ", "
		if all == nil {
			outer, separator = []Group{{Networks: sequence(len(v.Values))}}, ""
		}
		all = nil
		for _, g := range outer {
			first := len(all)
			for _, level := range v.Levels {
				all = append(all, Group{Name: g.Name + separator + level})
			}
			for _, i := range g.Networks {
				inner := &all[first+int(v.Values[i])]
				inner.Networks = append(inner.Networks, i)
			}
		}
	}
	return all
}
