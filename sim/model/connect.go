package model

import (
	"slices"

	"specgrid/spectral/graph"
)

// connect joins the components by switches, which keep every degree and the sides, if there are any. near, if set,
// proposes the other stub of a switch that also keeps the model's structure; after some failures any stub will do.
//
// A switch between two components joins them if one of its edges is spare: one that a spanning forest does not need.
// A graph with the edges of a connected one has such an edge as long as it is not connected.
func (s *stubs) connect(stream *Stream, sides []int32, near func(i int) int) {
	const nearRounds, mostTriesAStub = 30, 300
	n, count := len(s.first)-2, len(s.owner)
	parent, size, spare := make([]int32, n), slices.Repeat([]int{1}, n), make([]bool, count)
	for v := range parent {
		parent[v] = int32(v)
	}
	root := func(stub int) int32 {
		v := s.owner[stub]
		for ; parent[v] != v; v = parent[v] {
			parent[v] = parent[parent[v]]
		}
		return v
	}
	join := func(a, b int32) {
		if size[a] < size[b] {
			a, b = b, a
		}
		parent[b], size[a] = a, size[a]+size[b]
	}
	// In a random order, any edge on a cycle may be a spare one.
	outside := stream.permutation(nil, count)
	for _, i := range outside {
		if j := s.partner[i]; i < j {
			if a, b := root(int(i)), root(int(j)); a == b {
				spare[i], spare[j] = true, true
			} else {
				join(a, b)
			}
		}
	}
	for round, tries := 0, 0; len(outside) > 0 && tries < mostTriesAStub*count; round++ {
		outside = slices.DeleteFunc(outside, func(i int32) bool { return 2*size[root(int(i))] > n })
		for _, stub := range outside {
			i, j := int(stub), stream.IntN(count)
			if tries++; near != nil && round < nearRounds {
				j = near(i)
			}
			if sides != nil && sides[s.owner[i]] != sides[s.owner[j]] {
				j = int(s.partner[j])
			}
			if a, b := root(i), root(j); a != b && (spare[i] || spare[j]) {
				k, l, both := s.partner[i], s.partner[j], spare[i] && spare[j]
				s.exchange(i, j)
				spare[i], spare[l], spare[j], spare[k] = both, both, false, false
				join(a, b)
			}
		}
	}
}

// connected is a sampler whose graphs are made connected after they are drawn.
type connected struct {
	Sampler
	sides []int32
	stubs
}

// keepingConnected returns the sampler itself unless the network is to stay connected.
func (b Base) keepingConnected(s Sampler) Sampler {
	if !b.Connected {
		return s
	}
	return &connected{Sampler: s, sides: b.Sides}
}

func (s *connected) Sample(stream *Stream, g *graph.Graph) error {
	if err := s.Sampler.Sample(stream, g); err != nil {
		return err
	}
	s.load(g)
	s.connect(stream, s.sides, nil)
	s.store(g)
	return nil
}
