package networks_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"specgrid/sim"
	"specgrid/sim/model"
)

func TestTheClusteringOfAPerfectMatchingIsUndefinedEverywhere(t *testing.T) {
	plan, err := planOf(brief+"candidates: degrees, statistics: clustering", drawn(t, "dr", 8, model.Values{"d": {1}}, 0))
	if err != nil {
		t.Fatal(err)
	}
	stored, err := plan.Run(t.Context(), sim.RunOptions{})
	if err != nil {
		t.Fatal(err)
	}
	tables, err := plan.Tabulate(t.Context(), stored)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{{"fits", "clustering"}, {"fits", "model_clustering"}, {"values", "value"}} {
		if rows, err := tables.Records(c[0]); err != nil || len(rows) != 1 || !math.IsNaN(rows[0][c[1]].Number) {
			t.Errorf("%v: %v, %v", c, rows, err)
		}
	}
	if text, err := json.Marshal(tables.Objects[0]); err != nil || strings.Count(string(text), `"clustering":null`) != 2 {
		t.Errorf("%s, %v", text, err)
	}
}

// In a sparse geometric graph about 0.59 of the paths are closed, but most of these graphs have no path at all.
func TestAModelsClusteringIsTheMeanOverTheGraphsThatHaveOne(t *testing.T) {
	r := fit(t, brief+"isolated: keep, candidates: {model: grg, r: 0.02}", er(t, 70, 0.002))[0]
	if got := *r.Models[0].Clustering; got < 0.35 {
		t.Errorf("the clustering is %v", got)
	}
}
