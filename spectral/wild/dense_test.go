package wild

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/spectral/pairwise"
)

func factor(name string, n int, level func(i int) int) Variable {
	v := Variable{Name: name}
	for i := range n {
		for v.Values = append(v.Values, float64(level(i))); len(v.Levels) <= level(i); {
			v.Levels = append(v.Levels, name+strconv.Itoa(len(v.Levels)))
		}
	}
	return v
}

func normal(random *rand.Rand, n int) (y []float64) {
	for range n {
		y = append(y, random.NormFloat64())
	}
	return y
}

func each(n int, f func(i int) int) (all []int) {
	for i := range n {
		all = append(all, f(i))
	}
	return all
}

// response returns some features, and distances that are not of low rank.
func response(random *rand.Rand, n, count int) (*pairwise.Matrix, [][]float64) {
	var features [][]float64
	for range count {
		features = append(features, normal(random, n))
	}
	return cityBlock(features), features
}

func cityBlock(features [][]float64) *pairwise.Matrix {
	return pairwise.New(len(features[0]), func(i, j int) (sum float64) {
		for _, y := range features {
			sum += math.Abs(y[i] - y[j])
		}
		return sum
	})
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Errorf("%s is %.10g, want %.10g", what, got, want)
	}
}

func design(t *testing.T, m Model) *Design {
	t.Helper()
	d, err := NewDesign(m)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func product(factors ...mat.Matrix) *mat.Dense {
	var p mat.Dense
	p.Product(factors...)
	return &p
}

func table(rows, columns int, at func(i, j int) float64) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(i, j int, _ float64) float64 { return at(i, j) }, m)
	return m
}

func hadamard(a, b mat.Matrix) *mat.Dense {
	var h mat.Dense
	h.MulElem(a, b)
	return &h
}

// power takes a power of the positive eigenvalues of a symmetric matrix.
func power(m *mat.Dense, exponent float64) *mat.Dense {
	n, _ := m.Dims()
	var e mat.EigenSym
	var vectors mat.Dense
	e.Factorize(mat.NewSymDense(n, m.RawMatrix().Data), true)
	e.VectorsTo(&vectors)
	values := e.Values(nil)
	for k, value := range values {
		if values[k] = 0; value > 1e-9 {
			values[k] = math.Pow(value, exponent)
		}
	}
	return product(&vectors, mat.NewDiagDense(n, values), vectors.T())
}

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// away returns the projection away from some columns, and their pseudo-inverse.
func away(columns [][]float64) (projection, inverse *mat.Dense) {
	n := len(columns[0])
	x := table(n, len(columns), func(i, k int) float64 { return columns[k][i] })
	inverse = product(power(product(x.T(), x), -1), x.T())
	hat := product(x, inverse)
	return table(n, n, func(i, j int) float64 { return indicator(i == j) - hat.At(i, j) }), inverse
}

// crossed returns the uncentred columns of a variable or of an interaction.
func crossed(variables ...Variable) [][]float64 {
	columns := [][]float64{slices.Repeat([]float64{1}, len(variables[0].Values))}
	for _, v := range variables {
		var next [][]float64
		for _, column := range columns {
			for k := range v.width() {
				x := slices.Clone(column)
				for i, value := range v.Values {
					if v.Levels != nil {
						value = indicator(int(value) == k+1)
					}
					x[i] *= value
				}
				next = append(next, x)
			}
		}
		columns = next
	}
	return columns
}

func TestAgainstDenseFormulas(t *testing.T) {
	const n = 47
	random := rand.New(rand.NewPCG(1, 2))
	// Subjects have one to three networks, and come in no order.
	scans := random.Perm(60)[:n]
	alone, subject, all := func(i int) int { return i }, func(i int) int { return scans[i] / 3 }, func(int) int { return 0 }
	site, block := func(i int) int { return subject(i) % 3 }, func(i int) int { return i / 5 }
	scanner := func(i int) int { return min(i/15, 3) }
	group, session := factor("group", n, func(i int) int { return subject(i) % 2 }), factor("session", n, func(i int) int { return scans[i] % 3 })
	age, subjects := Variable{Name: "age", Values: normal(random, n)}, each(n, subject)
	within := func(f func(int) int) *Variable { return new(factor("stratum", n, f)) }
	for name, c := range map[string]struct {
		Model
		stratum, unit func(i int) int
	}{
		"groups":                 {Model{Term: []Variable{session}}, all, alone},
		"number":                 {Model{Term: []Variable{age}, Adjust: []Variable{group, session, group}}, all, alone},
		"between subjects":       {Model{Term: []Variable{group}, Adjust: []Variable{session}, Subjects: subjects}, all, subject},
		"within subjects":        {Model{Term: []Variable{session}, Adjust: []Variable{age, group}, Subjects: subjects}, subject, subject},
		"interaction":            {Model{Term: []Variable{group, session}, Within: within(subject), Subjects: subjects}, subject, subject},
		"three variables":        {Model{Term: []Variable{group, age, session}}, all, alone},
		"small strata":           {Model{Term: []Variable{group}, Adjust: []Variable{age}, Within: within(block)}, block, block},
		"subjects within sites":  {Model{Term: []Variable{group}, Adjust: []Variable{age}, Within: within(site), Subjects: subjects}, site, subject},
		"subjects across strata": {Model{Term: []Variable{session}, Adjust: []Variable{age}, Within: within(scanner), Subjects: subjects}, scanner, subject},
	} {
		t.Run(name, func(t *testing.T) {
			columns := append([][]float64{slices.Repeat([]float64{1}, n)}, crossed(factor("", n, c.stratum))...)
			for _, v := range c.Adjust {
				columns = append(columns, crossed(v)...)
			}
			for _, margin := range c.margins() {
				columns = append(columns, crossed(margin...)...)
			}
			m0, _ := away(columns)
			m, inverse := away(append(columns, crossed(c.Term...)...))
			p := table(n, n, func(i, j int) float64 { return m0.At(i, j) - m.At(i, j) })
			s := table(n, n, func(i, j int) float64 { return indicator(c.unit(i) == c.unit(j)) })
			a := product(power(hadamard(m, s), -0.5), m)
			k := product(a.T(), hadamard(p, s), a)

			distances, features := response(rand.New(rand.NewPCG(3, 4)), n, 18)
			j, _ := away(columns[:1])
			g := product(j, table(n, n, func(i, j int) float64 { return -distances.At(i, j) / 2 }), j)
			statistic := func(g *mat.Dense) func(f mat.Vector) float64 {
				g0 := product(m0, g, m0)
				u, v := hadamard(p, g0), hadamard(k, g0)
				return func(f mat.Vector) float64 { return mat.Inner(f, u, f) / mat.Inner(f, v, f) }
			}
			ofDistance, ofFeatures := statistic(g), []func(mat.Vector) float64{}
			for _, y := range features {
				ofFeatures = append(ofFeatures, statistic(table(n, n, func(i, j int) float64 { return y[i] * y[j] })))
			}

			d := design(t, c.Model)
			test, draws, ones := NewTest(d, distances, features), Draws{Seed: 5}, mat.NewVecDense(n, columns[0])
			o, term := test.Observe(), mat.Trace(product(p, g))
			near(t, "R²", o.RSquared, term/mat.Trace(g), 1e-10)
			near(t, "pseudo-F", o.PseudoF, term/mat.Trace(p)/mat.Trace(product(m, g))*mat.Trace(m), 1e-10)
			near(t, "the statistic", o.Distance, ofDistance(ones), 1e-10)
			for f, of := range ofFeatures {
				near(t, "a feature's statistic", o.Features[f], of(ones), 1e-9)
			}
			signs := draws.signs(d.ranks, 2)
			for draw, got := range slices.Collect(slices.Chunk(test.Block(draws, 2), 2)) {
				f := table(n, 1, func(i, _ int) float64 { return signs[draw*d.Units+d.unit[i]] }).ColView(0)
				var largest float64
				for _, of := range ofFeatures {
					largest = max(largest, of(f))
				}
				near(t, "a draw's statistic", got[0], ofDistance(f), 1e-6)
				near(t, "a draw's largest feature", got[1], largest, 1e-9)
			}

			y := features[0]
			effect, vector := d.Effect(y), mat.NewVecDense(n, y)
			near(t, "the residual sd", effect.ResidualSD, math.Sqrt(mat.Inner(vector, m, vector)/mat.Trace(m)), 1e-9)
			for k, got := range effect.Contrasts {
				estimator := inverse.RawRowView(len(columns) + k)
				parts := product(table(n, n, func(u, i int) float64 { return indicator(c.unit(i) == u) * estimator[i] }), a)
				omega := product(parts, parts.T())
				quantile := distuv.StudentsT{Sigma: 1, Nu: math.Pow(mat.Trace(omega)/omega.Norm(2), 2)}.Quantile(0.975)
				near(t, got.Name, got.Raw.Estimate, floats.Dot(estimator, y), 1e-8)
				near(t, "half an interval", got.Raw.High-got.Raw.Estimate, quantile*product(parts, vector).Norm(2), 1e-8)
			}
		})
	}
}

func TestFormsAcrossStripes(t *testing.T) {
	for _, units := range []int{6, 7, stripe + 1, stripe + 45} {
		random, f, lower := rand.New(rand.NewPCG(1, 2)), zeroForms(units), make([][][2]float32, units)
		f.constant = [2]float64{1, 2}
		for u := range units {
			for v := range u {
				lower[u] = append(lower[u], [2]float32{random.Float32(), random.Float32()})
				f.row(u, v-v%stripe)[v%stripe] = lower[u][v]
			}
		}
		signs := Draws{Seed: 1}.signs(sequence(units), 0)
		for draw, got := range f.evaluate(signs) {
			want, s := f.constant, signs[draw*units:]
			for u := range units {
				for v, entries := range lower[u] {
					want[0] += s[u] * s[v] * float64(entries[0])
					want[1] += s[u] * s[v] * float64(entries[1])
				}
			}
			near(t, "fᵀUf", got[0], want[0], 1e-9)
			near(t, "fᵀVf", got[1], want[1], 1e-9)
		}
	}
}
