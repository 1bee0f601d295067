package e2e

import (
	"encoding/hex"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"specgrid/coordinator/store"
)

const (
	powerFailures = 500
	powerOut      = "results/new/out"
	powerStudy    = `
kind: estimation
replicates: 60
n: [20, 30]
criteria: [l1-cdf]
reference: {graphs: 20}
generate: [{model: ws, p: 0.3, fit: {p: {from: 0.1, to: 0.5, step: 0.1}}}]
`
)

var (
	resumeEvery     = flag.Int("power.every", 19, "resume after every so many of the power failures; all are checked for lost results")
	acknowledgement = regexp.MustCompile(`msg=acknowledged series=(\w+) first=(\d+) count=(\d+)`)
)

// recordHistory returns the calls of three runs on one new folder. The first two are killed where that leaves the
// most unflushed: just after the store gets its name, and just before a commit's last flush.
func recordHistory(t *testing.T, study string) (history []systemCall) {
	root, disk, file := realFolder(t), newFolder(), filepath.Join(powerOut, store.FileName)
	commits := 0
	for _, killAfter := range []func(systemCall) bool{
		func(c systemCall) bool { return slices.Contains(c.paths, file) },
		func(c systemCall) bool {
			// bbolt ends a commit by writing one of the file's first two pages.
			if c.name == "pwrite64" && c.paths[0] == file && c.number <= 4096 {
				commits++
			}
			return commits == 3
		},
		nil,
	} {
		disk.export(t, root, func(n *inode) content { return n.cached })
		calls := recordCalls(t, root, "run", study, "--out", filepath.Join(root, powerOut), "--threads", "2", "--verbose")
		if killAfter != nil {
			last := slices.IndexFunc(calls, killAfter)
			if last < 0 {
				t.Fatal("the run never came to where it was to be killed")
			}
			calls = calls[:last+1]
		}
		for _, c := range calls {
			disk.perform(t, c)
		}
		history = append(history, calls...)
	}
	if string(disk.find(file).cached.data) != readFile(t, root, file) {
		t.Fatal("the recorded calls do not add up to the store")
	}
	return history
}

// acknowledgedIn returns the results that a call reports as acknowledged.
func acknowledgedIn(c systemCall) (runs []store.Record) {
	for _, match := range acknowledgement.FindAllStringSubmatch(string(c.data), -1) {
		series, _ := hex.DecodeString(match[1])
		first, _ := strconv.Atoi(match[2])
		count, _ := strconv.Atoi(match[3])
		runs = append(runs, store.Record{Series: store.Key(series), First: first, Count: count})
	}
	return runs
}

// checkKept returns an error unless the folder's store is undamaged and holds the results. Without any, it may be absent.
func checkKept(dir string, acknowledged []store.Record) error {
	r, err := store.OpenReader(dir)
	if errors.Is(err, fs.ErrNotExist) && len(acknowledged) == 0 {
		return nil
	} else if err != nil {
		return err
	}
	defer func() { _ = r.Close() }()
	if r.Damaged() > 0 {
		return errors.New("the store is damaged")
	}
	for _, run := range acknowledged {
		for i := run.First; i < run.First+run.Count; i++ {
			if !slices.ContainsFunc(r.Spans(run.Series), func(s store.Span) bool { return s.First <= i && i < s.First+s.Count }) {
				return fmt.Errorf("result %d of series %x was acknowledged, and is lost", i, run.Series[:4])
			}
		}
	}
	return nil
}

func TestPowerFailures(t *testing.T) {
	dir := t.TempDir()
	study, want, root := writeFile(t, dir, "study.yaml", powerStudy), filepath.Join(dir, "want"), filepath.Join(dir, "root")
	history := recordHistory(t, study)
	specgrid(t, dir, "run", study, "--out", want).expect(t, 0)

	created := slices.IndexFunc(history, func(c systemCall) bool { return len(acknowledgedIn(c)) > 0 })
	if created < 0 {
		t.Fatal("no acknowledgement was recorded")
	}
	var acknowledged []store.Record
	disk, done, resumed, out := newFolder(), 0, 0, filepath.Join(root, powerOut)
	for failure := range powerFailures {
		// Half of the failures are spread over the store's creation, and half over the rest.
		const half = powerFailures / 2
		for ; done < min(failure+1, half)*created/half+max(failure+1-half, 0)*(len(history)-created)/half; done++ {
			disk.perform(t, history[done])
			acknowledged = append(acknowledged, acknowledgedIn(history[done])...)
		}
		random := rand.New(rand.NewPCG(10, uint64(failure)))
		disk.export(t, root, func(n *inode) content {
			// A journalling file system often keeps the names while it loses the data.
			if failure%2 == 1 && n.cached.entries != nil {
				return n.cached
			}
			return n.afterFailure(random)
		})
		if err := checkKept(out, acknowledged); err != nil {
			t.Fatalf("failure %d, after call %d of %d: %v", failure, done, len(history), err)
		}
		if failure%*resumeEvery == 0 {
			specgrid(t, dir, "run", study, "--out", out, "--threads", "1").expect(t, 0)
			sameTables(t, want, out)
			resumed++
		}
	}
	t.Logf("%d power failures over %d calls; %d resumed", powerFailures, len(history), resumed)
}
