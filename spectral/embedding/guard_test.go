//go:build unix

package embedding

import (
	"math"
	"os"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"specgrid/spectral/vector/cpu"
)

// guarded copies values into memory that ends, or starts, at a page which faults when touched.
func guarded[T any](t *testing.T, atEnd bool, values []T) []T {
	page, bytes := os.Getpagesize(), len(values)*int(unsafe.Sizeof(values[0]))
	size := (bytes/page + 1) * page
	memory, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(memory) })
	if err := unix.Mprotect(memory[page:page+size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	first := page
	if atEnd {
		first += size - bytes
	}
	return append(unsafe.Slice((*T)(unsafe.Pointer(&memory[first])), len(values))[:0], values...)
}

func TestGuardPages(t *testing.T) {
	for _, kernel := range cpu.Supported() {
		for _, atEnd := range []bool{false, true} {
			for n := 2; n < 12; n++ {
				want, last := randomPoints(make([]point, n)), int32(n-1)
				steps, odds := slices.Repeat([]step{{last, 0, last, 0, last}}, n-1), []float32{9, 3, 3, 3}
				points := guarded(t, atEnd, want)
				descend(kernel, points, guarded(t, atEnd, steps), (*[targets]float32)(guarded(t, atEnd, odds)))
				descendGo(want, steps, (*[targets]float32)(odds))

				p := newPageRank(newChain(sparseGraph(n, false)), kernel)
				p.restarts[0][lanes-1] = 1
				mass, wantMass := &guarded(t, atEnd, []row{{}})[0], new(row)
				sweep(kernel, mass, guarded(t, atEnd, p.ranks), guarded(t, atEnd, p.restarts),
					guarded(t, atEnd, p.Start[1:]), guarded(t, atEnd, p.Neighbors), guarded(t, atEnd, p.inflow))
				sweepGo(wantMass, p.ranks, p.restarts, p.Start[1:], p.Neighbors, p.inflow)
				if !slices.Equal(points, want) || !(math.Abs(mass[lanes-1]-wantMass[lanes-1]) < 1e-12) {
					t.Fatalf("%v differs on %d vertices", kernel, n)
				}
			}
		}
	}
}
