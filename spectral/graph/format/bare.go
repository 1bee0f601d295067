package format

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

// Nearly all lines of a large file are bare: they hold separators and the characters from + to z alone, and so no
// quotes, dictionaries, trailing comments or blanks to trim. They are split eight bytes at a time.

// eachByte has a 1 in each byte of a word.
const eachByte = 0x0101010101010101

// splitBare is split for a bare line, and returns false for any other.
func (r *rowReader) splitBare(line string) bool {
	if line == "" || line[len(line)-1] <= ' ' && r.separator == blanks || line[len(line)-1] == ';' || (line[0] < '0' || line[0] > '9') && isComment(strings.TrimLeft(line, " \t")) {
		return false
	}
	cells, start, keepsEmpty := r.cells[:0], 0, r.separator != blanks
	separator, other := eachByte*uint64(r.separator), eachByte*uint64(r.separator)
	if !keepsEmpty {
		other = eachByte * '\t'
	}
	for first := 0; first < len(line); first += 64 {
		// Marking the separators of 64 bytes first saves a mispredicted branch for each cell.
		var marks uint64
		for at := first; at < min(first+64, len(line)); at += 8 {
			word := wordAt(line, at)
			separators := zeroBytes(word^separator) | zeroBytes(word^other)
			low := word & (eachByte * 0x7f)
			inRange := (low + eachByte*(0x80-'+')) &^ (low + eachByte*(0x7f-'z')) &^ word
			if (inRange|separators)&(eachByte*0x80) != eachByte*0x80 {
				return false
			}
			marks |= separators >> 7 * 0x0102040810204080 >> 56 << (at & 63) // a bit for each byte
		}
		for ; marks != 0; marks &= marks - 1 {
			end := first + bits.TrailingZeros64(marks)
			if keepsEmpty || end > start {
				cells = append(cells, line[start:end])
			}
			start = end + 1
		}
		if len(cells) > maxCells {
			return false
		}
	}
	if keepsEmpty || start < len(line) {
		cells = append(cells, line[start:])
	}
	r.cells = cells
	return true
}

// wordAt returns eight bytes, with the digit 0 for those beyond the end.
func wordAt(text string, at int) uint64 {
	if len(text) >= 8 {
		from := min(at, len(text)-8)
		missing := uint(8 * (at - from))
		return binary.LittleEndian.Uint64([]byte(text[from:from+8]))>>missing | eachByte*'0'<<(64-missing)
	}
	word := []byte("00000000")
	copy(word, text)
	return binary.LittleEndian.Uint64(word)
}

// zeroBytes has the top bit set in each byte that is 0, and no other bit.
func zeroBytes(word uint64) uint64 {
	return ^(word&(eachByte*0x7f) + eachByte*0x7f | word) & (eachByte * 0x80)
}

// eightDigits reads a word of digits, the first in its lowest byte. Each product joins neighbouring groups of them.
func eightDigits(word uint64) (value int, ok bool) {
	word ^= eachByte * '0'
	ok = (word|(word+eachByte*6))&(eachByte*0xf0) == 0
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int(word * (10000<<32 + 1) >> 32), ok
}
