package model

import (
	"math/bits"

	"specgrid/spectral/graph"
)

// In a trade, two vertices pool the neighbours that only one of them has and divide them again at random, each
// keeping its degree. That is many edge switches at once. In a round, the vertices pair up at random and every
// pair trades: the global curveball chain (Carstens, Berger and Strona, 2018), whose limit is the uniform
// distribution on the graphs with those degrees. The two traders here run it on regular graphs.

// matrixTrader trades on a bit matrix. A round costs O(n²/64 + edges).
//
// A trade changes two rows and two columns. Changing a column is slow, so only the rows that have yet to trade follow
// at once. What the others miss is kept in late, as rows, and transposed at the end of the round.
type matrixTrader struct {
	late                graph.Bits
	order               []int32
	pool, share, traded []uint64
}

func (t *matrixTrader) round(stream *Stream, b *graph.Bits) {
	t.pool, t.share, t.traded = resize(t.pool, b.Width), resize(t.share, b.Width), resize(t.traded, b.Width)
	clear(t.traded)
	t.late.Reset(b.N)
	t.order = stream.permutation(t.order, b.N)
	for i := 1; i < len(t.order); i += 2 {
		t.trade(stream, b, int(t.order[i-1]), int(t.order[i]))
	}
	b.FlipTransposed(&t.late)
}

func (t *matrixTrader) trade(stream *Stream, b *graph.Bits, u, v int) {
	pool := t.pool
	share, rowU, rowV := t.share[:len(pool)], b.Row(u)[:len(pool)], b.Row(v)[:len(pool)]
	for i := range pool {
		pool[i] = rowU[i] ^ rowV[i]
	}
	pool[u>>6] &^= 1 << (u & 63)
	pool[v>>6] &^= 1 << (v & 63)

	// Each vertex is due half of the pool. Divide it by coin tosses, then take the excess from the larger share.
	pooled, taken := 0, 0
	for i, word := range pool {
		share[i] = word & stream.Uint64()
		pooled += bits.OnesCount64(word)
		taken += bits.OnesCount64(share[i])
	}
	size, smaller := max(taken, pooled-taken), uint64((2*taken-pooled)>>63)
	for i, word := range pool {
		share[i] ^= word & smaller
	}
	for ; 2*size > pooled; size-- {
		x := nthOne(share, stream.IntN(size))
		share[x>>6] &^= 1 << (x & 63)
	}

	traded, lateU, lateV := t.traded[:len(pool)], t.late.Row(u)[:len(pool)], t.late.Row(v)[:len(pool)]
	for i, word := range pool {
		moved := rowU[i]&word ^ share[i]
		rowU[i] ^= moved
		rowV[i] ^= moved
		lateU[i], lateV[i], share[i] = moved&traded[i], moved&traded[i], moved&^traded[i]
	}
	flipColumns(b, share, u, v)
	traded[u>>6] |= 1 << (u & 63)
	traded[v>>6] |= 1 << (v & 63)
}

// flipColumns flips columns u and v in each row that has its bit in rows.
// Inlined, its loop would run short of registers.
//
//go:noinline
func flipColumns(b *graph.Bits, rows []uint64, u, v int) {
	width, bitU, bitV := b.Width, uint64(1)<<(u&63), uint64(1)<<(v&63)
	words, wordU, wordV := b.Words, u>>6, v>>6
	for _, word := range rows {
		for ; word != 0; word &= word - 1 {
			row := bits.TrailingZeros64(word) * width
			words[row+wordU] ^= bitU
			words[row+wordV] ^= bitV
		}
		wordU, wordV = wordU+64*width, wordV+64*width
	}
}

// listTrader trades on lists. A round costs O(n + edges).
//
// It renames the vertices at random and lets 0 trade with 1, 2 with 3, and so on. An edge waits in the list of its
// lower end, passes to its upper end after the trade, and is then done, so no list is ever searched.
type listTrader struct {
	degree int
	// Vertex u has filled[u] neighbours at lists[u*degree:].
	lists, filled []int32
	names, pool   []int32
	marked        []bool
}

func (t *listTrader) round(stream *Stream, g *graph.Graph, degree int) {
	t.degree = degree
	t.lists, t.filled = resize(t.lists, g.N*degree), resize(t.filled, g.N)
	t.pool, t.marked = resize(t.pool, 2*degree), resize(t.marked, g.N)
	clear(t.filled)
	t.names = stream.permutation(t.names, g.N)
	relabel(g, t.names)
	for _, e := range g.Edges {
		t.push(e.U, e.V)
	}
	g.Reset(g.N)
	for v := int32(1); int(v) < g.N; v += 2 {
		t.trade(stream, g, v-1, v)
	}
	if last := int32(g.N - 1); last%2 == 0 {
		for _, x := range t.list(last) {
			t.pass(g, last, x)
		}
	}
}

func (t *listTrader) trade(stream *Stream, g *graph.Graph, u, v int32) {
	pool, marked := t.pool[:0], t.marked
	for _, x := range t.list(u) {
		marked[x] = true
	}
	for _, x := range t.list(v) {
		if marked[x] {
			marked[x] = false
			t.pass(g, u, x)
			t.pass(g, v, x)
		} else {
			pool = append(pool, x)
		}
	}
	for _, x := range t.list(u) {
		if x == v {
			t.pass(g, v, u)
		} else if marked[x] {
			pool = append(pool, x)
		}
		marked[x] = false
	}
	half := len(pool) / 2
	for i := range half {
		j := i + stream.IntN(len(pool)-i)
		pool[i], pool[j] = pool[j], pool[i]
	}
	for i := range half {
		t.pass(g, u, pool[i])
		t.pass(g, v, pool[half+i])
	}
}

func (t *listTrader) list(u int32) []int32 { return t.lists[int(u)*t.degree:][:t.filled[u]] }

func (t *listTrader) push(u, neighbor int32) {
	t.lists[int(u)*t.degree+int(t.filled[u])] = neighbor
	t.filled[u]++
}

// pass hands on an edge of u, which has traded.
func (t *listTrader) pass(g *graph.Graph, u, x int32) {
	if x > u {
		t.push(x, u)
	} else {
		g.Edges = append(g.Edges, graph.Edge{U: x, V: u})
	}
}
