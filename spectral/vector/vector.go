// Package vector holds the inner loops of densities, distances and iterative solvers.
//
// Each has an AVX-512, an AVX2, a NEON and a plain Go kernel, chosen by cpu.Level. A result depends on the kernel
// in its last bits, and never on where the operands lie in memory. Operands whose lengths disagree cause a panic.
package vector

import "slices"

//go:generate go run -C ../../scripts/kernels ./vector -pkg vector -out ../../spectral/vector/kernels_amd64.s -stubs ../../spectral/vector/kernels_amd64.go
//go:generate go run -C ../../scripts/kernels ./vector -neon -pkg vector -out ../../spectral/vector/kernels_arm64.s -stubs ../../spectral/vector/kernels_arm64.go

// Dot returns Σ a[i]·b[i].
func Dot(a, b []float64) float64 {
	var out [1]float64
	DotRows(out[:], a, b)
	return out[0]
}

// L1 returns Σ |a[i] − b[i]|.
func L1(a, b []float64) float64 {
	var out [1]float64
	L1Rows(out[:], a, b)
	return out[0]
}

// BlockL1 returns Σ_i Σ_j |x[i] − y[i·M+j]|, where len(y) = M·len(x).
func BlockL1(x, y []float64) float64 {
	if len(y) == len(x) {
		return L1(x, y)
	}
	require(len(x) > 0 && len(y)%len(x) == 0)
	return blockL1(x, y, len(y)/len(x))
}

// AddBlend adds wa·a + wb·b to dst.
func AddBlend(dst, a, b []float64, wa, wb float64) {
	require(len(a) == len(dst) && len(b) == len(dst))
	addBlend(dst, a, b, wa, wb)
}

// DotRows sets out[r] to Dot(x, row r), where rows holds len(out) rows of len(x) numbers.
func DotRows(out, x, rows []float64) {
	require(len(rows) == len(out)*len(x))
	dotRows(out, x, rows)
}

// L1Rows sets out[r] to L1(x, row r), where rows holds len(out) rows of len(x) numbers.
func L1Rows(out, x, rows []float64) {
	require(len(rows) == len(out)*len(x))
	l1Rows(out, x, rows)
}

// The size of a Tile.
const TileRows, TileColumns = 4, 32

// Tile is a small matrix that is computed in registers.
type Tile = [TileRows][TileColumns]float64

// Multiply sets out to the matrix product of a and b, where a holds TileRows rows of len(b) numbers.
// It is several times as fast as DotRows on the same numbers.
func Multiply(out *Tile, a []float64, b [][TileColumns]float64) {
	require(len(a) == TileRows*len(b))
	multiply(out, a, b)
}

// NonzeroBounds returns the least and the greatest of the numbers other than 0, or +Inf and −Inf if there are none.
// With a NaN among them, the result is unspecified.
func NonzeroBounds(x []float64) (least, greatest float64) {
	var lanes [16]float64
	nonzeroBounds(&lanes, x)
	return slices.Min(lanes[:8]), slices.Max(lanes[8:])
}

const leastNormal = 0x1p-1022

// Log replaces finite numbers, none of them negative, by their natural logarithms.
// Zero and the others below 2⁻¹⁰²² give about −709.
func Log(x []float64) { log(x) }

func require(lengthsAgree bool) {
	if !lengthsAgree {
		panic("vector: operand lengths disagree")
	}
}
