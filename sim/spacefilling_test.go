package sim_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

const blockSearch = "shares: {from: 0.15, to: 0.5}, within: {from: 0.4, to: 0.9, step: 0.001}, between: {from: 0.02, to: 0.3}"

func TestThreeParametersAreEstimatedUnderEveryCriterion(t *testing.T) {
	const source = "{kind: estimation, n: 60, replicates: 20, reference: {graphs: %d}, criteria: [%s], " +
		"generate: {model: bm, blocks: 2, shares: 0.3, within: 0.7, between: 0.1, fit: {" + blockSearch + "}}}"
	for _, s := range rows(t, run(t, fmt.Sprintf(source, 20, "l1-cdf, l1-density, kl, likelihood")), "summary") {
		most := map[string]float64{"l1-cdf": 0.04, "likelihood": 0.04, "l1-density": 0.09, "kl": 0.09}[s["criterion"].Text]
		if !(s["rmse"].Number < most && s["reference_se"].Number < most/2) || s["coverage"].Number < 0.8 {
			t.Errorf("%s under %s: RMSE %v, reference error %v, coverage %v", s["parameter"].Text, s["criterion"].Text, s["rmse"].Number, s["reference_se"].Number, s["coverage"].Number)
		}
	}
	small, large := planOf(t, fmt.Sprintf(source, 1, "kl")), planOf(t, fmt.Sprintf(source, 2, "kl"))
	for _, s := range small.Cells[0].Needed() {
		if large.Find(s.Key) == nil || len(large.Cells[0].Needed()) != 120 {
			t.Fatalf("a design of %d points lacks %s", len(large.Cells[0].Needed()), s.Label)
		}
	}
}

func TestTheNumberOfBlocksIsSearchedWithTheOtherParameters(t *testing.T) {
	// Of three blocks, one larger than the others gives nearly the spectrum of one smaller.
	search := strings.Replace(blockSearch, "to: 0.5", "to: 0.33", 1)
	tables := run(t, "{kind: estimation, n: 60, replicates: 20, reference: {graphs: 8}, "+
		"generate: {model: bm, blocks: [2, 3], shares: 0.2, within: 0.7, between: 0.1, fit: {blocks: {from: 2, to: 4}, "+search+"}}}")
	for _, s := range rows(t, tables, "summary") {
		if !(s["rmse"].Number < 0.06) {
			t.Errorf("%s of %s: RMSE %v", s["parameter"].Text, s["parameters"].Text, s["rmse"].Number)
		}
	}
}

func TestADesignAndAGridGiveLikeDistancesAndShareASelection(t *testing.T) {
	const head = "{kind: selection, n: 60, replicates: 20, reference: {graphs: 20}, criteria: [l1-cdf, likelihood], test: {resamples: 19}, " +
		"generate: {model: bm, blocks: 2, shares: 0.3, within: 0.7, between: 0.1}, candidates: [{model: er, p: [0.3, 0.45]}, "
	var distances [2]float64
	for i, candidate := range []string{blockSearch, "shares: 0.3, within: {from: 0.64, to: 0.76, step: 0.03}, between: [0.08, 0.1, 0.12]"} {
		for _, r := range rows(t, run(t, head+"{model: bm, name: two, blocks: 2, "+candidate+"}]}"), "replicates") {
			if r["selected"].Text != "two" {
				t.Errorf("%s selects %s", r["criterion"].Text, r["selected"].Text)
			}
			if r["criterion"].Text == "l1-cdf" && r["parameter"].Text == "within" {
				distances[i] += r["distance"].Number
			}
		}
	}
	if math.Abs(distances[0]/distances[1]-1) > 0.1 {
		t.Errorf("the distances add up to %v", distances)
	}
}

func TestLikelihoodStaysLocalOnACoarseGrid(t *testing.T) {
	summaries := rows(t, run(t, "{kind: estimation, n: 150, replicates: 60, reference: {graphs: 20}, criteria: [l1-cdf, likelihood], "+
		"generate: {model: ws, p: 0.1, neighbors: 3, fit: {p: {from: 0, to: 1, step: 0.05}}}}"), "summary")
	// The rewired ends alone would give an sd of 0.01.
	if s := summaries[1]; !(s["rmse"].Number < 0.02) {
		t.Errorf("the RMSE is %v", s["rmse"].Number)
	}
}
