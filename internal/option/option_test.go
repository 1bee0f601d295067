package option

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestAnErrorIsSpelledForCommandsAndForStudies(t *testing.T) {
	inner := Errorf("%w; add %s or %s", io.EOF, Named("weights", "keep"), Switch("absolute"))
	outer := Errorf("%w, or %s, or choose with %s", inner, Named("columns", "1", "2"), Named("match"))
	err := errors.Join(fmt.Errorf("a --weights keep.csv: %w", outer), errors.New("b.csv is empty"))
	flags := "a --weights keep.csv: EOF; add --weights keep or --absolute, or --columns 1,2, or choose with --match\nb.csv is empty"
	keys := "a --weights keep.csv: EOF; add weights: keep or absolute: true, or columns: [1, 2], or choose with the key match\nb.csv is empty"
	if err.Error() != flags {
		t.Errorf("as flags: %v", err)
	}
	if got := AsKeys(err); got.Error() != keys || !errors.Is(got, io.EOF) {
		t.Errorf("as keys: %v", got)
	}
	if got := Named("missing", "-9999", "n/a", "-", "null", "#N/A").Key(); got != `missing: [-9999, n/a, "-", "null", "#N/A"]` {
		t.Errorf("values that YAML would misread: %s", got)
	}
	if got := fmt.Sprint(Uses(err)); got != "[--columns 1,2 --match --weights keep --absolute]" {
		t.Errorf("uses: %s", got)
	}
}
