package store

import (
	"bytes"
	"maps"
	"slices"
	"testing"
)

func TestANewStoreIsSoundAndHoldsGraphsBeyondOneCommit(t *testing.T) {
	graphs := map[Key][]byte{}
	for i := range byte(3) {
		graphs[Key{i}] = bytes.Repeat([]byte{i}, 17<<20)
	}
	read := func(hash Key) ([]byte, error) { return graphs[hash], nil }
	s, err := Open(t.TempDir(), Contents{Study: []byte("{}"), Graphs: slices.Collect(maps.Keys(graphs)), ReadGraph: read})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	for hash, want := range graphs {
		if got, err := s.Graph(hash); err != nil || !bytes.Equal(got, want) {
			t.Errorf("graph %d: %v", hash[0], err)
		}
	}
	if _, err := s.Study(); err != nil || s.UsageDamaged() {
		t.Errorf("the study gives %v, or the usage counts as damaged", err)
	}
}
