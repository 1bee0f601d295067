package pilot

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/spectral/pairwise"
	"specgrid/spectral/wild"
)

// normal draws two groups of independent coordinates, which are also their features. The second group's have the
// standard deviation sd, and its first is higher by shift.
func normal(random *rand.Rand, sizes [2]int, dimensions int, shift, sd float64) (*pairwise.Matrix, [][]float64) {
	features := make([][]float64, dimensions)
	for f := range features {
		for range sizes[0] {
			features[f] = append(features[f], random.NormFloat64())
		}
		for range sizes[1] {
			features[f] = append(features[f], shift+sd*random.NormFloat64())
		}
		shift = 0
	}
	return squaredDistances(features), features
}

func squaredDistances(features [][]float64) *pairwise.Matrix {
	return pairwise.New(len(features[0]), func(i, j int) (sum float64) {
		for _, y := range features {
			sum += (y[i] - y[j]) * (y[i] - y[j])
		}
		return sum
	})
}

func newPilot(t *testing.T, distances *pairwise.Matrix, features [][]float64, second int) *Pilot {
	t.Helper()
	p, err := New(distances, features, second)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

func welch(y []float64, second int) float64 {
	a, b := y[:second], y[second:]
	return (stat.Mean(b, nil) - stat.Mean(a, nil)) / math.Sqrt(stat.Variance(a, nil)/float64(len(a))+stat.Variance(b, nil)/float64(len(b)))
}

func TestOneDimensionGivesWelchsStatisticAndStudentsInterval(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	distances, features := normal(random, [2]int{40, 70}, 1, 2, 2)
	p, want := newPilot(t, distances, features, 40), welch(features[0], 40)
	for _, statistic := range p.statistics(p.observed(), 1) {
		near(t, "t²", statistic, want*want, 1e-7)
	}
	// The noncentral t is nearly normal here.
	e, half := p.Effect(random), distuv.UnitNormal.Quantile(1-tail)*math.Sqrt(1+want*want/200)
	near(t, "the estimate", e.Estimate*want, math.Sqrt(want*want-1), 0.15)
	near(t, "the lower end", e.Low*want, want-half, 0.25)
	near(t, "the upper end", e.High*want, want+half, 0.25)
}

// With 60 dimensions and 8 a group, the pilot's own covariance would make this variance five times too large.
func TestFewSubjectsDoNotInflateTheNoiseOfTheDistances(t *testing.T) {
	const dimensions, size, pilots = 60, 100, 40
	random, variance := rand.New(rand.NewPCG(2, 1)), 0.0
	for range pilots {
		distances, features := normal(random, [2]int{8, 8}, dimensions, 0, 1)
		p := newPilot(t, distances, features[:1], 8)
		var squares []float64
		for range 500 {
			squares = append(squares, p.draw(random, [2]int{size, size}).squares*size/2)
		}
		variance += stat.Variance(squares, nil) / pilots
	}
	near(t, "the variance of χ² over its true value", variance/(2*dimensions), 1, 0.6)
}

func TestAPilotWithTheTrueMomentsPredictsTheBootstrapsPower(t *testing.T) {
	const dimensions, shift, sd, trials = 4, 1.1, 2.0, 4000
	random, sizes := rand.New(rand.NewPCG(3, 1)), [2]int{15, 40}
	// Waves of whole periods have mean 0 and are uncorrelated.
	const size = 60
	features := make([][]float64, dimensions)
	for f := range features {
		for i := range 2 * size {
			wave := math.Sqrt(2*(size-1.0)/size) * math.Cos(2*math.Pi*float64((f+1)*i)/size)
			features[f] = append(features[f], wave*[]float64{1, sd}[i/size])
		}
	}
	floats.AddConst(shift, features[0][size:])
	study := newPilot(t, squaredDistances(features), features, size).Study(random, sizes)
	values := make([]float64, sizes[0]+sizes[1])
	floats.AddConst(1, values[sizes[0]:])
	design, err := wild.NewDesign(wild.Model{Term: []wild.Variable{{Levels: []string{"a", "b"}, Values: values}}})
	if err != nil {
		t.Fatal(err)
	}
	var null, predicted, actual []float64
	for trial := range trials {
		at, draws := study.Replicate(random, 199, 0, 1), design.Draws(uint64(trial), 199)
		distances, features := normal(random, sizes, dimensions, shift, sd)
		null, predicted = append(null, at[0].Combined), append(predicted, at[1].Combined)
		actual = append(actual, draws.PValues(wild.NewTest(design, distances, features).Run(draws)).Combined)
	}
	rate := func(p []float64) float64 {
		return float64(floats.Count(func(p float64) bool { return p <= 0.05 }, p)) / trials
	}
	near(t, "the size", rate(null), 0.05, 0.012)
	near(t, "the mean p-value without an effect", stat.Mean(null, nil), 0.5, 0.03)
	near(t, "the power", rate(predicted), rate(actual), 0.04)
}

func TestGroupsMoreAlikeThanChanceRuleNoEffectOut(t *testing.T) {
	var y []float64
	for i := range 20 {
		y = append(y, distuv.UnitNormal.Quantile((float64(i%10)+0.5)/10)+0.001*float64(i/10))
	}
	p := newPilot(t, squaredDistances([][]float64{y}), [][]float64{y, make([]float64, 20)}, 10)
	if e := p.Effect(rand.New(rand.NewPCG(4, 1))); e.Estimate != 0 || e.Low != 0 || e.High*welch(y, 10) < 2 {
		t.Errorf("%+v", e)
	}
}
