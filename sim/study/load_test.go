package study

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"specgrid/sim/design"
	"specgrid/sim/kind/networks"
	"specgrid/sim/model"
	"specgrid/sim/model/external"
	"specgrid/sim/network"
)

const commandStudy = estimationHead + `models:
  - name: mine
    command: [python3, -u, ./mine.py]
    files: [lib/help.py]
    parameters: [p, {name: K, min: 1, max: 9, integer: true, default: 2}]
generate: {model: mine, p: 0.5, fit: {K: {from: 1, to: 3}}}
`

// folder writes files, each holding its own name, and a study beside them. It returns the study's path.
func folder(t *testing.T, study string, names ...string) string {
	dir := filepath.Join(t.TempDir(), "my [own] data")
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range names {
		write(name, name)
	}
	write("study.yaml", study)
	return filepath.Join(dir, "study.yaml")
}

func TestLoadReadsTheFilesOfCommands(t *testing.T) {
	s, err := Load(folder(t, commandStudy, "mine.py", "lib/help.py", "unrelated.py"))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, s.Commands, []external.Definition{{
		Name: "mine", Command: []string{"python3", "-u", "./mine.py"}, Timeout: time.Minute,
		Files: map[string][]byte{"mine.py": []byte("mine.py"), "lib/help.py": []byte("lib/help.py")},
		Parameters: []model.Parameter{
			{Name: "p", Min: -math.MaxFloat64, Max: math.MaxFloat64},
			{Name: "K", Min: 1, Max: 9, Integer: true, Default: model.Value{2}},
		},
	}})
	equal(t, labels(s), []string{"mine n=50 p=0.5 K=2"})

	_, err = Load(folder(t, commandStudy, "mine.py"))
	wantError(t, err, 7, "help.py")
	_, err = Load(folder(t, strings.Replace(commandStudy, "./mine", "../mine", 1), "../mine.py", "lib/help.py"))
	wantError(t, err, 6, "cannot travel")
}

func TestLoadFindsNetworks(t *testing.T) {
	const text = "kind: networks\ndrop_isolated: yes\ncandidates: [BA, er]\nnetworks:\n  - z[1].txt\n  - data/\n  - '*.gml'\n  - ./a.gml\n"
	path := folder(t, text, "z[1].txt", "data/b.csv", "data/.DS_Store", "data/README.txt", "data/old/c.csv", "a.gml", "other.txt")
	s, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	want := &design.Files{Options: network.Options{DropIsolated: true}}
	for _, name := range []string{"a.gml", "data/b.csv", "z[1].txt"} {
		want.Sources = append(want.Sources, network.Source{Path: filepath.Join(filepath.Dir(path), name), Name: name})
	}
	equal(t, s.Files, want)
	equal(t, s.Options.(*networks.Options).Models, []string{"ba", "er"})

	mustParse(t, text)
	_, err = Load(folder(t, text, "z[1].txt"))
	wantError(t, err, 6, "data")
	_, err = Load(folder(t, "kind: networks\nnetworks: ."))
	wantError(t, err, 2, "no file")
}
