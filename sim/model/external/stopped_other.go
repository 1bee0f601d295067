//go:build !linux && !darwin

package external

func stopped(int) bool { return false }
