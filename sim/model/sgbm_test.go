package model

import (
	"math"
	"testing"
)

func TestComparisonSecondsGrowAsThePairsCompared(t *testing.T) {
	seconds := func(text string) float64 {
		p, err := parsePoint(text)
		if err != nil {
			t.Fatal(err)
		}
		return ComparisonSeconds(p.model, p.n, p.values)
	}
	// Each pair of graphs has one mean degree, and the second has ten times the vertices.
	for _, c := range []struct {
		small, large string
		growth       float64
	}{
		{"sgbm 10000 r_within=0.5 r_between=0.5 within=1e-3 between=1e-3", "sgbm 100000 r_within=0.5 r_between=0.5 within=1e-4 between=1e-4", 100},
		{"sgbm 10000 r_within=1e-3 r_between=1e-3", "sgbm 100000 r_within=1e-4 r_between=1e-4", 10},
		{"torus 10000 r=0.4 dimension=10", "torus 100000 r=0.3177 dimension=10", 100},
	} {
		if got := seconds(c.large) / seconds(c.small); !(math.Abs(got/c.growth-1) < 0.02) {
			t.Errorf("%s takes %g times as long as %s, want %g", c.large, got, c.small, c.growth)
		}
	}
	if got := seconds("er 100000 p=1e-4"); got != 0 {
		t.Errorf("er compares points for %g s", got)
	}
}
