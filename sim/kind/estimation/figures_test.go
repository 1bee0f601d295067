package estimation

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"specgrid/report/figure"
	"specgrid/sim/table"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestFittedRateIsThePowerOfN(t *testing.T) {
	var rows []summary
	for _, n := range []int{20, 100, 500, 1000} {
		rows = append(rows, summary{Cell: table.Cell{Model: "er", N: n}, criterion: "kl", rmse: 3 * math.Pow(float64(n), -0.75)})
	}
	rows[3].rmse = 0
	if svg := figure.Single(errorFigures(rows)[0]).SVG(); !bytes.Contains(svg, []byte(">−0.75<")) {
		t.Errorf("no slope of -0.75 in\n%s", svg)
	}
	if figures := errorFigures(rows[:1]); len(figures[0].Panels) > 0 {
		t.Error("a rate was fitted to one size")
	}
}

func TestDegreesThatGrowAsTheRootShareAPanel(t *testing.T) {
	var rows []summary
	for _, c := range [][2]int{{20, 10}, {50, 10}, {100, 10}, {20, 4}, {50, 7}, {50, 3}} {
		rows = append(rows, summary{Cell: table.Cell{Model: "dr", N: c[0], Parameters: fmt.Sprint("d=", c[1])}, parameter: "d"})
	}
	var got []string
	for _, track := range tracks(rows) {
		got = append(got, fmt.Sprint(track.title, sizes(track.rows)))
	}
	if want := []string{"dr d=10[20 50 100]", "dr d=3[50]", "dr d=sqrt(n)[20 50 100]"}; !slices.Equal(got, want) {
		t.Errorf("panels %q, want %q", got, want)
	}
}

func TestAnyNumbersCanBeDrawn(t *testing.T) {
	number := rapid.OneOf(rapid.Float64Range(-1e9, 1e9), rapid.SampledFrom([]float64{0, 0.1, 0.1 + 1e-17, 1e-300, math.NaN(), math.Inf(1)}))
	rapid.Check(t, func(t *rapid.T) {
		var rows []summary
		var curve table.Curve
		for i := range rapid.IntRange(0, 3).Draw(t, "points") {
			draw := func() float64 { return number.Draw(t, "number") }
			rows = append(rows, summary{
				Cell: table.Cell{N: rapid.IntRange(1, 1e6).Draw(t, "n")}, truth: draw(), mean: draw(), rmse: draw(), rmseSE: draw(),
				interval: table.Interval{Low: draw(), High: draw()},
			})
			curve.X, curve.Y = append(curve.X, float64(i)), append(curve.Y, draw())
		}
		densities := table.Figure{Panels: []table.Panel{table.DensityPanel("", []table.Curve{curve}, table.Plain, 2)}}
		for _, f := range slices.Concat(meanFigures(rows), errorFigures(rows), []table.Figure{densities}) {
			pages, err := figure.Pages(f)
			if err != nil {
				t.Fatal(err)
			}
			for _, page := range pages {
				if svg := page.SVG(); bytes.Contains(svg, []byte(",NaN")) || bytes.Contains(svg, []byte("Inf,")) || len(svg) > 100_000 {
					t.Fatalf("%s is broken:\n%.2000s", f.Name, svg)
				}
			}
		}
	})
}
