package networks_test

import (
	"encoding/json"
	"math"
	"os/exec"
	"strings"
	"testing"

	"specgrid/coordinator"
	"specgrid/sim/kind/networks"
	"specgrid/sim/model"
	"specgrid/sim/table"
)

// fitOfAMatching takes the keys of a study, whose network is a perfect matching.
func fitOfAMatching(t *testing.T, keys string) *table.Tables {
	t.Helper()
	plan, err := planOf(brief+keys, drawn(t, "dr", 8, model.Values{"d": {1}}, 0))
	if err != nil {
		t.Fatal(err)
	}
	stored, err := coordinator.Local{AllowCommands: true}.Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	tables, err := plan.Tabulate(t.Context(), stored)
	if err != nil || len(tables.Failures) > 0 {
		t.Fatal(err, tables.Failures)
	}
	return tables
}

func TestTheClusteringOfAPerfectMatchingIsUndefinedEverywhere(t *testing.T) {
	tables := fitOfAMatching(t, "candidates: degrees, statistics: clustering")
	for _, c := range [][2]string{{"fits", "clustering"}, {"fits", "model_clustering"}, {"values", "value"}} {
		if rows, err := tables.Records(c[0]); err != nil || len(rows) != 1 || !math.IsNaN(rows[0][c[1]].Number) {
			t.Errorf("%v: %v, %v", c, rows, err)
		}
	}
	if text, err := json.Marshal(tables.Objects[0]); err != nil || strings.Count(string(text), `"clustering":null`) != 2 {
		t.Errorf("%s, %v", text, err)
	}
}

func TestAModelsClusteringIsTheMeanOverTheGraphsThatHaveOne(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip(err)
	}
	// The model draws a triangle or a single edge.
	const script = `while read -r n seed; do seed=${seed#seed=}; echo graph $seed; echo 0 1; [ $((seed % 2)) = 0 ] || { echo 1 2; echo 0 2; }; echo end; done`
	tables := fitOfAMatching(t, "isolated: keep, candidates: own, models: [{name: own, command: [sh, -c, '"+script+"']}]")
	if m := tables.Objects[0].(*networks.Result).Models[0]; math.Abs(*m.Clustering-1) > 1e-12 || *m.Edges < 1.1 || *m.Edges > 2.9 {
		t.Errorf("clustering %v with %v edges", *m.Clustering, *m.Edges)
	}
}
