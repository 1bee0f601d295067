package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestEmptyRowsOfAMatrixAreMissingVertices(t *testing.T) {
	const n = 8
	for _, header := range []string{"0,1,2,3,4,5,6,7", "1,2,3,4,5,6,7,8", "1001,1002,1003,1005,2001,2002,2003,2005", "a,b,c,d,e,f,g,h", ""} {
		for _, missing := range [][]int{{0}, {3}, {7}, {2, 3}, {1, 6, 7}} {
			if header == "" && (missing[0] == 0 || slices.Contains(missing, n-1)) {
				continue // They look like the margins of a sheet.
			}
			text := func(mark string) string {
				lines := []string{header}
				for i := range n {
					cells := slices.Repeat([]string{mark}, n)
					for j := range cells {
						if !slices.Contains(missing, i) && !slices.Contains(missing, j) {
							cells[j] = fmt.Sprint(float64((i+j+1)*min(1, (i-j)*(i-j))) / 32)
						}
					}
					lines = append(lines, strings.Join(cells, ","))
				}
				return strings.TrimPrefix(strings.Join(lines, "\n"), "\n") + "\n"
			}
			var described [2]string
			for k, mark := range []string{"NaN", ""} {
				networks, err := Read(strings.NewReader(text(mark)), "file", Options{Weights: "keep"})
				if err != nil {
					t.Fatalf("%v in\n%s", err, text(mark))
				}
				described[k] = fmt.Sprint(*networks[0].Graph, networks[0].VertexNames(), networks[0].Missing)
				if g := networks[0].Graph; g.N != n || len(g.Edges) != int(pairsOf(n-len(missing))) || !slices.Equal(networks[0].Missing, missing) {
					t.Errorf("%s from\n%s", described[k], text(mark))
				}
			}
			if described[0] != described[1] {
				t.Errorf("NaN gives %s, and empty cells %s", described[0], described[1])
			}
		}
	}
}

func TestATriangleBelowAHeaderKeepsItsEmptyRows(t *testing.T) {
	for _, text := range []string{
		"0,1,2,3\n,,,\n,,,\n,.5,,\n,.2,.3,\n", "a,b,c,d\n,,,\n,,,\n,.5,,\n,.2,.3,\n", "0,1,2,3\n,,,\n,0,.5,.2\n,,0,.3\n,,,0\n", "0,1,2,3\n,0,.5,.2\n,.5,0,.3\n,.2,.3,0\n",
	} {
		networks, err := Read(strings.NewReader(text), "file", Options{Weights: "keep"})
		must(t, err)
		if got := fmt.Sprint(*networks[0].Graph); got != "{4 [{1 2} {1 3} {2 3}] [0.5 0.2 0.3]}" {
			t.Errorf("%q gives %s", text, got)
		}
	}
}

func TestOtherEmptyColumnsAreNoVertices(t *testing.T) {
	for _, text := range []string{"a,b,c,remarks\n0,.5,.2,\n.5,0,.3,\n.2,.3,0,\n", "0,1,2\n,0,1\n,,0\n"} {
		networks, err := Read(strings.NewReader(text), "file", Options{Weights: "keep", Format: matrix})
		if err == nil && (networks[0].Graph.N != 3 || len(networks[0].Graph.Edges) != 3) {
			t.Errorf("%q gives %v", text, networks[0].Graph)
		}
	}
}

func TestAWorkbookOmitsTheEmptyRowsAtItsEnd(t *testing.T) {
	sheet := [][]any{{0, 1, 2, 3}, {0, 0.5, 0.2}, {0.5, 0, 0.3}, {0.2, 0.3, 0}}
	networks, err := Read(bytes.NewReader(workbookOf(t, "a", sheet)), "file", Options{Weights: "keep"})
	must(t, err)
	if g := networks[0].Graph; g.N != 4 || !slices.Equal(g.Weights, []float64{0.5, 0.2, 0.3}) {
		t.Errorf("read %v", g)
	}
}
