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
	// noise is in proportion to what it would estimate for the standard deviation of squares, to first order.
	noise float64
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

// observed returns the cohort that is the pilot itself at a factor of 1.
func (p *Pilot) observed() *cohort {
	c := p.newCohort()
	for _, g := range p.groups {
		n := float64(g.size)
		c.variance += g.spread / n
		c.noise += floats.Dot(g.parts, g.parts) / (n * n)
		for i := range g.size {
			addSquares(c.variances, 1/(n*(n-1)), g.residuals.RawRowView(i))
		}
	}
	return c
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
		g.addVariances(c, random, sizes[a])
	}
	for i, products := range p.products {
		c.squares += 2 * weights[i] * vector.Dot(products, weights[:i])
	}
	c.along = floats.Dot(weights, p.along)
	return c
}

// addVariances adds the squared standard errors that a group of n would estimate. The sources' sums of squares and
// products are a Wishart matrix, drawn by Bartlett's decomposition. The rest of the spread is taken as known.
func (g *group) addVariances(c *cohort, random *rand.Rand, n int) {
	weight, row := 1/(float64(n)*float64(n-1)), make([]float64, len(c.variances))
	c.variance += (g.spread - floats.Sum(g.parts)) / float64(n)
	for k := range min(len(g.parts), n-1) {
		clear(row)
		entry := math.Sqrt(distuv.ChiSquared{K: float64(n - 1 - k), Src: random}.Rand())
		for l := k; l < len(g.parts); l, entry = l+1, random.NormFloat64() {
			floats.AddScaled(row, entry, g.root.RawRowView(l))
			part := weight * entry * entry * g.parts[l]
			c.variance, c.noise = c.variance+part, c.noise+part*g.parts[l]/float64(n)
		}
		addSquares(c.variances, weight, row)
	}
}

func addSquares(sums []float64, weight float64, values []float64) {
	for f, x := range values {
		sums[f] += weight * x * x
	}
}
