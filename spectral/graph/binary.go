package graph

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"specgrid/internal/floatbytes"
)

// The largest graph that is read from a file or from its binary form.
const (
	MaxVertices = 50_000_000
	MaxEdges    = 500_000_000
)

// One of these starts the binary form. The last byte is the version.
const (
	unweightedMagic = "SGG\x01"
	weightedMagic   = "SGG\x02"
)

var errDamaged = errors.New("the stored graph is damaged")

// MarshalBinary returns a form that depends on the set of edges and not on their order, so that its
// hash identifies the graph. After the magic bytes come unsigned varints: the vertex count, the edge
// count, and for each edge in sorted order its distance from the edge before in the row-major
// adjacency matrix. A weighted graph ends with the weights in that order, as little-endian float64.
func (g *Graph) MarshalBinary() ([]byte, error) {
	if g.N < 0 || g.N > MaxVertices || len(g.Edges) > MaxEdges {
		return nil, fmt.Errorf("a graph may have up to %d vertices and %d edges", MaxVertices, MaxEdges)
	}
	if err := Adjacency.Check(g); err != nil {
		return nil, err
	}
	magic := unweightedMagic
	if g.Weights != nil {
		magic = weightedMagic
	}
	// A step is about the size of the matrix over the number of edges.
	stepBytes := 1 + bits.Len(uint(g.N*g.N/(len(g.Edges)+1)))/7
	data := append(make([]byte, 0, 32+min(g.N, len(g.Edges))+stepBytes*len(g.Edges)+8*len(g.Weights)), magic...)
	data = binary.AppendUvarint(data, uint64(g.N))
	data = binary.AppendUvarint(data, uint64(len(g.Edges)))
	n, previous := int64(g.N), int64(0)
	for _, e := range g.Edges {
		position := int64(e.U)*n + int64(e.V)
		switch step := position - previous; {
		case !g.admits(e) || step <= 0:
			return g.marshalUnsorted()
		case step < 0x80:
			data = append(data, byte(step))
		default:
			data = binary.AppendUvarint(data, uint64(step))
		}
		previous = position
	}
	return floatbytes.Append(data, g.Weights), nil
}

func (g *Graph) admits(e Edge) bool { return uint(e.U) < uint(e.V) && uint(e.V) < uint(g.N) }

func (g *Graph) marshalUnsorted() ([]byte, error) {
	for _, e := range g.Edges {
		if !g.admits(e) {
			return nil, fmt.Errorf("edge (%d, %d) is invalid in a graph of %d vertices", e.U, e.V, g.N)
		}
	}
	return g.Sorted().MarshalBinary()
}

// UnmarshalBinary reads what MarshalBinary wrote and refuses all else. It reuses the storage of g, which an error leaves empty.
func (g *Graph) UnmarshalBinary(data []byte) error {
	weights := g.Weights
	g.Reset(0)
	weighted := bytes.HasPrefix(data, []byte(weightedMagic))
	if !weighted && !bytes.HasPrefix(data, []byte(unweightedMagic)) {
		return errors.New("not a stored graph of a version that this release reads")
	}
	data, ok := data[len(unweightedMagic):], true
	next := func(limit uint64) uint64 {
		value, size := binary.Uvarint(data)
		// A last byte of zero is padding, which would give one graph two forms.
		if size <= 0 || value > limit || size > 1 && data[size-1] == 0 {
			ok = false
			return 0
		}
		data = data[size:]
		return value
	}
	n := next(MaxVertices)
	count := next(uint64(min(MaxEdges, len(data))))
	if !ok || n == 0 && count > 0 {
		return errDamaged
	}
	edges := slices.Grow(g.Edges, int(count))[:count]
	var u, v uint64
	for i := 0; i < len(edges); i++ {
		// In a full matrix nearly all steps are 1.
		for len(data) >= 8 && binary.LittleEndian.Uint64(data) == 0x0101010101010101 && i+8 < len(edges) && v+8 < n {
			row, column := int32(u), int32(v)
			*(*[8]Edge)(edges[i:]) = [8]Edge{{row, column + 1}, {row, column + 2}, {row, column + 3}, {row, column + 4},
				{row, column + 5}, {row, column + 6}, {row, column + 7}, {row, column + 8}}
			i, v, data = i+8, v+8, data[8:]
		}
		var step uint64
		if len(data) > 0 && data[0] < 0x80 {
			step, data = uint64(data[0]), data[1:]
		} else {
			step = next(n * n)
		}
		if v += step; v >= n {
			u, v = u+v/n, v%n
		}
		if step == 0 || u >= v {
			return errDamaged
		}
		edges[i] = Edge{int32(u), int32(v)}
	}
	read := Graph{N: int(n), Edges: edges}
	if weighted && len(data) == 8*len(edges) {
		if cap(weights) <= len(edges) {
			weights = make([]float64, len(edges)+1)
		}
		read.Weights = weights[:len(edges)]
		floatbytes.Decode(read.Weights, data)
	} else if weighted || len(data) > 0 {
		return errDamaged
	}
	if Adjacency.Check(&read) != nil {
		return errDamaged
	}
	*g = read
	return nil
}
