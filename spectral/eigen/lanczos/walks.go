package lanczos

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"specgrid/spectral/eigen/lanczos/internal/lanes"
	"specgrid/spectral/vector"
)

// The closed walks of an unweighted graph follow from its degrees and its cycles. Each cycle is counted at its highest
// vertex u, from the number of common neighbours below u that u has with each v below u (Chiba and Nishizeki, 1985).
type cycles struct {
	// joined adds up those numbers where u and v are joined, which is twice the triangles.
	// pairs adds up the ways to choose two of them, which is the cycles of four.
	joined, pairs uint64
}

// walks returns the traces of A³ and A⁴.
func (c cycles) walks(degrees []float64) (three, four float64) {
	return 3 * float64(c.joined), 8*float64(c.pairs) + 2*vector.Dot(degrees, degrees) - floats.Sum(degrees)
}

func (s *sparse) walksCost(degrees []float64) float64 {
	// Each list is found, which costs as much as reading 30 entries, and then read once for each neighbour.
	return sparseCost(len(degrees), int(vector.Dot(degrees, degrees)+30*floats.Sum(degrees))/2)
}

func (s *sparse) walks(degrees []float64) (three, four float64) {
	// passed[w] counts the neighbours of w below u.
	common, passed := make([]int32, len(degrees)), make([]int32, len(degrees))
	var c cycles
	var ends []int32
	for u := range degrees {
		ends = ends[:0]
		lower := s.Of(u)[:passed[u]]
		for _, middle := range lower {
			ends = append(ends, s.Of(int(middle))[:passed[middle]]...)
		}
		c.pairs += countEach(common, ends)
		for _, v := range lower {
			c.joined += uint64(common[v])
		}
		for _, v := range s.Of(u) {
			passed[v]++
		}
		// Clearing a row costs as much as clearing one in 16 of its entries singly.
		if 16*len(ends) > u {
			clear(common[:u])
			continue
		}
		for _, v := range ends {
			common[v] = 0
		}
	}
	return c.walks(degrees)
}

// countEach adds 1 to the count of each item, and returns the sum of the counts that it met.
// Inlined, its loop would run short of registers.
//
//go:noinline
func countEach(counts, items []int32) (met uint64) {
	for _, item := range items {
		met += uint64(counts[item])
		counts[item]++
	}
	return met
}

func bitWalksCost(n int) float64 { return math.Pow(float64(n), 3) / 2000 }

func (d *dense) walksCost(degrees []float64) float64 {
	if len(degrees) >= 1<<lanes.Digits {
		return math.Inf(1)
	}
	return bitWalksCost(len(degrees))
}

// walks counts the cycles of the complement where that is sparser, which takes less time.
func (d *dense) walks(degrees []float64) (three, four float64) {
	n := float64(len(degrees))
	if d.counter == nil {
		d.counter = new(cycleCounter)
	}
	if floats.Sum(degrees) <= n*n/2 {
		return d.counter.count(d).walks(degrees)
	}
	// A = J − C, where J is all ones and C = B + I is the complement B with loops. s1, s2 and s3 add up C, C² and C³.
	strangers, rowSums, product := make([]float64, len(degrees)), make([]lanes.Row, d.rows), make([]lanes.Row, len(degrees))
	for v, degree := range degrees {
		strangers[v], rowSums[v][0] = n-1-degree, n-degree
	}
	d.complement(len(degrees))
	three, four = d.counter.count(d).walks(strangers)
	d.multiply(product, rowSums)
	d.complement(len(degrees))

	var s1, s2, s3 float64
	for v := range degrees {
		sum := rowSums[v][0]
		s1, s2, s3 = s1+sum, s2+sum*sum, s3+sum*(sum+product[v][0])
	}
	two := s1 - n
	three, four = three+3*two+n, four+4*three+6*two+n
	return n*n*n - 3*n*s1 + 3*s2 - three, four - 4*s3 + 2*s1*s1 + 4*n*s2 - 4*n*n*s1 + n*n*n*n
}

// complement joins the pairs of the n vertices that are apart, and parts the others.
func (d *dense) complement(n int) {
	for t := range d.rows / 64 {
		tile, columns := d.tile(t)[:n], below(n-64*t)
		for v := range tile {
			tile[v] ^= columns
		}
		for v := 64 * t; v < min(n, 64*t+64); v++ {
			tile[v] ^= 1 << (v & 63)
		}
	}
}

// below returns the word whose bits below a position are set. The position may lie outside the word.
func below(position int) uint64 { return 1<<uint(max(0, position)) - 1 }
