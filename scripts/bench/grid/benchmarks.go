package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"time"

	"specgrid/coordinator"
)

// selection has results as wide as those of the paper's section 6.4. Its replicates are counted for each of five cells.
const selection = `name: bench
kind: selection
seed: 1
replicates: %d
n: %d
criteria: [kl, l1-density, l1-cdf]
reference: {graphs: 50}
generate: [{model: er, p: 0.1}, {model: dr, d: 4}, {model: grg, r: 0.2}, {model: ws, p: 0.3}, {model: ba, power: 1.2}]
candidates:
  - {model: er, p: {from: 0.01, to: 0.99, step: %[3]v}}
  - {model: dr, d: {from: 1, to: 19, step: 1}}
  - {model: grg, r: {from: 0.01, to: 1, step: %[3]v}}
  - {model: ws, p: {from: 0, to: 1, step: %[3]v}}
  - {model: ba, power: {from: 1, to: 4, step: %[3]v}}
`

// estimation counts its replicates for each of ten cells.
const estimation = `name: bench
kind: estimation
seed: 1
replicates: %d
n: 20
criteria: [l1-cdf]
reference: {graphs: 50}
generate:
  - model: ws
    p: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1]
    fit: {p: {from: 0, to: 1, step: 0.1}}
`

// commit counts results from the first task to the last acknowledgement, which follows the fsync.
func (b bench) commit() error {
	const workers = 1000
	fmt.Printf("Durable commits from %d simulated workers over TLS, on the same cores (target: 50,000 results/s)\n", workers)
	fmt.Printf("%14s %10s %10s %12s\n", "results a task", "results", "tasks/s", "results/s")
	for _, c := range []struct {
		replicates  int
		secondsEach float64
	}{{60_000, 1}, {160_000, 0.02}} {
		source := fmt.Sprintf(selection, c.replicates, 20, 0.25)
		crowd, err := newCrowd(source, c.secondsEach)
		if err != nil {
			return err
		}
		run, join, err := b.coordinate(source, "commit")
		if err != nil {
			return err
		}
		err = crowd.work(join, workers)
		run.kill()
		if err != nil {
			return err
		}
		// The count is taken from the store that the killed coordinator left, so duplicates are not in it.
		status, err := coordinator.ReadStatus(b.path("commit"))
		if err != nil || status.State != coordinator.Complete || crowd.acknowledged.Load() < status.Done {
			return errors.Join(err, fmt.Errorf("%d results were acknowledged, and the store says %+v", crowd.acknowledged.Load(), status))
		}
		seconds := time.Unix(0, crowd.lastAcknowledgement.Load()).Sub(crowd.firstTask).Seconds()
		results, tasks := float64(status.Done), float64(crowd.tasks.Load())
		fmt.Printf("%14.0f %10.0f %10.0f %12.0f\n", results/tasks, results, tasks/seconds, results/seconds)
		if err := os.RemoveAll(b.path("commit")); err != nil {
			return err
		}
	}
	return nil
}

// scaling times whole commands, from the start of the run to its report. Two cores seldom do twice the work of one,
// so two unrelated runs at once show what the machine allows. Each figure is the median of seven turns.
func (b bench) scaling() error {
	source := fmt.Sprintf(selection, 2000, 300, 0.2)
	var workers, threads, machine, share []float64
	for range 7 {
		var seconds []float64
		for _, run := range []func() error{
			func() error { return b.withWorkers(source, 1) }, func() error { return b.withWorkers(source, 2) },
			func() error { return b.locally(source, 1, 1) }, func() error { return b.locally(source, 1, 2) },
			func() error { return b.locally(source, 2, 1) },
		} {
			started := time.Now()
			if err := run(); err != nil {
				return err
			}
			seconds = append(seconds, time.Since(started).Seconds())
			if err := os.RemoveAll(b.path("scaling")); err != nil {
				return err
			}
		}
		workers, threads = append(workers, seconds[0]/seconds[1]), append(threads, seconds[2]/seconds[3])
		machine, share = append(machine, 2*seconds[2]/seconds[4]), append(share, seconds[4]/2/seconds[1])
	}
	fmt.Println("Two against one on a selection study at n = 300, start to report")
	for i, ratios := range [][]float64{workers, threads, machine, share} {
		slices.Sort(ratios)
		fmt.Printf("%-60s %.2f of %.2f\n", []string{
			"one-thread worker processes", "threads of `specgrid run`", "unrelated runs", "work of two workers over that of two runs (target: 0.95)",
		}[i], ratios[len(ratios)/2], ratios)
	}
	return nil
}

func (b bench) withWorkers(source string, count int) error {
	run, _, err := b.coordinate(source, "scaling")
	if err != nil {
		return err
	}
	defer run.kill()
	for range count {
		worker, err := b.start("worker", "scaling", "--threads", "1")
		if err != nil {
			return err
		}
		defer worker.kill()
	}
	return run.wait()
}

// locally runs the study several times at once, each time in a folder of its own.
func (b bench) locally(source string, runs, threads int) error {
	err := os.WriteFile(b.path("study.yaml"), []byte(source), 0o666)
	var started []*process
	for i := 0; i < runs && err == nil; i++ {
		var run *process
		if run, err = b.start("run", "study.yaml", "--out", b.path("scaling", strconv.Itoa(i)), "--threads", strconv.Itoa(threads)); err == nil {
			started = append(started, run)
		}
	}
	for _, run := range started {
		err = errors.Join(err, run.wait())
	}
	return err
}

// store grows one folder through the coordinator, and at each size resumes it with one more replicate a cell.
func (b bench) store() error {
	fmt.Println("A growing store (targets: heap under 500 MB, linear export, work within 5 s of a resume)")
	fmt.Printf("%10s %10s %10s %10s %16s %10s\n", "results", "store", "peak heap", "export", "export a million", "resume")
	for _, results := range []int{1_000_000, 10_000_000} {
		run, _, err := b.fill(results/10, func(run *process) error { return run.wait() })
		if err != nil {
			return err
		}
		export := time.Since(run.computed).Seconds()
		info, err := os.Stat(b.path("store", "store.db"))
		if err != nil {
			return err
		}
		resumed, crowd, err := b.fill(results/10+1, func(*process) error { return nil })
		if err != nil {
			return err
		}
		fmt.Printf("%10d %7d MB %7d MB %8.1f s %14.2f s %8.2f s\n", results, info.Size()/1e6, max(run.peakHeap(), resumed.peakHeap()),
			export, export*1e6/float64(results), crowd.firstTask.Sub(resumed.started).Seconds())
	}
	return os.RemoveAll(b.path("store"))
}

func (b bench) fill(replicates int, afterwards func(run *process) error) (*process, *crowd, error) {
	source := fmt.Sprintf(estimation, replicates)
	crowd, err := newCrowd(source, 0.01)
	if err != nil {
		return nil, nil, err
	}
	run, join, err := b.coordinate(source, "store")
	if err != nil {
		return nil, nil, err
	}
	defer run.kill()
	if err := crowd.work(join, 16); err != nil {
		return nil, nil, err
	}
	return run, crowd, afterwards(run)
}

var heapAtCollection = regexp.MustCompile(`->(\d+)->\d+ MB`)

// peakHeap returns the largest heap, garbage included, that any collection of an ended process saw, in MB.
func (p *process) peakHeap() (peak int) {
	for _, match := range heapAtCollection.FindAllSubmatch(p.stderr.Bytes(), -1) {
		size, _ := strconv.Atoi(string(match[1]))
		peak = max(peak, size<<20/1e6)
	}
	return peak
}
