package cluster

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/pairwise"
)

// Medoids starts from the medoids of some clusters, and swaps one for another item for as long as that lowers
// the summed distance from each item to its nearest medoid. A pass over all swaps takes N² steps.
func Medoids(d *pairwise.Matrix, start []int) []int {
	k := slices.Max(start) + 1
	sums, medoids := sumsTo(d, start, k), slices.Repeat([]int{-1}, k)
	for i, c := range start {
		if medoids[c] < 0 || sums[i*k+c] < sums[medoids[c]*k+c] {
			medoids[c] = i
		}
	}
	clusters, first, second := make([]int, d.N), make([]float64, d.N), make([]float64, d.N)
	assign := func() (total float64) {
		for i := range clusters {
			first[i], second[i] = math.Inf(1), math.Inf(1)
			for c, medoid := range medoids {
				if distance := d.At(i, medoid); distance < first[i] || i == medoid {
					clusters[i], first[i], second[i] = c, distance, first[i]
				} else {
					second[i] = min(second[i], distance)
				}
			}
		}
		return floats.Sum(first)
	}
	total, losses := assign(), make([]float64, k)
	for candidate, unchanged := 0, 0; unchanged < d.N; candidate, unchanged = (candidate+1)%d.N, unchanged+1 {
		// Items that move to the candidate gain whichever medoid goes. The others lose only if it is their own.
		var gain float64
		clear(losses)
		for i, c := range clusters {
			if distance := d.At(candidate, i); distance < first[i] {
				gain += first[i] - distance
			} else {
				losses[c] += min(distance, second[i]) - first[i]
			}
		}
		if c := floats.MinIdx(losses); gain-losses[c] > 1e-10*total {
			medoids[c] = candidate
			total, unchanged = assign(), 0
		}
	}
	return renumber(clusters)
}

// sumsTo returns, at i·k + c, the summed distance from item i to the items of cluster c.
func sumsTo(d *pairwise.Matrix, clusters []int, k int) []float64 {
	sums := make([]float64, d.N*k)
	for i, own := range clusters {
		for j, distance := range d.Row(i) {
			sums[i*k+clusters[j]] += distance
			sums[j*k+own] += distance
		}
	}
	return sums
}

// Silhouettes says, from −1 to 1, how much nearer each item lies to its own cluster than to the next. An item alone gets 0.
func Silhouettes(d *pairwise.Matrix, clusters []int) []float64 {
	k := slices.Max(clusters) + 1
	sums, sizes, silhouettes := sumsTo(d, clusters, k), make([]float64, k), make([]float64, d.N)
	for _, c := range clusters {
		sizes[c]++
	}
	for i, own := range clusters {
		inside, outside := sums[i*k+own]/(sizes[own]-1), math.Inf(1)
		for c, size := range sizes {
			if c != own {
				outside = min(outside, sums[i*k+c]/size)
			}
		}
		if s := (outside - inside) / max(inside, outside); !math.IsNaN(s) {
			silhouettes[i] = s
		}
	}
	return silhouettes
}

// AdjustedRand is 1 for two equal partitions, and about 0 for unrelated ones (Hubert and Arabie).
func AdjustedRand(a, b []int) float64 {
	inA, inB, inBoth := map[int]float64{}, map[int]float64{}, map[[2]int]float64{}
	var pairsA, pairsB, pairsBoth float64
	for i := range a {
		both := [2]int{a[i], b[i]}
		pairsA, pairsB, pairsBoth = pairsA+inA[a[i]], pairsB+inB[b[i]], pairsBoth+inBoth[both]
		inA[a[i]]++
		inB[b[i]]++
		inBoth[both]++
	}
	expected := pairsA * pairsB / float64(len(a)*(len(a)-1)/2)
	return (pairsBoth - expected) / ((pairsA+pairsB)/2 - expected)
}
