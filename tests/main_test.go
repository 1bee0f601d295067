// Package tests drives the real binary with libraries that the program itself does not need: a browser's and a
// JSON Schema validator. It is a module of its own to keep them out of the program's go.mod.
package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// patience bounds every wait. It only keeps a broken build from hanging.
const patience = 5 * time.Minute

var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "specgrid-tests")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	binary = filepath.Join(dir, "specgrid.exe") // Windows needs the ending, and no other system minds it.
	code := 1
	if out, err := exec.Command("go", "build", "-C", "..", "-o", binary, "./cmd/specgrid").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building specgrid: %v\n%s", err, out)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// specgrid runs the binary in dir, which must succeed, and returns its standard output.
func specgrid(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Stderr = dir, t.Output()
	output, err := cmd.Output()
	must(t, err)
	return string(output)
}

// start starts the binary in dir, with its standard error in a file named after its command, like run.log.
func start(t *testing.T, dir string, environment []string, args ...string) *exec.Cmd {
	t.Helper()
	log, err := os.Create(filepath.Join(dir, args[0]+".log"))
	must(t, err)
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Stderr, cmd.Env = dir, log, append(os.Environ(), environment...)
	must(t, cmd.Start())
	must(t, log.Close())
	t.Cleanup(func() {
		kill(cmd)
		t.Log(readFile(t, log.Name()))
	})
	return cmd
}

func kill(cmd *exec.Cmd) { _, _ = cmd.Process.Kill(), cmd.Wait() }

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// writeFile writes a file in dir and returns its path.
func writeFile(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}
