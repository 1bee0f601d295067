package e2e

import (
	"os/exec"
	"strings"
	"testing"
)

// These test what the packages in bindings rely on, for machines that have neither language.

func TestAListNamesItsFiles(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "0.txt", "1 2\n2 3\n3 4\n4 1\n")
	list := writeFile(t, dir, "a.specgrid-list.json", `[{"path": "0.txt", "name": "-z/é"}, {"path": "0.txt"}]`)
	specgrid(t, dir, "distance", list, "--json").expect(t, 0, `"file":"-z/é"`, `"reference":"0.txt"`)
	specgrid(t, dir, "fit", list, "--models=er", "--json", "--summary").expect(t, 0, "]}\n\n", "er *")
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

	writeFile(t, dir, "a.specgrid-list.json", `[{"path": "0.txt", "name": "a"}, {"path": "0.txt", "name": "a"}]`)
	specgrid(t, dir, "spectrum", list).expect(t, 2, `two networks have the name "a"`)
	specgrid(t, dir, "interface").expect(t, 0, `"interface":1`)
}
