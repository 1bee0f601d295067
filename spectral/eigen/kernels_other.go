//go:build (!amd64 && !arm64) || purego

package eigen

func vectorKernels() []*kernels { return nil }
