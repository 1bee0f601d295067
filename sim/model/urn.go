package model

import (
	"math"
	"math/bits"
)

// urn draws items in proportion to weights that change. A draw or a change costs O(log items).
type urn struct {
	// logs says that weights are given and kept as logarithms, which is slower but cannot overflow.
	logs bool
	// sums is a binary tree with its root at 1 and item i at leaves+i. A node is always added up afresh from its
	// children, so a huge weight leaves no rounding error behind.
	sums   []float64
	leaves int
}

// reset gives every item no weight.
func (u *urn) reset(items int) {
	u.leaves = 1 << bits.Len(uint(items-1))
	u.sums = resize(u.sums, 2*u.leaves)
	nothing := u.nothing()
	for i := range u.sums {
		u.sums[i] = nothing
	}
}

// nothing returns the weight of an item that cannot be drawn.
func (u *urn) nothing() float64 {
	if u.logs {
		return math.Inf(-1)
	}
	return 0
}

func (u *urn) set(item int, weight float64) {
	sums, node := u.sums, u.leaves+item
	for ; node > 1; node >>= 1 {
		sums[node] = weight
		if u.logs {
			weight = lnSum(weight, sums[node^1])
		} else {
			weight += sums[node^1]
		}
	}
	sums[1] = weight
}

// draw returns an item with weight. There must be one.
func (u *urn) draw(stream *Stream) int {
	sums, node := u.sums, 1
	if u.logs {
		for node < u.leaves {
			if node *= 2; stream.Float64() >= exp(sums[node]-sums[node/2]) {
				node++
			}
		}
		return node - u.leaves
	}
	x := float64(stream.Float64() * sums[1])
	for node < u.leaves {
		node *= 2
		// Rounding can carry x past the last weight.
		if left := sums[node]; x >= left && sums[node+1] != 0 {
			x -= left
			node++
		}
	}
	return node - u.leaves
}
