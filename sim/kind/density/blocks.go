package density

import (
	"math"
	"slices"

	"specgrid/sim"
	"specgrid/spectral"
	"specgrid/spectral/graph"
)

// blocks is a block model as a density study sees it.
type blocks struct {
	n     int
	sizes []int
	p     [][]float64
	// variance is p*(1−p*), for the largest within-block probability p*.
	variance float64
}

// blocksOf returns nil unless a cell's results hold a centred spectrum after the plain one.
func blocksOf(from sim.Source, matrix graph.Matrix) *blocks {
	if from.Model.Blocks == nil || matrix != graph.Adjacency || from.Approximate {
		return nil
	}
	b := &blocks{n: from.N}
	b.sizes, b.p = from.Model.Blocks(from.N, from.Values)
	var largest float64
	for m := range b.sizes {
		largest = max(largest, b.p[m][m])
	}
	if b.variance = largest * (1 - largest); b.variance == 0 {
		return nil
	}
	return b
}

func (b *blocks) scale() float64 { return 1 / math.Sqrt(float64(b.n)*b.variance) }

// analysis appends the centred spectrum of each graph to its plain one.
func (b *blocks) analysis(task *sim.Task) sim.Analysis {
	var values, matrix []float64
	return func(d sim.Draw) ([]float64, error) {
		values, matrix = append(append(values[:0], d.Spectrum...), d.Spectrum...), b.appendCentred(matrix[:0], d.Graph)
		return values, sim.Failed(task.Solver.Dense(b.n, matrix, values[b.n:]))
	}
}

// appendCentred appends A − EA, row by row.
func (b *blocks) appendCentred(matrix []float64, g *graph.Graph) []float64 {
	matrix = slices.Grow(matrix, b.n*b.n)
	for m, rows := range b.sizes {
		for range rows {
			for l, columns := range b.sizes {
				for range columns {
					matrix = append(matrix, -b.p[m][l])
				}
			}
		}
	}
	for v := range b.n {
		matrix[v*b.n+v] = 0
	}
	for _, e := range g.Edges {
		matrix[int(e.U)*b.n+int(e.V)]++
		matrix[int(e.V)*b.n+int(e.U)]++
	}
	return matrix
}

// laws returns the law with the true shares of the blocks, and the one with equal shares if it differs.
func (b *blocks) laws() []spectral.BlockLaw {
	if slices.Min(b.sizes) == slices.Max(b.sizes) {
		return []spectral.BlockLaw{b.law(false)}
	}
	return []spectral.BlockLaw{b.law(false), b.law(true)}
}

// law returns the limit of the scaled, centred spectrum, with the true shares of the blocks or equal ones.
func (b *blocks) law(equalShares bool) spectral.BlockLaw {
	var law spectral.BlockLaw
	for m, size := range b.sizes {
		share := float64(size) / float64(b.n)
		if equalShares {
			share = 1 / float64(len(b.sizes))
		}
		variances := make([]float64, len(b.sizes))
		for l, p := range b.p[m] {
			variances[l] = p * (1 - p) / b.variance
		}
		law.Shares, law.Variances = append(law.Shares, share), append(law.Variances, variances)
	}
	return law
}
