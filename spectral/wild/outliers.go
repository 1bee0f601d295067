package wild

import (
	"cmp"
	"math"
	"slices"

	"specgrid/spectral/pairwise"
)

// OutlierRatio is the Ratio above which a network is an outlier.
const OutlierRatio = 4

// Outlier is a network that lies far from nearly all others.
type Outlier struct {
	Network int
	// Ratio is its distance to the third nearest network, over the median distance between two that differ. Below
	// 7 networks it takes the second nearest, and below 5 the nearest.
	Ratio float64
}

// Outliers returns the farthest first. It needs no design: the members of a group that lies apart are near each other,
// and so are not named. The test of spread leaves outliers out; the other tests keep them.
func Outliers(distances *pairwise.Matrix) (outliers []Outlier) {
	typical, neighbours := medianDistance(distances), min(3, (distances.N-1)/2)
	if typical == 0 || neighbours == 0 {
		return nil
	}
	row := make([]float64, distances.N)
	for i := range distances.N {
		near := 0
		for j := 0; j < distances.N && near <= neighbours; j++ {
			if distances.At(i, j) <= OutlierRatio*typical {
				near++
			}
		}
		if near <= neighbours { // The network itself is among them.
			slices.Sort(distances.From(row, i))
			outliers = append(outliers, Outlier{i, row[neighbours] / typical})
		}
	}
	slices.SortStableFunc(outliers, func(a, b Outlier) int { return cmp.Compare(b.Ratio, a.Ratio) })
	return outliers
}

// medianDistance returns the lower median of the positive distances, to three digits. It finds the number's leading
// bytes one at a time, which needs no copy of the matrix.
func medianDistance(distances *pairwise.Matrix) float64 {
	var leading uint64
	var below int
	for shift := 56; shift >= 40; shift -= 8 {
		var counts [256]int
		total := 0
		for i := range distances.N {
			for _, distance := range distances.Row(i) {
				if b := math.Float64bits(distance) >> shift; distance > 0 && b>>8 == leading {
					counts[b&255]++
					total++
				}
			}
		}
		if total == 0 {
			return 0
		}
		if shift == 56 {
			below = (total - 1) / 2
		}
		next := 0
		for ; below >= counts[next]; next++ {
			below -= counts[next]
		}
		leading = leading<<8 | uint64(next)
	}
	return math.Float64frombits(leading << 40)
}
