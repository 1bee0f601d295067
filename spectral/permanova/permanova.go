package permanova

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"specgrid/spectral/pairwise"
	"specgrid/spectral/vector"
)

// Statistics are those of one arrangement of the subjects. Each is the term's share of the squares of the term and
// the residual, which rises with F and is finite even where nothing is left over.
type Statistics struct{ Distance, LargestFeature, Spread float64 }

// Test is a design with its data. It may serve several goroutines.
type Test struct {
	*Design
	distances *pairwise.Matrix
	features  [][]float64
	// residuals holds the unitResidual of each feature and then of the spread, one after another.
	residuals []float64
	// squares is what the reduced model leaves of the trace of G.
	squares float64
}

// NewTest takes the distances between the design's subjects, and each feature's value for each of them.
func NewTest(d *Design, distances *pairwise.Matrix, features [][]float64) *Test {
	t := &Test{Design: d, distances: distances, features: features}
	for _, y := range append(slices.Clip(features), d.pooled.spread(distances)) {
		t.residuals = append(t.residuals, d.unitResidual(y)...)
	}
	total, forms := d.squares(distances)
	if t.squares = total - floats.Sum(forms[:d.adjusted]); t.squares <= 1e-12*total {
		t.squares = 0
	}
	return t
}

// squares returns the sum of squares within the strata, and the part of it along each vector of the basis.
func (d *Design) squares(distances *pairwise.Matrix) (total float64, forms []float64) {
	for _, stratum := range d.strata {
		total += distances.Squares(stratum)
	}
	forms = make([]float64, len(d.basis))
	distances.Forms(forms, d.basis)
	return total, forms
}

// spread returns each subject's distance from its fitted value, in a design of one stratum. The members of a small
// group lie nearer to their own mean, which dividing by √(1 − leverage) undoes.
func (d *Design) spread(distances *pairwise.Matrix) []float64 {
	n := distances.N
	basis := append(slices.Clip(d.basis), slices.Repeat([]float64{1 / math.Sqrt(float64(n))}, n))
	products := distances.Products(basis)
	// With A = −D/2, whose diagonal is 0, the squares are the diagonal of HAH − 2·AH.
	spread, leverage := make([]float64, n), make([]float64, n)
	for k, q := range basis {
		left := projectOut(slices.Clone(products[k]), basis)
		for i := range spread {
			spread[i] -= q[i] * (products[k][i] + left[i])
			leverage[i] += q[i] * q[i]
		}
	}
	counted, rounding := make([]float64, n), 1e-12*floats.Norm(products[len(basis)-1], math.Inf(1))
	for i := range spread {
		if spread[i] <= rounding {
			spread[i] = 0
		}
		if leverage[i] < 1-negligible {
			spread[i], counted[i] = math.Sqrt(spread[i]/(1-leverage[i])), 1
		}
	}
	// A subject that the model fits exactly says nothing about spread.
	mean := stat.Mean(spread, counted)
	for i := range spread {
		if counted[i] == 0 {
			spread[i] = mean
		}
	}
	return spread
}

// Permute returns the statistics of count random arrangements of the reduced model's residuals (Freedman and Lane).
func (t *Test) Permute(random *rand.Rand, count int) []Statistics {
	const vectorsAtOnce = 64
	n, width := t.distances.N, len(t.basis)
	batch := max(1, min(count, vectorsAtOnce/width))
	vectors := slices.Collect(slices.Chunk(make([]float64, batch*width*n), n))
	order, forms, all := split(n, nil)[0], make([]float64, len(vectors)), make([]Statistics, 0, count)
	room := make([]float64, 3*(len(t.features)+1))
	for len(all) < count {
		some := vectors[:width*min(batch, count-len(all))]
		// Permuting the design the other way gives the same statistics, and leaves the distances where they are.
		for permuted := range slices.Chunk(some, width) {
			for _, stratum := range t.strata {
				for k, i := range stratum {
					j := stratum[random.IntN(k+1)]
					order[i], order[j] = order[j], order[i]
				}
			}
			for k, q := range t.basis {
				for i, from := range order {
					permuted[k][i] = q[from]
				}
				projectOut(permuted[k], t.basis[:t.adjusted])
			}
		}
		t.distances.Forms(forms[:len(some)], some)
		for k := 0; k < len(some); k += width {
			statistics, _ := t.statistics(some[k:][:width], forms[k:][:width], room)
			all = append(all, statistics)
		}
	}
	return all
}

// statistics also returns the statistic of each feature, in room.
func (t *Test) statistics(basis [][]float64, forms, room []float64) (s Statistics, features []float64) {
	clear(room)
	count := len(room) / 3
	shares, covariates, dots := room[:count], room[count:2*count], room[2*count:]
	for k, q := range basis {
		sums := shares
		if k < t.adjusted {
			sums = covariates
		}
		vector.DotRows(dots, q, t.residuals)
		for f, dot := range dots {
			sums[f] += dot * dot
		}
	}
	for f := range shares {
		shares[f] = share(shares[f], 1-covariates[f])
	}
	s = Statistics{Distance: share(floats.Sum(forms[t.adjusted:]), t.squares-floats.Sum(forms[:t.adjusted])), Spread: shares[count-1]}
	for _, f := range shares[:count-1] {
		s.LargestFeature = max(s.LargestFeature, f)
	}
	return s, shares[:count-1]
}

func share(part, whole float64) float64 {
	if !(whole > 0) {
		return 0
	}
	return max(0, min(1, part/whole))
}

// Effect describes the subjects as they are.
type Effect struct {
	Statistics
	// RSquared is the term's share of the trace of G, and Partial its share of the squares of the term and the residual.
	// Both are of the model without strata.
	RSquared, Partial float64
	Features          []FeatureEffect
}

// FeatureEffect is the regression of one standardised feature.
type FeatureEffect struct {
	Statistic float64
	// Coefficients has the slope on the standardised term, or the difference of each later level from the first.
	Coefficients []float64
}

// Observe returns the effect of the term.
func (t *Test) Observe() (e Effect) {
	total, forms := t.pooled.squares(t.distances)
	term := floats.Sum(forms[t.pooled.adjusted:])
	e.RSquared, e.Partial = share(term, total), share(term, total-floats.Sum(forms[:t.pooled.adjusted]))

	basis := slices.Clone(t.basis)
	for k := range t.adjusted {
		basis[k] = make([]float64, t.distances.N) // The residuals hold nothing of the covariates.
	}
	forms = make([]float64, len(basis))
	t.distances.Forms(forms, basis)
	var shares []float64
	e.Statistics, shares = t.statistics(basis, forms, make([]float64, 3*(len(t.features)+1)))

	columns, basis := columnsOf(t.term), basis[t.adjusted:]
	triangle := mat.NewTriDense(len(basis), mat.Upper, nil)
	for i, q := range basis {
		for j := i; j < len(basis); j++ {
			triangle.SetTri(i, j, vector.Dot(q, columns[j]))
		}
	}
	for f, y := range t.features {
		standard, coefficients := columnsOf(Variable{Values: y})[0], make([]float64, len(basis))
		for i, q := range basis {
			coefficients[i] = vector.Dot(q, standard)
		}
		solution := mat.NewVecDense(len(basis), coefficients)
		_ = solution.SolveVec(triangle, solution) // NewDesign has refused a singular triangle.
		e.Features = append(e.Features, FeatureEffect{shares[f], coefficients})
	}
	return e
}

// PseudoF is the ratio of the mean squares. It is infinite if the model leaves nothing.
func (d *Design) PseudoF(e Effect) float64 {
	term, residual := d.pooled.freedom()
	return e.Partial / (1 - e.Partial) * residual / term
}
