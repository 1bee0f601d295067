package format

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func FuzzMETIS(f *testing.F)    { fuzzFormat(f, "metis", "graph") }
func FuzzDIMACS(f *testing.F)   { fuzzFormat(f, "dimacs", "dimacs") }
func FuzzLGL(f *testing.F)      { fuzzFormat(f, "lgl", "lgl") }
func FuzzGEXF(f *testing.F)     { fuzzFormat(f, "gexf", "gexf") }
func FuzzJSON(f *testing.F)     { fuzzFormat(f, "json", "json") }
func FuzzNPY(f *testing.F)      { fuzzFormat(f, "npy", "npy") }
func FuzzWorkbook(f *testing.F) { fuzzFormat(f, workbook, "xlsx") }

func FuzzNPZ(f *testing.F) {
	stack := npyOf("<f8", slices.Concat(pair(2), pair(3), pair(4)), 3, 2, 2)
	for _, ids := range []string{npyOf("<U1", []int32{'b', 'a', 'c'}, 3), npyOf("<i4", []int32{7, 5, 7}, 3)} {
		f.Add([]byte(strings.Join([]string{"ids.npy", ids, "adj.npy", stack}, memberMark)), byte(4))
	}
	fuzzFormat(f, "npz", "npz")
}

func FuzzMAT(f *testing.F) {
	stack := matPart(matArrayType, matArrayStart(6, "adj", 2, 2, 3)+matPart(9, littleEndian(slices.Concat(pair(2), pair(3), pair(4)))))
	f.Add([]byte(matHeader+stack+matPart(matArrayType, matArrayStart(matText, "ids", 3, 2)+matPart(16, "sst21 "))), byte(4))
	fuzzFormat(f, "mat", "mat")
}

// memberMark parts the names and contents of an archive that the fuzz target zips itself, since
// checksums would stop nearly every change to a zipped one.
const memberMark = "\xfe\xff\xfe"

// fuzzFormat asks that whatever is accepted is a simple graph with finite weights.
func fuzzFormat(f *testing.F, format, extension string) {
	paths, _ := filepath.Glob("testdata/written/*." + extension)
	more, _ := filepath.Glob(userFiles + "/*." + extension)
	for _, path := range slices.Concat(paths, more, []string{"testdata/metis.graph"}) {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data, byte(0))
		if members := unzipped(f, data); members != nil {
			f.Add([]byte(strings.Join(members, memberMark)), byte(1))
		}
	}
	choices := []Options{{Format: format}, {Format: format, Weights: "keep"}, {}, {Format: bipartite}, {Variable: "adj"}, {Density: new(0.5), Without: everyThird}}
	f.Fuzz(func(t *testing.T, data []byte, choice byte) {
		if members := strings.Split(string(data), memberMark); len(members) > 1 {
			data = zipped(t, zip.Store, members...)
		}
		networks, _ := Read(bytes.NewReader(data), "fuzz."+extension, choices[int(choice)%len(choices)])
		checkValid(t, networks)
	})
}

func everyThird(_ []string, n int) (vertices []int) {
	for v := 1; v < min(n, 100); v += 3 {
		vertices = append(vertices, v)
	}
	return vertices
}

func checkValid(t *testing.T, networks []Network) {
	for _, n := range networks {
		g := n.Graph
		if n.Err != nil {
			continue
		}
		if _, err := g.MarshalBinary(); err != nil || g.N == 0 || g.Weights != nil && (len(g.Weights) != len(g.Edges) || !all(g.Weights, isFinite)) {
			t.Fatalf("invalid graph of %d vertices: %v", g.N, err)
		}
		if names := n.VertexNames(); names != nil && len(names) != g.N {
			t.Fatalf("%d names for %d vertices", len(names), g.N)
		}
	}
}

func FuzzMAT4(f *testing.F) {
	f.Add([]byte(mat4Of("A", 0, 2, 2, pair(2)) + mat4Of("S", 2, 2, 3, []float64{1, 2, 2, 2, 3, 0}) + mat4Of("name", 51, 1, 2, []byte("ab"))))
	f.Fuzz(func(t *testing.T, data []byte) {
		networks, _ := Read(bytes.NewReader(data), "fuzz", Options{Format: "mat", Weights: "keep"})
		checkValid(t, networks)
	})
}

func FuzzTUDataset(f *testing.F) {
	d, dir := smallTUDataset, f.TempDir()
	f.Add(d["D"+tuArcs], d["D"+tuGraphOfVertex], d["D"+tuGraphLabels], d["D"+tuArcAttributes], true)
	f.Fuzz(func(t *testing.T, arcs, vertices, labels, weights string, weighted bool) {
		writeFiles(t, dir, map[string]string{"D" + tuArcs: arcs, "D" + tuGraphOfVertex: vertices, "D" + tuGraphLabels: labels, "D" + tuArcAttributes: weights})
		networks, _ := readPath(dir, map[bool]Options{true: columns("source", "target", "2")}[weighted])
		checkValid(t, networks)
	})
}

func FuzzSheets(f *testing.F) {
	dir := f.TempDir()
	f.Add(strings.Join(unzipped(f, paddedWorkbook(f)), memberMark))
	f.Fuzz(func(t *testing.T, members string) {
		writeFiles(t, dir, map[string]string{"a.xlsx": string(zipped(t, zip.Store, strings.Split(members, memberMark)...))})
		sheets, _ := ReadSheets(filepath.Join(dir, "a.xlsx"))
		for _, sheet := range sheets {
			if some(sheet.Rows, func(r Row) bool { return len(r.Cells) == 0 }) {
				t.Fatal("a row is empty")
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
