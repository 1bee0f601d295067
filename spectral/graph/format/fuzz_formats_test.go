package format

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func FuzzMETIS(f *testing.F)    { fuzzFormat(f, "metis", "graph") }
func FuzzDIMACS(f *testing.F)   { fuzzFormat(f, "dimacs", "dimacs") }
func FuzzLGL(f *testing.F)      { fuzzFormat(f, "lgl", "lgl") }
func FuzzGEXF(f *testing.F)     { fuzzFormat(f, "gexf", "gexf") }
func FuzzJSON(f *testing.F)     { fuzzFormat(f, "json", "json") }
func FuzzNPY(f *testing.F)      { fuzzFormat(f, "npy", "npy") }
func FuzzNPZ(f *testing.F)      { fuzzFormat(f, "npz", "npz") }
func FuzzMAT(f *testing.F)      { fuzzFormat(f, "mat", "mat") }
func FuzzWorkbook(f *testing.F) { fuzzFormat(f, workbook, "xlsx") }

// memberMark parts the names and contents of an archive that the fuzz target zips itself, since
// checksums would stop nearly every change to a zipped one.
const memberMark = "\xfe\xff\xfe"

// fuzzFormat asks that whatever is accepted is a simple graph with finite weights.
func fuzzFormat(f *testing.F, format, extension string) {
	paths, _ := filepath.Glob("testdata/written/*." + extension)
	for _, path := range append(paths, "testdata/metis.graph") {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data, byte(0))
		if members := unzipped(f, data); members != nil {
			f.Add([]byte(strings.Join(members, memberMark)), byte(1))
		}
	}
	choices := []Options{{Format: format}, {Format: format, Weights: "keep"}, {}, {Format: bipartite}}
	f.Fuzz(func(t *testing.T, data []byte, choice byte) {
		if members := strings.Split(string(data), memberMark); len(members) > 1 {
			data = zipped(t, zip.Store, members...)
		}
		networks, _ := Read(bytes.NewReader(data), "fuzz."+extension, choices[int(choice)%len(choices)])
		for _, n := range networks {
			g := n.Graph
			if _, err := g.MarshalBinary(); err != nil || g.N == 0 || g.Weights != nil && (len(g.Weights) != len(g.Edges) || !all(g.Weights, isFinite)) {
				t.Fatalf("invalid graph of %d vertices: %v", g.N, err)
			}
		}
	})
}

type failer interface{ Fatal(...any) }

func must(t failer, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// zipped takes names and contents in turn.
func zipped(t failer, method uint16, members ...string) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for ; len(members) > 1; members = members[2:] {
		if w, err := archive.CreateHeader(&zip.FileHeader{Name: members[0][:min(len(members[0]), 200)], Method: method}); err == nil {
			_, _ = io.WriteString(w, members[1]) // fails only for the name of a folder
		}
	}
	must(t, archive.Close())
	return out.Bytes()
}

func unzipped(t failer, data []byte) (members []string) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil
	}
	for _, member := range archive.File {
		r, err := member.Open()
		must(t, err)
		content, err := io.ReadAll(r)
		must(t, err)
		if !strings.Contains(member.Name, "theme") {
			members = append(members, member.Name, string(content))
		}
	}
	return members
}
