// Package pilot predicts the power of package wild's test of two groups from a pilot study of independent subjects.
//
// The roots of the distances are Euclidean, so each network is a point, and its features are further coordinates.
// A future subject is normal about its group's mean, with the covariance of that group in the pilot. The means differ
// by the pilot's own difference times a factor, which Pilot.Effect estimates. The test's statistics need only the
// groups' means and variances, so those are drawn directly, and a cohort costs the same at every size.
package pilot

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"specgrid/spectral/pairwise"
)

const (
	// MinGroup is the fewest subjects from which a group's spread is estimated.
	MinGroup = 5
	// negligible is the share of a variance that is only rounding.
	negligible = 1e-12
)

// Pilot holds what two groups say about future ones. It may serve several goroutines.
type Pilot struct {
	groups [2]group
	// The difference is the second mean less the first, and a residual is a point less its group's mean.
	// squares is the squared length of the difference, and along its product with each residual.
	squares float64
	along   []float64
	// products holds the product of each residual with those before it, row by row.
	products [][]float64
	// shifts holds the difference of each feature that varies. Features are scaled to a variance of 1 over both groups.
	shifts []float64
}

type group struct {
	// The members are the subjects from start on.
	start, size int
	// spread is the trace of the points' covariance.
	spread float64
	// residuals has a row of features for each member. root has a row for each of some independent sources of noise,
	// and rootᵀ·root is the features' covariance. parts holds how much of spread each source makes.
	residuals, root *mat.Dense
	parts           []float64
}

// New takes the distances between the subjects and each feature's value for each of them. The first group is the
// subjects before second. Each group has at least MinGroup.
func New(distances *pairwise.Matrix, features [][]float64, second int) (*Pilot, error) {
	p := &Pilot{groups: [2]group{{size: second}, {start: second, size: distances.N - second}}}
	p.addDistances(distances)
	varying := slices.DeleteFunc(slices.Clone(features), func(y []float64) bool { return floats.Min(y) == floats.Max(y) })
	switch spread := p.groups[0].spread + p.groups[1].spread; {
	case spread <= negligible*p.squares || len(varying) == 0:
		return nil, errors.New("the spectra do not vary within the groups, so the pilot says nothing of the noise")
	case p.squares <= negligible*spread:
		return nil, errors.New("both groups hold the same spectra")
	}
	p.addFeatures(varying)
	if !p.groups[0].factorise(distances) || !p.groups[1].factorise(distances) {
		return nil, errors.New("the covariance of the features could not be factorised")
	}
	return p, nil
}

func (g *group) of(values []float64) []float64 { return values[g.start:][:g.size] }

func (p *Pilot) addDistances(distances *pairwise.Matrix) {
	// toGroup[b][i] is the mean distance from subject i to group b, and between[a][b] the mean of that over group a.
	toGroup, row := [2][]float64{}, make([]float64, distances.N)
	var between [2][2]float64
	for b := range p.groups {
		for i := range distances.N {
			toGroup[b] = append(toGroup[b], stat.Mean(p.groups[b].of(distances.From(row, i)), nil))
		}
		for a := range p.groups {
			between[a][b] = stat.Mean(p.groups[a].of(toGroup[b]), nil)
		}
	}
	p.squares = between[0][1] - (between[0][0]+between[1][1])/2
	for a := range p.groups {
		g := &p.groups[a]
		for i := g.start; i < g.start+g.size; i++ {
			products := make([]float64, i)
			for j, distance := range distances.Row(i) {
				b := min(1, j/p.groups[1].start)
				products[j] = (toGroup[b][i] + toGroup[a][j] - between[a][b] - distance) / 2
			}
			p.products = append(p.products, products)
			p.along = append(p.along, (toGroup[0][i]-toGroup[1][i]-between[a][0]+between[a][1])/2)
		}
		g.spread = between[a][a] / 2 * float64(g.size) / float64(g.size-1)
	}
}

func (p *Pilot) addFeatures(features [][]float64) {
	p.shifts = make([]float64, len(features))
	for a := range p.groups {
		g := &p.groups[a]
		g.residuals = mat.NewDense(g.size, len(features), nil)
		for f, y := range features {
			mean, sd := stat.Mean(g.of(y), nil), stat.StdDev(y, nil)
			p.shifts[f] += sign(a) * mean / sd
			for i, value := range g.of(y) {
				g.residuals.Set(i, f, (value-mean)/sd)
			}
		}
	}
}

// factorise sets root and parts. It takes the sources of the features' noise that are also uncorrelated in the points,
// so that a cohort whose features happen to vary much has large distances too.
func (g *group) factorise(distances *pairwise.Matrix) bool {
	var svd mat.SVD
	if !svd.Factorize(g.residuals, mat.SVDThinU) {
		return false
	}
	var basis, rotation, sources mat.Dense
	svd.UTo(&basis)
	contrasts := make([][]float64, basis.RawMatrix().Cols)
	for k := range contrasts {
		contrasts[k] = make([]float64, distances.N)
		own := mat.Col(g.of(contrasts[k]), k, &basis)
		floats.AddConst(-stat.Mean(own, nil), own)
	}
	gram := mat.NewSymDense(len(contrasts), nil)
	for k, product := range distances.Products(contrasts) {
		for l := range k + 1 {
			gram.SetSym(k, l, floats.Dot(product, contrasts[l])/float64(g.size-1))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(gram, true) {
		return false
	}
	eigen.VectorsTo(&rotation)
	sources.Mul(&basis, &rotation)
	g.root, g.parts = new(mat.Dense), eigen.Values(nil)
	g.root.Mul(sources.T(), g.residuals)
	g.root.Scale(1/math.Sqrt(float64(g.size-1)), g.root)
	return true
}

// sign is that of a group's mean in the difference.
func sign(group int) float64 { return float64(2*group - 1) }
