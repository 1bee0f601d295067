package format

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/graph"
	"specgrid/spectral/vector"
)

// A full matrix arrives a row or a column at a time. One that is small enough is held whole, so that its lines are
// summed by vector instructions and each entry meets its mirror image without sorting. That is ten times faster than
// squareMatrix.set, and gives the same graph.

// mostWholeCells bounds the entries that are held at a time.
const mostWholeCells = 1 << 24

// The axes of a matrix, and of matrixCheck.lines.
const rowAxis, columnAxis = 0, 1

// wholeMatrix holds the finite entries off the diagonal, line by line along one axis. The others are 0 here.
type wholeMatrix struct {
	axis    int
	entries []float64
	// The rest is room for the work on one line. places counts from 1.
	zeros, ones, places, weights []float64
	edges                        []graph.Edge
	reverses                     graph.Graph
}

var wholeMatrices = sync.Pool{New: func() any { return new(wholeMatrix) }}

// expectLines says along which axis setLine will be called for every line, and for how many matrices by turns.
func (m *squareMatrix) expectLines(axis, matrices int) {
	// Vertices that are left out must not count in the arcs that were merged.
	if n := m.Graph.N; m.check != nil && n > 2 && n*n <= mostWholeCells/matrices && m.in.options.Without == nil {
		w := wholeMatrices.Get().(*wholeMatrix)
		if len(w.zeros) != n {
			*w = wholeMatrix{
				entries: make([]float64, n*n), zeros: make([]float64, n), ones: slices.Repeat([]float64{1}, n),
				places: floats.Span(make([]float64, n), 1, float64(n)), weights: make([]float64, n), edges: make([]graph.Edge, n),
			}
		}
		m.whole, w.axis = w, axis
	}
}

// setLine takes a row or a column, which may end early.
func (m *squareMatrix) setLine(axis, index int, values []float64) error {
	n, vertex := m.Graph.N, index
	if axis == rowAxis {
		vertex = m.rowVertex(index)
	}
	var line []float64
	if m.whole != nil {
		line = m.whole.entries[vertex*n:][:n]
		// Only the diagonal needs care of its own, unless the sum of squares shows that an entry may.
		if len(values) == n && (axis == rowAxis || m.rowVertices == nil) {
			copy(line, values)
			if line[vertex] = 0; isFinite(vector.Dot(line, line)) {
				clear(m.unmeasured)
				return m.set(vertex, vertex, values[vertex])
			}
		}
		clear(line)
	}
	for place, value := range values {
		row, column, other := vertex, m.FirstKind+place, place
		if axis == columnAxis {
			row, column, other = m.rowVertex(place), m.FirstKind+vertex, m.rowVertex(place)
		}
		if line != nil && row != column && isFinite(value) {
			line[other], m.unmeasured[row], m.unmeasured[column] = value, false, false
		} else if err := m.set(row, column, value); err != nil {
			return err
		}
	}
	return nil
}

// joinWhole makes the entries of the matrix that is held.
func (m *squareMatrix) joinWhole() error {
	n, whole := m.Graph.N, m.whole
	defer wholeMatrices.Put(whole)
	// So many lines across are copied together, which uses all of each cache line that they touch.
	const together = 8
	across := make([]float64, together*n)
	m.check.start()
	for first := 0; first < n; first += together {
		count := min(together, n-first)
		for k := range n {
			for i, value := range whole.entries[k*n+first:][:count] {
				across[i*n+k] = value
			}
		}
		for i := range count {
			v := first + i
			var lines [2][]float64
			lines[whole.axis], lines[1-whole.axis] = whole.entries[v*n:][:n], across[i*n:][:n]
			least, greatest := m.joinPairs(v, lines[rowAxis], lines[columnAxis])
			if m.check.addLines(v, lines, least, greatest, whole); least <= greatest {
				m.noteWeights(least, greatest)
			}
		}
	}
	if m.joinedWhole = m.size() + m.mutual; m.in.edges+m.size() > graph.MaxEdges {
		return tooManyEdges(m.in.line)
	}
	return nil
}

// joinPairs takes the entries between u and later vertices, and returns the least and the greatest that are not 0.
func (m *squareMatrix) joinPairs(u int, row, column []float64) (least, greatest float64) {
	w, reverses := m.whole, &m.whole.reverses
	row, column = row[u+1:], column[u+1:]
	reverses.Edges, reverses.Weights = reverses.Edges[:0], reverses.Weights[:0]
	count, unmerged := 0, 0
	for i := 0; i < len(row); i++ {
		taken, merged := mergeAlike(w.edges[count:], w.weights[count:], graph.Edge{U: int32(u), V: int32(u + 1 + i)}, row[i:], column[i:])
		if i, count = i+taken, count+merged; i == len(row) {
			break
		}
		edge := graph.Edge{U: int32(u), V: int32(u + 1 + i)}
		if column[i] != 0 {
			reverses.Edges, reverses.Weights = append(reverses.Edges, edge), append(reverses.Weights, column[i])
		}
		if row[i] != 0 {
			w.edges[count], w.weights[count] = edge, row[i]
			count, unmerged = count+1, unmerged+1
		}
	}
	m.mutual, m.ArcsMerged = m.mutual+count-unmerged, m.ArcsMerged+count-unmerged
	m.appendRow(&m.forward, u, w.edges[:count], w.weights[:count])
	m.appendRow(&m.backward, u, reverses.Edges, reverses.Weights)
	least, greatest = vector.NonzeroBounds(row)
	otherLeast, otherGreatest := vector.NonzeroBounds(column)
	return min(least, otherLeast), max(greatest, otherGreatest)
}

// mergeAlike makes one edge of two entries of the same sign, which cannot cancel, and none of two zeros. It stops at any
// other pair, and returns how many it has taken and how many edges it has made. It has no branch on the zeros, which
// the processor could not predict.
func mergeAlike(edges []graph.Edge, weights []float64, edge graph.Edge, row, column []float64) (taken, count int) {
	column, weights = column[:len(row)], weights[:len(edges)]
	for i, x := range row {
		y, joined, absent := column[i], 0, 0
		if x*y > 0 {
			joined = 1
		}
		if (math.Float64bits(x)|math.Float64bits(y))<<1 == 0 {
			absent = 1
		}
		if joined|absent == 0 {
			return i, count
		}
		edges[count], weights[count] = edge, x/2+y/2
		count, edge.V = count+joined, edge.V+1
	}
	return len(row), count
}

// appendRow adds edges from u to later vertices. Room is made for the rows to come, as if they were as dense as those so far.
func (m *squareMatrix) appendRow(list *graph.Graph, u int, edges []graph.Edge, weights []float64) {
	if n, length := m.Graph.N, len(list.Edges)+len(edges); length > cap(list.Edges) {
		share := float64(length) / (pairsOf(n) - pairsOf(n-u-1))
		m.makeRoom(list, len(edges), int(min(1, 1.1*share)*pairsOf(n)))
	}
	if list.Edges = append(list.Edges, edges...); m.in.options.usesWeights() {
		list.Weights = append(list.Weights, weights...)
	}
}

// addLines is add for the entries off the diagonal in the row and the column of v. Those beyond v lie between two bounds.
func (c *matrixCheck) addLines(v int, lines [2][]float64, least, greatest float64, w *wholeMatrix) {
	for axis, values := range lines {
		line := &c.lines[axis][v]
		line.first, line.second, line.last = line.first+values[0], line.second+values[1], line.last+values[c.n-1]
		line.sum += vector.Dot(values, w.ones)
		line.size += vector.L1(values, w.zeros)
		line.moment += vector.Dot(values, w.places)
		for k := v + 1; k < c.n && least <= largestCode; k++ {
			c.noteSize(values[k], v > 0)
		}
	}
	if largestCode < least && least <= greatest {
		c.noteSize(max(-least, greatest), v > 0)
	}
}
