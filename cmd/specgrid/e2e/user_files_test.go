package e2e

import (
	"archive/zip"
	"bytes"
	bytesin "encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"
)

func TestFilesAsUsersHoldThem(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(repository, "spectral", "graph", "format", "testdata", "user-files")
	for _, line := range strings.Split(strings.TrimSpace(readFile(t, dir, "EXPECTED.tsv")), "\n")[1:] {
		row := strings.Split(line, "\t")
		args, need := strings.Fields(row[0]), row[1]
		o := specgrid(t, dir, append(args, "--json")...)
		count, _ := strconv.Atoi(row[2])
		switch {
		case o.code == 2 && need != "read" && o.stdout == "":
		case o.code != 0 || need == "refuse":
			t.Errorf("%s (%s): %+v", row[0], need, o)
		case args[0] == "compare":
			if c := compare(t, dir, strings.Join(args[1:], " ")); c.Subjects != count || !nearText(row[6], c.RSquared, 1e-6) {
				t.Errorf("%s: %d subjects, R² %v", row[0], c.Subjects, c.RSquared)
			}
		default:
			g := graphLines(t, o, count)[0]
			if fmt.Sprint(g.Vertices, " ", g.Edges) != row[3]+" "+row[4] || !nearText(row[5], slices.Max(g.Eigenvalues), 1e-6) {
				t.Errorf("%s: %+v", row[0], g)
			}
		}
	}
}

// scan is the matrix of a subject.
type scan struct {
	id, group string
	weights   [][]float64
}

// randomScans returns subjects whose ids have no order in common with their groups. The weights of patients are larger.
func randomScans(random *rand.Rand, count, n int) (scans []scan) {
	for i, number := range random.Perm(3 * count)[:count] {
		s := scan{fmt.Sprintf("sub-%02d", number+1), []string{"control", "patient"}[i%2], make([][]float64, n)}
		for u := range n {
			s.weights[u] = make([]float64, n)
			for v := range u {
				weight := math.Round(1000*(0.01+random.Float64()+0.2*float64(i%2))) / 1000
				s.weights[u][v], s.weights[v][u] = weight, weight
			}
		}
		scans = append(scans, s)
	}
	return scans
}

func (s scan) csv() string {
	var text strings.Builder
	for _, row := range s.weights {
		fmt.Fprintln(&text, strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ","))
	}
	return text.String()
}

// mat4 returns a variable of a MAT-file of level 4. Such a file is variables in a row.
func (s scan) mat4(name string) string {
	n := int32(len(s.weights))
	content, _ := bytesin.Append(nil, bytesin.LittleEndian, []int32{0, n, n, 0, int32(len(name) + 1)})
	content, _ = bytesin.Append(append(content, name+"\x00"...), bytesin.LittleEndian, slices.Concat(s.weights...))
	return string(content)
}

// npy returns one matrix, or a stack of several.
func npy(scans ...scan) string {
	shape := fmt.Sprintf("%d, %[1]d", len(scans[0].weights))
	if len(scans) > 1 {
		shape = fmt.Sprint(len(scans), ", ", shape)
	}
	content := fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-117s\n", "{'descr': '<f8', 'fortran_order': False, 'shape': ("+shape+"), }")
	for _, s := range scans {
		content, _ = bytesin.Append(content, bytesin.LittleEndian, slices.Concat(s.weights...))
	}
	return string(content)
}

func subjectTable(scans []scan, id func(scan) string) string {
	table := "participant_id,group\n"
	for _, s := range scans {
		table += id(s) + "," + s.group + "\n"
	}
	return table
}

// cohortShapes write scans into a folder. Each returns its arguments, and how the table spells a subject's id.
var cohortShapes = map[string]func(t *testing.T, dir string, scans []scan) (string, func(scan) string){
	"listed files": func(t *testing.T, dir string, scans []scan) (files string, id func(scan) string) {
		for _, s := range scans {
			files += filepath.Base(writeFile(t, dir, s.id+".csv", s.csv())) + " "
		}
		return files, func(s scan) string { return s.id }
	},
	"padded ids with sidecars": func(t *testing.T, dir string, scans []scan) (string, func(scan) string) {
		mustDo(t, os.Mkdir(filepath.Join(dir, "bids"), 0o755))
		for _, s := range scans {
			writeFile(t, dir, "bids/sub-00500"+s.id[4:]+"_run-1_relmat.npy", npy(s))
			writeFile(t, dir, "bids/sub-00500"+s.id[4:]+"_run-1_relmat.json", `{"Measure": "correlation"}`)
		}
		return "bids", func(s scan) string { return "500" + s.id[4:] }
	},
	"two variables": func(t *testing.T, dir string, scans []scan) (string, func(scan) string) {
		for _, s := range scans {
			writeFile(t, dir, s.id+".mat", scans[0].mat4("length")+s.mat4("count"))
		}
		return "*.mat --variable count", func(s scan) string { return s.id }
	},
	"variables by id": func(t *testing.T, dir string, scans []scan) (string, func(scan) string) {
		id, content := func(s scan) string { return "S" + strings.TrimLeft(s.id[4:], "0") }, ""
		for _, s := range scans {
			content += s.mat4(id(s))
		}
		return filepath.Base(writeFile(t, dir, "all.mat", content)), id
	},
	"arrays by id": func(t *testing.T, dir string, scans []scan) (string, func(scan) string) {
		var content bytes.Buffer
		archive := zip.NewWriter(&content)
		for _, s := range scans {
			w, err := archive.Create(s.id + ".npy")
			mustDo(t, err)
			fmt.Fprint(w, npy(s))
		}
		mustDo(t, archive.Close())
		return filepath.Base(writeFile(t, dir, "all.npz", content.String())), func(s scan) string { return s.id }
	},
	"sheets by id": func(t *testing.T, dir string, scans []scan) (string, func(scan) string) {
		book := excelize.NewFile()
		for _, s := range scans {
			_, err := book.NewSheet(s.id)
			mustDo(t, err)
			for u, row := range s.weights {
				mustDo(t, book.SetSheetRow(s.id, fmt.Sprint("A", u+1), &row))
			}
		}
		mustDo(t, book.DeleteSheet("Sheet1"))
		mustDo(t, book.SaveAs(filepath.Join(dir, "all.xlsx")))
		return "all.xlsx", func(s scan) string { return s.id }
	},
}

func shuffled(random *rand.Rand, scans []scan) []scan {
	scans = slices.Clone(scans)
	random.Shuffle(len(scans), func(i, j int) { scans[i], scans[j] = scans[j], scans[i] })
	return scans
}

// rSquaredInOrder is that of a stack whose rows stand in its own order, which needs no names.
func rSquaredInOrder(t *testing.T, scans []scan, flags string) float64 {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, dir, "stack.npy", npy(scans...))
	writeFile(t, dir, "s.csv", subjectTable(scans, func(s scan) string { return s.id }))
	return compare(t, dir, "stack.npy --subjects s.csv --term group --weights keep --permutations 19 "+flags).RSquared
}

func TestNoShapeOrOrderOfACohortChangesItsRSquared(t *testing.T) {
	t.Parallel()
	cohorts := rapid.Custom(func(r *rapid.T) []scan {
		return randomScans(rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 1)), rapid.IntRange(8, 15).Draw(r, "subjects"), rapid.IntRange(7, 12).Draw(r, "vertices"))
	})
	for example := range 4 {
		scans, random := cohorts.Example(example), rand.New(rand.NewPCG(2, uint64(example)))
		want := rSquaredInOrder(t, scans, "")
		for name, write := range cohortShapes {
			dir := t.TempDir()
			args, id := write(t, dir, shuffled(random, scans))
			writeFile(t, dir, "s.txt", subjectTable(shuffled(random, scans), id))
			files, variable, _ := strings.Cut(args, " --variable ")
			if variable != "" {
				specgrid(t, dir, "compare", files, "--subjects", "s.txt", "--weights", "keep").expect(t, 2, "length, count", "--variable")
				variable = "\nvariable: " + variable
			}
			runStudy(t, dir, "out", "kind: cohort\nsubjects: s.txt\ntests: group\nweights: keep\npermutations: 19\nnetworks: ['"+
				strings.Join(strings.Fields(files), "', '")+"']"+variable).expect(t, 0)
			c := compare(t, dir, args+" --subjects s.txt --term group --weights keep --permutations 19")
			if inStudy := csvColumn(t, "r_squared", dir, "out", "comparisons.csv")[0]; math.Abs(c.RSquared-want) > 1e-12 || !nearText(inStudy, want, 1e-12) {
				t.Errorf("%s, example %d: R² is %v, and %s in a study; want %v", name, example, c.RSquared, inStudy, want)
			}
		}
	}
}

// without returns the scan with NaN for some regions, or with remove without their rows and columns.
func (s scan) without(remove bool, regions ...int) scan {
	var weights [][]float64
	for u, row := range s.weights {
		var kept []float64
		for v, weight := range row {
			if gone := slices.Contains(regions, u) || slices.Contains(regions, v); !gone {
				kept = append(kept, weight)
			} else if !remove {
				kept = append(kept, math.NaN())
			}
		}
		if kept != nil {
			weights = append(weights, kept)
		}
	}
	return scan{s.id, s.group, weights}
}

func TestMissingRegionsNeedAChoice(t *testing.T) {
	t.Parallel()
	const n, test = 14, " --subjects s.csv --term group --weights keep --permutations 19 --density 0.4"
	dir, scans := t.TempDir(), randomScans(rand.New(rand.NewPCG(3, 3)), 12, n)
	mustDo(t, os.Mkdir(filepath.Join(dir, "named"), 0o755))
	var gaps, dropped, isolated []scan
	for i, s := range scans {
		lacked := [][]int{nil, {2, 9}, nil, {5}}[i%4]
		gaps, dropped = append(gaps, s.without(false, lacked...)), append(dropped, s.without(true, 2, 5, 9))
		isolated = append(isolated, s.without(false, lacked...))
		for _, row := range isolated[i].weights {
			for v := range row {
				if math.IsNaN(row[v]) {
					row[v] = 0
				}
			}
		}
		var header []string
		for v := range n {
			if !slices.Contains(lacked, v) {
				header = append(header, fmt.Sprintf("area%c", 'A'+v))
			}
		}
		writeFile(t, dir, "named/"+s.id+".csv", strings.Join(header, ",")+"\n"+s.without(true, lacked...).csv())
	}
	writeFile(t, dir, "gaps.npy", npy(gaps...))
	writeFile(t, dir, "s.csv", subjectTable(scans, func(s scan) string { return s.id }))
	writeFile(t, dir, "whole.npy", npy(scans...))
	if c := compare(t, dir, "whole.npy"+test+" --missing-regions drop"); strings.Contains(fmt.Sprint(c.Notes), "Left out") {
		t.Error(c.Notes)
	}
	for networks, regions := range map[string]string{"gaps.npy": "3, 6, 10", "named": "areaC, areaF, areaJ"} {
		specgrid(t, dir, strings.Fields("compare "+networks+test)...).expect(t, 2, "6 of the 12 networks", regions, "--missing-regions drop", "--missing-regions isolate")
		c := compare(t, dir, networks+test+" --missing-regions drop")
		if want := rSquaredInOrder(t, dropped, "--density 0.4"); math.Abs(c.RSquared-want) > 1e-12 || !strings.Contains(fmt.Sprint(c.Notes), regions) {
			t.Errorf("%s: R² is %v, want %v; %v", networks, c.RSquared, want, c.Notes)
		}
	}
	if got, want := compare(t, dir, "gaps.npy"+test+" --missing-regions isolate").RSquared, rSquaredInOrder(t, isolated, "--density 0.4"); math.Abs(got-want) > 1e-12 {
		t.Errorf("with isolated vertices R² is %v, want %v", got, want)
	}
}

func TestAScanWithoutDataLeavesWithItsRow(t *testing.T) {
	t.Parallel()
	const test = " --subjects s.csv --term group --weights keep --permutations 19"
	dir, scans := t.TempDir(), randomScans(rand.New(rand.NewPCG(4, 4)), 11, 8)
	want := rSquaredInOrder(t, slices.Delete(slices.Clone(scans), 3, 4), "")
	scans[3] = scans[3].without(false, 0, 1, 2, 3, 4, 5, 6, 7)
	writeFile(t, dir, "stack.npy", npy(scans...))
	writeFile(t, dir, "s.csv", subjectTable(scans, func(s scan) string { return s.id }))
	for _, s := range scans {
		writeFile(t, dir, s.id+".txt", strings.ReplaceAll(s.csv(), "NaN", "NA"))
	}
	for networks, name := range map[string]string{"stack.npy": "stack.npy#4", "*.txt": scans[3].id} {
		specgrid(t, dir, strings.Fields("compare "+networks+test)...).expect(t, 2, name, "--drop-incomplete")
		if c := compare(t, dir, networks+test+" --drop-incomplete"); math.Abs(c.RSquared-want) > 1e-12 || !strings.Contains(fmt.Sprint(c.Notes), name) {
			t.Errorf("%s: R² is %v, want %v; %v", networks, c.RSquared, want, c.Notes)
		}
	}
}

func TestATUDatasetBringsItsOwnSubjectTable(t *testing.T) {
	dir := t.TempDir()
	var arcs, indicator, labels string
	// Class 0 is rings, and classes 1 and -1 are paths, of 5 to 8 vertices.
	for g, first := 0, 1; g < 12; g, first = g+1, first+5+g/3 {
		n := 5 + g/3
		for v := range n {
			if indicator += fmt.Sprintln(g + 1); v+1 < n || g%3 == 1 {
				arcs += fmt.Sprintf("%d, %d\n%[2]d, %[1]d\n", first+v, first+(v+1)%n)
			}
		}
		labels += fmt.Sprintln(g%3 - 1)
	}
	for name, content := range map[string]string{"A": arcs, "graph_indicator": indicator, "graph_labels": labels} {
		writeFile(t, dir, "DS_"+name+".txt", content)
	}
	c := compare(t, dir, ". --term label")
	if notes := fmt.Sprint(c.Notes); c.Subjects != 12 || !strings.Contains(notes, "groups: -1 (4), 0 (4), 1 (4)") {
		t.Errorf("%+v", c)
	}
}
