package format

import (
	"archive/zip"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"specgrid/spectral/graph"
)

const userFiles = "testdata/user-files"

// userRefusals holds the cause that each refused file must name, and the options that then read it.
var userRefusals = map[string]struct {
	cause   string
	options *Options
}{
	"upper.xlsx":      {"may lack its diagonal", nil},
	"upper.csv":       {"may lack its diagonal", nil},
	"totals.xlsx":     {"totals of the others", nil},
	"margins.csv":     {"totals of the others", nil},
	"border.mat":      {"labels or weights", nil},
	"two-labels.xlsx": {"which columns", nil},
	"formulas.xlsx":   {"never computed", nil},
	"fibers.graphml":  {`"number_of_fibers"; choose with --columns`, new(columns("source", "target", "number_of_fibers"))},
	"nan.npy":         {"write 0 where there is no edge", nil},
	"octave.mat":      {"Octave's text", nil},
	"contacts.dat":    {"after a time", &Options{Columns: []string{"2", "3"}}},
}

type userFile struct {
	name, need string
	options    Options
	// figures are the networks, vertices, edges and largest eigenvalue.
	figures []string
}

func expectedUserFiles(t *testing.T) (files []userFile) {
	for _, record := range records(t, contentOfFile(t, userFiles+"/EXPECTED.tsv"), '\t') {
		words, f := strings.Fields(record[0]), userFile{need: record[1], figures: record[2:6]}
		if words[0] != "spectrum" {
			continue
		}
		flags := flag.NewFlagSet("", flag.ContinueOnError)
		flags.StringVar(&f.options.Weights, "weights", "", "")
		flags.StringVar(&f.options.Variable, "variable", "", "")
		flags.BoolVar(&f.options.Absolute, "absolute", false, "")
		must(t, flags.Parse(words[2:]))
		f.name = words[1]
		files = append(files, f)
	}
	return files
}

func readPath(path string, o Options) ([]Network, error) {
	if paths, _, err := InFolder(path); err == nil && len(paths) == 1 {
		path = paths[0]
	}
	return ReadFile(path, o)
}

func TestUserFiles(t *testing.T) {
	for _, f := range expectedUserFiles(t) {
		path := filepath.Join(userFiles, f.name)
		networks, err := readPath(path, f.options)
		if refusal, listed := userRefusals[f.name]; listed && f.need == "either" {
			if err == nil || !strings.Contains(err.Error(), refusal.cause) {
				t.Errorf("%s: got %v, want %q", f.name, err, refusal.cause)
			}
			if refusal.options == nil {
				continue
			}
			networks, err = ReadFile(path, *refusal.options)
		}
		if err != nil {
			t.Error(err)
			continue
		}
		g := networks[0].Graph
		want, _ := strconv.ParseFloat(f.figures[3], 64)
		largest := eigenvalues(t, g, "adjacency")[g.N-1]
		if fmt.Sprint(len(networks), g.N, len(g.Edges)) != strings.Join(f.figures[:3], " ") || math.Abs(largest-want) > 1e-6 {
			t.Errorf("%s: %d networks, %d vertices, %d edges and eigenvalue %f, want %v", f.name, len(networks), g.N, len(g.Edges), largest, f.figures)
		}
	}
}

// drawConnected gives a ring with chords. Its weights are counts or fractions.
func drawConnected(t *rapid.T) *graph.Graph {
	g := &graph.Graph{N: rapid.IntRange(8, 30).Draw(t, "vertices")}
	density, scale := rapid.Float64Range(0.1, 0.8).Draw(t, "density"), rapid.SampledFrom([]float64{1, 64}).Draw(t, "scale")
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	ring := random.Perm(g.N)
	for u := range g.N {
		for v := u + 1; v < g.N; v++ {
			if gap := (ring[u] - ring[v] + g.N) % g.N; gap == 1 || gap == g.N-1 || random.Float64() < density {
				g.Add(u, v)
				g.Weights = append(g.Weights, float64(2+random.IntN(48))/scale)
			}
		}
	}
	return g
}

// tableOf fills n rows of n cells. A nil cell is empty.
func tableOf(n int, cell func(i, j int) any) (rows [][]any, csv string) {
	for i := range n {
		var cells []any
		var texts []string
		for j := range n {
			cells = append(cells, cell(i, j))
			texts = append(texts, strings.TrimPrefix(fmt.Sprint(cells[j]), "<nil>"))
		}
		rows, csv = append(rows, cells), csv+strings.Join(texts, ",")+"\n"
	}
	return rows, csv
}

func numbersOf(n int, cell func(i, j int) float64) []float64 {
	values := make([]float64, n*n)
	for k := range values {
		values[k] = cell(k/n, k%n)
	}
	return values
}

// respelled replaces a text in the parts of a workbook.
func respelled(t failer, book []byte, oldAndNew ...string) string {
	members := unzipped(t, book)
	for i := 1; i < len(members); i += 2 {
		members[i] = strings.NewReplacer(oldAndNew...).Replace(members[i])
	}
	return string(zipped(t, zip.Store, members...))
}

func mat4Of(name string, kind, rows, columns int, values any) string {
	return littleEndian([]int32{int32(kind), int32(rows), int32(columns), 0, int32(len(name) + 1)}) + name + "\x00" + littleEndian(values)
}

// userShapes writes g in the shape of each file of testdata/user-files.
func userShapes(t failer, g *graph.Graph, firstID int32, timeStep, perTime int) map[string]string {
	n, a := g.N, fullMatrix(g)
	at := func(i, j int) float64 { return a[i*n+j] }
	withTotals := func(i, j int) (sum float64) {
		for k, value := range a {
			if (i == n || i == k/n) && (j == n || j == k%n) {
				sum += value
			}
		}
		return sum
	}
	labelled := func(n, borders int, cell func(i, j int) float64) ([][]any, string) {
		return tableOf(n+borders, func(i, j int) any {
			switch {
			case max(i, j) < borders:
				return nil
			case min(i, j) >= borders:
				return cell(i-borders, j-borders)
			case min(i, j) == borders-1:
				return fmt.Sprint("LH_", max(i, j))
			case max(i, j) == borders:
				return "left"
			}
			return nil
		})
	}
	upper, upperCSV := tableOf(n, func(i, j int) any { return map[bool]any{true: at(i, j)}[j > i] })
	totals, totalsCSV := labelled(n+1, 1, withTotals)
	oneLabel, _ := labelled(n, 1, at)
	twoLabels, _ := labelled(n, 2, at)
	edges, formulas := [][]any{{"source", "target", "weight"}}, [][]any{{"source", "target", "weight"}}
	var contacts, halves []string
	for i, e := range g.Edges {
		edges, formulas = append(edges, []any{e.U, e.V, g.Weights[i]}), append(formulas, []any{e.U, e.V, 777})
		contacts = append(contacts, fmt.Sprint(i/perTime*timeStep, e.U+firstID, e.V+firstID))
		halves = append(halves, fmt.Sprintf(`source="%d" target="%d" weight="%v"`, e.U, e.V, g.Weights[i]/4), fmt.Sprintf(`source="%d" target="%d" weight="%v"`, e.V, e.U, g.Weights[i]*3/4))
	}
	starts, indices, values := compressedRows(g)
	plain := npyOf("<f8", a, n, n)
	header := fmt.Sprintf("{'shape':(%d,%d),'descr':'<f8','fortran_order':False}", n, n)
	pairs := func(layout string) string { return string(joinedLines(listedEdges(g, 1, layout, "%v"))) }
	return map[string]string{
		"upper.xlsx": string(workbookOf(t, "s", upper)), "upper.csv": upperCSV,
		"totals.xlsx": string(workbookOf(t, "s", totals)), "margins.csv": totalsCSV,
		"border.mat": matHeader + matPart(matArrayType, matArrayStart(6, "A", int32(n+1), int32(n+1))+matPart(9, littleEndian(numbersOf(n+1, func(i, j int) float64 {
			if min(i, j) == 0 {
				return float64(i + j)
			}
			return at(i-1, j-1)
		})))),
		"two-labels.xlsx":   string(workbookOf(t, "s", twoLabels)),
		"labels-sheet.xlsx": string(workbookOf(t, "labels", [][]any{{"region", "lobe"}, {"LH_1", "F"}}, "matrix", oneLabel)),
		"hidden.xlsx":       respelled(t, workbookOf(t, "s", edges, "edges", edges[:4]), `name="edges"`, `name="edges" state="hidden"`),
		"formulas.xlsx":     respelled(t, workbookOf(t, "s", formulas), "<v>777</v>", "<f>1+1</f><v>0</v>", "<calcPr ", `<calcPr fullCalcOnLoad="1" `),
		"antisymmetric.npy": npyOf("<f8", numbersOf(n, func(i, j int) float64 { return math.Copysign(at(i, j), float64(i-j)) }), n, n),
		"fibers.graphml": string(joinedLines(`<graphml><key id="d" for="edge" attr.name="number_of_fibers"/><graph>`, listedVertices(g, `<node id="%d"/>`),
			listedEdges(g, 0, `<edge source="%d" target="%d">%s</edge>`, `<data key="d">%v</data>`), "</graph></graphml>")),
		"parallel.json": `{"nodes":[` + strings.Join(listedVertices(g, `{"id":%d}`), ",") + `],"links":[{"` +
			strings.NewReplacer(`="`, `":`, `" `, `,"`, `"|`, `},{"`, `"$`, "").Replace(strings.Join(halves, "|")+"$") + `}],"directed":false}`,
		"parallel.gexf": string(joinedLines(`<gexf><graph defaultedgetype="undirected"><nodes>`, listedVertices(g, `<node id="%d"/>`),
			"</nodes><edges><edge "+strings.Join(halves, "/><edge ")+"/></edges></graph></gexf>")),
		"nan.npy":      npyOf("<f8", numbersOf(n, func(i, j int) float64 { return at(i, j) * at(i, j) / at(i, j) }), n, n),
		"compact.npy":  plain[:8] + littleEndian(uint16(len(header))) + header + littleEndian(a),
		"version3.npy": npyMagic + "\x03\x00" + littleEndian(uint32(len(header))) + header + littleEndian(a),
		"version4.mat": mat4Of("connectivity", 0, n, n, a) + mat4Of("name", 51, 1, 2, []byte("ab")),
		"prefixed.npz": string(zipped(t, zip.Store, "adj_data.npy", npyOf("<f8", values, len(values)), "adj_indices.npy", npyOf("<i4", indices, len(indices)),
			"adj_indptr.npy", npyOf("<i4", starts, n+1), "adj_shape.npy", npyOf("<i4", []int32{int32(n), int32(n)}, 2), "labels.npy", npyOf("<i4", starts[1:], n))),
		"links.json":                "[" + strings.Join(listedEdges(g, 0, `{"source": %d, "target": %d%s}`, `, "weight": %v`), ",") + "]",
		"pace.gr":                   fmt.Sprintln("p tdp", n, len(g.Edges)) + pairs("%d %d%.0s"),
		"octave.mat":                "# Created by Octave\n# name: W\n# type: sparse matrix\n# nnz: 9\n" + pairs("%d %d%.0s 5"),
		"TU/DS_A.txt":               pairs("%d, %d%.0s"),
		"TU/DS_graph_indicator.txt": strings.Repeat("1\n", n),
		"contacts.dat":              string(joinedLines(contacts)),
	}
}

func setRapid(t *testing.T, checks string) {
	for name, value := range map[string]string{"rapid.seed": "11", "rapid.checks": checks} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			must(t, f.Value.Set(value))
			t.Cleanup(func() { must(t, f.Value.Set(f.DefValue)) })
		}
	}
}

func TestShapesOfUserFilesHoldOtherData(t *testing.T) {
	setRapid(t, "25")
	files, dir := expectedUserFiles(t), t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "TU"), 0o700))
	rapid.Check(t, func(t *rapid.T) {
		g := drawConnected(t)
		firstID, step := rapid.Int32Range(0, 1).Draw(t, "first id"), rapid.SampledFrom([]int{1, 5, 20}).Draw(t, "time step")
		writeFiles(t, dir, userShapes(t, g, firstID, step, rapid.IntRange(1, 6).Draw(t, "contacts at a time")))
		for _, f := range files {
			path := filepath.Join(dir, f.name)
			networks, err := readPath(path, f.options)
			if refusal, listed := userRefusals[f.name]; listed && err != nil {
				if refusal.options == nil {
					continue
				}
				networks, err = ReadFile(path, *refusal.options)
			}
			want := *g
			if f.options.Weights == "" {
				want.Weights = nil
			}
			if err != nil {
				t.Fatal(err)
			} else if !holdsGraphs(networks, &want) {
				t.Fatalf("%s misread as %d vertices and %d edges, %v", f.name, networks[0].Graph.N, len(networks[0].Graph.Edges), networks[0].Notes())
			}
		}
	})
}

// ordinaryEntries draw the entries of matrices that have neither totals nor labels.
var ordinaryEntries = map[string]func(*rand.Rand) float64{
	"correlations": func(r *rand.Rand) float64 { return math.Round(200*r.Float64()-100) / 100 },
	"positive":     func(r *rand.Rand) float64 { return math.Round(10*r.Float64()) / 10 },
	"bits":         func(r *rand.Rand) float64 { return float64(r.IntN(2)) },
	"rare bits":    func(r *rand.Rand) float64 { return float64(r.IntN(5) / 4) },
	"small counts": func(r *rand.Rand) float64 { return float64(r.IntN(4)) },
	"counts":       func(r *rand.Rand) float64 { return float64(r.IntN(10)) },
	"skewed":       func(r *rand.Rand) float64 { return math.Floor(math.Exp(2 * r.NormFloat64())) },
}

func TestOrdinaryMatricesHaveNoTotalsOrBorder(t *testing.T) {
	check := func(kind string, n int, cell func(i, j int) float64) {
		a := numbersOf(n, cell)
		if _, err := Read(strings.NewReader(npyOf("<f8", a, n, n)), kind, keep); err != nil {
			t.Errorf("%v: %v", a, err)
		}
	}
	for kind, draw := range ordinaryEntries {
		random := rand.New(rand.NewPCG(1, 2))
		for k := range 3000 {
			n := 3 + k%10
			a := numbersOf(n, func(int, int) float64 { return draw(random) })
			check(kind, n, func(i, j int) float64 {
				if i == j && k%3 < 2 {
					return float64(k % 3)
				}
				return a[min(i, j)*n+max(i, j)]
			})
		}
	}
	one := map[bool]float64{true: 1}
	for n := 3; n < 40; n++ {
		check("distances on a line", n, func(i, j int) float64 { return math.Abs(float64(i - j)) })
		check("friendship graph", n, func(i, j int) float64 { return one[i != j && (min(i, j) == 0 || (i+1)/2 == (j+1)/2)] })
		check("star with loops", n, func(i, j int) float64 { return one[i == j || max(i, j) == n-1] })
		check("weighted star", n, func(i, j int) float64 { return one[min(i, j) == 0] * float64(i+j) })
	}
}
