package extreme

import (
	"math"

	"specgrid/spectral/graph"
)

// operator is a symmetric matrix with a graph's pattern: a diagonal, and link times the weights of the lists.
type operator struct {
	graph.Lists
	diagonal []float64
	link     float64
	// norm bounds the sizes of the eigenvalues.
	norm float64
}

func newOperator(g *graph.Graph) (o operator) {
	o.Load(g)
	o.diagonal, o.link = make([]float64, g.N), 1
	return o
}

// degrees returns the sums of the weights. It must precede set.
func (o *operator) degrees() []float64 {
	ones, sums := make([]float64, len(o.diagonal)), make([]float64, len(o.diagonal))
	for v := range ones {
		ones[v] = 1
	}
	o.apply(sums, ones)
	return sums
}

// set makes the entry of an edge link times its weight, and times the factors of its two ends unless those are nil.
func (o *operator) set(diagonal []float64, link float64, factors []float64) {
	o.diagonal, o.link = diagonal, link
	weights := o.Weights
	if factors != nil {
		o.Weights = make([]float64, len(o.Neighbors))
	}
	for v := range diagonal {
		sum := 0.0
		for i := o.Start[v]; i < o.Start[v+1]; i++ {
			weight := 1.0
			if weights != nil {
				weight = weights[i]
			}
			if factors != nil {
				weight *= factors[v] * factors[o.Neighbors[i]]
				o.Weights[i] = weight
			}
			sum += math.Abs(weight)
		}
		o.norm = max(o.norm, math.Abs(diagonal[v])+math.Abs(link)*sum)
	}
}

// apply sets y to the product with x.
func (o *operator) apply(y, x []float64) {
	for v := range y {
		sum := 0.0
		if o.Weights == nil {
			for _, w := range o.Of(v) {
				sum += x[w]
			}
		} else {
			weights := o.WeightsOf(v)
			for i, w := range o.Of(v) {
				sum += weights[i] * x[w]
			}
		}
		y[v] = o.diagonal[v]*x[v] + o.link*sum
	}
}
