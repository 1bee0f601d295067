//go:build (!amd64 && !arm64) || purego

package embedding

import "specgrid/spectral/vector/cpu"

func descend(_ cpu.Kernel, points []point, steps []step, odds *[targets]float32) {
	descendGo(points, steps, odds)
}

func sweep(_ cpu.Kernel, mass *row, ranks, restarts []row, ends []int, neighbors []int32, inflow []float64) {
	sweepGo(mass, ranks, restarts, ends, neighbors, inflow)
}
