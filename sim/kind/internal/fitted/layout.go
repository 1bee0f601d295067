package fitted

import (
	"errors"
	"math"

	"specgrid/sim/design"
	"specgrid/sim/fit"
)

// Layout says what a result holds beside the selected candidate's fit. Stored results depend on it.
type Layout struct {
	// Resamples is the size of the goodness-of-fit test, or 0. Level only judges its p-values.
	Resamples int
	Level     float64
	// Selecting has the jackknife record the selected candidate instead of the estimates.
	Selecting bool
	// EveryCandidate keeps the fit and the profile of each candidate. Extra is the number of the kind's own values.
	EveryCandidate bool
	Extra          int

	width int
	// candidates holds the places of the numbers that name a candidate.
	candidates []int
}

// Outcome is the result of fitting one graph.
type Outcome struct {
	// Verdicts has an entry for each criterion.
	Verdicts []Verdict
	Extra    []float64
}

// Verdict is the outcome under one criterion.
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

func (s *Search) fits() int {
	if s.EveryCandidate {
		return len(s.Candidates)
	}
	return 1
}

// NewOutcome returns room for one result.
func (s *Search) NewOutcome() *Outcome {
	o := &Outcome{Verdicts: make([]Verdict, len(s.Criteria)), Extra: make([]float64, s.Extra)}
	for i := range o.Verdicts {
		for k := range s.fits() {
			f := Fit{Choice: s.NewChoice()}
			if s.EveryCandidate {
				f.Profile = make([]float64, fit.Lattice(s.Candidates[k].Axes).Knots())
			}
			o.Verdicts[i].Fits = append(o.Verdicts[i].Fits, f)
		}
	}
	return o
}

// codec moves numbers to or from a list, so that one walk over an outcome both encodes and decodes it.
type codec struct {
	values   []float64
	decoding bool
	// places, if set, collects where candidates are written.
	places *[]int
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
	if c.places != nil {
		*c.places = append(*c.places, len(c.values))
	}
	x := float64(*i)
	c.number(&x)
	*i = int(x)
}

func (s *Search) walk(c *codec, o *Outcome) {
	for i, criterion := range s.Criteria {
		v := &o.Verdicts[i]
		c.candidate(&v.Selected)
		for k := range v.Fits {
			s.walkFit(c, &v.Fits[k], criterion == design.Likelihood)
		}
	}
	c.numbers(o.Extra)
}

func (s *Search) walkFit(c *codec, f *Fit, likelihood bool) {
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

func (s *Search) measure() {
	c := codec{places: &s.candidates}
	s.walk(&c, s.NewOutcome())
	s.width = len(c.values)
}

// Encode appends the values of a result.
func (s *Search) Encode(values []float64, o *Outcome) []float64 {
	c := codec{values: values}
	s.walk(&c, o)
	return c.values
}

// Decode fills an outcome from NewOutcome. What a result does not hold comes out as NaN.
func (s *Search) Decode(values []float64, o *Outcome) error {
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

func (s *Search) check(values []float64) error {
	if len(values) != s.width {
		return errors.New("a result is not of the study's length")
	}
	for _, place := range s.candidates {
		if x := values[place]; x != math.Trunc(x) || x < 0 || x >= float64(len(s.Candidates)) {
			return errors.New("a result names a candidate that the study does not have")
		}
	}
	return nil
}
