package spool

import (
	"bytes"
	"os"
	"testing"
)

func TestContentsBeyondTheMemoryComeBackFromTheFile(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	s := New()
	s.room = 25
	content := func(i byte) []byte { return bytes.Repeat([]byte{i}, 10+int(i)) }
	for i := range byte(12) {
		if err := s.Put([32]byte{i % 6}, content(i%6)); err != nil {
			t.Fatal(err)
		}
	}
	for i := range byte(6) {
		if got, err := s.Get([32]byte{i}); err != nil || !bytes.Equal(got, content(i)) {
			t.Errorf("content %d: %v, %v", i, got, err)
		}
	}
	if s.Bytes() != 75 || s.written != 54 || len(s.Hashes()) != 6 {
		t.Errorf("%d bytes, %d of them in the file", s.Bytes(), s.written)
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}
