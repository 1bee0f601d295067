package format

import "math"

// notSquare takes the two sizes and asBipartite.
const notSquare = "the matrix has %d rows and %d columns, so it is no adjacency matrix; use %s if rows and columns are two kinds of vertices"

// squareMatrix takes the entries of an adjacency matrix. NaN stands for a missing one, which may be on the
// diagonal, fill the row and column of a vertex, or fill one triangle.
type squareMatrix struct {
	*builder
	measured     []bool // whether a vertex has a number off the diagonal
	above, below int    // missing entries, by triangle
	// gaps counts the missing entries of each row, and gapLine is where that row stands.
	gaps, gapLine []int
}

// newSquareMatrix needs the vertices to be declared.
func (b *builder) newSquareMatrix() *squareMatrix {
	n := b.Graph.N
	return &squareMatrix{builder: b, measured: make([]bool, n), gaps: make([]int, n), gapLine: make([]int, n)}
}

func (m *squareMatrix) set(row, column int, value float64) error {
	switch {
	case row == column && !isFinite(value): // Fisher's z of a correlation of 1 is infinite
		return nil
	case math.IsNaN(value):
		m.gaps[row]++
		m.gapLine[row] = m.in.line
		if row < column {
			m.above++
		} else {
			m.below++
		}
		return nil
	case math.IsInf(value, 0):
		return errorAt(m.in.line, "row %d, column %d of the matrix is infinite; write 0 where there is no edge", row+1, column+1)
	case row != column:
		m.measured[row], m.measured[column] = true, true
	}
	return m.joinIfNonzero(row, column, value)
}

func (m *squareMatrix) finish() error {
	if m.above+m.below == 0 {
		return m.builder.finish()
	}
	n := m.Graph.N
	unmeasured := howMany(m.measured, func(measured bool) bool { return !measured })
	whole := int(pairsOf(n))
	ofUnmeasured := whole - int(pairsOf(n-unmeasured))
	switch fewer, more := min(m.above, m.below), max(m.above, m.below); {
	case unmeasured == n:
		return errorAt(m.gapLine[0], "all entries of the matrix are missing")
	case fewer == ofUnmeasured && more == whole:
		m.remark("one triangle of the matrix read as the whole")
	case more > ofUnmeasured:
		row := 0
		for !m.measured[row] || m.gaps[row] == unmeasured {
			row++
		}
		return errorAt(m.gapLine[row], "row %d of the matrix has a missing value, such as NA or NaN, outside a whole missing row and column or triangle; write 0 where there is no edge", row+1)
	}
	if unmeasured > 0 {
		m.remark("vertices whose whole row and column are missing, kept as isolated: %d", unmeasured)
	}
	return m.builder.finish()
}
