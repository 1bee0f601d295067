//go:build (amd64 || arm64) && !purego

package vector

import (
	"testing"

	"specgrid/spectral/vector/cpu"
)

func eachKernel(t *testing.T, test func(*testing.T)) {
	defer func() { level = cpu.Level() }()
	for _, level = range cpu.Supported() {
		t.Run(level.String(), test)
	}
}
