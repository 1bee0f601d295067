package graph

// square is a block of 64 rows and 64 columns of Bits.
type square = [64]uint64

// Mirror makes the matrix symmetric. No pair may have been added in both of its rows.
func (b *Bits) Mirror() {
	var above, below square
	// Eight blocks side by side share their cache lines.
	for first := 0; first < b.Width; first += 8 {
		for j := range min(first+8, b.Width) {
			for i := max(first, j); i < min(first+8, b.Width); i++ {
				hasAbove, hasBelow := b.readTransposed(&above, j, i), i > j && b.readTransposed(&below, i, j)
				if hasAbove {
					b.flipSquare(&above, i, j)
				}
				if hasBelow {
					b.flipSquare(&below, j, i)
				}
			}
		}
	}
}

// FlipTransposed flips each entry that is set in the transpose of another matrix of the same size.
func (b *Bits) FlipTransposed(other *Bits) {
	var s square
	for i := range b.Width {
		for j := range b.Width {
			if other.readTransposed(&s, j, i) {
				b.flipSquare(&s, i, j)
			}
		}
	}
}

// readTransposed sets s to the transpose of the block at row 64·i and column 64·j, and says whether it has any bit.
func (b *Bits) readTransposed(s *square, i, j int) bool {
	var all uint64
	rows, words, width := min(64, b.N-64*i), b.Words[64*i*b.Width+j:], b.Width
	for k := range s[:rows] {
		s[k] = words[k*width]
		all |= s[k]
	}
	if clear(s[rows:]); all != 0 {
		transpose(s)
	}
	return all != 0
}

func (b *Bits) flipSquare(s *square, i, j int) {
	words, width := b.Words[64*i*b.Width+j:], b.Width
	for k, word := range s[:min(64, b.N-64*i)] {
		words[k*width] ^= word
	}
}

// transpose swaps the off-diagonal halves of a square of bits, then those of its quarters, and so on.
// It takes eight words through three of those levels at a time.
func transpose(words *square) {
	swap := func(x, y uint64, size uint, mask uint64) (uint64, uint64) {
		differ := (x>>size ^ y) & mask
		return x ^ differ<<size, y ^ differ
	}
	for i := range 8 {
		s := (*[57]uint64)(words[i:])
		const half, quarter, eighth = 0x00000000ffffffff, 0x0000ffff0000ffff, 0x00ff00ff00ff00ff
		a, e := swap(s[0], s[32], 32, half)
		b, f := swap(s[8], s[40], 32, half)
		c, g := swap(s[16], s[48], 32, half)
		d, h := swap(s[24], s[56], 32, half)
		a, c = swap(a, c, 16, quarter)
		b, d = swap(b, d, 16, quarter)
		e, g = swap(e, g, 16, quarter)
		f, h = swap(f, h, 16, quarter)
		s[0], s[8] = swap(a, b, 8, eighth)
		s[16], s[24] = swap(c, d, 8, eighth)
		s[32], s[40] = swap(e, f, 8, eighth)
		s[48], s[56] = swap(g, h, 8, eighth)
	}
	for i := range 8 {
		s := (*[8]uint64)(words[8*i:])
		const half, quarter, eighth = 0x0f0f0f0f0f0f0f0f, 0x3333333333333333, 0x5555555555555555
		a, e := swap(s[0], s[4], 4, half)
		b, f := swap(s[1], s[5], 4, half)
		c, g := swap(s[2], s[6], 4, half)
		d, h := swap(s[3], s[7], 4, half)
		a, c = swap(a, c, 2, quarter)
		b, d = swap(b, d, 2, quarter)
		e, g = swap(e, g, 2, quarter)
		f, h = swap(f, h, 2, quarter)
		s[0], s[1] = swap(a, b, 1, eighth)
		s[2], s[3] = swap(c, d, 1, eighth)
		s[4], s[5] = swap(e, f, 1, eighth)
		s[6], s[7] = swap(g, h, 1, eighth)
	}
}
