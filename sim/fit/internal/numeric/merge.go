package numeric

import "math"

// Merger sorts values whose parts ascend already. The zero value is ready.
type Merger struct {
	keys, spare []int64
	edges       []int
}

// MergeRuns sorts values that already ascend in runs of the given length.
func (m *Merger) MergeRuns(values []float64, length int) {
	m.edges = m.edges[:0]
	for edge := 0; edge <= len(values); edge += length {
		m.edges = append(m.edges, edge)
	}
	m.MergeParts(values, m.edges)
}

// MergeParts sorts values that already ascend from each edge to the next. It compares integers, which is faster.
func (m *Merger) MergeParts(values []float64, edges []int) {
	m.keys = Resize(m.keys, len(values))
	keys := m.keys
	for i, x := range values {
		keys[i] = flipNegative(int64(math.Float64bits(x)))
	}
	m.spare = append(m.spare[:0], keys...)
	mergeInto(keys, m.spare, edges)
	for i, key := range keys {
		values[i] = math.Float64frombits(uint64(flipNegative(key)))
	}
}

// flipNegative turns the bits of a float64 into an integer of the same order, and back.
func flipNegative(bits int64) int64 { return bits ^ bits>>63&math.MaxInt64 }

// mergeInto sorts keys between the first and the last edge. It overwrites spare, which must start as their copy.
func mergeInto(keys, spare []int64, edges []int) {
	if len(edges) <= 2 {
		return
	}
	half := len(edges) / 2
	mergeInto(spare, keys, edges[:half+1])
	mergeInto(spare, keys, edges[half:])
	from, middle, to := edges[0], edges[half], edges[len(edges)-1]
	merge(keys[from:to], spare[from:to], middle-from)
}

// merge sorts in[:middle] and in[middle:] into out. It has no branch on the keys, which would be mispredicted half
// the time, and works from both ends, so that one comparison need not wait for the last.
func merge(out, in []int64, middle int) {
	lowA, highA, lowB, highB := 0, middle-1, middle, len(in)-1
	for lowA <= highA && lowB <= highB {
		steps := 1 + min(highA-lowA, highB-lowB)
		for front, back := 0, len(out)-1; front < steps; front, back = front+1, back-1 {
			a, b := in[lowA], in[lowB]
			out[front] = min(a, b)
			lowA, lowB = lowA+1-less(b, a), lowB+less(b, a)
			a, b = in[highA], in[highB]
			out[back] = max(a, b)
			highA, highB = highA-less(b, a), highB-1+less(b, a)
		}
		out = out[steps : len(out)-steps]
	}
	copy(out[copy(out, in[lowA:highA+1]):], in[lowB:highB+1])
}

func less(a, b int64) int {
	if a < b {
		return 1
	}
	return 0
}
