package sim_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"specgrid/sim"
)

// A key that changes orphans the results that users have stored.
func TestKeysArePinned(t *testing.T) {
	for source, want := range map[string]string{
		"{kind: density, replicates: 2, n: 10, generate: {model: bm, blocks: 2, within: 0.5, between: 0.1}}": "9b9bf6a8e759a8c0 9b9bf6a8e759a8c0",
		"{kind: estimation, replicates: 2, n: 10, generate: {model: er, p: 0.5, fit: {against: law}}}":       "f69e9195a1380f77 f69e9195a1380f77",
		smallSelection + "test: true\nsearch: adaptive\npenalty: 0.1\nmatrix: laplacian":                     "0951fc88d198a4f9 0d44ede8e8b32791",
	} {
		plan := planOf(t, source)
		if got := fmt.Sprintf("%.8x %.8x", plan.Series[0].Key, plan.Cells[0].Key); got != want {
			t.Errorf("%s: keys %s, want %s", source, got, want)
		}
	}
}

func TestOnlyChangedApproximationsHaveNewKeys(t *testing.T) {
	for settings, want := range map[string]int{
		"n: 5000, spectrum: lanczos": 2, "n: 750, spectrum: lanczos": 0, "n: 5000": 0, "n: 5000, spectrum: lanczos, matrix: laplacian": 0,
	} {
		plan := planOf(t, "{kind: estimation, replicates: 2, generate: {model: er, p: 0.5, fit: {p: [0.4, 0.6]}}, "+settings+"}")
		for _, s := range plan.Series {
			if s.Identity.Approximation != want {
				t.Errorf("%s: %s has approximation %d, want %d", settings, s.Label, s.Identity.Approximation, want)
			}
		}
	}
}

func TestANewFieldOfAKeyLeavesOldKeysAlone(t *testing.T) {
	for _, structure := range []any{sim.Identity{}, sim.SearchIdentity{}, sim.CandidateIdentity{}, sim.AxisIdentity{}} {
		for field := range reflect.TypeOf(structure).Fields() {
			if name, options, _ := strings.Cut(field.Tag.Get("json"), ","); name == "" || options != "omitzero" {
				t.Errorf("%T.%s needs a tag with a name and omitzero", structure, field.Name)
			}
		}
	}
}
