// Package e2e tests the real binary as its users run it.
package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds every wait. It only keeps a broken build from hanging, so it is far above what any step takes.
const patience = 5 * time.Minute

// binary is the path of specgrid, built once for all tests.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "specgrid-e2e")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	binary = filepath.Join(dir, "specgrid")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	code := 1
	if out, err := exec.Command("go", "build", "-o", binary, "..").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building specgrid: %v\n%s", err, out)
	} else {
		code = m.Run()
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// outcome is how a process ended. Its code is -1 after a signal.
type outcome struct {
	stdout, stderr string
	code           int
}

// expect fails the test unless the process exited with the code and its standard error holds every phrase.
func (o outcome) expect(t testing.TB, code int, phrases ...string) outcome {
	t.Helper()
	if o.code != code {
		t.Fatalf("exit code %d, want %d\nstdout:\n%s\nstderr:\n%s", o.code, code, o.stdout, o.stderr)
	}
	for _, phrase := range phrases {
		if !strings.Contains(o.stderr, phrase) {
			t.Fatalf("standard error lacks %q:\n%s", phrase, o.stderr)
		}
	}
	return o
}

// output can be read while a process writes it.
type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}

// process is a running command. It is killed when its test ends.
type process struct {
	cmd            *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

// specgrid runs the binary in dir to its end.
func specgrid(t testing.TB, dir string, args ...string) outcome {
	t.Helper()
	return start(t, dir, args...).wait(t)
}

// start starts the binary in dir.
func start(t testing.TB, dir string, args ...string) *process {
	t.Helper()
	cmd := exec.Command(binary, args...)
	cmd.Dir = dir
	return startCommand(t, cmd)
}

// startCommand is start for a command with its own input, environment or wrapper.
func startCommand(t testing.TB, cmd *exec.Cmd) *process {
	t.Helper()
	p := &process{cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = cmd.Wait() // wait reports the exit code.
		close(p.exited)
	}()
	t.Cleanup(p.kill)
	return p
}

func (p *process) wait(t testing.TB) outcome {
	t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		t.Fatalf("%v is still running:\n%s", p.cmd.Args, p.stderr.String())
	}
	return outcome{p.stdout.String(), p.stderr.String(), p.cmd.ProcessState.ExitCode()}
}

func (p *process) running() bool {
	select {
	case <-p.exited:
		return false
	default:
		return true
	}
}

// signal does nothing to a process that has ended.
func (p *process) signal(s os.Signal) { _ = p.cmd.Process.Signal(s) }

func (p *process) kill() {
	p.signal(os.Kill)
	<-p.exited
}

// eventually polls until the condition holds.
func eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// writeFile writes a file in dir and returns its path.
func writeFile(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// sameTables fails the test unless two output folders hold the same CSV files, byte for byte.
func sameTables(t testing.TB, wantDir, gotDir string) {
	t.Helper()
	compareTables(t, wantDir, gotDir, func(want, got string) bool { return want == got })
}

func compareTables(t testing.TB, wantDir, gotDir string, same func(want, got string) bool) {
	t.Helper()
	want, _ := filepath.Glob(filepath.Join(wantDir, "*.csv"))
	got, _ := filepath.Glob(filepath.Join(gotDir, "*.csv"))
	if len(want) == 0 || len(want) != len(got) {
		t.Fatalf("CSV files %v, want %v", got, want)
	}
	for _, path := range want {
		if name := filepath.Base(path); !same(readFile(t, path), readFile(t, gotDir, name)) {
			t.Errorf("%s differs between %s and %s", name, wantDir, gotDir)
		}
	}
}
