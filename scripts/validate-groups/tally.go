package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os/exec"
	"strings"

	"gonum.org/v1/gonum/stat"
)

const level = 0.05

// A row is one of any list that `compare --json` prints. A p-value that does not apply is nil.
type row struct {
	Term, Feature, Contrast string
	Estimate                float64
	Low                     float64  `json:"ci_low"`
	High                    float64  `json:"ci_high"`
	Value                   *float64 `json:"p_value"`
	Distance                *float64 `json:"p_distance"`
	Features                *float64 `json:"p_features"`
	Spread                  *float64 `json:"p_spread"`
}

type result struct{ Comparisons, Contrasts, Regions []row }

func compare(binary string, arguments ...string) (r result, err error) {
	var complaint bytes.Buffer
	command := exec.Command(binary, append([]string{"compare", "--json", "--threads", "1"}, arguments...)...)
	command.Stderr = &complaint
	printed, err := command.Output()
	if err != nil {
		return r, fmt.Errorf("%w: %s", err, &complaint)
	}
	return r, json.Unmarshal(printed, &r)
}

// A tally gathers the trials of one test.
type tally struct {
	// pValues holds p_value, p_distance, p_features, p_spread and the least p-value of the regions.
	pValues [5][]float64
	// contrasts holds the rows of each feature and contrast.
	contrasts map[[2]string][]row
}

func (t *tally) add(r result, test row) {
	for k, p := range []*float64{test.Value, test.Distance, test.Features, test.Spread} {
		if p != nil {
			t.pValues[k] = append(t.pValues[k], *p)
		}
	}
	least := math.Inf(1)
	for _, region := range r.Regions {
		if region.Term == test.Term && region.Value != nil {
			least = min(least, *region.Value)
		}
	}
	if least <= 1 {
		t.pValues[4] = append(t.pValues[4], least)
	}
	if t.contrasts == nil {
		t.contrasts = map[[2]string][]row{}
	}
	for _, c := range r.Contrasts {
		// A feature that never varies has an interval of no width, which would always cover.
		if key := [2]string{c.Feature, c.Contrast}; c.Term == test.Term && c.High > c.Low {
			t.contrasts[key] = append(t.contrasts[key], c)
		}
	}
}

// coverage is the share of all intervals that hold the truth. With an effect, the truth is the mean estimate.
func (t *tally) coverage(hasEffect bool) float64 {
	var covered, all float64
	for _, rows := range t.contrasts {
		estimates, truth := make([]float64, len(rows)), 0.0
		for i, c := range rows {
			estimates[i] = c.Estimate
		}
		if hasEffect {
			truth = stat.Mean(estimates, nil)
		}
		for _, c := range rows {
			if all++; c.Low <= truth && truth <= c.High {
				covered++
			}
		}
	}
	return covered / all
}

const header = "| Design | `p_value` | `p_distance` | `p_features` | `p_spread` | Any region | Coverage |\n|---|---|---|---|---|---|---|"

func (t *tally) print(name string, hasEffect bool) {
	cells := []string{name}
	for _, pValues := range t.pValues {
		rejected, cell := 0, ""
		for _, p := range pValues {
			if p <= level {
				rejected++
			}
		}
		if len(pValues) > 0 {
			cell = fmt.Sprintf("%.1f%%", 100*float64(rejected)/float64(len(pValues)))
		}
		cells = append(cells, cell)
	}
	fmt.Printf("| %s | %.1f%% |\n", strings.Join(cells, " | "), 100*t.coverage(hasEffect))
}
