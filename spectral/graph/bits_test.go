package graph

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestBitsAgainstATableOfPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var b, byWords, transposed Bits
	var stored Graph
	for _, n := range []int{130, 0, 1, 2, 63, 64, 65, 128, 200} {
		g, joined := &Graph{N: n}, map[[2]int]bool{}
		byWords.Reset(n)
		for u := range n {
			for first := u + 1; first < n; first += 50 {
				word := random.Uint64() & (1<<min(50, n-first) - 1)
				g.AddWord(u, first, word)
				byWords.AddWord(u, first, word)
				for i := range min(50, n-first) {
					joined[[2]int{u, first + i}] = word>>i&1 != 0
				}
			}
		}
		transposed.Reset(n)
		transposed.FlipTransposed(&byWords)
		byWords.Mirror()
		transposed.Mirror()
		b.Load(g)
		if b.Store(&stored); stored.N != n || !slices.Equal(stored.Edges, g.Edges) {
			t.Errorf("n = %d: other edges come back", n)
		}
		if !slices.Equal(byWords.Words, b.Words) || !slices.Equal(transposed.Words, b.Words) {
			t.Errorf("n = %d: words, or their transpose, give another matrix than edges", n)
		}
		byWords.Complement()
		for u, degree := range g.Degrees(nil) {
			if b.Degree(u) != int(degree) || byWords.Degree(u) != n-1-int(degree) {
				t.Fatalf("n = %d: vertex %d has the degree %d, and %d in the complement, want %d", n, u, b.Degree(u), byWords.Degree(u), degree)
			}
			for v := range n {
				if want := joined[[2]int{min(u, v), max(u, v)}]; b.Has(u, v) != want || byWords.Has(u, v) != (!want && u != v) {
					t.Fatalf("n = %d: the pair %d, %d is wrong", n, u, v)
				}
			}
		}
	}
}
