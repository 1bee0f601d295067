package fitted

import (
	"errors"
	"math"

	"specgrid/sim/design"
	"specgrid/sim/fit"
	"specgrid/sim/fit/grid"
)

// Layout says what a result holds beside the selected candidate's fit. Stored results depend on it.
type Layout struct {
	// Resamples is the size of the goodness-of-fit test, or 0. Level only judges its p-values.
	Resamples int
	Level     float64
	// Selecting has the jackknife record the selected candidate instead of the estimates.
	Selecting bool
	// EveryCandidate and Extra serve only to read the networks studies of format 1, whose results hold the fit and
	// the profile of each candidate, and then Extra further values.
	EveryCandidate bool
	Extra          int

	width int
	// candidates holds the positions of the numbers that name a candidate.
	candidates []int
}

// GraphFit is the result of fitting one graph.
type GraphFit struct {
	// Verdicts has an entry for each criterion.
	Verdicts []Verdict
	Extra    []float64
}

// Verdict is the result under one criterion.
type Verdict struct {
	Selected int
	// Fits holds the selected candidate's fit, or that of every candidate.
	Fits []Fit
}

// Best returns the fit of the selected candidate.
func (v *Verdict) Best() *Fit { return &v.Fits[min(v.Selected, len(v.Fits)-1)] }

// Fit is the best point of one candidate.
type Fit struct {
	fit.Choice
	PValue float64
	// Profile is the distance at each knot.
	Profile []float64
}

func (s *Setup) fits() int {
	if s.EveryCandidate {
		return len(s.Candidates)
	}
	return 1
}

// NewGraphFit returns room for one result.
func (s *Setup) NewGraphFit() *GraphFit {
	o := &GraphFit{Verdicts: make([]Verdict, len(s.Criteria)), Extra: make([]float64, s.Extra)}
	for i := range o.Verdicts {
		for k := range s.fits() {
			f := Fit{Choice: s.NewChoice()}
			if s.EveryCandidate {
				f.Profile = make([]float64, grid.Lattice(s.Candidates[k].Axes).Knots())
			}
			o.Verdicts[i].Fits = append(o.Verdicts[i].Fits, f)
		}
	}
	return o
}

// codec moves numbers to or from a list, so that one walk over a GraphFit both encodes and decodes it.
type codec struct {
	values   []float64
	decoding bool
	// positions, if set, collects where candidates are written.
	positions *[]int
}

func (c *codec) numbers(x []float64) {
	if c.decoding {
		c.values = c.values[copy(x, c.values):]
	} else {
		c.values = append(c.values, x...)
	}
}

func (c *codec) number(x *float64) {
	one := [1]float64{*x}
	c.numbers(one[:])
	*x = one[0]
}

func (c *codec) candidate(i *int) {
	if c.positions != nil {
		*c.positions = append(*c.positions, len(c.values))
	}
	x := float64(*i)
	c.number(&x)
	*i = int(x)
}

func (s *Setup) walk(c *codec, o *GraphFit) {
	for i, criterion := range s.Criteria {
		v := &o.Verdicts[i]
		c.candidate(&v.Selected)
		for k := range v.Fits {
			s.walkFit(c, &v.Fits[k], criterion == design.Likelihood)
		}
	}
	c.numbers(o.Extra)
}

func (s *Setup) walkFit(c *codec, f *Fit, likelihood bool) {
	c.number(&f.Distance)
	c.numbers(f.Estimates)
	if likelihood {
		c.number(&f.Probability)
		c.numbers(f.Low)
		c.numbers(f.High)
	}
	if s.Resamples > 0 {
		c.number(&f.PValue)
	}
	for g := range f.LeftOut {
		if s.Selecting {
			c.candidate(&f.LeftOut[g].Candidate)
		} else {
			c.numbers(f.LeftOut[g].Estimates)
		}
	}
	c.numbers(f.Profile)
}

func (s *Setup) measure() {
	c := codec{positions: &s.candidates}
	s.walk(&c, s.NewGraphFit())
	s.width = len(c.values)
}

// encode appends the values of a result.
func (s *Setup) encode(values []float64, o *GraphFit) []float64 {
	c := codec{values: values}
	s.walk(&c, o)
	return c.values
}

// Decode fills a GraphFit from NewGraphFit. What a result does not hold comes out as NaN.
func (s *Setup) Decode(values []float64, o *GraphFit) error {
	if err := s.check(values); err != nil {
		return err
	}
	for _, v := range o.Verdicts {
		for k := range v.Fits {
			f := &v.Fits[k]
			f.Probability, f.PValue = math.NaN(), math.NaN()
			for a := range f.Low {
				f.Low[a], f.High[a] = math.NaN(), math.NaN()
			}
		}
	}
	s.walk(&codec{values: values, decoding: true}, o)
	return nil
}

func (s *Setup) check(values []float64) error {
	if len(values) != s.width {
		return errors.New("a result is not of the study's length")
	}
	for _, position := range s.candidates {
		if x := values[position]; x != math.Trunc(x) || x < 0 || x >= float64(len(s.Candidates)) {
			return errors.New("a result names a candidate that the study does not have")
		}
	}
	return nil
}
