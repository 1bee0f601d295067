// Package blocks finds the blocks of a network, and their number, from its Bethe Hessian (Saade, Krzakala and
// Zdeborová, 2014). Each block beyond chance gives one negative eigenvalue: at r if the block's vertices join each other,
// and at −r if they avoid each other.
package blocks

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/eigen/extreme"
	"specgrid/spectral/graph"
)

// Most is the largest number of blocks that Find returns.
const Most = 16

// Find returns the vertices of at least two blocks, the largest first. Each holds at least one.
func Find(ctx context.Context, g *graph.Graph) [][]int {
	var ends, squares float64
	for _, degree := range g.Degrees(nil) {
		ends, squares = ends+float64(degree), squares+float64(degree)*float64(degree)
	}
	// At the root of the mean excess degree the bulk just reaches 0, and chance often carries an eigenvalue past it.
	r := math.Sqrt(max(1, squares/max(1, ends)-1)) * (1.03 + 1/math.Sqrt(float64(g.N)))
	most := max(2, min(Most, g.N/4))
	avoiding := extreme.BetheHessian(ctx, g, -r, 0, most-1)
	pairs := append(extreme.BetheHessian(ctx, g, r, max(1, 2-len(avoiding)), most-len(avoiding)), avoiding...)
	points := make([][]float64, g.N)
	for v := range points {
		for _, pair := range pairs {
			points[v] = append(points[v], pair.Vector[v])
		}
		// Within a block the rows differ mostly in their length, which follows the degree.
		if length := floats.Norm(points[v], 2); length > 0 {
			floats.Scale(1/length, points[v])
		}
	}
	blocks := kMeans(points, max(2, len(pairs)))
	slices.SortStableFunc(blocks, func(a, b []int) int { return len(b) - len(a) })
	return slices.DeleteFunc(blocks, func(block []int) bool { return len(block) == 0 })
}

// kMeans returns the best clusters that Lloyd's method finds from a few starts by k-means++.
func kMeans(points [][]float64, k int) (best [][]int) {
	const starts, mostPasses = 8, 30
	random, least := rand.New(rand.NewPCG(1, 1)), math.Inf(1)
	for range starts {
		centres := [][]float64{slices.Clone(points[random.IntN(len(points))])}
		for len(centres) < k {
			_, gaps := assign(points, centres)
			floats.CumSum(gaps, gaps)
			drawn, _ := slices.BinarySearch(gaps, random.Float64()*gaps[len(gaps)-1])
			centres = append(centres, slices.Clone(points[drawn]))
		}
		for pass, before := 0, math.Inf(1); pass < mostPasses; pass++ {
			clusters, gaps := assign(points, centres)
			total := floats.Sum(gaps)
			if total < least {
				best, least = clusters, total
			}
			if total >= 0.9999*before {
				break
			}
			before = total
			for c, members := range clusters {
				clear(centres[c])
				for _, v := range members {
					floats.AddScaled(centres[c], 1/float64(len(members)), points[v])
				}
			}
		}
	}
	return best
}

// assign gives each point to its nearest centre, and returns the squared distances too.
func assign(points, centres [][]float64) (clusters [][]int, gaps []float64) {
	clusters, gaps = make([][]int, len(centres)), make([]float64, len(points))
	for v, point := range points {
		nearest := 0
		gaps[v] = math.Inf(1)
		for c, centre := range centres {
			gap := 0.0
			for i, x := range point {
				gap += (x - centre[i]) * (x - centre[i])
			}
			if gap < gaps[v] {
				nearest, gaps[v] = c, gap
			}
		}
		clusters[nearest] = append(clusters[nearest], v)
	}
	return clusters, gaps
}
