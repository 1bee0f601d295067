package pilot

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"specgrid/spectral/vector"
)

// cohort is all that the statistics need of two simulated groups, whatever the effect.
type cohort struct {
	// The error is the difference that the groups' means have by chance. squares is its squared length, and along
	// its product with the pilot's difference. variance is what the cohort itself would estimate for squares.
	squares, along, variance float64
	// errors and variances are the same for each feature.
	errors, variances []float64
}

// statistics are those of the distances and of the largest feature.
type statistics [2]float64

func (p *Pilot) newCohort() *cohort {
	return &cohort{errors: make([]float64, len(p.shifts)), variances: make([]float64, len(p.shifts))}
}

// statistics are those of a cohort whose true difference is factor times the pilot's.
func (p *Pilot) statistics(c *cohort, factor float64) statistics {
	largest := 0.0
	for f, shift := range p.shifts {
		difference := c.errors[f] + factor*shift
		largest = max(largest, difference*difference/(c.variances[f]+negligible))
	}
	return statistics{(c.squares + 2*factor*c.along + factor*factor*p.squares) / c.variance, largest}
}

// observed returns the pilot's own statistics.
func (p *Pilot) observed() statistics {
	c := p.newCohort()
	for _, g := range p.groups {
		n := float64(g.size)
		c.variance += g.spread / n
		for i := range g.size {
			addSquares(c.variances, 1/(n*(n-1)), g.residuals.RawRowView(i))
		}
	}
	return p.statistics(c, 1)
}

// draw simulates two groups of these sizes. The error of a group's mean is a sum of its residuals with normal weights.
func (p *Pilot) draw(random *rand.Rand, sizes [2]int) *cohort {
	c, weights := p.newCohort(), make([]float64, len(p.along))
	for a, g := range p.groups {
		n := float64(sizes[a])
		scale := 1 / math.Sqrt(n*float64(g.size-1))
		for i := range g.size {
			weights[g.start+i] = scale * random.NormFloat64()
			floats.AddScaled(c.errors, weights[g.start+i], g.residuals.RawRowView(i))
		}
		// A residual's product with itself enters only by its expectation. With its random weight, each pilot subject
		// would act as several future ones at distance 0, and the distances would seem noisier than they are.
		c.squares += g.spread / n
		freedom := (n - 1) * g.dimensions
		c.variance += g.spread / n * chiSquared(random, freedom) / freedom
		g.addVariances(c.variances, random, sizes[a])
	}
	for i, products := range p.products {
		c.squares += 2 * weights[i] * vector.Dot(products, weights[:i])
	}
	c.along = floats.Dot(weights, p.along)
	return c
}

// addVariances adds the squared standard errors of the features in a group of n: the diagonal of a Wishart matrix, by
// Bartlett's decomposition.
func (g *group) addVariances(variances []float64, random *rand.Rand, n int) {
	rank, row := g.root.RawMatrix().Rows, make([]float64, len(variances))
	for k := range min(rank, n-1) {
		floats.ScaleTo(row, math.Sqrt(chiSquared(random, float64(n-1-k))), g.root.RawRowView(k))
		for l := k + 1; l < rank; l++ {
			floats.AddScaled(row, random.NormFloat64(), g.root.RawRowView(l))
		}
		addSquares(variances, 1/(float64(n)*float64(n-1)), row)
	}
}

func chiSquared(random *rand.Rand, freedom float64) float64 {
	return distuv.ChiSquared{K: freedom, Src: random}.Rand()
}

func addSquares(sums []float64, weight float64, values []float64) {
	for f, x := range values {
		sums[f] += weight * x * x
	}
}
