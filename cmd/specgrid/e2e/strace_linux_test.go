package e2e

import (
	"encoding/hex"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// traced runs the binary in dir under strace, and returns the trace too: a line for each call, in the order of
// their ends. It skips the test where strace cannot run.
func traced(t *testing.T, dir string, options []string, args ...string) (outcome, string) {
	t.Helper()
	if out, err := exec.Command("strace", "--seccomp-bpf", "-f", "-e", "trace=fsync", "true").CombinedOutput(); err != nil {
		t.Skipf("strace: %v %s", err, out)
	}
	trace := filepath.Join(t.TempDir(), "trace")
	cmd := exec.Command("strace", slices.Concat([]string{"--seccomp-bpf", "-fqqy", "-e", "signal=none", "-o", trace}, options, []string{binary}, args)...)
	cmd.Dir = dir
	o := startCommand(t, cmd).wait(t)
	var calls strings.Builder
	begun := map[string]string{}
	for line := range strings.Lines(readFile(t, trace)) {
		thread, call, _ := strings.Cut(line, " ")
		if _, rest, resumed := strings.Cut(call, " resumed>"); resumed {
			call = begun[thread] + rest
		}
		if first, unfinished := strings.CutSuffix(call, " <unfinished ...>\n"); unfinished {
			begun[thread] = first
		} else {
			calls.WriteString(strings.TrimLeft(call, " "))
		}
	}
	return o, calls.String()
}

// systemCall is a call that succeeded.
type systemCall struct {
	name, arguments string
	// paths holds the files that it names under the recorded folder, relative to that.
	paths []string
	data  []byte
	// number is its last argument: an offset or a size.
	number int
}

var (
	traceLine = regexp.MustCompile(`^(\w+)\((.*)\) += \d`)
	// traceText matches a string, or the path that follows a descriptor.
	traceText = regexp.MustCompile(`(?:"|\d<)([\\x0-9a-f]*)[">]`)
)

// recordCalls runs the binary and returns its calls that write or flush.
func recordCalls(t *testing.T, root string, args ...string) (calls []systemCall) {
	t.Helper()
	// A slow flush lets a premature acknowledgement show.
	o, trace := traced(t, "", []string{"-xx", "-s", "16777216", "-e", "inject=fdatasync:delay_enter=5000",
		"-e", "trace=mkdirat,openat,write,pwrite64,ftruncate,fsync,fdatasync,unlinkat,/^renameat"}, args...)
	o.expect(t, 0)
	for line := range strings.Lines(trace) {
		fields := traceLine.FindStringSubmatch(line)
		if fields == nil {
			continue
		}
		c := systemCall{name: fields[1], arguments: fields[2]}
		c.number, _ = strconv.Atoi(c.arguments[strings.LastIndexByte(c.arguments, ' ')+1:])
		for i, match := range traceText.FindAllStringSubmatch(c.arguments, -1) {
			text, err := hex.DecodeString(strings.ReplaceAll(match[1], `\x`, ""))
			if err != nil {
				t.Fatal(err, line)
			}
			if i > 0 && strings.Contains(c.name, "write") {
				c.data = text
			} else if path, err := filepath.Rel(root, string(text)); err == nil && filepath.IsLocal(path) {
				c.paths = append(c.paths, path)
			}
		}
		if len(c.paths) > 0 && !strings.Contains(c.arguments, "O_RDONLY") || acknowledgement.Match(c.data) {
			calls = append(calls, c)
		}
	}
	return calls
}

// realFolder is a temporary folder under the name that strace gives it.
func realFolder(t *testing.T) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
