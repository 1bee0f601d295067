package figure

import (
	"bytes"
	"flag"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"specgrid/sim/table"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func TestWrappedTextFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := typesetter{}.wrap(rapid.StringOf(rapid.RuneFrom([]rune("Wi1 ,网\n"))).Draw(t, "text"), 60, 3)
		if len(lines) > 3 || slices.ContainsFunc(lines, func(line string) bool { return width(line) > 60 }) {
			t.Fatalf("%q", lines)
		}
	})
}

func TestPDFTextCanBeRead(t *testing.T) {
	if _, err := exec.LookPath("pdftotext"); err != nil {
		t.Skip("no pdftotext")
	}
	content, err := Single(table.Figure{Panels: []table.Panel{{Title: `réseau (β\ 网`, X: table.Axis{High: 1}, Y: table.Axis{High: 1}}}}).PDF()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("pdftotext", "-", "-")
	cmd.Stdin = bytes.NewReader(content)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), `réseau (β\ <U+7F51>`) {
		t.Errorf("%v: %s", err, out)
	}
}
