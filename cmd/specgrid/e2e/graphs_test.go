package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// graphLine has the keys that spectrum, distance and dimension print.
type graphLine struct {
	File, Reference        string
	Vertices, Edges        int
	Notes                  []string
	Approximate            bool
	Eigenvalues            []float64
	Entropy, Dimension, KL float64
	L1Density              float64 `json:"l1-density"`
	L1CDF                  float64 `json:"l1-cdf"`
}

func graphLines(t *testing.T, o outcome, want int) (lines []graphLine) {
	t.Helper()
	for text := range strings.Lines(o.stdout) {
		var line graphLine
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatalf("%v in %q", err, text)
		}
		lines = append(lines, line)
	}
	if len(lines) != want {
		t.Fatalf("%d lines, want %d:\n%s\n%s", len(lines), want, o.stdout, o.stderr)
	}
	return lines
}

func ringEdges(n int) string {
	var text strings.Builder
	for v := range n {
		fmt.Fprintln(&text, v, (v+1)%n)
	}
	return text.String()
}

func sameNumbers(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return math.Abs(x-y) < 1e-9 })
}

func TestSpectrumOfEachMatrix(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "path.csv", "Source,Target,Weight\na,b,2\nb,a,2\nb,c,1\nd,d,1\n")
	for _, c := range []struct {
		flag string
		want []float64
	}{
		{"--matrix=adjacency", []float64{-math.Sqrt2, 0, 0, math.Sqrt2}},
		{"--matrix=laplacian", []float64{0, 0, 1, 3}},
		{"--matrix=normalized-laplacian", []float64{0, 0, 1, 2}},
		{"--drop-isolated", []float64{-math.Sqrt2, 0, math.Sqrt2}},
	} {
		o := specgrid(t, dir, "spectrum", "path.csv", "--json", c.flag).expect(t, 0, "path.csv: ", "arc merged", "1 loop dropped", "weights ignored")
		got := graphLines(t, o, 1)[0]
		if !sameNumbers(got.Eigenvalues, c.want) || got.Vertices != len(c.want) || got.Edges != 2 || got.Approximate || !slices.Contains(got.Notes, "1 loop dropped") {
			t.Errorf("%s gives %+v, want the eigenvalues %v", c.flag, got, c.want)
		}
	}
	if table := specgrid(t, dir, "spectrum", "path.csv", "--eigenvalues").expect(t, 0).stdout; strings.Count(table, "1.414214") != 4 {
		t.Errorf("the table lacks the extreme eigenvalues:\n%s", table)
	}
}

func TestSpectrumOfGzipOnStandardInput(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	fmt.Fprint(w, "*Vertices 5\n")
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(binary, "spectrum", "-", "--json")
	cmd.Stdin = &packed
	// Equal eigenvalues give one Gaussian, whose entropy has a closed form.
	bandwidth := 0.9 * math.Pow(5, -0.2)
	want := math.Log(bandwidth * math.Sqrt(2*math.Pi*math.E))
	if got := graphLines(t, startCommand(t, cmd).wait(t).expect(t, 0), 1)[0]; got.Vertices != 5 || math.Abs(got.Entropy-want) > 0.005 {
		t.Errorf("got %+v, want the entropy %g", got, want)
	}
}

func TestSpectrumSaysWhenItIsApproximate(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "ring.txt", ringEdges(10_001))
	got := graphLines(t, specgrid(t, dir, "spectrum", "ring.txt", "--json").expect(t, 0, "approximate"), 1)[0]
	if !got.Approximate || len(got.Eigenvalues) != 10_001 || math.Abs(got.Eigenvalues[10_000]-2) > 0.01 {
		t.Errorf("approximate is %v, with %d eigenvalues", got.Approximate, len(got.Eigenvalues))
	}
}

func TestFolderOfNetworksWithPlot(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "README.md", "These are not edges.\n")
	writeFile(t, dir, "two.g6", "Bw\nC~\n")
	writeFile(t, dir, "a&b.txt", ringEdges(9))
	var names []string
	for _, line := range graphLines(t, specgrid(t, dir, "spectrum", ".", "--json", "--plot", "plot.svg").expect(t, 0, "README.md: skipped"), 3) {
		names = append(names, fmt.Sprint(line.File, " ", line.Edges))
	}
	if want := []string{"a&b.txt 9", "two.g6#1 3", "two.g6#2 6"}; !slices.Equal(names, want) {
		t.Errorf("got %q, want %q", names, want)
	}
	if svg := readFile(t, dir, "plot.svg"); !strings.Contains(svg, "a&amp;b.txt") {
		t.Errorf("the plot does not name the file as text:\n%.500s", svg)
	}
}

func TestDistanceOfEachPair(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "ring", ringEdges(4))
	writeFile(t, dir, "matrix", "0 1 0 1\n1 0 1 0\n0 1 0 1\n1 0 1 0\n")
	writeFile(t, dir, "complete", "C~\n")
	pairs := graphLines(t, specgrid(t, dir, "distance", "ring", "matrix", "complete", "--json").expect(t, 0), 3)
	if same := pairs[0]; same.Reference != "matrix" || !sameNumbers([]float64{same.L1CDF, same.L1Density, same.KL}, []float64{0, 0, 0}) {
		t.Errorf("one graph in two formats: %+v", same)
	}
	// Halved, the spectra are (-1, 0, 0, 1) and (-0.5, -0.5, -0.5, 1.5).
	if other := pairs[1]; other.File != "ring" || other.Reference != "complete" || math.Abs(other.L1CDF-0.5) > 1e-9 || other.L1Density <= 0 || other.KL <= 0 {
		t.Errorf("ring against complete: %+v", other)
	}
	if table := specgrid(t, dir, "distance", "ring", "complete").expect(t, 0).stdout; !strings.Contains(table, "l1-cdf") || !strings.Contains(table, "0.500000") {
		t.Errorf("the table lacks the distance:\n%s", table)
	}
}

func TestDimensionGoesOnPastASmallGraph(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "small", ringEdges(20))
	writeFile(t, dir, "ring", ringEdges(10_000))
	o := specgrid(t, dir, "dimension", "small", "ring", "--json").expect(t, 2, "small: ", "50")
	if got := graphLines(t, o, 1)[0]; got.File != "ring" || math.Abs(got.Dimension-0.9702) > 0.05 {
		t.Errorf("got %+v", got)
	}
}

func TestGraphCommandsRefuseBadInput(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "good", ringEdges(5))
	writeFile(t, dir, "bad", "1 2\n2 3\n\x1b[31m\n")
	writeFile(t, dir, "large", "*Vertices 1000000\n")
	for args, phrase := range map[string]string{
		"spectrum":                        "name a network file",
		"distance good absent bad":        "bad:3: ",
		"spectrum good --format xls":      "edgelist",
		"spectrum good --matrix signless": "laplacian",
		"spectrum good --spectrum fast":   "lanczos",
		"spectrum good --threads 0":       "from 1 to",
		"spectrum good --plot a.gif":      ".svg",
		"spectrum large --spectrum exact": "limited to",
		"spectrum large --drop-isolated":  "no edges",
		"distance good":                   "two graphs",
		"distance - -":                    "only once",
	} {
		if o := specgrid(t, dir, strings.Fields(args)...).expect(t, 2, phrase); o.stdout != "" || strings.Contains(o.stderr, "\x1b") {
			t.Errorf("%s printed %q and %q", args, o.stdout, o.stderr)
		}
	}
}

func TestInterruptEndsAGraphCommand(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows cannot send an interrupt to one process")
	}
	cmd := exec.Command(binary, "spectrum", "-")
	if _, err := cmd.StdinPipe(); err != nil { // stays open, so reading never ends
		t.Fatal(err)
	}
	p := startCommand(t, cmd)
	eventually(t, "progress is shown", func() bool { return strings.Contains(p.stderr.String(), "reading") })
	p.signal(os.Interrupt)
	p.wait(t).expect(t, 130, "interrupted")
}
