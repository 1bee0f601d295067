//go:build unix

package external

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(script string) Definition {
	return Definition{Name: "mine", Command: []string{"./mine.sh"}, Files: map[string][]byte{"mine.sh": []byte("#!/bin/sh\n" + script)}}
}

func TestChildrenEndWithTheCommand(t *testing.T) {
	for ending, want := range map[string]string{"wait": "no graph in time", "exit 1": "exit status 1"} {
		// The child holds a named pipe open for as long as it lives.
		pipe := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		gone := make(chan error, 1)
		go func() {
			_, err := os.ReadFile(pipe)
			gone <- err
		}()
		d := shell("read request; exec 3>'" + pipe + "'; sleep 60 & " + ending)
		if ending == "wait" {
			d.Timeout = time.Second
		}
		if _, err := ask(t.Context(), open(t, d), 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", ending, err)
		}
		select {
		case err := <-gone:
			if err != nil {
				t.Error(err)
			}
		case <-time.After(20 * time.Second):
			t.Errorf("%s: the child lives on", ending)
		}
	}
}

func TestAWrapperWithoutItsInterpreterCannotStart(t *testing.T) {
	_, err := ask(t.Context(), open(t, shell("exec specgrid-has-no-such-interpreter")), 0)
	if !errors.Is(err, ErrCannotStart) || !strings.Contains(err.Error(), "specgrid-has-no-such-interpreter") {
		t.Errorf("got %v", err)
	}
}

func TestASignalFromOutsideIsNotTheModelsFault(t *testing.T) {
	r := open(t, scripted(t, counting))
	wantCount(t, r, 1)
	if err := r.process.cmd.Process.Signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	<-r.process.exited
	wantCount(t, r, 1)

	if _, err := ask(t.Context(), open(t, shell("kill -TERM $$")), 0); err == nil || !strings.Contains(err.Error(), "signal: terminated") {
		t.Errorf("a command that is always killed gave %v", err)
	}
}

func TestOnlyACommandThatHasReadItsRequestFailsAGraph(t *testing.T) {
	for script, cannotStart := range map[string]bool{"": true, "read request; ": false} {
		_, err := ask(t.Context(), open(t, shell(script+"echo no such package >&2; exit 1")), 0)
		if err == nil || errors.Is(err, ErrCannotStart) != cannotStart || !strings.Contains(err.Error(), "no such package") {
			t.Errorf("%q: got %v", script, err)
		}
	}
}

func TestACommandThatEndsAfterEachAnswerFailsNoGraph(t *testing.T) {
	r := open(t, shell(`read size seed rest; printf 'graph %s\n0 1\nend\n' "${seed#seed=}"`))
	for range 4 {
		wantCount(t, r, 1)
	}
}

func TestAStartThatOutlastsTheTimeoutFailsNoGraph(t *testing.T) {
	d := shell("sleep 60")
	d.Timeout = 50 * time.Millisecond
	if _, err := ask(t.Context(), open(t, d), 0); !errors.Is(err, ErrCannotStart) || !strings.Contains(err.Error(), "raise timeout") {
		t.Errorf("got %v", err)
	}
}
