//go:build !purego

package cpu

import "golang.org/x/sys/cpu"

func detect() []Kernel {
	x := &cpu.X86
	switch {
	case !x.HasAVX2 || !x.HasFMA || !x.HasBMI2:
		return []Kernel{Go}
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512BW || !x.HasAVX512VL:
		return []Kernel{Go, AVX2}
	}
	return []Kernel{Go, AVX2, AVX512}
}

// HasVectorPopcount reports AVX-512 VPOPCNTDQ, which the first processors with AVX-512 lack.
func HasVectorPopcount() bool { return cpu.X86.HasAVX512VPOPCNTDQ }
