package eigen

import "math/bits"

// fill writes the matrix of c into b.
func (s *structure) fill(c component, b *block) {
	if len(c.vertices) == s.bits.N && s.unweighted && 16*s.edges > s.bits.N*s.bits.N && (b.method == oneStage || b.method == twoStage) {
		s.expand(b)
		return
	}
	clear(s.placed)
	entries := b.entries
	for row, v := range c.vertices {
		major, weight := b.major[row], s.sign*s.weight[v]
		for i, word := range s.row(v) {
			for word &= s.placed[i]; word != 0; word &= word - 1 {
				u := i*64 + bits.TrailingZeros64(word)
				entries[major+s.minor[u]] = weight * s.weight[u]
			}
		}
		b.diagonal[row], s.minor[v] = s.diagonal[v], b.minor[row]
		s.placed.flip(v)
	}
}

// columnsOf holds the eight entries of a column that each byte of bits stands for, by the sign of the entries.
var columnsOf = map[float64]*[256][8]float64{1: spelled(1), -1: spelled(-1)}

func spelled(entry float64) *[256][8]float64 {
	columns := new([256][8]float64)
	for pattern := range columns {
		for rest := uint(pattern); rest != 0; rest &= rest - 1 {
			columns[pattern][bits.TrailingZeros(rest)] = entry
		}
	}
	return columns
}

// expand is fill for a whole dense graph without weights.
func (s *structure) expand(b *block) {
	copy(b.diagonal, s.diagonal)
	columns, entries, rows, words := columnsOf[s.sign], b.entries, s.bits.Words, s.bits.Width
	if b.method == oneStage {
		width := b.kernels.width
		for v, major := range b.major {
			expandColumn(entries[major:], rows[v*words:], v, width, columns)
		}
		return
	}
	// Following the order of storage matters once the matrix outgrows the cache.
	for first, end := 0, 8*stackGroups-b.panels.unused; first < s.bits.N; first, end = end, end+8*stackGroups {
		for u := first; u < s.bits.N; u += 8 {
			to, from := entries[b.major[u]+b.minor[first]:], rows[first*words+u>>6:]
			for j := range min(end, u+8, s.bits.N) - first {
				below := uint8(from[j*words]>>(u&63)) & (0xff << max(0, first+j-u))
				*(*[8]float64)(to[8*j:]) = columns[below]
			}
		}
	}
}

// expandColumn writes at least count entries of a column, whose tiles are 4 or 8 wide.
func expandColumn(to []float64, from set, count, width int, columns *[256][8]float64) {
	if width == 8 {
		for u := 0; u < count; u += 8 {
			*(*[8]float64)(to[8*u:]) = columns[uint8(from[u>>6]>>(u&63))]
		}
		return
	}
	for u := 0; u < count; u += 4 {
		*(*[4]float64)(to[4*u:]) = [4]float64(columns[uint8(from[u>>6]>>(u&63))][:])
	}
}
