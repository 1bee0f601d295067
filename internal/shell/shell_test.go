//go:build unix

package shell

import (
	"os/exec"
	"strings"
	"testing"
)

func TestTheShellReadsBackTheSameWords(t *testing.T) {
	words := []string{"", "a b", `it's "x"`, "$(echo a) $HOME; *", "`echo a`\n#", `\`, "~", "p=0.3", "é"}
	output, err := exec.Command("sh", "-c", Line(append([]string{"printf", "<%s>"}, words...))).Output()
	if want := "<" + strings.Join(words, "><") + ">"; err != nil || string(output) != want {
		t.Errorf("got %q, %v; want %q", output, err, want)
	}
	if got := Line([]string{"specgrid", "--model=er", "a/b.txt"}); got != "specgrid --model=er a/b.txt" {
		t.Errorf("plain words became %s", got)
	}
}
