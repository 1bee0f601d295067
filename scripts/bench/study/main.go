// Command study times the real binary on whole studies and fits, and prints Markdown.
// Run it from the root of the repository, after `make build`.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"specgrid/configs"
	"specgrid/scripts/bench/peer"
	"specgrid/sim"
	_ "specgrid/sim/kind"
	"specgrid/sim/model"
	"specgrid/sim/study"
	"specgrid/sim/study/number"
	"specgrid/spectral/graph"
)

func main() {
	sizes := flag.String("n", "50,100,500", "sizes at which section 6.4 is timed")
	turns := flag.Int("turns", 1, "runs at each size, of which the one with the median ratio is shown")
	flag.Parse()
	dir := must(os.MkdirTemp("", "specgrid-bench"))
	lapack := must(peer.Start(""))
	fmt.Println("| Section 6.4 at n | Spectra | specgrid, whole, one thread | LAPACK, eigenvalues alone | Ratio |\n|---|---|---|---|---|")
	for size := range strings.SplitSeq(*sizes, ",") {
		path := selectionAt(dir, size)
		plan := must(sim.NewPlan(must(study.Load(path))))
		// The peer is timed before and after, so that a drift in the machine's speed reaches both sides.
		before, spectra := peerSeconds(lapack, plan, 0)
		var timings []timing
		for turn := range *turns {
			ours := runStudy(path, 1)
			after, _ := peerSeconds(lapack, plan, turn+1)
			timings, before = append(timings, timing{ours, (before + after) / 2}), after
		}
		slices.SortFunc(timings, func(a, b timing) int { return cmp.Compare(a.peer/a.ours, b.peer/b.ours) })
		t := timings[len(timings)/2]
		fmt.Printf("| %s | %d | %.1f s | %.1f s | %.2f |\n", size, spectra, t.ours, t.peer, t.peer/t.ours)
	}

	var speedups []float64
	for range 3 {
		path := selectionAt(dir, "100")
		speedups = append(speedups, runStudy(path, 1)/runStudy(path, 2))
	}
	slices.Sort(speedups)
	fmt.Printf("\nTwo threads against one, section 6.4 at n = 100: %.2f (median of %.2f).\n", speedups[1], speedups)

	path := filepath.Join(dir, "er.mtx")
	check(os.WriteFile(path, must(exec.Command(binary, "sample", "er", "p=0.1", "--n", "100").Output()), 0o600))
	fmt.Printf("A default fit of 100 vertices on one thread: %.2f s.\n", seconds("fit", path, "--threads", "1"))
	check(lapack.Close())
	check(os.RemoveAll(dir))
}

type timing struct{ ours, peer float64 }

const binary = "bin/specgrid"

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// selectionAt writes section 6.4 at one of its sizes, and returns the path.
func selectionAt(dir, size string) string {
	example, _ := configs.Lookup("paper-6.4")
	source := regexp.MustCompile(`(?m)^n: .*$`).ReplaceAllString(example.Source, "n: "+size)
	path := filepath.Join(dir, size+".yaml")
	check(os.WriteFile(path, []byte(source), 0o600))
	return path
}

func runStudy(path string, threads int) float64 {
	defer func() { check(os.RemoveAll(path + ".out")) }()
	return seconds("run", path, "--out", path+".out", "--threads", strconv.Itoa(threads))
}

// seconds returns the wall time of one command, from start to exit.
func seconds(args ...string) float64 {
	start := time.Now()
	if out, err := exec.Command(binary, args...).CombinedOutput(); err != nil {
		log.Fatalf("%v: %v\n%s", args, err, out)
	}
	return time.Since(start).Seconds()
}

// peerSeconds estimates LAPACK's time for all of a plan's spectra from about one in a hundred of its graphs:
// those of every cell, and of the even or the odd reference points.
func peerSeconds(lapack *peer.Peer, plan *sim.Plan, parity int) (seconds float64, spectra int) {
	var graphs []*graph.Graph
	for i, s := range plan.Series {
		spectra += s.Limit()
		m, _ := model.Lookup(s.Model)
		values := must(m.Parse(strings.Fields(s.Parameters), func(text string) (float64, error) { return number.Parse(text, s.N) }))
		role, count := model.Observed, s.Limit()/100
		if s.Reference {
			role, count = model.Reference, (i+parity)%2
		}
		for index := range count {
			var stream model.Stream
			stream.Reset(model.NewFamily(plan.Study.Seed, role, m, values, s.N), index)
			graphs = append(graphs, new(graph.Graph))
			check(must(m.New(s.N, values)).Sample(&stream, graphs[len(graphs)-1]))
		}
	}
	return must(lapack.Seconds(graphs)) * float64(spectra) / float64(len(graphs)), spectra
}
