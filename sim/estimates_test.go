package sim_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
)

// The design of testdata/estimates.csv, which an independent NumPy and igraph implementation computed.
const referenceDesign = `
kind: estimation
replicates: 500
criteria: [l1-density, l1-cdf]
n: [50, 100]
generate:
  - {model: er, n: [20, 50, 100], p: [0.1, 0.3], fit: {against: law, p: {from: 0, to: 0.5}}}
  - {model: er, n: [20, 50, 100], p: [0.7, 0.9], fit: {against: law, p: {from: 0.5, to: 1}}}
  - {model: dr, n: [20, 50, 100], d: [3, 5, 10], fit: {against: law, d: {from: 2, to: n-1}}}
  - {model: grg, r: [0.1, 0.5, 0.9], fit: {r: {from: 0, to: 1, step: 0.01}}}
  - {model: ws, p: [0.1, 0.5, 0.9], fit: {p: {from: 0, to: 1, step: 0.01}}}
  - {model: ba, power: [1.1, 1.5, 1.9], fit: {power: {from: 1, to: 4, step: 0.01}}}
`

func TestEstimatesMatchTheReference(t *testing.T) {
	text, err := os.ReadFile("testdata/estimates.csv")
	if err != nil {
		t.Fatal(err)
	}
	records, err := csv.NewReader(strings.NewReader(string(text))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	wanted := map[string][]string{}
	for _, record := range records {
		wanted[strings.Join(record[:4], " ")] = record[6:]
	}
	summaries := rows(t, run(t, referenceDesign), "summary")
	if len(summaries) != 78 {
		t.Errorf("%d rows, want the 78 with n ≤ 100", len(summaries))
	}
	for _, got := range summaries {
		key := fmt.Sprint(got["model"].Text, " ", got["n"].Number, " ", got["truth"].Number, " ", got["criterion"].Text)
		mean, _ := strconv.ParseFloat(wanted[key][0], 64)
		sd, _ := strconv.ParseFloat(wanted[key][1], 64)
		if !(math.Abs(got["mean"].Number-mean) <= 0.4*sd+0.001 && got["sd"].Number <= 1.4*sd && got["sd"].Number >= sd/1.4) {
			t.Errorf("%s: mean %.5f and sd %.5f, want %v and %v", key, got["mean"].Number, got["sd"].Number, mean, sd)
		}
	}
}
