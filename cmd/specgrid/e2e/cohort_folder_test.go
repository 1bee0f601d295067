package e2e

import (
	"path/filepath"
	"testing"
)

func TestTheSubjectTableIsFoundFromTheStudysFolder(t *testing.T) {
	dir := t.TempDir()
	study, err := filepath.Abs(filepath.Join("..", "..", "..", "configs", "cohort", "study.yaml"))
	mustDo(t, err)
	specgrid(t, dir, "run", study, "--out", "out").expect(t, 0)
	specgrid(t, dir, "replay", "out", "--replicate", "0", "clusters").expect(t, 2, "no graph to replay")
}
