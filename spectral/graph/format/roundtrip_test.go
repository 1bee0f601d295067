package format

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"specgrid/spectral/graph"
)

func TestOtherGraphsInEachFormatReadBack(t *testing.T) {
	setRapid(t, "25")
	for name, write := range writers {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			g := drawWeightedGraph(t)
			data := write(t, g)
			if got, err := Read(bytes.NewReader(data), name, Options{Weights: "keep"}); err != nil || !holdsGraphs(got, g) {
				t.Fatalf("with weights: %v", err)
			}
			// By default, only a nearly complete graph with differing weights is refused.
			got, err := Read(bytes.NewReader(data), name, Options{})
			nearlyComplete := g.Weights != nil && float64(len(g.Edges)) >= nearlyCompleteShare*pairsOf(g.N)
			if (!nearlyComplete || err == nil) && !holdsGraphs(got, &graph.Graph{N: g.N, Edges: g.Edges}) {
				t.Fatalf("without weights: %v", err)
			}
		}))
	}
}

// drawWeightedGraph gives sorted edges, with weights half of the time. Isolated vertices are common.
func drawWeightedGraph(t *rapid.T) *graph.Graph {
	g := &graph.Graph{N: rapid.OneOf(rapid.IntRange(5, 500), rapid.Just(500)).Draw(t, "vertices")}
	degree, weighted := rapid.Float64Range(0.5, 8).Draw(t, "degree"), rapid.Bool().Draw(t, "weighted")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	for u := range g.N {
		for v := u + 1; v < g.N; v++ {
			if v == 1 || random.Float64()*float64(g.N) < degree {
				if g.Add(u, v); weighted {
					g.Weights = append(g.Weights, (math.Floor(random.NormFloat64()*1e9)+0.5)/1e9) // a workbook keeps 15 digits
				}
			}
		}
	}
	return g
}

func weightAt(g *graph.Graph, i int) float64 {
	if g.Weights == nil {
		return 1
	}
	return g.Weights[i]
}

func listedVertices(g *graph.Graph, layout string) (lines []string) {
	for v := range g.N {
		lines = append(lines, fmt.Sprintf(layout, v))
	}
	return lines
}

// listedEdges counts vertices from first. A weight is printed in its own layout, if g has any.
func listedEdges(g *graph.Graph, first int32, layout, weightLayout string) (lines []string) {
	for i, e := range g.Edges {
		weight := ""
		if g.Weights != nil {
			weight = fmt.Sprintf(weightLayout, g.Weights[i])
		}
		lines = append(lines, fmt.Sprintf(layout, e.V+first, e.U+first, weight))
	}
	return lines
}

func joinedLines(parts ...any) []byte {
	var out bytes.Buffer
	for _, part := range parts {
		if lines, ok := part.([]string); ok {
			part = strings.Join(lines, "\n")
		}
		fmt.Fprintln(&out, part)
	}
	return out.Bytes()
}

func fullMatrix(g *graph.Graph) []float64 {
	a := make([]float64, g.N*g.N)
	for i, e := range g.Edges {
		a[int(e.U)*g.N+int(e.V)], a[int(e.V)*g.N+int(e.U)] = weightAt(g, i), weightAt(g, i)
	}
	return a
}

func compressedRows(g *graph.Graph) (starts, indices []int32, values []float64) {
	starts = []int32{0}
	for row := range slices.Chunk(fullMatrix(g), g.N) {
		for column, value := range row {
			if value != 0 {
				indices, values = append(indices, int32(column)), append(values, value)
			}
		}
		starts = append(starts, int32(len(values)))
	}
	return starts, indices, values
}

// neighborLines lists the neighbours of each vertex with their weights, from 1.
func neighborLines(g *graph.Graph, line func(v int, neighbors []string) string) (lines []string) {
	starts, indices, values := compressedRows(g)
	for v := range g.N {
		var neighbors []string
		for i := starts[v]; i < starts[v+1]; i++ {
			if neighbors = append(neighbors, fmt.Sprint(indices[i]+1)); g.Weights != nil {
				neighbors[len(neighbors)-1] += fmt.Sprint(" ", values[i])
			}
		}
		lines = append(lines, line(v+1, neighbors))
	}
	return lines
}

func littleEndian(values any) string {
	data, err := binary.Append(nil, binary.LittleEndian, values)
	if err != nil {
		panic(err)
	}
	return string(data)
}

func npyOf(dataType string, values any, shape ...int) string {
	sizes := ""
	for _, size := range shape {
		sizes += fmt.Sprint(size, ",")
	}
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), }\n", dataType, sizes)
	return npyMagic + "\x01\x00" + littleEndian(uint16(len(header))) + header + littleEndian(values)
}

func csrOf(t failer, n int, starts, indices []int32, values []float64) []byte {
	return zipped(t, zip.Deflate, "indices.npy", npyOf("<i4", indices, len(indices)), "indptr.npy", npyOf("<i4", starts, len(starts)),
		"format.npy", npyOf("|S3", []byte("csr")), "shape.npy", npyOf("<i8", []int64{int64(n), int64(n)}, 2), "data.npy", npyOf("<f8", values, len(values)))
}

var matHeader = fmt.Sprintf("%-124s\x00\x01IM", "MATLAB 5.0 MAT-file")

func matTag(kind, size int) string { return littleEndian([]uint32{uint32(kind), uint32(size)}) }

func matPart(kind int, content string) string {
	return matTag(kind, len(content)) + content + strings.Repeat("\x00", -len(content)&7)
}

func matArrayStart(flags uint32, name string, shape ...int32) string {
	return matPart(6, littleEndian([]uint32{flags, 0})) + matPart(5, littleEndian(shape)) + matPart(1, name)
}

func matPacked(t failer, element string) string {
	var out bytes.Buffer
	w, _ := zlib.NewWriterLevel(&out, 2)
	_, err := w.Write([]byte(element))
	must(t, err)
	must(t, w.Close())
	return matTag(matCompressedType, out.Len()) + out.String()
}

// workbookOf takes the name of a sheet and its rows in turn.
func workbookOf(t failer, sheets ...any) []byte {
	book := excelize.NewFile()
	must(t, book.SetSheetName("Sheet1", sheets[0].(string)))
	for sheet := range slices.Chunk(sheets, 2) {
		_, err := book.NewSheet(sheet[0].(string))
		must(t, err)
		for i, row := range sheet[1].([][]any) {
			must(t, book.SetSheetRow(sheet[0].(string), fmt.Sprint("A", i+1), &row))
		}
	}
	out, err := book.WriteToBuffer()
	must(t, err)
	return out.Bytes()
}

var writers = map[string]func(failer, *graph.Graph) []byte{
	"g.lgl": func(_ failer, g *graph.Graph) []byte {
		return joinedLines(neighborLines(g, func(v int, neighbors []string) string {
			return fmt.Sprint("# ", v, "\n", strings.Join(neighbors, "\n"))
		}))
	},
	"metis.graph": func(_ failer, g *graph.Graph) []byte {
		return joinedLines(fmt.Sprint(g.N, len(g.Edges), min(len(g.Weights), 1)), neighborLines(g, func(_ int, neighbors []string) string { return strings.Join(neighbors, " ") }))
	},
	"dimacs.clq": func(_ failer, g *graph.Graph) []byte {
		return joinedLines("c a graph", fmt.Sprint("p edge ", g.N, len(g.Edges)), listedEdges(g, 1, "e %d %d%s", " %v"))
	},
	"comment.mtx": func(_ failer, g *graph.Graph) []byte {
		field := []string{"pattern", "real"}[min(len(g.Weights), 1)]
		return joinedLines("%%MatrixMarket matrix coordinate "+field+" symmetric", "%100 20 1", fmt.Sprint(g.N, g.N, len(g.Edges)),
			strings.ReplaceAll(strings.Join(listedEdges(g, 1, "%d %d%s", " %.16E"), "\n"), "E", "D"))
	},
	"keys.gml": func(_ failer, g *graph.Graph) []byte {
		return joinedLines("graph [", listedVertices(g, "node [\nid %d\nID 7\n]"), listedEdges(g, 0, "edge [\nSource \"survey\"\nsource %d\ntarget %d%s\n]", "\nweight %v"), "]")
	},
	"g.gexf": func(_ failer, g *graph.Graph) []byte {
		return joinedLines(`<gexf xmlns="http://gexf.net/1.3"><graph><nodes>`, listedVertices(g, `<node id="%d"/>`), "</nodes><edges>",
			listedEdges(g, 0, `<edge source="%d" target="%d"%s/>`, ` weight="%v"`), "</edges></graph></gexf>")
	},
	"g.json": func(_ failer, g *graph.Graph) []byte {
		return joinedLines(`{"links": [`, strings.Join(listedEdges(g, 0, `{"source": %d, "target": %d%s}`, `, "weight": %v`), ","),
			`], "nodes": [`, strings.Join(listedVertices(g, `{"id": %d}`), ","), "]}")
	},
	"g.npy": func(_ failer, g *graph.Graph) []byte { return []byte(npyOf("<f8", fullMatrix(g), g.N, g.N)) },
	"dense.npz": func(t failer, g *graph.Graph) []byte {
		return zipped(t, zip.Store, "arr_0.npy", npyOf("<f8", fullMatrix(g), g.N, g.N))
	},
	"sparse.npz": func(t failer, g *graph.Graph) []byte {
		starts, indices, values := compressedRows(g)
		return csrOf(t, g.N, starts, indices, values)
	},
	"dense.mat": func(t failer, g *graph.Graph) []byte {
		return []byte(matHeader + matPacked(t, matPart(matArrayType, matArrayStart(6, "A", int32(g.N), int32(g.N))+matPart(9, littleEndian(fullMatrix(g))))))
	},
	"sparse.mat": func(_ failer, g *graph.Graph) []byte {
		starts, indices, values := compressedRows(g)
		return []byte(matHeader + matPart(matArrayType, matArrayStart(matSparse, "A", int32(g.N), int32(g.N))+
			matPart(5, littleEndian(indices))+matPart(5, littleEndian(starts))+matPart(9, littleEndian(values))))
	},
	"g.xlsx": func(t failer, g *graph.Graph) []byte {
		name := func(v int32) string { return fmt.Sprintf("Oak %03db", v) }
		rows := [][]any{{"Source", "Target", "Weight"}}
		for i, e := range g.Edges {
			rows = append(rows, []any{name(e.U), name(e.V), weightAt(g, i)})
		}
		for v, degree := range g.Degrees(nil) {
			if degree == 0 { // a loop is the only way to list it
				rows = append(rows, []any{name(int32(v)), name(int32(v)), 1})
			}
		}
		return workbookOf(t, "Sheet1", rows)
	},
}
