//go:build !purego

package cpu

func detect() []Kernel { return []Kernel{Go, NEON} }
