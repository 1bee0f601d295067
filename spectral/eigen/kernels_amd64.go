//go:build !purego

package eigen

import "specgrid/spectral/vector/cpu"

func vectorKernels() (found []*kernels) {
	if cpu.Level() >= cpu.AVX2 {
		found = append(found, &kernels{
			name: cpu.AVX2.String(), width: 4, directLimit: 512, widePanelFrom: 1800, bisectFrom: 2001,
			reflectStep: reflectStepAVX2, product: productAVX2, multiplyStrip: multiplyStripAVX2,
			transpose: transposeAVX2, dots: dotsAVX2, combine: combineAVX2, subtract: subtractAVX2,
			chaseLanes: chaseLanesAVX2, chase: map[int]chaser{16: chase16AVX2},
			sweeps: []sweeper{{8, sweep8AVX2}}, countBelow: countBelowAVX2,
		})
	}
	if cpu.Level() >= cpu.AVX512 {
		found = append(found, &kernels{
			name: cpu.AVX512.String(), width: 8, directLimit: 512, widePanelFrom: 1800, bisectFrom: 2001,
			reflectStep: reflectStepAVX512, product: productAVX512, multiplyStrip: multiplyStripAVX512,
			transpose: transposeAVX512, dots: dotsAVX512, combine: combineAVX512, subtract: subtractAVX512,
			chaseLanes: chaseLanesAVX512, chase: map[int]chaser{16: chase16AVX512, 32: chase32AVX512},
			sweeps: []sweeper{{16, sweep16AVX512}, {32, sweep32AVX512}}, countBelow: countBelowAVX512,
		})
	}
	return found
}
