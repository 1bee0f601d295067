//go:build unix

package e2e

import (
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestASlowReportLeavesTheNewerOneOfAFinishedRun(t *testing.T) {
	dir := t.TempDir()
	run := startStudy(t, dir, "out", endlessStudy)
	eventually(t, "there are replicates", func() bool { return statusOf(t, dir, "out").Done > 2000 })
	run.kill()

	leftovers, _ := filepath.Glob(filepath.Join(dir, "out", ".specgrid-*"))
	drafting := func() bool {
		drafts, _ := filepath.Glob(filepath.Join(dir, "out", ".specgrid-*"))
		return len(drafts) > len(leftovers)
	}
	var slow *process
	eventually(t, "a report is stopped while it writes", func() bool {
		for slow = start(t, dir, "report", "out"); slow.running() && !drafting(); {
		}
		if slow.signal(syscall.SIGSTOP); drafting() {
			return true
		}
		slow.signal(syscall.SIGCONT)
		slow.wait(t)
		return false
	})
	runStudy(t, dir, "out", selectionStudy).expect(t, 0)
	slow.signal(syscall.SIGCONT)
	slow.wait(t).expect(t, 0)
	sameTables(t, cleanRun(t, selectionStudy), filepath.Join(dir, "out"))
	if strings.Contains(readFile(t, dir, "out", "report.html"), "Partial run") {
		t.Error("the older page replaced the finished run's")
	}
}
