package format

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"
)

// outcome gives the edges, weights and notes of each graph, or the error.
func outcome(name, text string, o Options) string {
	networks, err := Read(strings.NewReader(text), name, o)
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	for _, n := range networks {
		fmt.Fprintln(&out, n.Format, n.Graph.N, n.Graph.Edges, n.Graph.Weights, n.Notes())
	}
	return out.String()
}

type readerCase struct{ name, text, want string }

func checkOutcomes(t *testing.T, o Options, cases []readerCase) {
	t.Helper()
	for _, c := range cases {
		if got := outcome(c.name, c.text, o); !strings.Contains(got, c.want) {
			t.Errorf("%s %.90q\n gives %s\n want  %s", c.name, c.text, got, c.want)
		}
	}
}

const (
	path3      = " 3 [{0 1} {1 2}] "
	gexfNodes  = `<nodes><node id="a"/><node id="b"/><node id="c"/></nodes>`
	marketReal = "%%MatrixMarket matrix coordinate real general\n"
)

func TestContentDecidesBetweenTextFormats(t *testing.T) {
	checkOutcomes(t, Options{}, []readerCase{
		{"a.graph", "1 2\n2 3\n", "edgelist" + path3},
		{"a.graph", "source,target\na,b\nb,c\n", "edgelist" + path3},
		{"a.mat", "0 1 0 0\n1 0 1 0\n0 1 0 0\n0 0 0 0\n", "matrix 4 [{0 1} {1 2}]"},
		{"a.col", "a b\nb c\n", "edgelist" + path3},
		{"a.json", "1 2\n2 3\n", "edgelist" + path3},
		{"a.lgl", "1 2\n2 3\n", "edgelist" + path3},
		{"a.xlsx", "1,2\n2,3\n", "edgelist" + path3},
		{"a.txt", "# train\n1 2\n# test\n2 3\n", "edgelist" + path3},
		{"a.txt", "# 1\n1 2\n# 2\n2 3\n", "edgelist" + path3},
		{"a.txt", "# a\nb\n# b\nc\n", "lgl" + path3},
		{"a.txt", "# a\nb 5\n# c\nb 7\n", "--format lgl"},
		{"a.txt", "4 4\n2 4\n1 3\n2 4\n1 3\n", "metis 4 [{0 1} {0 3} {1 2} {2 3}]"},
		{"a.graph", "3 1\r\n\r\n3\r\n2\r\n", "metis 3 [{1 2}]"},
		{"a.graph", "4 1\n2\n1\n", "metis 4 [{0 1}] [] [vertices whose empty lines are missing"},
		{"a.graph", "3 2 100\n5 2\n5 1 3\n5 2\n", "metis" + path3},
		{"a.gr", "c PACE\np tw 3 2\n1 2\n2 3\n", "dimacs" + path3},
		{"a.col", "p col 3 2\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", "dimacs" + path3},
		{"a.html", "<!DOCTYPE html>\n<html>", "a web page"},
		{"a.json", `{"nodes":[{"name":"c"},{"name":"a"},{"name":"b"}],"links":[{"source":0,"target":1},{"source":1,"target":2}]}`, "json" + path3},
		{"a.json", `{"nodes":[{"id":"1"},{"id":"2"},{"id":"3"}],"links":[{"source":1,"target":2},{"source":2,"target":3}]}`, "json" + path3},
	})
}

func TestCountsAndStructureAreChecked(t *testing.T) {
	checkOutcomes(t, Options{}, []readerCase{
		{"a.graph", "3 3\n2\n1 3\n2\n", ":1: the METIS header states 3 edges, but the file has 2"},
		{"a.graph", "5 5\n2 5\n1 3\n2 4\n", ":1: the METIS header states 5 vertices, but the file ends after 3"},
		{"a.graph", "3 1\n3\n1\n", ":3: vertex 2 does not agree"},
		{"a.graph", "3 2\n1\n0 2\n1\n", ":3: expected a vertex number from 1 to 3"},
		{"a.graph", "2 1\n2\n1\n1\n", ":4: there are more lines"},
		{"a.graph", "2 1 1\n2 5\n1 6\n", ":3: vertex 2 does not agree"},
		{"a.col", "p edge 3 3\ne 1 2\ne 2 3\n", ":1: the problem line states 3 edges, but the file has 2"},
		{"a.col", "p edge 3 1\ne 1 2\ne 2 3\n", ":1: the problem line states 1 edges, but the file has 2"},
		{"a.col", "p edge 3 1\ne 1 4\n", ":2: expected a vertex number"},
		{"a.gexf", "<gexf><graph>" + gexfNodes + `<edges count="2"><edge source="a" target="b"/></edges></graph></gexf>`, "states a count of 2, but holds 1"},
		{"a.gexf", "<gexf><graph>" + gexfNodes + `<edges><edge source="a" target="d"/></edges></graph></gexf>`, "no node has that id"},
		{"a.gexf", "<gexf><graph>" + gexfNodes + `<edge source="a" target="b"/></graph></gexf>`, "no <edge> inside <graph>"},
		{"a.json", `{"nodes":[{"id":1},{"id":2}],"links":[{"source":0,"target":1}]}`, "no node has that id"},
		{"a.json", `{"nodes":[{"id":1},{"id":2}],"links":[{"from":1,"to":2}]}`, `link 1 lacks its "source"`},
		{"a.json", `{"nodes":[{"id":1}],"links":[],"edges":[]}`, "not in node-link form"},
		{"a.json", `{"a":["b"],"b":["a"]}`, "not in node-link form"},
		{"a.xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\x00\x00", "an .xls workbook"},
		{"a.mat", "\x89HDF\r\n\x1a\n\x00\x00", "HDF5"},
	})
}

func TestGMLAndMatrixMarketAsWritten(t *testing.T) {
	gephi := "graph\n[\n Creator Gephi\n node\n [\n id 21 Savage\n ]\n node\n [\n id Jean Valjean\n ]\n node\n [\n id #zoo\n ]\n" +
		" edge\n [\n id 21 Savage-Jean Valjean\n source 21 Savage\n target Jean Valjean\n value 2.0\n ]\n]\n"
	checkOutcomes(t, Options{Weights: "keep"}, []readerCase{
		{"a.gml", gephi, "gml 3 [{1 2}] [2]"},
		{"a.gml", "graph [ node [\nid a b\n] node [\nid c\n] edge [\nsource a b\ntarget c\n] ]", "gml 2 [{0 1}]"},
		{"a.gml", "graph [ node [\nid a x 1\n] node [ id c ] edge [\nsource a target c\n] ]", "no node has that id"},
		{"a.gml", `graph [ node [ label "x" ] node [ id 1 ] node [ id 2 ] node [ ] edge [ source 1 target 2 ] ]`, "gml 4 [{0 1}]"},
		{"a.gml", "Graph [ Node [ ID 1 ] Node [ ID 2 ] Edge [ Source 1 Target 2 Weight 3 ] ]", "gml 2 [{0 1}] [3]"},
		{"a.mtx", marketReal + "%9 9 2\n3 3 2\n1 2 1.5D+00\n2 3 2d1\n", "mtx" + path3 + "[1.5 20]"},
		{"a.mtx", marketReal + "% 3 3 3\n1 1 2\n1 2 4\n2 3 5\n", "mtx" + path3 + "[4 5] [the size was taken from a comment"},
		{"a.mtx", "%%MatrixMarket matrix coordinate pattern general\n3 3 2\n1 2 4\n2 3 5\n", "mtx" + path3 + "[4 5]"},
		{"a.mtx", "%%MatrixMarket matrix array real symmetric\n3 3\n1\n4\nNaN\n1\nNaN\nNaN\n", "mtx 3 [{0 1}] [4] [vertices whose whole row"},
		{"a.mtx", "%%MatrixMarket matrix coordinate complex general\n2 2 1\n1 2 1 1\n", "a complex number cannot be a weight"},
		{"a.mtx", "%%MatrixMarket matrix coordinate real skew-symmetric\n2 2 1\n2 1 3\n", "use --absolute"},
	})
}

func TestWhichAttributeIsTheWeight(t *testing.T) {
	const two = `{"nodes":[{"id":1},{"id":2}],"links":[{"source":1,"target":2,"fa_weight":3,"md_weight":4}]}`
	const gexfAttribute = `<gexf><graph><attributes class="edge"><attribute id="0" title="Weight"><default>4</default></attribute></attributes>` + gexfNodes +
		`<edges><edge source="a" target="b"/><edge source="b" target="c"><attvalues><attvalue for="0" value="5"%s/></attvalues></edge></edges></graph></gexf>`
	checkOutcomes(t, Options{Weights: "keep"}, []readerCase{
		{"a.json", two, `could be "fa_weight" or "md_weight"; choose with --columns source,target,NAME`},
		{"a.gexf", fmt.Sprintf(gexfAttribute, ""), "gexf" + path3 + "[4 5]"},
		{"a.gexf", fmt.Sprintf(gexfAttribute, ` start="1"`), "changes over time"},
		{"a.graphml", `<graphml><key id="w" for="edge" attr.name="weight"><default>4</default></key><key id="n" for="node" attr.name="weight"><default>9</default></key>
			<graph><node id="a"/><node id="b"/><node id="c"/><edge source="a" target="b"/><edge source="b" target="c"><data key="w">1<!-- -->5</data></edge></graph></graphml>`,
			"graphml" + path3 + "[4 15]"},
		{"a.net", "*Vertices 2\n*Edges\n1 2 nan\n", "no finite number"},
	})
	checkOutcomes(t, Options{Weights: "keep", Columns: []string{"source", "target", "md_weight"}}, []readerCase{
		{"a.json", two, "json 2 [{0 1}] [4]"},
		{"a.gexf", fmt.Sprintf(gexfAttribute, ""), `no edge has the attribute "md_weight"`},
	})
}

func TestArraysGiveTheRightGraphsOrACause(t *testing.T) {
	nan := math.NaN()
	csr := func(starts, indices []int32, values ...float64) string {
		return string(csrOf(t, 2, starts, indices, values))
	}
	flipped := contentOfFile(t, "testdata/written/labelled.npz")
	flipped[bytes.Index(flipped, []byte(littleEndian(17.0)))]++
	checkOutcomes(t, Options{}, []readerCase{
		{"a.npy", npyOf("|b1", []byte{0, 1, 1, 0}, 1, 2, 2), "npy 2 [{0 1}]"},
		{"a.npy", npyOf("<f8", []float64{1, 2, nan, 2, 1, nan, nan, nan, nan}, 3, 3), "npy 3 [{0 1}] [] [vertices whose whole row"},
		{"a.npy", npyOf("|u1", make([]byte, 27), 3, 3, 3), "along its first axis or its last"},
		{"a.npy", npyOf("|u1", make([]byte, 18), 3, 2, 3), "only this: size 3 × 2 × 3"},
		{"a.npy", npyOf("|u1", make([]byte, 18), 2, 9), "a list of edges as CSV"},
		{"a.npy", npyOf("|u1", make([]byte, 20), 4, 5), "--format bipartite"},
		{"a.npy", npyOf("<c8", make([]byte, 32), 2, 2), `values of type "<c8"`},
		{"a.npy", npyOf("|O", []byte("pickle")), "pickled Python objects"},
		{"a.npy", strings.Repeat(npyOf("|u1", make([]byte, 4), 2, 2), 2), "more data follows"},
		{"a.npy", npyMagic + "\x01\x00\x04\x00none", "header is damaged"},
		{"a.npz", csr([]int32{0, 1, 1}, []int32{2}, 1), "expected an index from 0 to 1, found 2"},
		{"a.npz", csr([]int32{0, 1, 1}, []int32{1, 0}, 1, 1), "do not agree"},
		{"a.npz", csr([]int32{0, 1, 1}, []int32{1}, nan), "row 1, column 2 of the sparse matrix is NaN"},
		{"a.npz", string(flipped), "checksum"},
		{"a.npz", string(contentOfFile(t, "testdata/written/labelled.npz")), `"positions" (size 7 × 3), "extra" (pickled Python objects)`},
		{"a.mat", string(contentOfFile(t, "testdata/written/two-cells.mat")), `read from "subjects{2}"`},
		{"a.mat", string(contentOfFile(t, "testdata/written/struct-sparse.mat")), `read from "Problem.A"`},
		{"a.mat", matHeader[:124] + "\x00\x02IM", "MATLAB 7.3 files, which are HDF5, are not read"},
		{"a.mat", matHeader + matPart(matArrayType, matPart(6, littleEndian([]uint32{matOpaque, 0}))+matPart(1, "G")), `"G" (an object, such as a graph`},
		{"a.mat", matHeader + matPart(matArrayType, matArrayStart(6, "A", 2, 2)+matPart(2, "\x00\x01\x01")), "do not fit together"},
		{"a.mat", matHeader + matPart(matArrayType, matArrayStart(matSparse|matLogical, "A", 2, 2)+
			matPart(5, littleEndian([]int32{1, 0}))+matPart(5, littleEndian([]int32{0, 1, 2}))+matPart(9, "\x01\x01")), "mat 2 [{0 1}]"},
	})
	checkOutcomes(t, Options{Format: bipartite}, []readerCase{{"a.npy", npyOf("|u1", []byte{1, 0, 0, 0, 1, 1}, 2, 3), "npy 5 [{0 2} {1 3} {1 4}]"}})
	checkOutcomes(t, Options{Format: edgeList}, []readerCase{{"a.npy", npyOf("|u1", []byte{0, 1, 1, 2}, 2, 2), "--format edgelist cannot read it"}})
}

func TestHalfFloat(t *testing.T) {
	for bits, want := range map[uint16]float64{0: 0, 1: 0x1p-24, 0x3c00: 1, 0xc100: -2.5, 0x7bff: 65504, 0xfc00: math.Inf(-1)} {
		if got := halfFloat(bits); got != want {
			t.Errorf("%#x gives %v, want %v", bits, got, want)
		}
	}
}

// withSheet returns a workbook whose one sheet has the given rows, as XML.
func withSheet(t *testing.T, rows string) string {
	members := unzipped(t, workbookOf(t, "s", [][]any{}))
	for i := range members {
		if members[i] == "xl/worksheets/sheet1.xml" {
			members[i+1] = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
		}
	}
	return string(zipped(t, zip.Deflate, members...))
}

func TestWorkbooksGiveTheRightGraphsOrACause(t *testing.T) {
	edges := [][]any{{"Friends"}, {}, {nil, "source", "target"}, {nil, " a", "b"}, {}, {nil, "b", "c "}}
	broken := [][]any{{"source", "target"}, {"a", "b"}, {"c"}}
	const row = `<row><c><v>1</v></c><c><v>2</v></c></row>`
	checkOutcomes(t, Options{}, []readerCase{
		{"a.xlsx", string(workbookOf(t, "empty", [][]any{}, "data", edges)), "xlsx" + path3 + `[] [the sheet "data" read as edgelist`},
		{"a.xlsx", string(workbookOf(t, "one", edges, "two", broken)), `a.xlsx: sheet "two", row 3 (each sheet`},
		{"a.xlsx", string(workbookOf(t, "edges", edges, "two", broken)), `sheets passed over: "two"`},
		{"a.xlsx", string(workbookOf(t, "list", [][]any{{"a"}, {"b"}})), "no sheet of edges"},
		{"a.xlsx", withSheet(t, row+"<row><</row>"+row), "malformed XML"},
		{"a.xlsx", withSheet(t, row+`<row><c><v>1</v></c><c><f>A1+2</f><v></v></c></row>`), "the formula in cell B2 was never computed"},
		{"a.xlsx", withSheet(t, row+`<row><c><v>2</v></c><c><f>A1+2</f><v>3</v></c></row>`), "xlsx" + path3},
		{"a.xlsx", withSheet(t, row+`<row r="1"/>`), "out of order"},
		{"a.docx", string(zipped(t, zip.Store, "[Content_Types].xml", "<a/>")), "no .xlsx workbook"},
	})
	small := string(workbookOf(t, "s", [][]any{{0, 1, 1}, {1, 0, 0}, {1, 0, 0}}))
	checkOutcomes(t, Options{Format: matrix}, []readerCase{{"a.xlsx", small, "xlsx 3 [{0 1} {0 2}]"}})
	checkOutcomes(t, Options{Format: edgeList}, []readerCase{{"a.xlsx", small, "xlsx 2 [{0 1}]"}})
	checkOutcomes(t, Options{Columns: []string{"q", "p"}}, []readerCase{
		{"a.xlsx", string(workbookOf(t, "s", [][]any{{"n", "p", "q"}, {"x", "a", "b"}, {"y", "b", "c"}})), "xlsx" + path3}})
}

func TestArchivesAndArraysPastALimitAreRefusedInLittleMemory(t *testing.T) {
	text := strings.NewReader
	var stated bytes.Buffer
	archive := zip.NewWriter(&stated)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", Method: zip.Deflate, UncompressedSize64: 8 << 30})
	must(t, err)
	must(t, archive.Close())
	nested := matPart(matArrayType, "")
	for range maxDepth + 1 {
		nested = matPart(matArrayType, matArrayStart(matCell, "c", 1, 1)+nested)
	}
	sparseStart := matTag(matArrayType, 7<<29) + matArrayStart(matSparse, "A", 9, 9)
	for phrase, r := range map[string]io.Reader{
		"size 30000 × 30000 makes more than": bytes.NewReader(zipped(t, zip.Deflate, "a.npy", npyOf("<f8", []byte{}, 30000, 30000))),
		"size 9 × 9 × 9000000 makes more":    text(matHeader + matPacked(t, matTag(matArrayType, 1<<31)+matArrayStart(6, "A", 9, 9, 9e6))),
		"more than 1000000 graphs":           forever(npyOf("|u1", []byte{}, 2e6, 2, 2), "\x00"),
		"NumPy header":                       forever(npyMagic+"\x02\x00\xff\xff\xff\xff", " "),
		"more than 50000000 vertices":        bytes.NewReader(csrOf(t, 1e9, nil, nil, nil)),
		"750000000 indices":                  text(matHeader + matPacked(t, sparseStart+matTag(5, 3e9))),
		"8388608 entries other than 0":       text(matHeader + matPacked(t, sparseStart+matTag(1, 1e8)+strings.Repeat("\x00", 9e6))),
		"25 for each of its bytes":           bytes.NewReader(zipped(t, zip.Deflate, "a.npy", npyOf("|u1", bytes.Repeat([]byte{1}, 9e6), 3000, 3000))),
		"more text than the limit":           bytes.NewReader(zipped(t, zip.Deflate, "xl/workbook.xml", "<si>"+strings.Repeat("x", 1<<20)+"</si>"+strings.Repeat(`<c t="s"><v>0</v></c>`, 600))),
		"limit of 4 GiB":                     text(matHeader + strings.Repeat(matPacked(t, matTag(matArrayType, 3<<30)+matArrayStart(matText, "t", 1, 1)), 2)),
		"limit of 1000000 arrays":            forever(matHeader, matTag(matArrayType, 0)),
		"structs are nested deeper":          text(matHeader + nested),
		"workbook unpacks to 8192 MiB":       &stated,
		"limit of 50000000 cells":            text(withSheet(t, strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 4000))),
		"JSON value is longer":               forever(`{"nodes": [{"id": "`, "x"),
		"exceeded max depth":                 forever(`{"graph": `, "["),
		"elements are nested deeper":         forever("<gexf>", "<a>"),
		"more than 500000000 edges":          text("p edge 9 999999999\n"),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read(r, "file", Options{})
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), phrase) || used > 512<<20 {
			t.Errorf("got %v after %d MiB, want %q", err, used>>20, phrase)
		}
	}
}

func TestAnAffineIsNotTakenForTheNetworkBesideIt(t *testing.T) {
	file := matHeader + matPart(matArrayType, matArrayStart(6, "affine", 4, 4)+matPart(2, strings.Repeat("\x01", 16))) +
		matPart(matArrayType, matArrayStart(6, "edges", 8, 2)+matPart(2, strings.Repeat("\x02", 16)))
	if _, err := Read(strings.NewReader(file), "file", Options{}); err == nil || !strings.Contains(err.Error(), `"edges" (size 8 × 2)`) {
		t.Errorf("got %v", err)
	}
	if networks, err := Read(strings.NewReader(file), "file", Options{Format: matrix}); err != nil || networks[0].Graph.N != 4 {
		t.Errorf("with --format matrix: %v", err)
	}
}
