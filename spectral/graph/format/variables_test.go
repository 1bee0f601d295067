package format

import (
	"archive/zip"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"specgrid/internal/option"
)

// pair is a matrix whose one edge has the given weight.
func pair(weight float64) []float64 { return []float64{0, weight, weight, 0} }

func npzOf(t failer, namesAndWeights ...any) string {
	var members []string
	for array := range slices.Chunk(namesAndWeights, 2) {
		var values []float64
		for _, weight := range array[1].([]float64) {
			values = append(values, weight*0, weight, weight, weight*0)
		}
		members = append(members, array[0].(string)+".npy", npyOf("<f8", values, len(values)/4, 2, 2))
	}
	return string(zipped(t, zip.Store, members...))
}

func TestNetworksKeepTheirNames(t *testing.T) {
	w := func(weights ...float64) []float64 { return weights }
	sheet := func(weight int) [][]any { return [][]any{{"from", "to", "weight"}, {"a", "b", weight}} }
	matrixOf := func(name string, weight float64) string {
		return matPart(matArrayType, matArrayStart(6, name, 2, 2)+matPart(9, littleEndian(pair(weight))))
	}
	cells := matHeader + matPart(matArrayType, matArrayStart(matCell, "fc", 1, 2)+matrixOf("", 2)+matrixOf("", 3))
	triple := matHeader + matPart(matArrayType, matArrayStart(matCell, "fc", 1, 3)+matrixOf("", 2)+matrixOf("", 3)+matrixOf("", 4))
	textOf := func(text string) string {
		return matPart(matArrayType, matArrayStart(matText, "", 1, int32(len(text)))+matPart(16, text))
	}
	withIDs := func(name, ids string) string {
		return string(zipped(t, zip.Store, name+".npy", ids, "Z.npy", npyOf("<f8", slices.Concat(pair(2), pair(3), pair(4)), 3, 2, 2)))
	}
	const links = `[{"source":1,"target":2,"weight":%d}]`
	keyed := fmt.Sprintf(`{"sc":`+links+`,"fc":{"links":`+links+`},"n":1}`, 2, 3)
	hidden := respelled(t, workbookOf(t, "old", sheet(2), "new", sheet(3)), `name="old"`, `name="old" state="veryHidden"`)
	for _, c := range []struct{ text, variable, want string }{
		{npzOf(t, "sub-02", w(2), "sub-01", w(3)), "", "/sub-02[2] /sub-01[3] "},
		{npzOf(t, "sub-02", w(2), "sub-01", w(3)), "sub-01", "[3] "},
		{npzOf(t, "arr_10", w(2), "arr_2", w(3)), "", "#1[3] #2[2] "},
		{npzOf(t, "Z", w(2, 3, 4)), "", "#1[2] #2[3] #3[4] "},
		{npzOf(t, "Z", w(2, 3, 4), "Y", w(5, 6, 7)), "", "/Z#1[2] /Z#2[3] /Z#3[4] /Y#1[5] /Y#2[6] /Y#3[7] "},
		{npzOf(t, "Z", w(2, 3, 4), "mean", w(3)), "", `a stack of matrices and a single matrix, among "Z", "mean"; choose with variable: NAME`},
		{npzOf(t, "Z", w(2, 3, 4), "mean", w(3)), "Z", "#1[2] #2[3] #3[4] "},
		{npzOf(t, "Z", w(2, 3, 4), "mean", w(3)), "z", `variable: z names nothing in the file, which has "Z", "mean"`},
		{npzOf(t, "Z", w(2, math.NaN(), 4)), "", "#1[2] file#2: all entries of the matrix are missing #3[4] "},
		{string(contentOfFile(t, userFiles+"/prefixed.npz")), "labels", `variable: labels names no square matrix`},
		{cells, "", "#1[2] #2[3] "},
		{withIDs("ids", npyOf("<U2", []int32{'s', '2', 't', 0, 's', '1'}, 3)), "Z", "/s2[2] /t[3] /s1[4] "},
		{withIDs("subject_id", npyOf("<i4", []int32{7, 5, 7}, 3)), "Z", "/7#1[2] /5#1[3] /7#2[4] "},
		{withIDs("ages", npyOf("<i4", []int32{7, 5, 6}, 3)), "Z", "#1[2] #2[3] #3[4] "},
		{withIDs("ids", npyOf("|O", []int32{0}, 3)), "Z", "#1[2] ids#2[3] ids#3[4] ids"},
		{triple + matPart(matArrayType, matArrayStart(matText, "subjects", 3, 2)+matPart(16, "sst21 ")), "fc", "/s2[2] /s1[3] /t[4] "},
		{triple + matPart(matArrayType, matArrayStart(matCell, "ids", 3, 1)+textOf("b")+textOf("a")+textOf("cd")), "fc", "/b[2] /a[3] /cd[4] "},
		{string(workbookOf(t, "b", sheet(2), "Participants", sheet(5), "a", sheet(3))), "", "/b[2] /a[3] "},
		{cells + matrixOf("mean", 4), "", `among "fc", "mean"`},
		{cells + matrixOf("mean", 4), "fc", "#1[2] #2[3] "},
		{cells + matrixOf("mean", 4), "fc{2}", "[3] "},
		{mat4Of("S2", 0, 2, 2, pair(2)) + mat4Of("S10", 2, 2, 3, w(1, 2, 2, 2, 3, 0)), "", "/S2[2] /S10[3] "},
		{string(workbookOf(t, "Sheet10", sheet(2), "Sheet2", sheet(3))), "", "#1[3] #2[2] "},
		{string(workbookOf(t, "edges", sheet(2), "b", sheet(3))), "b", "[3] "},
		{string(workbookOf(t, "b", sheet(2), "a", sheet(3))), "", "/b[2] /a[3] "},
		{hidden, "", "[3] "},
		{hidden, "old", "[2] "},
		{"*Network one\n*Vertices 2\n*Edges\n1 2 2\n*Network two\n*Vertices 2\n*Edges\n1 2 3\n", "", "/one[2] /two[3] "},
		{`<graphml><graph id="a"><node id="1"/></graph><graph id="b"><node id="1"/></graph></graphml>`, "c", `which has "a", "b"`},
		{keyed, "fc", "[3] "},
		{keyed, "", `among the keys "sc", "fc" with variable: NAME`},
		{"1 2\n2 3\n", "A", "no named arrays, sheets or graphs to choose from; leave out variable: A"},
		{npyOf("<f8", pair(2), 2, 2), "A", "no named arrays"},
	} {
		networks, err := Read(strings.NewReader(c.text), "file", Options{Weights: "keep", Variable: c.variable})
		got := ""
		for _, n := range networks {
			if errors.Is(n.Err, ErrAllMissing) && n.Graph == nil {
				got += n.Err.Error() + " "
			} else {
				got += fmt.Sprint(n.Name, n.Graph.Weights, " ", n.UnusedIDs)
			}
		}
		if err == nil && got != c.want || err != nil && !strings.Contains(option.AsKeys(err).Error(), c.want) {
			t.Errorf("%.60q with %q gives %s%v, want %s", c.text, c.variable, got, err, c.want)
		}
	}
}

func TestVerticesKeepTheirNames(t *testing.T) {
	for text, want := range map[string]string{
		"0 1 0\n1 0 1\n0 1 0\n":                                                   "[] [{0 1} {1 2}]",
		"10 9\n9 2\n":                                                             `["2" "9" "10"] [{0 1} {1 2}]`,
		"# Nodes: 3\n5 7\n":                                                       `["5" "7" ""] [{0 1}]`,
		"from,to\nc,a\nb,c\n":                                                     `["a" "b" "c"] [{0 2} {1 2}]`,
		",a.b,c,d\nd,0,1,0\na b,0,1,0\nc,1,0,1\n":                                 `["a b" "c" "d"] [{0 1} {1 2}]`,
		",T+,T-,B\nT-,0,0,1\nT+,0,0,0\nB,0,1,0\n":                                 `["T+" "T-" "B"] [{1 2}]`,
		",x,y,z\n0,0,1,0\n1,1,0,1\n2,0,1,0\n":                                     `["x" "y" "z"] [{0 1} {1 2}]`,
		"a,0\nb,1,0\nc,0,1,0\n":                                                   `["a" "b" "c"] [{0 1} {1 2}]`,
		"*Vertices 2\n2 \"b c\" 0.5\n1 a\n*Edges\n1 2\n":                          `["a" "b c"] [{0 1}]`,
		`graph [ node [ id 2 label "a" ] node [ label "b" id 1 ] ]`:               `["b" "a"] []`,
		`graph [ node [ id 2 label "a" ] node [ id 1 label "a" ] ]`:               `["1" "2"] []`,
		`{"nodes":[{"name":"z"},{"name":"y"}],"links":[{"source":0,"target":1}]}`: `["z" "y"] [{0 1}]`,
		`<graphml><key id="k" for="node" attr.name="name"/><graph><node id="n1"><data key="k">x</data></node><node id="n0"><data key="k">y</data></node></graph></graphml>`: `["y" "x"] []`,
	} {
		networks, err := Read(strings.NewReader(text), "file", Options{})
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := fmt.Sprintf("%q %v", networks[0].VertexNames(), networks[0].Graph.Edges); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestMissingVerticesCanBeLeftOutBeforeDensity(t *testing.T) {
	for _, mark := range []string{"NA", ""} {
		_, text := tableOf(8, func(i, j int) any {
			switch {
			case min(i, j) == 0:
				return []string{"", "a", "b", "c", "d", "e", "f", "g"}[i+j]
			case i == 2 || j == 2 || i == 4 || j == 4:
				return mark
			}
			return float64(i*j) / 64
		})
		o := Options{Density: new(0.2)}
		for _, want := range []string{"[a b c d e f g] [1 3] [{2 6} {4 5} {4 6} {5 6}]", "[c d e f g] [1] [{2 4} {3 4}]"} {
			networks, err := Read(strings.NewReader(text), "file", o)
			must(t, err)
			if got := fmt.Sprint(networks[0].VertexNames(), networks[0].Missing, networks[0].Graph.Edges); got != want {
				t.Errorf("with %q: got %s, want %s", mark, got, want)
			}
			o.Without = func(names []string, _ int) []int { return []int{slices.Index(names, "b"), 0} }
		}
	}
	for _, text := range []string{strings.Repeat("NA NA NA\n", 3), "1,NaN,NaN\nNaN,1,NaN\nNaN,NaN,1\n", ",a,b,c\na,,,\nb,,,\nc,,,\n", strings.Repeat(strings.Repeat("NA,", 27)+"NA\n", 28)} {
		if _, err := Read(strings.NewReader(text), "file", keep); !errors.Is(err, ErrAllMissing) {
			t.Errorf("%.40q: got %v", text, err)
		}
	}
}

func TestABlankRowAndColumnOfATriangleAreAMissingVertex(t *testing.T) {
	const upper = ",a,b,c,d,e,f\na,,2,,3,4,5\nb,,,,6,7,8\nc,,,,,,\nd,,,,,9,2\ne,,,,,,3\nf,,,,,,\n"
	networks, err := Read(strings.NewReader(upper), "a.csv", keep)
	must(t, err)
	if !slices.Equal(networks[0].Missing, []int{2}) {
		t.Error(networks[0].Missing)
	}
}

func TestDirectionsAreKeptApartAndReported(t *testing.T) {
	const (
		nodes = `{"nodes":[{"id":1},{"id":2},{"id":3}],"links":[{"source":1,"target":2,"weight":2},{"source":2,"target":1,"weight":4},{"source":3,"target":2,"weight":5}]`
		third = "directions dropped: 1 of 3 arcs (33.3%) had no reverse"
	)
	cases := []readerCase{
		{"a.json", nodes + `,"directed":true}`, third},
		{"a.gml", "graph [ directed 1 node [ id 1 ] node [ id 2 ] edge [ source 2 target 1 ] ]", "1 of 1 arc (100%)"},
		{"a.graphml", `<graphml><graph edgedefault="directed"><node id="a"/><node id="b"/><edge source="a" target="b"/><edge source="b" target="a"/></graph></graphml>`, "0 of 2 arcs (0%)"},
		{"a.net", "*Vertices 3\n*Arcs\n1 2\n2 1\n3 2\n", third},
		{"a.txt", "% asym unweighted\n9 2\n2 9\n3 2\n", third},
		{"a.txt", "# Directed graph\n2 9\n9 2\n3 9\n", third},
		{"a.csv", "Source,Target,Type\nb,a,Directed\na,b,Directed\nc,b,Directed\n", third},
		{"a.txt", "0 1 0\n1 0 0\n0 1 0\n", "asymmetric, so directions were dropped: 1 of 3 arcs"},
		{"a.txt", "0 .5 0\n.25 0 1\n0 1 0\n", "asymmetric, so directions were dropped: 0 of 4 arcs"},
		{"a.mtx", marketReal + "3 3 2\n1 2 1\n2 3 1\n", "2 of 2 arcs (100%)"},
		{"a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n3 3 1\n2 1 1\n", "[{0 1}] [] ["},
	}
	checkOutcomes(t, Options{}, cases)
	checkOutcomes(t, keep, append(cases, []readerCase{
		{"a.json", nodes + `,"directed":true}`, "[3 5]"},
		{"a.json", nodes + `,"directed":false}`, "[6 5] [1 reverse"},
		{"a.net", "*Vertices 2\n*Edges\n2 1 1\n1 2 2\n*Arcs\n1 2 4\n2 1 8\n", "[9]"},
		{"a.txt", "% sym positive\n1 2 2\n2 1 3\n", "[5]"},
		{"a.txt", "0 .5 0\n-.5 0 2\n0 -2 0\n", "antisymmetric, so the two of each pair cancel; use --absolute"},
		{"a.txt", "0 .5 0\n.5000000001 0 1\n0 1 0\n", " 1] [2 reverse"},
	}...))
}

func TestMatricesAndWeightsInDoubtAreRefused(t *testing.T) {
	const gexfWeight = `<gexf><graph>` + gexfNodes + `<edges><edge source="a" target="b"><attvalues><attvalue for="weight" value="5" %s="1"/></attvalues></edge></edges></graph></gexf>`
	const border = "0 1 2 3 4\n1 0 1 0 0\n2 1 0 1 0\n3 0 1 0 1\n4 0 0 1 0\n"
	const marketBorder = "%%MatrixMarket matrix coordinate real symmetric\n5 5 5\n2 1 1\n3 1 2\n4 1 3\n5 1 4\n3 2 .5\n"
	checkOutcomes(t, keep, []readerCase{
		{"a.txt", "8 2 2 2 2 0\n2 0 1 0 1 0\n2 1 0 1 0 0\n2 0 1 0 1 0\n2 1 0 1 0 0\n0 0 0 0 0 0\n", "the first row and column of the matrix are the totals"},
		{"a.mtx", "%%MatrixMarket matrix coordinate real symmetric\n5 5 7\n2 1 3\n4 3 5\n5 1 3\n5 2 3\n5 3 5\n5 4 5\n5 5 16\n", "the last row and column of the matrix are the totals"},
		{"a.csv", ",a,b,All\na,0,2,1\nb,2,0,1\nAll,1,1,1\n", `"All", could be a summary`},
		{"a.txt", border, "labels or weights"},
		{"a.mtx", marketBorder, "labels or weights"},
		{"a.csv", ",a,a,b\nb,0,1,0\na,1,0,1\na,0,1,0\n", "no column is left"},
		{"a.csv", ",a,b,c\nx,0,1,0\ny,1,0,1\nz,0,1,0\n", "no column is left"},
		{"a.csv", ",,,\n0,,,\n5,0,,\n6,7,0,\n", "may lack its diagonal"},
		{"a.csv", ",0,5,6\n,,0,7\n,,,0\n,,,\n", "may lack its diagonal"},
		{"a.csv", ",a,b,c,d\na,,,,\nb,0,,,\nc,5,0,,\nd,0,0,0,\n", "matrix 4 [{0 2}]"},
		{"a.csv", ",a,b,c\na,0,-9999,.5\nb,-9999,0,-9999\nc,.5,-9999,0\n", "-9999 looks like a code"},
		{"a.csv", "level_0,level_1,0\na,b,2\nb,c,3\n", "could be a header or an edge"},
		{"a.csv", ",7,5,6\n7,,2,7\n5,2,,3\n6,7,3,\n", "the diagonal is blank"},
		{"a.csv", ",5,6,7\n5,,2,0\n6,2,,3\n7,0,3,\n", "matrix" + path3 + "[2 3]"},
		{"a.csv", "about 0,.1,.2,.3\n.1,0,.4,.5\n.2,.4,0,.6\n.3,.5,.6,0\n", "not a square matrix"},
		{"a.csv", ",a,b,c\na,,2,0\nb,,,3\nc,,,\n", "matrix" + path3 + "[2 3]"},
		{"a.gexf", fmt.Sprintf(gexfWeight, "startopen"), "changes over time"},
		{"a.gexf", fmt.Sprintf(gexfWeight, "endopen"), "changes over time"},
		{"a.json", `[{"source":1,"target":2,"fibers":3,"key":0}]`, `numbers under "fibers"; choose with --columns source,target,NAME`},
		{"a.json", `[{"source":1,"target":2,"year":1999,"key":0,"id":7}]`, "the file has no weights"},
		{"a.txt", "a b {'fibers': np.int64(3)}\nb c {}\n", `numbers under "fibers"; call it weight`},
		{"a.csv", "fibers,source,target\n3,a,b\n4,b,c\n", `numbers under "fibers"`},
		{"a.csv", "from,to,weight\na,b,2\nb,c,1.2.3\n", `:3: the weight of an edge is "1.2.3"`},
		{"a.dat", "0 0 1\n0 2 3\n20 0 1\n20 1 4\n40 0 1\n40 2 3\n60 2 3\n60 0 1\n60 3 4\n", "after a time"},
		{"a.gr", "p new 3 2\n1 2\n2 3\n", "dimacs" + path3},
		{"a.gr", "p ocr 1 2 2\n1 2\n1 3\n", "dimacs 3 [{0 1} {0 2}]"},
		{"a.parquet", "PAR1\x15\x04\x15\x00\x00", "Parquet or Feather"},
		{"a.rds", "X\n\x00\x00\x00\x03\x00\x04", ".rds"},
		{"a.pkl", "\x80\x04\x95\x10\x00\x00\x00", "pickle"},
		{"a.db", "SQLite format 3\x00\x10\x00\x01", "binary data of a format that is not read"},
		{"a.mat", "# name: A\n# type: matrix\n# rows: 3\n# columns: 3\n 0 1 0\n 1 0 1\n 0 1 0\n", "matrix" + path3},
	})
	checkOutcomes(t, Options{Format: matrix}, []readerCase{{"a.txt", border, "matrix 5 "}, {"a.mtx", marketBorder, "mtx 5 "}})
}

func writeFiles(t failer, dir string, files map[string]string) {
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
}

func TestInFolderTellsNetworksFromTheirCompanions(t *testing.T) {
	dir, files := t.TempDir(), map[string]string{"sub-02.json": `[{"source":1,"target":2}]`, "sub-03.json": `{"nodes":[`}
	for name := range strings.FieldsSeq(`.hidden ~$a.xlsx README dataset_description.json participants.tsv sub-01_scans.tsv sub-01_task-a_events.tsv task-a_relmat.json
		sub-01_relmat.json sub-01_relmat.tsv.gz sub-02.csv sub-03.csv sub-04.json contact_events.tsv DS_A.txt DS_graph_indicator.txt DS_node_labels.txt other_node_labels.txt`) {
		files[name] = `{"Sources": []}`
	}
	writeFiles(t, dir, files)
	must(t, os.Mkdir(filepath.Join(dir, "anat"), 0o700))
	paths, skipped, err := InFolder(dir)
	const want = "[DS_A.txt contact_events.tsv other_node_labels.txt sub-01_relmat.tsv.gz sub-02.csv sub-02.json sub-03.csv sub-03.json sub-04.json] " +
		"[README anat dataset_description.json participants.tsv sub-01_relmat.json sub-01_scans.tsv sub-01_task-a_events.tsv task-a_relmat.json] <nil>"
	if got := strings.ReplaceAll(fmt.Sprint(paths, skipped, err), dir+string(filepath.Separator), ""); got != want {
		t.Errorf("got %s", got)
	}
}

var smallTUDataset = map[string]string{"D" + tuArcs: "1, 3\n3, 1\n2, 5\n", "D" + tuGraphOfVertex: "1\n2\n1\n2\n2\n",
	"D" + tuGraphLabels: "-1\n1\n", "D" + tuGraphAttributes: "0.5, 2\n1.5, 3\n", "D" + tuArcAttributes: "0, 4\n0, 4\n1, 7\n"}

func TestTUDatasetIsItsGraphs(t *testing.T) {
	dir, weighted := t.TempDir(), columns("source", "target", "2")
	for _, c := range []struct {
		part, text string
		options    Options
		want       string
	}{
		{tuGraphLabels, "a\nb\n", weighted, "#1 &{2 [{0 1}] [4]} map[attribute1:0.5 attribute2:2 label:a] #2 &{3 [{0 2}] [7]} map[attribute1:1.5 attribute2:3 label:b]"},
		{tuGraphLabels, "a\nb\n", keep, "--columns source,target,1"},
		{tuGraphLabels, "1\n", Options{}, "D_graph_labels.txt has 1 lines for 2 graphs"},
		{tuArcs, "1, 3\n1, 2\n", Options{}, "line 2 of D_A.txt: the edge joins graph 1 to graph 2"},
		{tuGraphOfVertex, "1\n999999\n", Options{}, "only 2 vertices"},
		{tuArcs, "1, 3\n", weighted, "3 lines for 1 arcs"},
	} {
		writeFiles(t, dir, smallTUDataset)
		writeFiles(t, dir, map[string]string{"D" + c.part: c.text})
		networks, err := readPath(dir, c.options)
		got := fmt.Sprint(err)
		for _, n := range networks {
			got += fmt.Sprintf(" %s %v %v", n.Name, n.Graph, n.Columns)
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func paddedWorkbook(t failer) []byte {
	book := excelize.NewFile()
	must(t, book.SetSheetRow("Sheet1", "A2", &[]any{1, 7, 2.25, 3}))
	for cell, code := range map[string]string{"A2": "00", "B2": `"sub-"000`, "C2": "00", "D2": "0.00"} {
		style, err := book.NewStyle(&excelize.Style{CustomNumFmt: &code})
		must(t, errors.Join(err, book.SetCellStyle("Sheet1", cell, cell, style)))
	}
	_, err := book.NewSheet("old")
	must(t, errors.Join(err, book.SetCellFormula("old", "A1", "1+1"), book.SetSheetVisible("old", false)))
	out, err := book.WriteToBuffer()
	must(t, err)
	return out.Bytes()
}

func TestSheetsAreReadAsTheyAreShown(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"a.xlsx": string(paddedWorkbook(t)), "b.xlsx": respelled(t, paddedWorkbook(t), `state="hidden"`, "")})
	if sheets, err := ReadSheets(filepath.Join(dir, "a.xlsx")); fmt.Sprint(sheets, err) != "[{Sheet1 [{2 [01 sub-007 2.25 3]}] false}] <nil>" {
		t.Errorf("got %v, %v", sheets, err)
	}
	for _, path := range []string{filepath.Join(dir, "b.xlsx"), userFiles + "/formulas.xlsx"} {
		if _, err := ReadSheets(path); err == nil || !strings.Contains(err.Error(), "never computed") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
