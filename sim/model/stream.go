package model

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/bits"
)

// Role keeps apart the graphs that one model draws for different purposes.
type Role string

// The roles of a graph.
const (
	Observed  Role = "observed"
	Reference Role = "reference"
	Resample  Role = "resample"
)

// Family identifies the numbered graphs of one seed, role, model, parameter point and size.
type Family [32]byte

// NewFamily hashes what identifies a family. The values must have passed Complete.
func NewFamily(seed uint64, role Role, m *Model, values Values, n int) Family {
	return sha256.Sum256(fmt.Appendf(nil, "specgrid graphs %d %d %q %q %q %d", SamplingVersion, seed, role, m.Name, m.Format(values), n))
}

// Stream is the source of randomness for one graph: xoshiro256++ (Blackman and Vigna, 2021), started from a
// SHA-256 hash. Call Reset before drawing.
type Stream struct{ a, b, c, d uint64 }

// Reset starts the stream of one replicate of f.
func (s *Stream) Reset(f Family, replicate int) {
	var key [len(f) + 8]byte
	copy(key[:], f[:])
	binary.LittleEndian.PutUint64(key[len(f):], uint64(replicate))
	sum := sha256.Sum256(key[:])
	order := binary.LittleEndian
	*s = Stream{order.Uint64(sum[:]), order.Uint64(sum[8:]), order.Uint64(sum[16:]), order.Uint64(sum[24:])}
}

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 {
	a, b, d := s.a, s.b, s.d
	c, e := s.c^a, d^b
	*s = Stream{a ^ e, b ^ c, c ^ b<<17, bits.RotateLeft64(e, 45)}
	return bits.RotateLeft64(a+d, 23) + a
}

// Float64 returns a uniform number in [0, 1).
func (s *Stream) Float64() float64 { return float64(float64(int64(s.Uint64()>>11)) * 0x1p-53) }

// IntN returns a uniform integer in [0, n), for n ≥ 1. It never redraws, so each chance is off by up to 2⁻⁶⁴.
func (s *Stream) IntN(n int) int {
	high, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(high)
}

// pick returns 1 if the next of left items is among the wanted ones, which it counts down, and else 0.
// It draws nothing when none is wanted.
func (s *Stream) pick(wanted *int, left int) int {
	if *wanted == 0 || s.IntN(left) >= *wanted {
		return 0
	}
	*wanted--
	return 1
}

// permutation returns 0 … n−1 in uniformly random order, in the storage of buffer if that is large enough.
func (s *Stream) permutation(buffer []int32, n int) []int32 {
	order := resize(buffer, n)
	for i := range order {
		j := s.IntN(i + 1)
		order[i] = order[j]
		order[j] = int32(i)
	}
	return order
}

func (s *Stream) shuffle(items []int32) {
	for i := range items {
		j := s.IntN(i + 1)
		items[i], items[j] = items[j], items[i]
	}
}
