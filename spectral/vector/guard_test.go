//go:build unix

package vector

import (
	"testing"

	"specgrid/spectral/internal/guard"
)

func TestGuardPages(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		for n := range 80 {
			for _, after := range []bool{true, false} {
				results(t, n, func(n int) []float64 { return guard.Slice[float64](t, n, after) })
			}
		}
	})
}
