package cpu

import "testing"

func TestEnvironmentOnlyLowers(t *testing.T) {
	x86, arm := []Kernel{Go, AVX2, AVX512}, []Kernel{Go, NEON}
	for _, c := range []struct {
		supported []Kernel
		name      string
		want      Kernel
	}{
		{x86, "", AVX512},
		{x86, "AVX2", AVX2},
		{x86, "go", Go},
		{x86[:2], "avx512", AVX2},
		{x86[:1], "avx2", Go},
		{x86, "neon", AVX512},
		{arm, "avx2", NEON},
		{arm, "go", Go},
	} {
		if got := lower(c.supported, c.name); got[len(got)-1] != c.want {
			t.Errorf("lower(%v, %q) = %v, want %v", c.supported, c.name, got, c.want)
		}
	}
}
