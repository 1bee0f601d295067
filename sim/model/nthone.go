package model

import "math/bits"

// nthOne returns the position of the one that has n ones below it.
func nthOne(words []uint64, n int) int {
	// Arithmetic stands in for branches, which random input would defeat.
	index, rank := 0, n
	for _, word := range words[:len(words)-1] {
		count := bits.OnesCount64(word)
		n -= count
		passed := ^(n >> 63)
		index -= passed
		rank -= count & passed
	}
	word := words[index]

	// Count the ones up to each byte, and compare all eight counts with rank at once (Vigna, 2008).
	const eachByte = 0x0101010101010101
	counts := word - word>>1&(0x55*eachByte)
	counts = counts&(0x33*eachByte) + counts>>2&(0x33*eachByte)
	counts = (counts + counts>>4) & (0x0f * eachByte) * eachByte
	shift := 8 * bits.OnesCount64((uint64(rank|0x80)*eachByte-counts)&(0x80*eachByte)) & 63
	rank -= int(uint8(counts << 8 >> shift))
	return 64*index + shift + int(onesOfByte[uint8(word>>shift)][rank&7])
}

// onesOfByte lists the positions of the ones in each byte.
var onesOfByte = func() (table [256][8]uint8) {
	for b := range table {
		for i, rest := 0, uint(b); rest != 0; i, rest = i+1, rest&(rest-1) {
			table[b][i] = uint8(bits.TrailingZeros(rest))
		}
	}
	return table
}()
