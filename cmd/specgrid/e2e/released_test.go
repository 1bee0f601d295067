package e2e

import (
	"archive/zip"
	"compress/gzip"
	"encoding/csv"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"specgrid/spectral/vector/cpu"
)

// The stores in testdata and their tables were written by the release of each format, and must never be regenerated.
// They pin what the bytes of the format do not: the stored study, the keys of its series, and the layout of their results.
var (
	format1, _ = filepath.Abs(filepath.Join("testdata", "format1"))
	format2, _ = filepath.Abs(filepath.Join("testdata", "format2"))
)

// unpackReleased makes out a folder with a released store of format 1.
func unpackReleased(t *testing.T, name, out string) {
	t.Helper()
	unpackStore(t, format1, name, out)
}

func unpackStore(t *testing.T, format, name, out string) {
	t.Helper()
	unpacker, err := gzip.NewReader(strings.NewReader(readFile(t, format, name+".db.gz")))
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(unpacker)
	if err != nil || os.MkdirAll(out, 0o777) != nil {
		t.Fatal(err)
	}
	writeFile(t, out, "store.db", string(content))
}

func parseCSV(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// sameRow compares a row that rests on released results with a new one. The releases ran the AVX-512 kernels, and
// the others round differently.
func sameRow(a, b []string) bool {
	return slices.EqualFunc(a, b, func(a, b string) bool {
		x, err := strconv.ParseFloat(a, 64)
		return a == b || cpu.Level() != cpu.AVX512 && err == nil && nearText(b, x, 1e-11)
	})
}

// sameAsFresh compares the tables in dir/out, which began as a released folder, with those in dir/fresh.
func sameAsFresh(t *testing.T, dir string) {
	t.Helper()
	compareTables(t, filepath.Join(dir, "fresh"), filepath.Join(dir, "out"), func(want, got string) bool {
		return slices.EqualFunc(parseCSV(t, want), parseCSV(t, got), func(a, b []string) bool {
			// Every digit of a likelihood estimate seeds the resamples of its test, so other kernels draw others.
			return sameRow(a, b) || cpu.Level() != cpu.AVX512 && slices.Contains(a, "likelihood") && slices.Equal(a[:3], b[:3])
		})
	})
}

// sameReleasedColumns is sameColumns for format 1.
func sameReleasedColumns(t *testing.T, name, out string) {
	t.Helper()
	sameColumns(t, format1, name, out)
}

// sameColumns compares the tables in out with the released ones, which may have gained columns.
func sameColumns(t *testing.T, format, name, out string) {
	t.Helper()
	archive, err := zip.OpenReader(filepath.Join(format, name+".tables.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = archive.Close() }()
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		if err != nil {
			t.Fatal(err)
		}
		want, got := parseCSV(t, string(content)), parseCSV(t, readFile(t, out, file.Name))
		if !slices.EqualFunc(want, got, func(old, now []string) bool { return sameRow(old, now[:min(len(old), len(now))]) }) {
			t.Errorf("%s: %s differs from the released one", name, file.Name)
		}
	}
}

// computed returns how many graphs a run found missing at its start.
func computed(t *testing.T, o outcome) int {
	t.Helper()
	match := regexp.MustCompile(`graphs=(\d+) stored=(\d+)`).FindStringSubmatch(o.expect(t, 0).stderr)
	total, _ := strconv.Atoi(match[1])
	stored, _ := strconv.Atoi(match[2])
	return total - stored
}

func TestReleasedFoldersOpenWholeAndResume(t *testing.T) {
	t.Parallel()
	// A folder with a study is run again, which must compute nothing.
	for _, c := range []struct{ format, name, study string }{
		{format1, "density", "density.yaml"}, {format1, "estimation", "estimation.yaml"}, {format1, "selection", "selection.yaml"},
		{format1, "own", "own/study.yaml"}, {format1, "failures", ""}, {format1, "networks", ""},

		{format2, "density", "density.yaml"}, {format2, "estimation", "estimation.yaml"}, {format2, "selection", "selection.yaml"},
		{format2, "statistics", "statistics.yaml"}, {format2, "networks", ""}, {format2, "measured", ""}, {format2, "cohort", ""},
		{format2, "power", ""},
	} {
		t.Run(filepath.Base(c.format)+"/"+c.name, func(t *testing.T) {
			dir := t.TempDir()
			unpackStore(t, c.format, c.name, dir)
			if s := statusOf(t, dir, "."); s.State != "complete" {
				t.Errorf("%+v", s)
			}
			specgrid(t, dir, "report", ".").expect(t, 0)
			if sameColumns(t, c.format, c.name, dir); c.study == "" {
				return
			}
			for range 2 {
				if n := computed(t, specgrid(t, dir, "run", filepath.Join(c.format, c.study), "--out", ".", "--allow-commands")); n != 0 {
					t.Errorf("run computes %d graphs again", n)
				}
				sameColumns(t, c.format, c.name, dir)
			}
		})
	}
}

func TestAFormat1NetworksStudyAsksForANewRunWhichMakesItAFreshOne(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	unpackReleased(t, "networks", filepath.Join(dir, "out"))
	// The released tables lie in the folder, and must be known as specgrid's own although they lack columns.
	archive, err := zip.OpenReader(filepath.Join(format1, "networks.tables.zip"))
	mustDo(t, err)
	mustDo(t, errors.Join(os.CopyFS(filepath.Join(dir, "out"), archive), archive.Close()))
	specgrid(t, dir, "replay", "out").expect(t, 1, "fitted on grids", "run the study again")
	for _, out := range []string{"out", "fresh"} {
		specgrid(t, dir, "run", filepath.Join(format1, "networks.yaml"), "--out", out).expect(t, 0)
	}
	specgrid(t, dir, "report", "out").expect(t, 0)
	sameTables(t, filepath.Join(dir, "fresh"), filepath.Join(dir, "out"))
}

func TestFormat2StudiesOfNetworksRunAsFreshOnes(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"networks", "cohort"} {
		dir := t.TempDir()
		unpackStore(t, format2, name, filepath.Join(dir, "out"))
		for _, out := range []string{"out", "fresh"} {
			specgrid(t, dir, "run", filepath.Join(format2, name+".yaml"), "--out", out).expect(t, 0)
		}
		sameAsFresh(t, dir)
	}
}

// The store holds n = 9 from an earlier run, and n = 8 from the last.
func TestAReleasedStudyGrowsByOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	unpackReleased(t, "own", filepath.Join(dir, "out"))
	writeFile(t, dir, "chords.sh", readFile(t, format1, "own", "chords.sh"))
	study := readFile(t, format1, "own", "study.yaml")
	larger := edited(study, "n: 8", "n: [8, 9]", "replicates: 4", "replicates: 7")
	for i, text := range []string{study, readFile(t, format1, "own", "earlier.yaml"), larger, larger} {
		if n, want := computed(t, runStudy(t, dir, "out", text, "--allow-commands")), []int{0, 0, 4 * 3, 0}[i]; n != want {
			t.Errorf("run %d computes %d graphs, want %d", i, n, want)
		}
	}
	runStudy(t, dir, "fresh", larger, "--allow-commands").expect(t, 0)
	sameAsFresh(t, dir)
}

func TestAKillDuringTheMigrationLosesNothing(t *testing.T) {
	t.Parallel()
	run := []string{"run", filepath.Join(format1, "own", "study.yaml"), "--out", ".", "--allow-commands"}
	random, span := rand.New(rand.NewPCG(1, 2)), time.Duration(0)
	for range 12 {
		dir := t.TempDir()
		unpackReleased(t, "own", dir)
		began, p := time.Now(), start(t, dir, run...)
		if span == 0 {
			eventually(t, "the store is open", func() bool { return strings.Contains(p.stderr.String(), "starting") })
			span = time.Since(began)
		} else {
			time.Sleep(time.Duration(random.Float64() * float64(span)))
		}
		if p.kill(); computed(t, specgrid(t, dir, run...)) != 0 {
			t.Error("results were lost")
		}
		sameReleasedColumns(t, "own", dir)
	}
}
