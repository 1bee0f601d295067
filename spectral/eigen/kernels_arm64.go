//go:build !purego

package eigen

import "specgrid/spectral/vector/cpu"

func vectorKernels() []*kernels {
	if cpu.Level() != cpu.NEON {
		return nil
	}
	// The limits have not been tuned on Arm. Bisection starts later than on x86, since it gains less from two lanes.
	return []*kernels{{
		name: cpu.NEON.String(), width: 8, directLimit: 384, widePanelFrom: 1800, bisectFrom: 4000,
		reflectStep: reflectStepNEON, product: productNEON, multiplyStrip: multiplyStripNEON,
		transpose: transposeNEON, dots: dotsNEON, combine: combineNEON, subtract: subtractNEON,
		chaseLanes: chaseLanesNEON, chase: map[int]chaser{16: chase16NEON},
		sweeps: []sweeper{{8, sweep8NEON}}, countBelow: countBelowNEON,
	}}
}
