package grid

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"specgrid/sim/design"
	"specgrid/sim/fit"
	"specgrid/sim/model"
	"specgrid/spectral"
	"specgrid/spectral/graph"
)

const size, graphsPerKnot = 40, 20

// spectra stands in for a model: sorted normal values whose sd is the parameter.
func spectra(seed uint64, count int, sd float64) []float64 {
	random, values := rand.New(rand.NewPCG(seed, math.Float64bits(sd))), make([]float64, count*size)
	for i := range values {
		values[i] = sd * random.NormFloat64()
	}
	for spectrum := range slices.Chunk(values, size) {
		slices.Sort(spectrum)
	}
	return values
}

func sdCandidate(points, stride int) design.Candidate {
	axis := design.Axis{Name: "sd", Values: floats.Span(make([]float64, points), 1, 4), Stride: stride}
	return design.Candidate{Model: "normal", Graphs: graphsPerKnot, Axes: []design.Axis{axis}}
}

func drawnAt(sd float64) []float64 { return spectra(1, graphsPerKnot, sd) }

func loaded(t *testing.T, o Problem, at func(sd float64) []float64, candidates ...design.Candidate) *Fitter {
	t.Helper()
	o.Matrix, o.N = graph.Adjacency, size
	o.Candidates, o.Models = candidates, slices.Repeat([]*model.Model{{}}, len(candidates))
	set := o.NewReferenceSet()
	for i, c := range candidates {
		lattice := Lattice(c.Axes)
		for knot := range lattice.Knots() {
			set.Load(i, knot, at(append(lattice.Knot(knot), 0)[0]))
		}
	}
	if err := set.Seal(); err != nil {
		t.Fatal(err)
	}
	return set.NewFitter()
}

func selected(f *Fitter, criterion int) fit.Choice {
	choice := f.set.NewChoice()
	f.Select(criterion, &choice)
	return choice
}

// scanAll sets the distance to each knot that has reference graphs, without any pruning.
func scanAll(f *Fitter, criterion, candidate int, distances []float64) {
	var m minimiser
	m.begin(f, f.set.scorers[criterion].(*distance), 0)
	c := f.set.candidates[candidate]
	for knot, graphs := range c.graphs {
		if graphs > 0 {
			distances[knot] = m.distanceTo(m.reference(candidate, c.lattice.pointOf(knot), fineForm))
		}
	}
}

var distances = []string{"l1-density", "l1-cdf", "kl"}

func TestPruningFindsWhatAFullScanFinds(t *testing.T) {
	candidate := sdCandidate(61, 1)
	fitter, profile := loaded(t, Problem{Criteria: distances}, drawnAt, candidate), make([]float64, 61)
	for observed := range slices.Chunk(spectra(2, 100, 2), size) {
		fitter.Observe(observed)
		for i, name := range distances {
			scanAll(fitter, i, 0, profile)
			if got := selected(fitter, i); got.Distance != floats.Min(profile) || got.Estimates[0] != candidate.Axes[0].Values[floats.MinIdx(profile)] {
				t.Fatalf("%s: chose %v at %v, but %v is least", name, got.Estimates, got.Distance, floats.Min(profile))
			}
		}
	}
}

func TestBoxesChangeNoTrial(t *testing.T) {
	// A whole box of knots is empty, and so are single ones.
	at := func(sd float64) []float64 {
		if 1.4 < sd && sd < 2 || int(sd*1000)%7 == 0 {
			return nil
		}
		return drawnAt(sd)
	}
	fitter := loaded(t, Problem{Criteria: distances, Groups: 5}, at, sdCandidate(151, 1), sdCandidate(40, 1))
	for observed := range slices.Chunk(slices.Concat(spectra(2, 20, 1.7), spectra(2, 20, 3)), size) {
		fitter.Observe(observed)
		for i, name := range distances {
			s := &fitter.minimiser
			cutoff := s.cutoff(s.minimise(fitter, fitter.set.scorers[i].(*distance), 0, 2, 5))
			s.tryDeferred()
			tried := slices.Clone(s.trials)
			for k, c := range fitter.set.candidates {
				profile := slices.Repeat([]float64{math.Inf(1)}, len(c.graphs))
				scanAll(fitter, i, k, profile)
				for knot, distance := range profile {
					if distance <= cutoff && !slices.ContainsFunc(tried, func(t trial) bool { return t.candidate == k && t.point == knot }) {
						t.Fatalf("%s: knot %d of candidate %d is below the cutoff, and was not tried", name, knot, k)
					}
				}
			}
		}
	}
}

func TestPoolingWithTiesAndUnequalGroups(t *testing.T) {
	var p pooler
	for graphs := 2; graphs < 24; graphs++ {
		all, groups := spectra(6, graphs, 3), min(graphs, fit.MaxGroups)
		for i, x := range all {
			all[i] = math.Round(x)
		}
		got := p.poolValues(all, size, groups)
		want := slices.Sorted(slices.Values(all))
		for g := -1; g < groups; g++ {
			var kept []float64
			for i, x := range all {
				if i/size%groups != g {
					kept = append(kept, x)
				}
			}
			slices.Sort(kept)
			for block := range slices.Chunk(kept, len(kept)/size) {
				want = append(want, floats.Sum(block)/float64(len(block)))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%d graphs: got %v, want %v", graphs, got, want)
		}
	}
}

func TestOneReferenceGraphGivesTheDistanceBetweenTwoSpectra(t *testing.T) {
	observed, reference := spectra(3, 1, 2), spectra(4, 1, 3)
	fitter := loaded(t, Problem{Criteria: distances}, func(float64) []float64 { return reference }, design.Candidate{Graphs: 1})
	fitter.Observe(observed)
	scaled := func(x []float64) []float64 { return floats.ScaleTo(make([]float64, size), 1/math.Sqrt(size), x) }
	for i, name := range distances {
		if got, want := selected(fitter, i).Distance, spectral.CriterionNamed(name).Between(scaled(observed), scaled(reference)); math.Abs(got/want-1) > 0.01 {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func TestLeftOutFormsEqualThoseOfTheOtherGraphs(t *testing.T) {
	const groups = 3
	var p pooler
	all, cells := spectra(5, 7, 0.4), spectral.CellsFor(graph.Adjacency, size)
	for g := range groups {
		var others []float64
		for i := range 7 {
			if i%groups != g {
				others = append(others, all[i*size:][:size]...)
			}
		}
		width := cells.Count() / spectral.Merge
		if !floats.EqualApprox(p.poolValues(all, size, groups)[len(all)+(1+g)*size:][:size], p.poolValues(others, size, 0)[len(others):], 1e-14) ||
			!floats.EqualApprox(p.poolDensities(p.densitiesOf(all, size, cells), groups)[cells.Count()+(1+g)*width:][:width], p.poolDensities(p.densitiesOf(others, size, cells), 0)[cells.Count():], 1e-14) {
			t.Errorf("group %d differs", g)
		}
	}
	if !slices.Equal(p.poolValues(all, size, 0)[:len(all)], slices.Sorted(slices.Values(all))) {
		t.Error("pooled values are not the sorted values")
	}
}

func TestInterpolationRecoversAPointBetweenKnots(t *testing.T) {
	shape := spectra(6, 1, 1)
	scaledShape := func(sd float64) []float64 { return floats.ScaleTo(make([]float64, size), sd, shape) }
	repeated := func(sd float64) []float64 { return slices.Repeat(scaledShape(sd), graphsPerKnot) }
	// Densities are mixed in the first grid and blended in the second. In both, the last step between knots is short.
	for _, candidate := range []design.Candidate{sdCandidate(301, 16), sdCandidate(1201, 64)} {
		fitter := loaded(t, Problem{Criteria: distances}, repeated, candidate)
		for _, sd := range []float64{1, 1.01, 2.37, 3.95, 4} {
			fitter.Observe(scaledShape(sd))
			for i, name := range distances {
				if got := selected(fitter, i).Estimates[0]; math.Abs(got-sd) > 0.011 {
					t.Errorf("%s with stride %d gives %v, want %v", name, candidate.Axes[0].Stride, got, sd)
				}
			}
		}
	}
}

func TestTiesGoToTheFirstCandidateUnlessItPaysAPenalty(t *testing.T) {
	same := func(float64) []float64 { return drawnAt(2) }
	for penalty, want := range map[float64]int{0: 0, 0.01: 1} {
		fitter := loaded(t, Problem{Criteria: distances, Penalty: penalty}, same, sdCandidate(3, 1), design.Candidate{Graphs: graphsPerKnot})
		fitter.Observe(spectra(7, 1, 2))
		for i, name := range distances {
			if got := selected(fitter, i).Candidate; got != want {
				t.Errorf("%s with penalty %v selects %d, want %d", name, penalty, got, want)
			}
		}
	}
}

func TestLikelihoodIntervalsCoverTheTruth(t *testing.T) {
	fitter, covered := loaded(t, Problem{Criteria: []string{design.Likelihood}}, drawnAt, sdCandidate(151, 1)), 0
	for observed := range slices.Chunk(spectra(8, 400, 2), size) {
		fitter.Observe(observed)
		if c := selected(fitter, 0); c.Low[0] <= 2 && 2 <= c.High[0] {
			covered++
		}
	}
	if covered < 360 || covered > 396 {
		t.Errorf("%d of 400 intervals hold the truth", covered)
	}
}

func TestLawFitsSearchTheWholeRangeAndTakeTheSideOfTheDensity(t *testing.T) {
	const n = 2000
	quantiles := func(law spectral.Law) []float64 {
		points, weights := law.Atoms()
		cumulative, values := floats.CumSum(weights, weights), make([]float64, n)
		for i := range values {
			k, _ := slices.BinarySearch(cumulative, (float64(i)+0.5)/n)
			values[i] = points[k]
		}
		return values
	}
	for _, c := range []struct {
		model            string
		truth, top, from float64
		want             float64
	}{
		{"dr", 3, 3, 2, 3}, {"dr", 40, 40, 2, 40}, {"er", 0.004, 9, 0, 0.004}, {"er", 0.2, 400, 0, 0.2}, {"er", 0.8, 1600, 0, 0.8},
		{"er", 0.2, 400, 0.3, 0.8},
	} {
		m, _ := model.Lookup(c.model)
		values := quantiles(m.Law.At(n, c.truth))
		values[n-1] = c.top
		_, to := m.Law.Range(n)
		axis := design.Axis{Values: []float64{c.from, to}, Continuous: true, Stride: 1}
		problem := Problem{Matrix: graph.Adjacency, N: n, Criteria: distances, Candidates: []design.Candidate{{Axes: []design.Axis{axis}}}, Models: []*model.Model{m}}
		fitter := problem.NewReferenceSet().NewFitter()
		fitter.Observe(values)
		for i, name := range distances {
			if got := selected(fitter, i).Estimates[0]; math.Abs(got/c.want-1) > 0.01 {
				t.Errorf("%+v under %s gives %v", c, name, got)
			}
		}
	}
}

func TestThreeParametersAreFoundBetweenKnots(t *testing.T) {
	// The parameters shift the lower, middle and upper part of a spectrum, so a blend of knots is exact.
	at := func(p fit.Point) []float64 {
		values := floats.Span(make([]float64, size), -1, 1)
		for i := range values {
			part := 3 * i / size
			values[i] += 10*float64(part) + p[part]
		}
		return values
	}
	axis := design.Axis{Values: []float64{0, 1, 2}, Stride: 10, KnotsOnly: true}
	candidate := design.Candidate{Graphs: 1, Axes: []design.Axis{axis, axis, axis}}
	problem := Problem{Matrix: graph.Adjacency, N: size, Criteria: []string{"l1-cdf"}, Candidates: []design.Candidate{candidate}, Models: []*model.Model{{}}}
	set, lattice := problem.NewReferenceSet(), Lattice(candidate.Axes)
	for knot := range lattice.Knots() {
		set.Load(0, knot, at(lattice.Knot(knot)))
	}
	if err := set.Seal(); err != nil {
		t.Fatal(err)
	}
	fitter, truth := set.NewFitter(), fit.Point{0.3, 1.7, 2}
	fitter.Observe(at(truth))
	if got := selected(fitter, 0); !slices.Equal(got.Estimates, truth) || got.Distance > 1e-12 || lattice.Knots() != 27 {
		t.Errorf("%+v from %d knots, want %v", got, lattice.Knots(), truth)
	}
}
