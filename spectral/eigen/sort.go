package eigen

import "slices"

// bucketLimit is the longest spectrum that is sorted by buckets. Beyond it the sorting is a negligible share.
const bucketLimit = 255

// sortValues sorts a spectrum. In a small one, the mispredicted comparisons of slices.Sort would be a twentieth of
// all the work, so the values are first put nearly in order by their size.
func sortValues(values []float64) {
	if len(values) < 16 || len(values) > bucketLimit {
		slices.Sort(values)
		return
	}
	low, high := values[0], values[0]
	for _, x := range values {
		if x < low {
			low = x
		} else if x > high {
			high = x
		}
	}
	var starts [256]uint8
	var unsorted [bucketLimit]float64
	// A range of 0 or infinity leaves the buckets arbitrary, which only costs time.
	scale := 255 / (high - low)
	bucket := func(x float64) *uint8 { return &starts[uint8(int((x-low)*scale))] }
	for i, x := range values {
		unsorted[i] = x
		*bucket(x)++
	}
	before := uint8(0)
	for i, count := range starts {
		starts[i], before = before, before+count
	}
	for _, x := range unsorted[:len(values)] {
		at := bucket(x)
		values[*at] = x
		*at++
	}
	for i, x := range values {
		for ; i > 0 && values[i-1] > x; i-- {
			values[i] = values[i-1]
		}
		values[i] = x
	}
}
