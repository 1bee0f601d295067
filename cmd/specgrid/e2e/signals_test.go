//go:build unix

package e2e

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// siteScripts stand in for Slurm and for a model. Each says in $SITE that it has begun, and some then wait for a file.
var siteScripts = map[string]string{
	"sbatch":   `touch "$SITE/sbatch.begun"; until [ -e "$SITE/sbatch.go" ]; do sleep 0.02; done; touch "$SITE/queued"; echo 1`,
	"squeue":   `[ ! -e "$SITE/queued" ] || echo '1|PENDING|Priority'`,
	"scancel":  `touch "$SITE/scancel.begun"; until [ -e "$SITE/scancel.go" ]; do sleep 0.02; done; mv "$SITE/queued" "$SITE/cancelled"`,
	"model.sh": `echo $$ > "$SITE/pid"; touch "$SITE/model.begun"; while [ -d "$SITE" ]; do sleep 0.1; done`,
}

// site is a folder with those scripts, and a run that computes both there and on its Slurm.
type site struct {
	*testing.T
	dir string
	run *process
}

// startSite returns once the run is in the middle of an sbatch and of a graph. The shell line runs "$@".
func startSite(t *testing.T, line string) site {
	s := site{T: t, dir: t.TempDir()}
	for name, body := range siteScripts {
		// A script that outlives a failed test ends with its folder.
		body = strings.ReplaceAll(body, "do sleep 0.02", `do [ -d "$SITE" ] || exit; sleep 0.02`)
		if err := os.Chmod(writeFile(t, s.dir, name, "#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	writeFile(t, s.dir, "study.yaml", `
kind: density
replicates: 5
n: 10
models: [{name: mine, command: [sh, model.sh], parameters: [p], timeout: 1h}]
generate: [{model: mine, p: 0.5}]
`)
	cmd := exec.Command("sh", "-c", line, "sh", binary, "run", "study.yaml", "--out", "out", "--allow-commands",
		"--threads", "1", "--slurm-jobs", "1", "--listen", "127.0.0.1:0")
	cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{Setpgid: true}
	cmd.Env = append(os.Environ(), "SITE="+s.dir, "TMPDIR="+s.dir, "PATH="+s.dir+":"+os.Getenv("PATH"))
	s.run = startCommand(t, cmd)
	s.await("sbatch.begun")
	s.await("model.begun")
	return s
}

func (s site) has(pattern string) bool {
	found, _ := filepath.Glob(filepath.Join(s.dir, pattern))
	return len(found) > 0
}

func (s site) await(name string) {
	s.Helper()
	eventually(s, name+" exists", func() bool { return s.has(name) || !s.run.running() })
	if !s.has(name) {
		s.Fatalf("the run ended before %s existed:\n%s", name, s.run.stderr.String())
	}
}

// signal reaches the run's whole process group, as one from a terminal or from `timeout` does.
func (s site) signal(signal syscall.Signal) { _ = syscall.Kill(-s.run.cmd.Process.Pid, signal) }

// expectCleanEnd lets Slurm's commands finish, with the given signals in the middle of scancel.
func (s site) expectCleanEnd(signals ...syscall.Signal) {
	s.Helper()
	writeFile(s, s.dir, "sbatch.go", "")
	s.await("scancel.begun")
	for _, signal := range signals {
		s.signal(signal)
	}
	writeFile(s, s.dir, "scancel.go", "")
	s.run.wait(s).expect(s, 130)
	pid, _ := strconv.Atoi(strings.TrimSpace(readFile(s, s.dir, "pid")))
	if cancelled, folder, model := s.has("cancelled"), s.has("specgrid-model-*"), syscall.Kill(pid, 0) == nil; !cancelled || folder || model {
		s.Errorf("the job was queued and cancelled: %v; the model's folder is left: %v; its process is left: %v", cancelled, folder, model)
	}
}

func TestSignalsLeaveNoJobOrModelBehind(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		t.Run(signal.String(), func(t *testing.T) {
			if signal == syscall.SIGHUP && exec.Command("sh", "-c", "kill -HUP $$").Run() == nil {
				t.Skip("the tests run under nohup")
			}
			s := startSite(t, `exec "$@"`)
			s.signal(signal)
			s.expectCleanEnd(syscall.SIGTERM, syscall.SIGHUP)
		})
	}
}

func TestASignalThatAlsoEndsTheLogsReader(t *testing.T) {
	s := startSite(t, `mkfifo log; cat log >&2 & exec "$@" --verbose 2>log`)
	s.signal(syscall.SIGTERM)
	s.expectCleanEnd()
}

func TestNohupIsHonoured(t *testing.T) {
	s := startSite(t, `exec nohup "$@"`)
	s.signal(syscall.SIGHUP)
	writeFile(t, s.dir, "sbatch.go", "")
	eventually(t, "the run goes on", func() bool {
		if s.has("scancel.begun") || !s.run.running() {
			t.Fatal("SIGHUP ended the run")
		}
		return strings.Contains(s.run.stderr.String(), "submitted=0")
	})
	s.signal(syscall.SIGTERM)
	s.expectCleanEnd()
}

func TestAnotherCtrlCEndsTheRunAtOnce(t *testing.T) {
	s := startSite(t, `exec "$@"`)
	s.signal(syscall.SIGINT)
	eventually(t, "the run ends although sbatch hangs", func() bool {
		time.Sleep(100 * time.Millisecond)
		s.run.signal(os.Interrupt)
		return !s.run.running()
	})
}

func TestWorkersReachAnAddressWithAZone(t *testing.T) {
	loopback, err := net.InterfaceByIndex(1)
	if err != nil {
		t.Skip(err)
	}
	address := "[::1%" + loopback.Name + "]:0"
	probe, err := net.Listen("tcp", address)
	if err != nil {
		t.Skip(err)
	}
	_ = probe.Close()
	dir := t.TempDir()
	run := start(t, dir, "run", writeFile(t, dir, "study.yaml", replayStudy), "--out", "out", "--threads", "0", "--listen", address)
	eventually(t, "the run listens", func() bool { return strings.Contains(run.stderr.String(), "listening") || !run.running() })
	specgrid(t, dir, "worker", "out/join.json", "--give-up", "30s").expect(t, 0)
	run.wait(t).expect(t, 0, "::1%")
}

func TestARunWithSlurmJobsOnlyCoordinates(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, body := range map[string]string{"sbatch": "touch submitted; echo 1", "squeue": "[ ! -e submitted ] || echo '1|PENDING|Priority'", "scancel": ""} {
		mustDo(t, os.Chmod(writeFile(t, dir, name, "#!/bin/sh\ncd '"+dir+"'\n"+body+"\n"), 0o755))
	}
	cmd := exec.Command(binary, "run", writeFile(t, dir, "study.yaml", briefStudy), "--out", "out", "--slurm-jobs", "1", "--listen", "127.0.0.1:0")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "PATH="+dir+":"+os.Getenv("PATH"))
	run := startCommand(t, cmd)
	eventually(t, "the run has waited for a while", func() bool { return strings.Count(run.stderr.String(), "done=") >= 2 || !run.running() })
	if s := statusOf(t, dir, "out"); s.Done != 0 || len(s.Workers) != 0 || readFile(t, dir, "submitted") != "" {
		t.Errorf("%+v\n%s", s, run.stderr.String())
	}
}
