package e2e

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
)

func TestGraphsOfThreeSizesAreNearestToTheirOwnModel(t *testing.T) {
	t.Parallel()
	for _, models := range [][]string{{"ba power=1 m=2", "ws p=0.1", "er p=4/n"}, {"er p=0.3", "grg r=0.4", "ws p=0.1 neighbors=0.15*n"}} {
		dir := t.TempDir()
		for _, model := range models {
			for _, n := range []string{"100", "400", "1600"} {
				words := strings.Fields(model)
				writeFile(t, dir, words[0]+"-"+n+".mtx", specgrid(t, dir, append([]string{"sample", "--n", n}, words...)...).expect(t, 0).stdout)
			}
		}
		nearest := map[string]graphLine{}
		for _, pair := range graphLines(t, specgrid(t, dir, "distance", ".", "--json").expect(t, 0, "the scale is degree"), 36) {
			for _, name := range []string{pair.File, pair.Reference} {
				if best, seen := nearest[name]; !seen || pair.L1CDF < best.L1CDF {
					nearest[name] = pair
				}
			}
		}
		for name, pair := range nearest {
			if pair.File[:2] != pair.Reference[:2] {
				t.Errorf("the nearest pair of %s is %s and %s", name, pair.File, pair.Reference)
			}
		}
	}
}

func TestEachScaleDividesAsItSays(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	// The spectra are −1, 1 and −1, −1, 2.
	writeFile(t, dir, "a.txt", "0 1\n")
	writeFile(t, dir, "b.txt", "0 1\n1 2\n0 2\n")
	distance := func(a, b float64) float64 { return math.Abs(a-b)/2 + (a+b)/6 + math.Abs(a-2*b)/3 }
	for scale, want := range map[string]float64{"none": distance(1, 1), "n": distance(1/math.Sqrt2, 1/math.Sqrt(3)), "degree": distance(1, 1/math.Sqrt2)} {
		printed := specgrid(t, dir, "distance", ".", "--json", "--scale", scale).expect(t, 0)
		if got := graphLines(t, printed, 1)[0].L1CDF; math.Abs(got-want) > 1e-12 || !strings.Contains(printed.stdout, `"scale":"`+scale) {
			t.Errorf("%s gives %s, want %v", scale, printed.stdout, want)
		}
	}
}

func TestALawIsScaledWithItsDensity(t *testing.T) {
	t.Parallel()
	const study = "{kind: density, replicates: 5, n: 200, generate: [{model: er, p: 0.2}, {model: bm, blocks: 2, within: 0.3, between: 0.1}]}"
	want := csvColumn(t, "l1", cleanRun(t, study), "gaps.csv")
	for _, scale := range []string{"degree", "none"} {
		for i, got := range csvColumn(t, "l1", cleanRun(t, edited(study, "n: 200", "n: 200, scale: "+scale)), "gaps.csv") {
			var gap float64
			if _, err := fmt.Sscan(want[i], &gap); err != nil || !nearText(got, gap, 0.01) {
				t.Errorf("under %s, gap %d is %s, want %s", scale, i, got, want[i])
			}
		}
	}
}

func TestALargeRingHasItsAlgebraicConnectivity(t *testing.T) {
	t.Parallel()
	const n = 10_500
	dir := t.TempDir()
	writeFile(t, dir, "ring.mtx", specgrid(t, dir, "sample", "ws", "p=0", "neighbors=1", "--n", fmt.Sprint(n)).expect(t, 0).stdout)
	path := writeFile(t, dir, "study.yaml", "{kind: statistics, networks: ring.mtx, matrix: laplacian, statistics: [eigenvalue -3]}")
	specgrid(t, dir, "run", path, "--out", "out").expect(t, 0)
	want := 4 * math.Pow(math.Sin(math.Pi/n), 2)
	if got := csvColumn(t, "mean", filepath.Join(dir, "out"), "statistics.csv")[0]; !nearText(got, want, 1e-6*want) {
		t.Errorf("got %s, want %v", got, want)
	}
}
