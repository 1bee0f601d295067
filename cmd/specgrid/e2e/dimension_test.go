package e2e

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

func TestDimensionPlotsItsFitUpToTheCutoff(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "ring", ringEdges(400))
	writeFile(t, dir, "small", ringEdges(20))
	o := specgrid(t, dir, "dimension", "small", "ring", "--cutoff", "0.25", "--plot", "line.svg", "--json").expect(t, 2, "small: ")
	// NumPy's polyfit on 1 − cos(2π·⌊k/2⌋/400), for the ranks k = 2 … 100.
	if got := graphLines(t, o, 1)[0].Dimension; math.Abs(got-0.9770197) > 1e-6 {
		t.Errorf("got %v", got)
	}
	if figure := readFile(t, dir, "line.svg"); !strings.Contains(figure, fmt.Sprintf("d = %.2f, ring", 0.9770197)) || strings.Contains(figure, "small") {
		t.Errorf("the legend is wrong in %s", figure)
	}
}

func TestDimensionRefusesBadFlags(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "ring", ringEdges(100))
	writeFile(t, dir, "mine.svg", "<svg/>")
	for flag, phrase := range map[string]string{
		"--cutoff=0": "share", "--cutoff=5": "at most 1", "--cutoff=nan": "not a finite number",
		"--plot=a.gif": ".svg", "--plot=absent/a.svg": "does not exist", "--plot=mine.svg": "mine.svg",
	} {
		if o := specgrid(t, dir, "dimension", "ring", flag).expect(t, 2, phrase); o.stdout != "" {
			t.Errorf("%s printed %s", flag, o.stdout)
		}
	}
	if readFile(t, dir, "mine.svg") != "<svg/>" {
		t.Error("the user's file was replaced")
	}
}
