package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"specgrid/internal/progress"
)

const pause = 50 * time.Millisecond

type bench struct{ program, dir string }

func (b bench) command(args ...string) *exec.Cmd {
	cmd := exec.Command(b.program, args...)
	cmd.Dir = b.dir
	return cmd
}

// report prints the CPU time of a command with its worker, and the sum of their peaks of memory.
func (b bench) report(args ...string) {
	var messages bytes.Buffer
	cmd, peaks := b.command(args...), map[string]float64{}
	cmd.Stderr = &messages
	check(cmd.Start())
	stop := progress.Repeat(pause, pause, func(time.Duration) { readPeaks(strconv.Itoa(cmd.Process.Pid), peaks) })
	err := cmd.Wait()
	if stop(); err != nil {
		check(fmt.Errorf("%v: %w\n%s", args, err, &messages))
	}
	var kilobytes float64
	for _, peak := range peaks {
		kilobytes += peak
	}
	fmt.Printf("| `%s` | %.1f s | %.2f GB |\n", args[0], (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds(), kilobytes*1024/1e9)
}

// readPeaks passes over a process that has ended.
func readPeaks(pid string, peaks map[string]float64) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	var kilobytes float64
	if _, line, _ := strings.Cut(string(status), "VmHWM:"); line != "" {
		must(fmt.Sscan(line, &kilobytes))
		peaks[pid] = kilobytes
	}
	for _, list := range must(filepath.Glob("/proc/" + pid + "/task/*/children")) {
		children, _ := os.ReadFile(list)
		for _, child := range strings.Fields(string(children)) {
			readPeaks(child, peaks)
		}
	}
}

// killAndResume kills a run that has stored a third of its results, and compares the resumed one's tables with the whole run's.
func (b bench) killAndResume() {
	check(os.RemoveAll(filepath.Join(b.dir, "resumed")))
	args := []string{"run", "study.yaml", "--out", "resumed"}
	cmd := b.command(args...)
	check(cmd.Start())
	var status struct{ Done, Total int }
	for deadline := time.Now().Add(time.Hour); status.Done <= status.Total/3 && time.Now().Before(deadline); time.Sleep(pause) {
		text, _ := os.ReadFile(filepath.Join(b.dir, "resumed", "status.json"))
		_ = json.Unmarshal(text, &status) // It is not there at first.
	}
	check(cmd.Process.Kill())
	if cmd.Wait() == nil || status.Done == status.Total {
		log.Fatal("the run ended before it was killed; use more subjects")
	}
	check(b.command(args...).Run())
	tables := must(filepath.Glob(filepath.Join(b.dir, "whole", "*.csv")))
	for _, path := range tables {
		if !bytes.Equal(must(os.ReadFile(path)), must(os.ReadFile(filepath.Join(b.dir, "resumed", filepath.Base(path))))) {
			log.Fatalf("%s differs after the kill", filepath.Base(path))
		}
	}
	fmt.Printf("\nKilled after %d of %d results and resumed, the run wrote the same bytes in all %d CSV files.\n", status.Done, status.Total, len(tables))
}
