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
	prints := func(phrase string, args ...string) {
		t.Helper()
		if printed := specgrid(t, dir, args...).expect(t, 0).stdout; !strings.Contains(printed, phrase) {
			t.Errorf("%s printed no %q:\n%s", args[0], phrase, printed)
		}
	}
	prints(`"file":"-z/é"`, "distance", list, "--json")
	prints(`"reference":"0.txt"`, "distance", list, "--json")
	prints("]}\n\n", "fit", list, "--models=er", "--json", "--summary")
	prints(`"interface":1`, "interface")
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
}
