//go:build !purego

package embedding

import "specgrid/spectral/vector/cpu"

func descend(kernel cpu.Kernel, points []point, steps []step, odds *[targets]float32) {
	switch kernel {
	case cpu.AVX512:
		descendAVX512(points, steps, odds)
	case cpu.AVX2:
		descendAVX2(points, steps, odds)
	default:
		descendGo(points, steps, odds)
	}
}

func sweep(kernel cpu.Kernel, mass *row, ranks, restarts []row, ends []int, neighbors []int32, inflow []float64) {
	switch kernel {
	case cpu.AVX512:
		sweepAVX512(mass, ranks, restarts, ends, neighbors, inflow)
	case cpu.AVX2:
		sweepAVX2(mass, ranks, restarts, ends, neighbors, inflow)
	default:
		sweepGo(mass, ranks, restarts, ends, neighbors, inflow)
	}
}
