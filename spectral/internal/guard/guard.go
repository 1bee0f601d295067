//go:build unix

// Package guard gives tests of assembly memory that faults when a kernel leaves it.
package guard

import (
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Slice returns n zeros with an inaccessible page directly after them, or else directly before.
func Slice[T any](t testing.TB, n int, after bool) []T {
	t.Helper()
	page, bytes := os.Getpagesize(), n*int(unsafe.Sizeof(*new(T)))
	size := (bytes/page + 1) * page
	pages, err := unix.Mmap(-1, 0, size+2*page, unix.PROT_NONE, unix.MAP_ANON|unix.MAP_PRIVATE)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = unix.Munmap(pages) })
	if err := unix.Mprotect(pages[page:page+size], unix.PROT_READ|unix.PROT_WRITE); err != nil {
		t.Fatal(err)
	}
	start := page
	if after {
		start += size - bytes
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&pages[start])), n)
}
