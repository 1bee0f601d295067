//go:build (!amd64 && !arm64) || purego

package lanes

import "testing"

func eachKernel(t *testing.T, test func(*testing.T)) { test(t) }
