package model

import (
	"math"
	"math/bits"
)

// sparseBelow is the probability under which jumping from edge to edge beats tossing for every pair.
const sparseBelow = 1.0 / 64

// coin joins pairs independently with one probability.
type coin struct {
	p float64
	// digits holds p as a binary fraction, exactly, when p ≥ sparseBelow.
	digits uint64
	// lnMiss is ln(1−p).
	lnMiss float64
}

func newCoin(p float64) coin {
	if p >= 1 {
		return coin{p: 1}
	}
	return coin{p: p, digits: uint64(p*0x1p60) << 4, lnMiss: lnComplement(p)}
}

// toss returns 64 independent tosses. Each bit position compares a uniform number with p, digit by digit,
// and about eight digits settle all of them.
func (c *coin) toss(stream *Stream) uint64 {
	if c.p == 1 {
		return math.MaxUint64
	}
	var heads uint64
	// This is Stream.Uint64 with its state in registers.
	w, x, y, z := stream.a, stream.b, stream.c, stream.d
	for open, digits := uint64(math.MaxUint64), c.digits; open != 0 && digits != 0; digits <<= 1 {
		settled := open & (bits.RotateLeft64(w+z, 23) + w)
		y, z = y^w, z^x
		w, x, y, z = w^z, x^y, y^x<<17, bits.RotateLeft64(z, 45)
		heads |= settled & uint64(int64(digits)>>63)
		open ^= settled
	}
	*stream = Stream{w, x, y, z}
	return heads
}

// gap returns the number of tails before the next head, which is geometric, but at most 2⁶¹.
func (c *coin) gap(stream *Stream) int {
	if c.p == 1 {
		return 0
	}
	if tails := ln(1-stream.Float64()) / c.lnMiss; c.p > 0 && tails < 1<<61 {
		return int(tails)
	}
	return 1 << 61
}

// span is the run of vertices from … to−1.
type span struct{ from, to int }

// builder is a graph.Graph or a graph.Bits.
type builder interface {
	Add(u, v int)
	AddWord(u, first int, word uint64)
}

// join tosses for each pair u < v with u in rows and v in columns. The spans are equal, or rows comes first.
// It costs O(rows + edges).
func (c *coin) join(stream *Stream, g builder, rows, columns span) {
	switch {
	case c.p >= sparseBelow:
		c.joinDense(stream, g, rows, columns)
	case c.p > 0:
		c.joinSparse(stream, g, rows, columns)
	}
}

// joinSparse follows Batagelj and Brandes (2005).
func (c *coin) joinSparse(stream *Stream, g builder, rows, columns span) {
	ahead := c.gap(stream)
	for u := rows.from; u < rows.to; u++ {
		v := max(columns.from, u+1) + ahead
		for ; v < columns.to; v += 1 + c.gap(stream) {
			g.Add(u, v)
		}
		ahead = v - columns.to
	}
}

func (c *coin) joinDense(stream *Stream, g builder, rows, columns span) {
	var heads uint64
	left := 0
	for u := rows.from; u < rows.to; u++ {
		for v := max(columns.from, u+1); v < columns.to; {
			if left == 0 {
				heads, left = c.toss(stream), 64
			}
			take := min(left, columns.to-v)
			g.AddWord(u, v, heads&(1<<uint(take)-1))
			heads >>= uint(take)
			left -= take
			v += take
		}
	}
}
