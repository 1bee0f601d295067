package wild

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"specgrid/spectral/pairwise"
)

func twoGroups(first, second int) Variable {
	return factor("group", first+second, func(i int) int { return int(indicator(i >= first)) })
}

func pValues(d *Design, distances *pairwise.Matrix, features [][]float64, seed uint64, count int) PValues {
	draws := d.Draws(seed, count)
	return draws.PValues(NewTest(d, distances, features).Run(draws))
}

func TestRefusals(t *testing.T) {
	const n = 24
	group, session := twoGroups(12, 12), factor("session", n, func(i int) int { return i % 2 })
	pair, flat := factor("pair", n, func(i int) int { return i / 2 }), Variable{Name: "flat", Values: slices.Repeat([]float64{0.3}, n)}
	flat.Values[0] = math.Nextafter(0.3, 1)
	copied, many := Variable{Name: "copy", Values: group.Values}, factor("many", n, func(i int) int { return i % 15 })
	for want, m := range map[string]Model{
		"no two networks differ in flat":                 {Term: []Variable{group, flat}},
		"flat is the same for all networks":              {Term: []Variable{group}, Adjust: []Variable{flat}},
		"group is confounded with copy:":                 {Term: []Variable{group}, Adjust: []Variable{session, copied}},
		"group is confounded with pair: a test within":   {Term: []Variable{group}, Within: &pair},
		`"group0, group1" has no network`:                {Term: []Variable{group, group}},
		`"group0" has only one subject`:                  {Term: []Variable{twoGroups(2, 22)}, Subjects: each(n, func(i int) int { return i / 2 })},
		`"group0" lies in only one unit`:                 {Term: []Variable{twoGroups(2, 22)}, Within: &pair},
		"with 4, no p-value can be below 0.12":           {Term: []Variable{group}, Subjects: each(n, func(i int) int { return i / 6 })},
		"with 3, no p-value can be below 0.25; few":      {Term: []Variable{session}, Within: new(factor("site", n, func(i int) int { return i / 8 }))},
		"that bear on treated are too few: with 5":       {Term: []Variable{factor("treated", n, func(i int) int { return i % 2 * int(indicator(i < 10)) })}, Within: &pair},
		"fewer than 2 degrees of freedom":                {Term: []Variable{factor("group", 4, func(i int) int { return i % 2 })}, Adjust: []Variable{{Name: "age", Values: []float64{1, 2, 4, 9}}}},
		"many, many make 224 columns, and the limit is ": {Term: []Variable{many, many}},
	} {
		if _, err := NewDesign(m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestUnitsAndSubjectMeans(t *testing.T) {
	const n = 120
	subjects, session := each(n, func(i int) int { return i / 5 }), factor("session", n, func(i int) int { return i % 5 })
	twin, family := factor("twin", n, func(i int) int { return i / 5 % 2 }), factor("family", n, func(i int) int { return i / 10 })
	age := Variable{Name: "age"}
	for i := range n {
		age.Values = append(age.Values, float64(i))
	}
	for name, c := range map[string]struct {
		Model
		units  int
		within bool
	}{
		"a session":                       {Model{Term: []Variable{session}}, 24, true},
		"a session within sites":          {Model{Term: []Variable{session}, Within: &twin}, 24, true},
		"an age, mostly between subjects": {Model{Term: []Variable{age}}, 24, false},
		"strata of two subjects":          {Model{Term: []Variable{twin}, Within: &family}, 12, false},
		"pairs as a covariate":            {Model{Term: []Variable{twin}, Adjust: []Variable{family}}, 12, false},
	} {
		c.Subjects = subjects
		if d := design(t, c.Model); d.Units != c.units || d.WithinSubjects != c.within || d.Subjects != 24 {
			t.Errorf("%s has %d units of %d subjects, and within is %v", name, d.Units, d.Subjects, d.WithinSubjects)
		}
	}
}

func TestOrderOfNetworksChangesNoDraw(t *testing.T) {
	const n = 36
	random := rand.New(rand.NewPCG(1, 2))
	_, features := response(random, n, 3)
	run := func(order []int) []float64 {
		var moved [][]float64
		for _, y := range features {
			moved = append(moved, make([]float64, n))
			for k, i := range order {
				moved[len(moved)-1][k] = y[i]
			}
		}
		d := design(t, Model{
			Term: []Variable{factor("group", n, func(k int) int { return order[k] / 2 % 2 })}, Subjects: each(n, func(k int) int { return order[k] / 2 * 7 }),
			Within: new(factor("litter", n, func(k int) int { return order[k] / 4 })),
		})
		test := NewTest(d, cityBlock(moved), moved)
		return append(test.Block(d.Draws(3, 99), 0), test.Block(d.Draws(3, 999), 1)...)
	}
	if !floats.EqualApprox(run(sequence(n)), run(random.Perm(n)), 1e-5) {
		t.Error("the draws depend on the order")
	}
}

func TestEverySignVector(t *testing.T) {
	d := design(t, Model{Term: []Variable{twoGroups(4, 5)}})
	draws, seen := d.Draws(1, 255), map[[9]float64]bool{[9]float64(slices.Repeat([]float64{1}, 9)): true}
	signs := append(draws.signs(d.ranks, 0), draws.signs(d.ranks, 1)...)
	for f := range slices.Chunk(signs[:9*draws.Count], 9) {
		floats.Scale(f[0], f)
		seen[[9]float64(f)] = true
	}
	if len(seen) != 256 || draws.Blocks() != 2 || d.Draws(1, 254).Every {
		t.Errorf("%+v has %d sign vectors", draws, len(seen))
	}
	y := [][]float64{{0, 1, 2, 1, 50, 52, 51, 53, 50}}
	near(t, "p of groups far apart", pValues(d, cityBlock(y), y, 1, 999).Combined, d.LeastP, 0)
}

func TestPValuesByHand(t *testing.T) {
	draws := Draws{Count: 4}
	r := Result{Observed{Distance: 5, SpreadP: 0.6, Features: []float64{2, 0.5}}, []float64{1, 9, 2, 3, 3, 1, 4, 0, 99, 99}}
	p := draws.PValues(r)
	// The first draw ties for the least p-value, and loses by its other one.
	got := append([]float64{p.Distance, p.LargestFeature, p.Spread, p.Combined}, p.Features...)
	if want := []float64{0.2, 0.6, 0.6, 0.2, 0.6, 0.8}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	other := Result{Observed{Distance: 2.5, Features: []float64{0.5}}, r.Blocks}
	if got, want := draws.Sweep([]Result{r, other}), []float64{0.2, 1}; !slices.Equal(got, want) {
		t.Errorf("the sweep gives %v, want %v", got, want)
	}
	if got := Holm([]float64{0.04, 0.01, 0.03}); !floats.EqualApprox(got, []float64{0.06, 0.03, 0.06}, 1e-15) {
		t.Errorf("Holm gives %v", got)
	}
}

func TestResponsesWithNoNoise(t *testing.T) {
	group := twoGroups(10, 10)
	d, flat := design(t, Model{Term: []Variable{group}}), [][]float64{slices.Repeat([]float64{0.1}, 20)}
	if p := pValues(d, cityBlock(flat), flat, 1, 99); p.Combined != 1 || p.Spread != 1 || p.Features[0] != 1 {
		t.Errorf("equal networks give %+v", p)
	}
	for _, scale := range []float64{1e-100, 1, 1e100} {
		y := [][]float64{floats.ScaleTo(make([]float64, 20), scale, group.Values)}
		r, draws := NewTest(d, cityBlock(y), y).Run(d.Draws(1, 99)), d.Draws(1, 99)
		near(t, "R²", r.RSquared, 1, 1e-12)
		if p := draws.PValues(r); p.Distance != 0.01 || p.Combined != 0.01 || p.Spread != 1 || !(floats.Sum(r.Blocks)+r.Distance < math.Inf(1)) {
			t.Errorf("groups of equal networks give %+v", p)
		}
	}
}

func TestSizeWithRepeatedScansAndPowerOfSpread(t *testing.T) {
	const n, trials = 48, 600
	random, subjects := rand.New(rand.NewPCG(1, 2)), each(n, func(i int) int { return i / 3 })
	d := design(t, Model{Term: []Variable{twoGroups(18, 30)}, Subjects: subjects})
	rates := func(shift, scale float64) (location, spread float64) {
		for range trials {
			_, features := response(random, n, 4)
			for _, y := range features {
				own := normal(random, n)
				for i := range y {
					if y[i] += 2 * own[subjects[i]]; i < 18 {
						y[i] = shift + scale*y[i]
					}
				}
			}
			p := pValues(d, cityBlock(features), features, random.Uint64(), 119)
			location, spread = location+indicator(p.Combined <= 0.05)/trials, spread+indicator(p.Spread <= 0.05)/trials
		}
		return location, spread
	}
	location, spread := rates(0, 1)
	near(t, "the size", location, 0.05, 0.025)
	near(t, "the size of spread", spread, 0.05, 0.025)
	location, spread = rates(10, 1)
	near(t, "the power", location, 1, 0.05)
	near(t, "the size of spread under a shift", spread, 0.05, 0.025)
	_, spread = rates(0, 4)
	near(t, "the power of spread", spread, 1, 0.1)
}

func TestOutlierIsNamedAndIsNotSpread(t *testing.T) {
	const trials = 100
	random, d := rand.New(rand.NewPCG(1, 2)), design(t, Model{Term: []Variable{twoGroups(10, 10)}})
	var rejected float64
	for range trials {
		_, features := response(random, 20, 6)
		for _, y := range features {
			y[3] *= 1000
		}
		if outliers := Outliers(cityBlock(features)); len(outliers) != 1 || outliers[0].Network != 3 {
			t.Fatalf("the outliers are %v", outliers)
		}
		rejected += indicator(pValues(d, cityBlock(features), nil, 1, 119).Spread <= 0.05) / trials
	}
	near(t, "the size of spread", rejected, 0.05, 0.05)

	_, features := response(random, 40, 6)
	floats.AddConst(1000, features[0][:4])
	if outliers := Outliers(cityBlock(features)); outliers != nil {
		t.Errorf("a small group apart gives the outliers %v", outliers)
	}
	near(t, "the median", medianDistance(cityBlock([][]float64{{0, 0, 1, 3, 700}})), 3, 0)
}

func TestAdjustedKeepsTheEffects(t *testing.T) {
	const n = 40
	random, subjects := rand.New(rand.NewPCG(1, 2)), each(n, func(i int) int { return (i + 1) / 2 })
	group, session := factor("group", n, func(i int) int { return subjects[i] % 2 }), factor("session", n, func(i int) int { return i % 2 })
	dose := Variable{Name: "dose", Values: normal(random, n)}
	floats.AddScaled(dose.Values, 3, session.Values)
	want, y := make([]float64, n), make([]float64, n)
	for i := range y {
		want[i] = 2*group.Values[i] + 3*session.Values[i] + 5*group.Values[i]*session.Values[i]
		y[i] = want[i] + 7*dose.Values[i]
	}
	base := stat.Mean(y, nil) - stat.Mean(want, nil)
	floats.AddConst(base, want)
	for _, subjects := range [][]int{nil, subjects} {
		d := design(t, Model{Term: []Variable{group, session}, Adjust: []Variable{dose}, Subjects: subjects})
		e := d.Effect(y)
		if !floats.EqualApprox(d.Adjusted(y), want, 1e-9) || !floats.EqualApprox(e.Means, []float64{base, base + 3, base + 2, base + 10}, 1e-9) {
			t.Errorf("the means are %v about %v", e.Means, base)
		}
		if c := e.Contrasts[0]; c.Name != "group1 − group0 × session1 − session0" || d.Groups[1].Name != "group0, session1" || !math.IsNaN(c.Standardised.Low) {
			t.Errorf("the contrast is %+v among %v", c, d.Groups)
		}
	}
}

func TestIntervalsCoverALargeEffect(t *testing.T) {
	const trials, sd, shift = 4000, 3, 6
	random, d := rand.New(rand.NewPCG(1, 2)), design(t, Model{Term: []Variable{twoGroups(8, 16)}})
	var raw, standardised float64
	for range trials {
		y := normal(random, 24)
		floats.Scale(sd, y)
		floats.AddConst(shift, y[8:])
		c := d.Effect(y).Contrasts[0]
		raw += indicator(c.Raw.Low <= shift && shift <= c.Raw.High) / trials
		standardised += indicator(c.Standardised.Low <= shift/sd && shift/sd <= c.Standardised.High) / trials
	}
	near(t, "the coverage", raw, 0.95, 0.015)
	near(t, "the coverage in standard deviations", standardised, 0.95, 0.015)
}
