// Package cluster groups items by the distances between them. Clusters are numbered from 0 in order of appearance.
package cluster

import (
	"cmp"
	"slices"

	"specgrid/spectral/pairwise"
)

// Linkage gives the distance from a cluster of k items to the union of two of i and j items, by Lance and Williams's rule.
type Linkage func(toI, toJ, between, i, j, k float64) float64

// Ward takes the distances as squared Euclidean ones. A height is twice the sum of squares that its merge adds.
func Ward(toI, toJ, between, i, j, k float64) float64 {
	return ((i+k)*toI + (j+k)*toJ - k*between) / (i + j + k)
}

// Average is the mean distance between two clusters' items.
func Average(toI, toJ, _, i, j, _ float64) float64 { return (i*toI + j*toJ) / (i + j) }

// Complete is the largest distance between two clusters' items.
func Complete(toI, toJ, _, _, _, _ float64) float64 { return max(toI, toJ) }

// Merge joins two clusters, each named by its first item, with First < Second.
type Merge struct {
	First, Second int
	Height        float64
}

// Tree lists all merges, the lowest first.
type Tree []Merge

// NewTree follows chains of nearest neighbours, which takes N² steps.
func NewTree(distances *pairwise.Matrix, linkage Linkage) (tree Tree) {
	d := distances.Clone()
	sizes, heights, active := slices.Repeat([]float64{1}, d.N), make([]float64, d.N), make([]int, d.N)
	for i := range active {
		active[i] = i
	}
	var chain []int
	for len(active) > 1 {
		if len(chain) < 2 {
			chain = append(chain[:0], active[0], nearest(d, active[0], active[1], active))
		}
		last, previous := chain[len(chain)-1], chain[len(chain)-2]
		if next := nearest(d, last, previous, active); next != previous {
			chain = append(chain, next)
			continue
		}
		i, j, between := min(last, previous), max(last, previous), d.At(last, previous)
		chain, active = chain[:len(chain)-2], slices.DeleteFunc(active, func(k int) bool { return k == j })
		for _, k := range active {
			if k != i {
				d.Set(i, k, linkage(d.At(i, k), d.At(j, k), between, sizes[i], sizes[j], sizes[k]))
			}
		}
		// Rounding must not put a merge below one of its parts.
		sizes[i], heights[i] = sizes[i]+sizes[j], max(between, heights[i], heights[j])
		tree = append(tree, Merge{i, j, heights[i]})
	}
	slices.SortStableFunc(tree, func(a, b Merge) int { return cmp.Compare(a.Height, b.Height) })
	return tree
}

// nearest returns best unless another of the candidates is nearer to i.
func nearest(d *pairwise.Matrix, i, best int, candidates []int) int {
	least := d.At(i, best)
	for _, k := range candidates {
		if distance := d.At(i, k); k != i && distance < least {
			best, least = k, distance
		}
	}
	return best
}

// Cut returns each item's cluster when there are k.
func (t Tree) Cut(k int) []int {
	first := make([]int, len(t)+1)
	for i := range first {
		first[i] = i
	}
	for _, m := range slices.Backward(t[:len(first)-k]) {
		first[m.Second] = first[m.First]
	}
	return renumber(first)
}

// Order lists the items so that no two branches cross.
func (t Tree) Order() (order []int) {
	next, last := make([]int, len(t)+1), make([]int, len(t)+1)
	for i := range last {
		last[i] = i
	}
	for _, m := range t {
		next[last[m.First]], last[m.First] = m.Second, last[m.Second]
	}
	for i := 0; len(order) < len(next); i = next[i] {
		order = append(order, i)
	}
	return order
}

func renumber(clusters []int) []int {
	numbers := map[int]int{}
	for i, c := range clusters {
		if _, seen := numbers[c]; !seen {
			numbers[c] = len(numbers)
		}
		clusters[i] = numbers[c]
	}
	return clusters
}
