package graph

import (
	"math/bits"
	"slices"
)

// Bits is a simple unweighted graph as its adjacency matrix, with one bit an entry. Above a density of 1/32 it is
// smaller than a Graph.
type Bits struct {
	N int
	// Words holds the rows, of Width words each. Bit j of word i in row u says whether u is joined to 64·i+j.
	Width int
	Words []uint64
}

// BitsBytes returns the size of the Bits of n vertices.
func BitsBytes(n int) int64 { return 8 * int64(n) * int64((n+63)/64) }

// Reset makes b the empty graph on n vertices and keeps its storage.
func (b *Bits) Reset(n int) {
	b.N, b.Width = n, (n+63)/64
	b.Words = slices.Grow(b.Words[:0], n*b.Width)[:n*b.Width]
	clear(b.Words)
}

// Row returns the neighbours of u.
func (b *Bits) Row(u int) []uint64 { return b.Words[u*b.Width : (u+1)*b.Width] }

// Has says whether u and v are joined.
func (b *Bits) Has(u, v int) bool { return b.Words[u*b.Width+v>>6]>>(v&63)&1 != 0 }

// Flip joins u and v if they are apart, and parts them if they are joined.
func (b *Bits) Flip(u, v int) {
	b.Words[u*b.Width+v>>6] ^= 1 << (v & 63)
	b.Words[v*b.Width+u>>6] ^= 1 << (u & 63)
}

// Add joins u and v in row u alone. Mirror must follow the last Add.
func (b *Bits) Add(u, v int) { b.Words[u*b.Width+v>>6] |= 1 << (v & 63) }

// AddWord is Add for u and first+i, for each bit i of word.
func (b *Bits) AddWord(u, first int, word uint64) {
	i, shift := u*b.Width+first>>6, uint(first&63)
	b.Words[i] |= word << shift
	if rest := word >> 1 >> (63 - shift); rest != 0 {
		b.Words[i+1] |= rest
	}
}

// Complement joins the pairs that are apart, and parts the others.
func (b *Bits) Complement() {
	for u := range b.N {
		row := b.Row(u)
		for i := range row {
			row[i] = ^row[i]
		}
		row[u>>6] &^= 1 << (u & 63)
		row[len(row)-1] &= ^uint64(0) >> (-b.N & 63)
	}
}

// Degree counts the neighbours of u.
func (b *Bits) Degree(u int) (degree int) {
	for _, word := range b.Row(u) {
		degree += bits.OnesCount64(word)
	}
	return degree
}

// Load makes b the graph g, without its weights.
func (b *Bits) Load(g *Graph) {
	b.Reset(g.N)
	for _, e := range g.Edges {
		b.Add(int(e.U), int(e.V))
	}
	b.Mirror()
}

// Store makes g the graph b, with its edges sorted.
func (b *Bits) Store(g *Graph) {
	g.Reset(b.N)
	for u := range b.N {
		row := b.Row(u)
		g.AddWord(u, u, row[u>>6]>>(u&63))
		for i := u>>6 + 1; i < len(row); i++ {
			g.AddWord(u, 64*i, row[i])
		}
	}
}
