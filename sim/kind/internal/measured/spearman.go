package measured

import "specgrid/sim/table"

// Spearman returns the rank correlation of two lists, with its interval. Both are NaN if a list is constant.
func Spearman(x, y []float64) (float64, table.Interval) {
	first, second := &column{values: x}, &column{values: y}
	first.sort()
	second.sort()
	a := associate(first, second)
	return a.spearman, a.interval
}
