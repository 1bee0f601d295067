// Package cpu says which family of vector kernels the process runs.
package cpu

import (
	"os"
	"slices"
	"strings"
)

// Kernel is a family of kernels. Of two that a processor runs, the greater is the faster.
type Kernel int

const (
	// Go is plain Go, for any processor.
	Go Kernel = iota
	// AVX2 needs AVX2, FMA and BMI2.
	AVX2
	// AVX512 also needs AVX-512 F, DQ, BW and VL.
	AVX512
	// NEON runs on every arm64 processor.
	NEON
)

// String returns "go", "avx2", "avx512" or "neon".
func (k Kernel) String() string { return [...]string{"go", "avx2", "avx512", "neon"}[k] }

var supported = lower(detect(), os.Getenv("SPECGRID_KERNEL"))

// Level returns the best family that the processor and the build support.
// The environment variable SPECGRID_KERNEL lowers it, and never raises it.
func Level() Kernel { return supported[len(supported)-1] }

// Supported returns the families that may run here, from Go up to Level.
func Supported() []Kernel { return slices.Clone(supported) }

func lower(supported []Kernel, name string) []Kernel {
	for i, k := range supported {
		if strings.EqualFold(name, k.String()) {
			return supported[:i+1]
		}
	}
	return supported
}
