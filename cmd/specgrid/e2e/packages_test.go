package e2e

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"specgrid/report"
)

// These test what the packages in bindings rely on, for machines that have neither language.

func TestAListNamesItsFiles(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "0.txt", "1 2\n2 3\n3 4\n4 1\n")
	list := writeFile(t, dir, "a.specgrid-list.json", `[{"path": "0.txt", "name": "-z/é"}, {"path": "0.txt"}]`)
	prints := func(phrase string, args ...string) {
		t.Helper()
		if printed := specgrid(t, dir, args...).expect(t, 0).stdout; !strings.Contains(printed, phrase) {
			t.Errorf("%s printed no %q:\n%s", args[0], phrase, printed)
		}
	}
	prints(`"file":"-z/é"`, "distance", list, "--json")
	prints(`"reference":"0.txt"`, "distance", list, "--json")
	prints("]}\n\n", "fit", list, "--models=er", "--json", "--summary")
	prints(`{"name":"network","type":"text","values":["-z/é","0.txt"]},{"name":"vertices","type":"integer","values":[4,4]}`, "spectrum", list, "--json", "--frames")
	prints(`{"name":"ci_low","type":"number","values":[null,null]}`, "fit", list, "--models=er", "--json", "--summary", "--frames")
	prints(`"interface":2`, "interface")
	specgrid(t, dir, "spectrum", list, "--plot=a.svg", "--plot=a.pdf").expect(t, 0)
	if !strings.Contains(readFile(t, dir, "a.svg"), "-z/é") || !strings.HasPrefix(readFile(t, dir, "a.pdf"), "%PDF") {
		t.Error("the figure lacks the name, or one of its formats")
	}

	run := exec.Command(binary, "run", "-", "--out=out")
	run.Dir, run.Stdin = dir, strings.NewReader("{kind: statistics, statistics: edges, networks: a.specgrid-list.json}")
	startCommand(t, run).wait(t).expect(t, 0)
	if values := readFile(t, dir, "out", "values.csv"); !strings.Contains(values, `"'-z/é"`) {
		t.Errorf("the study lacks the name:\n%s", values)
	}
	prints(`"value","spectrum","run"],"types":["text","integer","text",`, "tables", "out")

	writeFile(t, dir, "a.specgrid-list.json", `[{"path": "0.txt", "name": "a"}, {"path": "0.txt", "name": "a"}]`)
	specgrid(t, dir, "spectrum", list).expect(t, 2, `two networks have the name "a"`)
}

func TestAListNamesTheRowsAndColumnsOfAMatrix(t *testing.T) {
	dir := t.TempDir()
	// In this order of rows it is a path of three vertices, and with the first two swapped it has two loops.
	writeFile(t, dir, "0.mtx", "%%MatrixMarket matrix coordinate real general\n3 3 4\n1 2 1\n2 1 1\n2 3 1\n3 2 1\n")
	spectrum := func(names string, code int, phrases ...string) string {
		t.Helper()
		list := writeFile(t, dir, "a.specgrid-list.json", `[{"path": "0.mtx", "name": "a", `+names+`}]`)
		return specgrid(t, dir, "spectrum", list, "--json").expect(t, code, phrases...).stdout
	}
	for names, swapped := range map[string]bool{
		`"rows": ["1", "b c", "d"], "columns": ["X1", "b.c", "d"]`: false,
		`"rows": ["b c", "1", "d"], "columns": ["X1", "b.c", "d"]`: true,
		`"rows": ["a", "A", "d"], "columns": ["A", "a", "d"]`:      true,
		`"rows": ["0", "1", "2"], "columns": ["1", "0", "2"]`:      true,
		`"rows": ["0", "1", "2"], "columns": ["c", "b", "a"]`:      false,
		`"rows": [], "columns": ["c", "b", "a"]`:                   false,
	} {
		if printed := spectrum(names, 0); strings.Contains(printed, "2 loops dropped") != swapped {
			t.Errorf("%s gave %s", names, printed)
		}
	}
	spectrum(`"rows": ["a", "b", "c"], "columns": ["a", "b", "d"]`, 2, `no column is left for the row "c"`)
	spectrum(`"rows": ["1", "2", "3"], "columns": ["2", "3", "4"]`, 2, `no column is left for the row "1"`)
	spectrum(`"rows": ["a", "b", "Total"]`, 2, "could be a summary")
	spectrum(`"rows": ["a", "b"]`, 2, "2 and 0 names")
	spectrum(`"columns": ["from", "to", "weight"]`, 2, "list of edges")
}

func TestAColumnWithoutValuesStaysInItsFrame(t *testing.T) {
	frames, err := report.Frames([]byte(`{"file":"a","clustering":null}` + "\n"))
	mustDo(t, err)
	if printed, _ := json.Marshal(frames); !strings.Contains(string(printed), `{"name":"clustering","type":"number","values":[null]}`) {
		t.Errorf("the frames are %s", printed)
	}
}

func TestEveryReleasedTableIsDescribedWithoutItsStore(t *testing.T) {
	archives, _ := filepath.Glob(filepath.Join(filepath.Dir(format1), "format[12]", "*.tables.zip"))
	if len(archives) == 0 {
		t.Fatal("no released tables")
	}
	for _, path := range archives {
		dir := t.TempDir()
		archive, err := zip.OpenReader(path)
		mustDo(t, err)
		mustDo(t, errors.Join(os.CopyFS(dir, archive), archive.Close()))
		var described []report.Description
		mustDo(t, json.Unmarshal([]byte(specgrid(t, dir, "tables", ".").expect(t, 0).stdout), &described))
		files, _ := filepath.Glob(filepath.Join(dir, "*.csv"))
		for _, file := range files {
			rows := parseCSV(t, readFile(t, file))
			found := slices.ContainsFunc(described, func(d report.Description) bool {
				return d.Name+".csv" == filepath.Base(file) && (d.Square || slices.Equal(d.Columns, rows[0]) && len(d.Types) == len(rows[0]))
			})
			if found != (len(rows) > 1) {
				t.Errorf("%s: %s has %d lines, and the description is %v", path, filepath.Base(file), len(rows), described)
			}
		}
	}
}
