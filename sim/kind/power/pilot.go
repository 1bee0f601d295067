package power

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"

	"specgrid/internal/group"
	"specgrid/internal/text"
	"specgrid/sim"
	"specgrid/sim/design"
	"specgrid/sim/sample"
	"specgrid/sim/table"
	"specgrid/spectral/pairwise"
	"specgrid/spectral/pilot"
	"specgrid/spectral/wild"
)

// pilotPlan is a planned study with a pilot. Each network's spectrum is a series, and all else is computed from those.
type pilotPlan struct {
	*sim.Plan
	*Options
	comparison comparison
	// groups holds the members' series in the order of their keys, so that no name or order of files changes a result.
	groups [2][]*sim.Series
	needs  *sim.Needs
	effect *sim.Series
	// studies has a series for each of Pilot.Sizes.
	studies []*sim.Series
}

func planPilot(plan *sim.Plan) (sim.Tabulator, error) {
	p := &pilotPlan{Plan: plan, Options: options(plan.Study)}
	names, members, err := pilotGroups(p.Study)
	if err != nil {
		return nil, fmt.Errorf("the pilot cannot be used: %w", err)
	}
	for i := range p.Study.Cells {
		s, err := p.NewCell(&p.Study.Cells[i])
		if err != nil {
			return nil, err
		}
		p.AddCell(s)
	}
	p.comparison = comparison{first: table.Cell{Model: names[0]}, second: names[1], fromPilot: true}
	var vertices []int
	for g := range members {
		for _, i := range members[g] {
			p.groups[g], vertices = append(p.groups[g], p.SeriesOf[i]), append(vertices, p.Study.Cells[i].N)
			p.comparison.first.Approximate = p.comparison.first.Approximate || p.Study.Cells[i].Approximate
		}
		slices.SortFunc(p.groups[g], func(a, b *sim.Series) int { return bytes.Compare(a.Key[:], b.Key[:]) })
	}
	slices.Sort(vertices)
	p.comparison.first.N, p.Figures = vertices[len(vertices)/2], []string{bySubjects}
	p.addSeries()
	return p.tabulate, nil
}

func (p *pilotPlan) addSeries() {
	all := slices.Concat(p.groups[0], p.groups[1])
	// Equal networks share a series.
	p.needs = &sim.Needs{Series: group.Distinct(all, func(s *sim.Series) *sim.Series { return s }), Memory: 2*pairwise.Bytes(len(all)) + int64(len(p.Pilot.Sizes))<<18}
	for _, s := range all {
		p.needs.Memory += 16 * int64(s.N)
	}
	p.needs.Open = func() sim.Loader { return &loadedPilot{plan: p, spectra: make([][]float64, len(p.needs.Series))} }
	p.effect = p.add(sim.Identity{Result: "effect in a pilot"}, "effect in the pilot", 1, 3+len(all),
		func(l *loadedPilot, _ int) []float64 {
			return append([]float64{l.effect.Estimate, l.effect.Low, l.effect.High}, l.outlierRatios...)
		})
	for _, size := range p.Pilot.Sizes {
		sizes := size.groups()
		id := sim.Identity{Result: "p-values from a pilot", Role: fmt.Sprintf("groups of %d and %d", sizes[0], sizes[1]), Resamples: p.Permutations}
		p.studies = append(p.studies, p.add(id, "pilot "+size.label(), p.Pilot.Replicates, len(testColumns)+2, func(l *loadedPilot, index int) []float64 {
			at := l.study(sizes).Replicate(stream(p.Study, "replicate", sizes, index), p.Permutations, l.effect.Estimate, l.effect.Low, l.effect.High)
			// The p-values at the two ends of the effect's interval follow the usual ones.
			return []float64{at[0].Combined, at[0].Distance, at[0].LargestFeature, at[1].Combined, at[2].Combined}
		}))
	}
}

// add adds a series that is computed from the pilot's spectra.
func (p *pilotPlan) add(id sim.Identity, label string, count, width int, analyse func(l *loadedPilot, index int) []float64) *sim.Series {
	id.Seed, id.Scale = p.Study.Seed, string(p.Study.Scale)
	for _, members := range p.groups {
		var keys []byte
		for _, s := range members {
			keys = append(keys, s.Key[:]...)
		}
		id.Inputs = append(id.Inputs, sha256.Sum256(keys))
	}
	subjects := float64(len(p.groups[0]) + len(p.groups[1]))
	s := p.Add(&sim.Series{
		Identity: id, Label: label, Stages: []int{count}, Width: width, Needs: p.needs, Numbers: subjects * subjects / 2,
		Analyse: func(task *sim.Task) sim.Analysis {
			return func(d sim.Draw) ([]float64, error) { return analyse(task.Loaded.(*loadedPilot), d.Index), nil }
		},
	})
	s.Batch, s.Work, s.Memory = 1, 2e-5+1e-9*s.Numbers, 8<<20
	return s
}

// stream returns the random numbers of one purpose.
func stream(s *design.Study, purpose ...any) *rand.Rand {
	return rand.New(rand.NewChaCha8(sha256.Sum256(fmt.Appendln(nil, s.Seed, purpose))))
}

// loadedPilot is what a worker keeps of the pilot.
type loadedPilot struct {
	plan    *pilotPlan
	spectra [][]float64
	pilot   *pilot.Pilot
	effect  pilot.Effect
	// outlierRatios has each member's wild.Outlier.Ratio, or 0.
	outlierRatios []float64
	// studies holds a function that returns the *pilot.Study of each two sizes.
	studies sync.Map
}

func (l *loadedPilot) Load(i int, values []float64) { l.spectra[i] = slices.Clone(values) }

func (l *loadedPilot) Seal() (err error) {
	p := l.plan
	var spectra [][]float64
	for _, s := range slices.Concat(p.groups[0], p.groups[1]) {
		spectrum := l.spectra[slices.Index(p.needs.Series, s)]
		if spectra = append(spectra, spectrum); len(spectrum) == 0 {
			return fmt.Errorf("%s has no spectrum", s.Label)
		}
	}
	subjects := sample.New(spectra, p.Study.Matrix, p.Study.Scale)
	l.outlierRatios = make([]float64, len(spectra))
	for _, o := range wild.Outliers(subjects.Distances()) {
		l.outlierRatios[o.Network] = o.Ratio
	}
	if l.pilot, err = pilot.New(subjects.Distances(), subjects.Features(), len(p.groups[0])); err == nil {
		l.effect = l.pilot.Effect(stream(p.Study, "effect"))
	}
	return err
}

func (l *loadedPilot) study(sizes [2]int) *pilot.Study {
	prepare, _ := l.studies.LoadOrStore(sizes, sync.OnceValue(func() *pilot.Study { return l.pilot.Study(stream(l.plan.Study, "null", sizes), sizes) }))
	return prepare.(func() *pilot.Study)()
}

func (p *pilotPlan) tabulate(_ context.Context, t *table.Tables, r sim.Results) error {
	for i := range p.Study.Cells {
		if _, _, err := p.Gather(t, i, r, func([]float64) error { return nil }); err != nil {
			return err
		}
	}
	t.Notes = append(t.Notes, p.Subjects.Notes...)
	var effect *pilot.Effect
	err := gather(t, p.effect, r, func(values []float64) error {
		effect = &pilot.Effect{Estimate: values[0], Low: values[1], High: values[2]}
		p.noteOutliers(t, values[3:])
		return nil
	})
	if err != nil {
		return err
	}
	var tallies []*tally
	for i, s := range p.studies {
		tallies = append(tallies, &tally{comparison: p.comparison, Size: p.Pilot.Sizes[i], level: p.Level, mayBeAlike: effect != nil && effect.Low == 0})
		if err := gather(t, s, r, tallies[i].record); err != nil {
			return err
		}
	}
	t.Figures = append(t.Figures, []table.Figure{subjectFigure(addTables(t, tallies, p.Level))})
	if effect != nil {
		t.AddFindings(p.effectFinding(*effect))
	}
	return nil
}

func (p *pilotPlan) noteOutliers(t *table.Tables, ratios []float64) {
	var names []string
	for i, s := range slices.Concat(p.groups[0], p.groups[1]) {
		if ratios[i] > 0 {
			names = append(names, fmt.Sprintf("%s (%s times the usual distance)", p.Study.Cells[slices.Index(p.SeriesOf, s)].Network.Name, text.Rounded(ratios[i], 3)))
		}
	}
	if names != nil {
		t.Notes = append(t.Notes, "Outliers count as noise, and can lower the predicted power greatly. Check the files of "+text.Some(names)+".")
	}
}

// gather is Plan.Gather for a series that belongs to no cell.
func gather(t *table.Tables, s *sim.Series, r sim.Results, visit func(values []float64) error) error {
	entered := t.Want(s, s.Limit())
	return r.Scan(s.Key, s.Limit(), func(index int, result sim.Result) error {
		if index >= entered {
			if t.Stored++; result.Failure != "" {
				t.Failures = append(t.Failures, table.Failure{Cell: s.Row(), Replicate: index, Message: result.Failure})
			}
		}
		if result.Failure != "" {
			return nil
		}
		return visit(result.Values)
	})
}

func (p *pilotPlan) effectFinding(e pilot.Effect) string {
	finding := fmt.Sprintf("The pilot has %d subjects in %s and %d in %s. Corrected for chance, the true difference is %.2f [%.2f, %.2f] times the pilot's.",
		len(p.groups[0]), p.comparison.first.Model, len(p.groups[1]), p.comparison.second, e.Estimate, e.Low, e.High)
	if e.Low == 0 {
		finding += " The groups may not differ at all, so no size is sure to be enough."
	}
	return finding
}
