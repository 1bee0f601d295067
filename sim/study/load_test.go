package study_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"specgrid/sim/model"
	"specgrid/sim/model/external"
	"specgrid/sim/study"
)

const commandStudy = estimationHead + `models:
  - name: mine
    command: [python3, -u, ./mine.py]
    files: [lib/help.py]
    parameters: [p, {name: K, min: 1, max: 9, integer: true, default: 2}]
generate: {model: mine, p: 0.5, fit: {K: {from: 1, to: 3}}}
`

// folder writes files, each holding its own name, and a study beside them. It returns the study's path.
func folder(t *testing.T, source string, names ...string) string {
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
	write("study.yaml", source)
	return filepath.Join(dir, "study.yaml")
}

func TestLoadReadsTheFilesOfCommands(t *testing.T) {
	s, err := study.Load(folder(t, commandStudy, "mine.py", "lib/help.py", "unrelated.py"))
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

	_, err = study.Load(folder(t, commandStudy, "mine.py"))
	wantError(t, err, 7, "help.py")
	_, err = study.Load(folder(t, strings.Replace(commandStudy, "./mine", "../mine", 1), "../mine.py", "lib/help.py"))
	wantError(t, err, 6, "cannot travel")
}
