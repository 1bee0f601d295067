package lanczos

import (
	"cmp"
	"math/bits"
	"slices"

	"specgrid/spectral/graph"
)

// bitComponent is a connected component of a bit matrix. Its vertices ascend.
type bitComponent struct {
	vertices []int
	edges    int
}

// componentsOf returns the components in the order of component.Split.
func componentsOf(b *graph.Bits) (components []bitComponent) {
	seen := make([]uint64, b.Width)
	for first := range b.N {
		if seen[first>>6]>>(first&63)&1 != 0 {
			continue
		}
		seen[first>>6] |= 1 << (first & 63)
		vertices, ends := []int{first}, 0
		for next := 0; next < len(vertices); next++ {
			if ends += b.Degree(vertices[next]); len(vertices) == b.N {
				continue
			}
			for i, word := range b.Row(vertices[next]) {
				for word &^= seen[i]; word != 0; word &= word - 1 {
					vertices = append(vertices, 64*i+bits.TrailingZeros64(word))
					seen[i] |= word
				}
			}
		}
		slices.Sort(vertices)
		components = append(components, bitComponent{vertices, ends / 2})
	}
	slices.SortStableFunc(components, func(a, b bitComponent) int { return cmp.Compare(len(b.vertices), len(a.vertices)) })
	return components
}

// bits returns the component with its vertices numbered from 0: whole itself, or a copy in buffer.
func (c bitComponent) bits(whole, buffer *graph.Bits) *graph.Bits {
	if len(c.vertices) == whole.N {
		return whole
	}
	buffer.Reset(len(c.vertices))
	for i, u := range c.vertices {
		row, part := whole.Row(u), buffer.Row(i)
		for j, v := range c.vertices[:i] {
			part[j>>6] |= row[v>>6] >> (v & 63) & 1 << (j & 63)
		}
	}
	buffer.Mirror()
	return buffer
}

func (c bitComponent) graph(whole, buffer *graph.Bits) *graph.Graph {
	g := &graph.Graph{Edges: make([]graph.Edge, 0, c.edges)}
	c.bits(whole, buffer).Store(g)
	return g
}
