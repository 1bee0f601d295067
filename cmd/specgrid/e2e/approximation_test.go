package e2e

import (
	"path/filepath"
	"testing"
)

// The released store has Lanczos spectra at n = 3500, which have since changed, and at n = 500, which have not.
func TestAChangedApproximationIsReportedAsStoredAndRunAnew(t *testing.T) {
	t.Parallel()
	dir, study := t.TempDir(), readFile(t, format1, "lanczos.yaml")
	out := filepath.Join(dir, "out")
	unpackReleased(t, "lanczos", out)
	specgrid(t, out, "report", ".").expect(t, 0)
	sameReleasedColumns(t, "lanczos", out)
	specgrid(t, out, "replay", ".", "n=3500").expect(t, 1, "run the study again")

	for _, want := range []int{2, 0} {
		if n := computed(t, runStudy(t, dir, "out", study)); n != want {
			t.Errorf("run computes %d graphs, want %d", n, want)
		}
	}
	specgrid(t, out, "replay", ".", "n=3500").expect(t, 0)
}
