package estimates

import (
	"bytes"
	"flag"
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
	var rows []Summary
	for _, n := range []int{20, 100, 500, 1000} {
		rows = append(rows, Summary{Cell: table.Cell{Model: "er", N: n}, Written: []string{""}, Criterion: "kl", rmse: 3 * math.Pow(float64(n), -0.75)})
	}
	rows[3].rmse = 0
	if svg := figure.Single(errorFigures(rows)[0]).SVG(); !bytes.Contains(svg, []byte(">−0.75<")) {
		t.Errorf("no slope of -0.75 in\n%s", svg)
	}
	if figures := errorFigures(rows[:1]); len(figures[0].Panels) > 0 {
		t.Error("a rate was fitted to one size")
	}
}

func TestAnyNumbersCanBeDrawn(t *testing.T) {
	number := rapid.OneOf(rapid.Float64Range(-1e9, 1e9), rapid.SampledFrom([]float64{0, 0.1, 0.1 + 1e-17, 1e-300, math.NaN(), math.Inf(1)}))
	rapid.Check(t, func(t *rapid.T) {
		var rows []Summary
		var curve table.Curve
		for i := range rapid.IntRange(0, 3).Draw(t, "points") {
			draw := func() float64 { return number.Draw(t, "number") }
			rows = append(rows, Summary{
				Cell: table.Cell{N: rapid.IntRange(1, 1e6).Draw(t, "n")}, Written: []string{""}, Truth: draw(), mean: draw(), rmse: draw(), rmseSE: draw(),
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
