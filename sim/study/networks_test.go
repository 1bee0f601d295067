package study_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"specgrid/sim/study"
)

const (
	path3       = "0 1\n1 2\n"
	measurement = "kind: statistics\nstatistics: largest\n"
)

// load reads the networks of a study that lies among files. A file without content holds path3.
func load(t *testing.T, source string, files ...string) (s *study.Study, notes []string, err error) {
	t.Helper()
	path := folder(t, source)
	for _, file := range files {
		name, content, given := strings.Cut(file, "=")
		if name = filepath.Join(filepath.Dir(path), name); !given {
			content = path3
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if s, err = study.Load(path); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Graphs.Close() })
	err = study.ReadNetworks(t.Context(), s, study.ReadOptions{Threads: 3, Tell: func(note string) { notes = append(notes, note) }})
	return s, notes, err
}

func namesOf(s *study.Study) (names []string) {
	for _, c := range s.Cells {
		names = append(names, c.Network.Name)
	}
	return names
}

func TestListedFilesKeepTheirOrderAndOthersAreSortedByNumber(t *testing.T) {
	s, notes, err := load(t, measurement+"networks: ['z[1].txt', data/, '*.edges', a.edges, 'z[1].txt']",
		"z[1].txt", "data/t10.txt", "data/t2.txt", "data/t02b.txt", "data/.DS_Store", "data/README.txt", "data/old/c.txt", "a.edges", "b.edges", "other.txt")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, namesOf(s), []string{"z[1].txt", "data/t2.txt", "data/t02b.txt", "data/t10.txt", "b.edges", "a.edges", "z[1].txt"})
	equal(t, notes, []string{"data/README.txt, data/old: skipped; name a file or folder to have it read"})
}

func TestAPatternOfFoldersStandsForTheirFiles(t *testing.T) {
	s, _, err := load(t, measurement+"networks: 'sub-*/func'", "sub-10/func/a.txt", "sub-2/func/a.txt", "sub-2/func/README", "sub-2/b.txt")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, namesOf(s), []string{"sub-2/func/a.txt", "sub-10/func/a.txt"})
}

func TestEveryRefusedFileIsNamed(t *testing.T) {
	files := []string{"good.txt", "bad.txt=1 2\n2 3\nx\n"}
	for i := range 5 {
		files = append(files, fmt.Sprintf("empty%d.txt=", i))
	}
	_, _, err := load(t, measurement+"networks: [., absent.txt, '*.gml']", files...)
	for _, want := range []string{"bad.txt:3: ", "empty0.txt: the file is empty\nThe same holds for", "empty4.txt", "absent.txt: no such file", "*.gml: it holds or matches no"} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "study.yaml") {
			t.Errorf("got %v\nwant %q", err, want)
		}
	}
}

func TestManyNetworksWithLikeNotesShareALine(t *testing.T) {
	files := []string{"a.txt=0 1\n1 0\n1 2\n"}
	for i := range 5 {
		files = append(files, fmt.Sprintf("loops%d.txt=%s%s", i, path3, strings.Repeat("2 2\n", i+2)))
	}
	s, notes, err := load(t, measurement+"networks: .", files...)
	if err != nil || len(notes) != 2 || !strings.HasPrefix(notes[0], "a.txt: ") || notes[1] != "loops0.txt (and 4 like it): 2 loops dropped" {
		t.Errorf("%q, %v", notes, err)
	}
	equal(t, s.Cells[5].Network.Notes, []string{"6 loops dropped"})
}

func TestTheKindAndTheWeightsDecideWhichSpectraAreApproximate(t *testing.T) {
	ring := func(n int, weight string) (edges string) {
		var text strings.Builder
		for v := range n {
			fmt.Fprintln(&text, v, (v+1)%n, weight)
		}
		return "ring.txt=" + text.String()
	}
	for _, c := range []struct {
		keys, file string
		want       bool
	}{
		{measurement, ring(10_000, ""), false}, {measurement, ring(10_001, ""), true},
		{measurement + "spectrum: exact\n", ring(10_001, ""), false}, {measurement + "spectrum: lanczos\n", ring(10, ""), true},
		{measurement + "weights: keep\n", ring(10_001, "0.5"), false},
		{"kind: statistics\nstatistics: edges\n", ring(60_000, ""), false},
		{"kind: networks\n", ring(2500, ""), false}, {"kind: networks\n", ring(2501, ""), true},
	} {
		if s, _, err := load(t, c.keys+"networks: ring.txt", c.file); err != nil || s.Cells[0].Approximate != c.want {
			t.Errorf("%s with %d bytes: %v, want approximate to be %v", c.keys, len(c.file), err, c.want)
		}
	}
}

func TestAMatchByOrderNeedsAClearOrder(t *testing.T) {
	const cohort, table = "kind: cohort\nsubjects: s.csv\nmatch: order\nnetworks: ", "s.csv=age,group\n31,a\n45,b\n52,a\n"
	for _, c := range []struct {
		networks string
		files    []string
		clear    bool
	}{
		{"d", []string{"d/t1", "d/t2", "d/t3"}, true},
		{"d", []string{"d/t01", "d/t02", "d/t10"}, true},
		{"d", []string{"d/t1", "d/t2", "d/t10"}, false},
		{"'d/t*'", []string{"d/t1", "d/t2", "d/t10"}, false},
		{"d", []string{"d/ann", "d/Bob", "d/cy"}, false},
		{"d", []string{"d/p0.1", "d/p0.25", "d/p0.5"}, false},
		{"[d/t1, d/t10, d/t2]", []string{"d/t1", "d/t10", "d/t2"}, true},
		{"[d/t10, d/t2, d/t1]", []string{"d/t10", "d/t2", "d/t1"}, true},
	} {
		s, _, err := load(t, cohort+c.networks, append(c.files, table)...)
		if c.clear && err == nil {
			equal(t, namesOf(s), c.files)
		} else if c.clear || err == nil || !strings.Contains(err.Error(), "list the files") {
			t.Errorf("%s of %v: %v", c.networks, c.files, err)
		}
	}
}
