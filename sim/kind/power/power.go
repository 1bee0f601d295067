// Package power is the kind of study that plans a comparison of groups: each replicate draws two groups and tests them.
package power

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"

	"specgrid/internal/document"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/model"
	"specgrid/sim/sample"
	"specgrid/sim/study"
	"specgrid/sim/study/number"
	"specgrid/sim/table"
	"specgrid/spectral/pairwise"
	"specgrid/spectral/permanova"
)

const (
	defaultPermutations = 999
	// With fewer than minSubjects in each group, no arrangement has a p-value below 0.05.
	minSubjects, maxSubjects = 4, 10_000
)

// Options are the study's own settings.
type Options struct {
	Permutations int     `json:"permutations"`
	Level        float64 `json:"level"`
	// Against has an entry for each of the study's cells, which are the first groups.
	Against []Against `json:"against"`
}

// Against is the second group, and the size of each.
type Against struct {
	Second   design.Cell `json:"second"`
	Subjects int         `json:"subjects"`
}

var compareKeys = study.Fields{
	{Name: "first", Doc: "The model of the first group.", Schema: study.Generate.Schema, Required: true, Example: "{model: er, p: 0.2}"},
	{Name: "second", Doc: "The model of the second group.", Schema: study.Generate.Schema, Required: true, Example: "{model: er, p: 0.21}"},
}

// Kind is the power study.
var Kind = &sim.Kind{
	Kind: study.Kind{
		Name: "power", NewOptions: func() any { return &Options{Permutations: defaultPermutations, Level: design.DefaultLevel} },
		Keys: slices.Concat(study.Common, study.Fields{
			study.Models, study.Replicates, study.Sizes,
			study.WholeKey("permutations", "In a power study it is 999.", 19, 1_000_000, func(s *design.Study, count int) { options(s).Permutations = count }),
			{Name: "level", Doc: "Significance level of a power study. The default is 0.05.", Schema: study.Text, Read: readLevel},
			{Name: "subjects", Doc: "In a power study, the numbers of subjects in each group.", Schema: study.Sizes.Schema, Required: true, Example: "[10, 20]"},
			{Name: "compare", Doc: "The pairs of models whose graphs are compared.", Schema: study.OneOrList(compareKeys.Schema()),
				Required: true, Example: "[{first: {model: er, p: 0.2}, second: {model: er, p: 0.21}}]", Read: readComparisons},
		}),
	},
	Plan: plan,
}

func options(s *design.Study) *Options { return s.Options.(*Options) }

func readLevel(p *study.Parser, v document.Value) {
	o := options(p.Study)
	var err error
	if o.Level, err = number.Parse(v.Scalar("a number"), 0); err != nil {
		v.Fail("%v", err)
	}
	if o.Level >= 1 || o.Level*float64(o.Permutations+1) < 1 {
		v.Fail("give a probability below 1, and no less than the %.3g that %d permutations can reach", 1/float64(o.Permutations+1), o.Permutations)
	}
}

func readComparisons(p *study.Parser, list document.Value) {
	p.Top.Require("replicates", "1000")
	o, sizes := options(p.Study), study.ReadSizes(p.Top.Get("subjects"))
	if slices.Min(sizes) < minSubjects || slices.Max(sizes) > maxSubjects {
		p.Top.Get("subjects").Fail("give from %d to %d subjects in each group; fewer can never be significant", minSubjects, maxSubjects)
	}
	for _, item := range list.Items() {
		m := compareKeys.Read(p, item, "{first: {model: er, p: 0.2}, second: {model: er, p: 0.21}}")
		firsts, seconds := p.Generated(m.Get("first")), p.Generated(m.Get("second"))
		for _, first := range firsts {
			// Groups go together by their number of vertices, unless they are meant to differ in it.
			partners := slices.DeleteFunc(slices.Clone(seconds), func(second design.Cell) bool { return second.N != first.N })
			if len(partners) == 0 {
				partners = seconds
			}
			for _, second := range partners {
				if second.Replicates != first.Replicates || second.Approximate != first.Approximate {
					item.Fail("first and second differ in replicates or spectrum; give both the same")
				}
				for _, subjects := range sizes {
					p.AddCell(item, first)
					o.Against = append(o.Against, Against{second, subjects})
				}
			}
		}
	}
}

// condition is one cell of the study.
type condition struct {
	first, second *sim.Series
	subjects      int
}

func plan(p *sim.Plan) (sim.Tabulator, error) {
	o := p.Study.Options.(*Options)
	var conditions []condition
	for i, against := range o.Against {
		cell, c := &p.Study.Cells[i], condition{subjects: against.Subjects}
		// Each group has a stream of its own, even where both have the same model.
		group := func(name string, cell design.Cell) (*sim.Series, error) {
			return p.NewSeries(cell.Model, cell.Values, cell.N, model.Role(fmt.Sprintf("%s group of %d", name, c.subjects)), cell.Approximate)
		}
		s, err := p.NewCell(cell)
		if err != nil {
			return nil, err
		}
		if c.first, err = group("first", *cell); err != nil {
			return nil, err
		}
		if c.second, err = group("second", against.Second); err != nil {
			return nil, err
		}
		s.Identity.Result, s.Identity.Resamples = "p-values of two groups", o.Permutations
		s.Identity.Inputs = []sim.Key{c.first.Identity.Key(), c.second.Identity.Key()}
		s.Label = fmt.Sprintf("%s against %s subjects=%d", s.Label, c.second.Label, c.subjects)
		s.Resamples, s.Width, s.Valid = 2*c.subjects-1, 3, nil
		s.Source.SpectrumOnly, c.first.Source.SpectrumOnly, c.second.Source.SpectrumOnly = true, true, true
		s.Analyse = func(task *sim.Task) sim.Analysis {
			return func(d sim.Draw) ([]float64, error) { return c.replicate(task, p, d) }
		}
		s.Explain = func(values []float64) ([]string, []table.Row) {
			return []string{"p_value", "p_distance", "p_features"}, []table.Row{table.Row{}.Number(values...)}
		}
		s = p.AddCell(s)
		s.Memory += pairwise.Bytes(2*c.subjects) + 16*int64(c.subjects*(c.first.N+c.second.N)) + 100*int64(o.Permutations)
		conditions = append(conditions, c)
	}
	p.Figures = []string{bySubjects, byParameter}
	return func(_ context.Context, t *table.Tables, r sim.Results) error { return tabulate(p, conditions, t, r) }, nil
}

// replicate takes the series' own graph as the first subject, and draws the others.
func (c condition) replicate(task *sim.Task, p *sim.Plan, d sim.Draw) ([]float64, error) {
	spectra, term := [][]float64{d.Spectrum}, permanova.Variable{Levels: []string{"first", "second"}, Values: []float64{0}}
	for level, group := range []*sim.Series{c.first, c.second} {
		err := task.Resample(group.Source, d.Index*c.subjects, (level+1)*c.subjects-len(spectra), func(subject sim.Draw) {
			spectra, term.Values = append(spectra, slices.Clone(subject.Spectrum)), append(term.Values, float64(level))
		})
		if err != nil {
			return nil, err
		}
	}
	groups, err := permanova.NewDesign(permanova.Model{Term: term})
	if err != nil {
		return nil, err
	}
	test, random := sample.New(spectra, p.Study.Matrix).Test(groups), rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, d.Seed)))
	values := test.Observe().Against(test.Permute(rand.New(random), p.Study.Options.(*Options).Permutations))
	return []float64{values.Combined, values.Distance, values.LargestFeature}, nil
}
