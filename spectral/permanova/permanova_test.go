package permanova

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/spectral/pairwise"
)

// groups reads a digit for each subject.
func groups(name, digits string) Variable {
	v := Variable{Name: name}
	for _, digit := range digits {
		v.Values = append(v.Values, float64(digit-'0'))
	}
	v.Levels = strings.Split("abcdefghij"[:int(slices.Max(v.Values))+1], "")
	return v
}

// numberTest tests one number a subject, as a feature and through its squared differences. That is an ordinary regression.
func numberTest(t *testing.T, m Model, y []float64) *Test {
	t.Helper()
	d, err := NewDesign(m)
	if err != nil {
		t.Fatal(err)
	}
	return NewTest(d, pairwise.New(len(y), func(i, j int) float64 { return (y[i] - y[j]) * (y[i] - y[j]) }), [][]float64{y})
}

// regress returns the residuals and coefficients of least squares with an intercept, which comes first.
func regress(t *testing.T, y []float64, variables ...Variable) (residuals, coefficients []float64) {
	t.Helper()
	columns := slices.Repeat([]float64{1}, len(y))
	for _, v := range variables {
		columns = append(columns, slices.Concat(columnsOf(v)...)...)
	}
	x := mat.NewDense(len(columns)/len(y), len(y), columns).T()
	var b, fitted mat.VecDense
	if err := b.SolveVec(x, mat.NewVecDense(len(y), y)); err != nil {
		t.Fatal(err)
	}
	fitted.MulVec(x, &b)
	return floats.SubTo(make([]float64, len(y)), y, fitted.RawVector().Data), b.RawVector().Data
}

// termShare is the statistic of a regression of y.
func termShare(t *testing.T, y []float64, term Variable, others ...Variable) float64 {
	reduced, _ := regress(t, y, others...)
	full, _ := regress(t, y, append(others, term)...)
	return 1 - floats.Dot(full, full)/floats.Dot(reduced, reduced)
}

var (
	numbers = []float64{1.2, 0.3, 2.9, 1.1, 4.0, 2.2, 3.1, 5.5, 0.9, 6.1, 3.3, 4.9}
	age     = Variable{Name: "age", Values: []float64{31, 25, 48, 33, 52, 29, 41, 60, 22, 45, 38, 57}}
	three   = groups("group", "000011112222")
)

func TestTheEffectIsThatOfLeastSquares(t *testing.T) {
	site := groups("site", "010101010011")
	test := numberTest(t, Model{Term: three, Adjust: []Variable{age, site}}, numbers)
	e, share := test.Observe(), termShare(t, numbers, three, age, site)
	reduced, _ := regress(t, numbers, age, site)
	_, b := regress(t, numbers, age, site, three)
	f, sd := share/2/((1-share)/7), stat.StdDev(numbers, nil)
	got := append([]float64{e.Distance, e.LargestFeature, e.RSquared, test.PseudoF(e), test.FTest(numbers)}, e.Features[0].Coefficients...)
	want := []float64{share, share, share * floats.Dot(reduced, reduced) / (11 * sd * sd), f, distuv.F{D1: 2, D2: 7}.Survival(f), b[3] / sd, b[4] / sd}
	if !floats.EqualApprox(got, want, 1e-10) {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestSpreadIsLevenesTestWithLeverage(t *testing.T) {
	term := groups("group", "000111111111")
	spread, _ := regress(t, numbers, term)
	for i := range spread {
		spread[i] = math.Abs(spread[i]) / math.Sqrt(1-1/[]float64{3, 9}[int(term.Values[i])])
	}
	if got, want := numberTest(t, Model{Term: term}, numbers).Observe().Spread, termShare(t, spread, term); math.Abs(got-want) > 1e-10 {
		t.Errorf("%v, want %v", got, want)
	}
}

func TestPermutationsFollowFreedmanAndLaneInsideTheStrata(t *testing.T) {
	y, term, covariate := numbers[:7], groups("group", "0101101"), Variable{Name: "age", Values: age.Values[:7]}
	for _, within := range []*Variable{nil, new(groups("site", "0001111"))} {
		others := []Variable{covariate}
		if within != nil {
			others = append(others, *within)
		}
		residuals, _ := regress(t, y, others...)
		var all []float64
		for _, order := range combin.Permutations(len(y), len(y)) {
			if within == nil || slices.Max(order[:3]) == 2 {
				permuted := make([]float64, len(y))
				for i, from := range order {
					permuted[i] = residuals[from]
				}
				all = append(all, termShare(t, permuted, term, others...))
			}
		}
		slices.Sort(all)
		test := numberTest(t, Model{term, []Variable{covariate}, within}, y)
		e, permuted := test.Observe(), test.Permute(rand.New(rand.NewPCG(1, 1)), 20_000)
		for _, s := range permuted {
			if i, _ := slices.BinarySearch(all, s.Distance-1e-9); i == len(all) || all[i] > s.Distance+1e-9 || math.Abs(s.LargestFeature-s.Distance) > 1e-9 {
				t.Fatalf("no arrangement gives %v", s)
			}
		}
		below, _ := slices.BinarySearch(all, termShare(t, y, term, others...)-1e-9)
		want := 1 - float64(below)/float64(len(all))
		if p := e.Against(permuted); math.Abs(p.Distance-want) > 0.012 || p.Combined != p.Distance || p.Features[0] != p.Distance {
			t.Errorf("%+v, and all arrangements give %v", p, want)
		}
	}
}

func TestTheLeastPValueIsCalibrated(t *testing.T) {
	// The two statistics rank the arrangements in opposite orders, so each extreme is shared with one other.
	var permuted []Statistics
	for i := range 99 {
		permuted = append(permuted, Statistics{Distance: float64(i) / 100, LargestFeature: float64(99-i) / 100})
	}
	if p := (Effect{Statistics: Statistics{Distance: 0.99}}).Against(permuted); p.Distance != 0.01 || p.LargestFeature != 1 || p.Combined != 0.02 {
		t.Errorf("%+v", p)
	}
	if got := Holm([]float64{0.04, 0.01, 0.03, 0.5}); !floats.EqualApprox(got, []float64{0.09, 0.04, 0.09, 0.5}, 1e-15) {
		t.Error(got)
	}
}

func TestEqualSubjectsDoNotDiffer(t *testing.T) {
	test := numberTest(t, Model{Term: three}, slices.Repeat([]float64{0.1}, 12))
	if p := test.Observe().Against(test.Permute(rand.New(rand.NewPCG(1, 1)), 99)); p.Combined != 1 || p.Spread != 1 {
		t.Errorf("%+v", p)
	}
	test = numberTest(t, Model{Term: three}, floats.ScaleTo(make([]float64, 12), 0.7, three.Values))
	if p := test.Observe().Against(test.Permute(rand.New(rand.NewPCG(1, 1)), 99)); p.Combined != 0.01 || p.Spread != 1 {
		t.Errorf("groups without any spread give %+v", p)
	}
}

func TestADesignThatCannotBeTestedSaysWhy(t *testing.T) {
	for want, m := range map[string]Model{
		"group is confounded with site:":           {Term: three, Adjust: []Variable{age, groups("site", "000000001111")}},
		"needs subjects of the same pair":          {Term: three, Within: new(groups("pair", "001122334455"))},
		"no two subjects differ in group":          {Term: groups("group", "0000")},
		"4 subjects are too few for a model of a,": {Term: groups("group", "0011"), Adjust: []Variable{groups("a", "0101")}},
	} {
		if _, err := NewDesign(m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %q", err, want)
		}
	}
	for want, m := range map[float64]Model{
		1.0 / 10: {Term: groups("group", "000111")},
		1.0 / 35: {Term: groups("group", "0001111")},
		1.0 / 16: {Term: groups("group", "0101010101"), Within: new(groups("pair", "0011223344"))},
	} {
		if d, err := NewDesign(m); err != nil || math.Abs(d.LeastP()-want) > 1e-12 {
			t.Errorf("the least p-value is not %v: %v", want, err)
		}
	}
}
