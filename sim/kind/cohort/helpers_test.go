package cohort_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"specgrid/coordinator"
	"specgrid/sim"
	_ "specgrid/sim/kind"
	"specgrid/sim/study"
	"specgrid/sim/table"
)

const vertices = 10

// scan is a network with its row of the subject table.
type scan struct {
	name, row string
	// weight takes a uniform random number for an edge.
	weight func(u, v int, x float64) float64
}

func shifted(by float64) func(int, int, float64) float64 {
	return func(_, _ int, x float64) float64 { return x + by }
}

// twoGroups has the columns id, group and age. The weights of group b are shifted.
func twoGroups(count int, shift float64) (scans []scan) {
	for i := range count {
		name := fmt.Sprintf("s%02d", i)
		scans = append(scans, scan{name, fmt.Sprintf("%s,%c,%d.5", name, "ab"[i%2], 20+i*7%23), shifted(shift * float64(i%2))})
	}
	return scans
}

// planOf lists the networks in the order of the scans. A network depends only on its name and its weight.
func planOf(t *testing.T, header string, scans []scan, keys string) (*sim.Plan, error) {
	t.Helper()
	dir := t.TempDir()
	write := func(name, content string) {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var files []string
	for _, s := range scans {
		var seed [32]byte
		copy(seed[:], s.name)
		random, edges := rand.New(rand.NewChaCha8(seed)), ""
		for u := range vertices {
			for v := u + 1; v < vertices; v++ {
				edges += fmt.Sprintln(u+1, v+1, s.weight(u, v, random.Float64()))
			}
		}
		write(s.name+".txt", edges)
		header, files = header+"\n"+s.row, append(files, s.name+".txt")
	}
	write("subjects.csv", header)
	source := fmt.Sprintf("{kind: cohort, networks: [%s], subjects: subjects.csv, weights: keep, %s}", strings.Join(files, ", "), keys)
	if !strings.Contains(keys, "permutations") {
		source = "{permutations: 999, " + source[1:]
	}
	t.Chdir(dir)
	s, err := study.Parse("study.yaml", []byte(source))
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { _ = s.Graphs.Close() })
	if err := study.ReadNetworks(t.Context(), s, study.ReadOptions{Threads: 1}); err != nil {
		return nil, err
	}
	return sim.NewPlan(s)
}

type report struct {
	*table.Tables
	t *testing.T
}

func run(t *testing.T, header string, scans []scan, keys string) report {
	t.Helper()
	plan, err := planOf(t, header, scans, keys)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := coordinator.Local{}.Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	tables, err := plan.Tabulate(t.Context(), stored)
	if err != nil {
		t.Fatal(err)
	} else if len(tables.Failures) > 0 || tables.Partial() {
		t.Fatal(tables.Failures, tables.Stored, tables.Wanted)
	}
	return report{tables, t}
}

// rows returns those of a sheet whose columns have some texts, which come in pairs of name and text.
func (r report) rows(sheet string, where ...string) (rows []table.Record) {
	r.t.Helper()
	all, err := r.Records(sheet)
	for _, row := range all {
		fits := true
		for k := 0; k < len(where); k += 2 {
			fits = fits && row[where[k]].Text == where[k+1]
		}
		if fits {
			rows = append(rows, row)
		}
	}
	if err != nil || rows == nil {
		r.t.Fatalf("%s has no row with %q: %v", sheet, where, err)
	}
	return rows
}

func (r report) test() table.Record { return r.rows("comparisons")[0] }

func (r report) says(words string) bool {
	return strings.Contains(strings.Join(r.Findings, " ")+strings.Join(r.Notes, " "), words)
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-8*max(1, math.Abs(b)) }
