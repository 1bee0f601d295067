package text

import (
	"fmt"
	"strings"
	"testing"
)

func TestShortenedNamesKeepWhatDiffers(t *testing.T) {
	filler := strings.Repeat("the_same_in_all_", 4)
	names, parts := []string{"karate.gml"}, [][]string{{"karate.gml"}}
	for subject := 1; subject <= 12; subject++ {
		for session := 1; session <= 2; session++ {
			first, second := fmt.Sprintf("sub-%d_", subject), fmt.Sprintf("ses-%d_", session)
			names, parts = append(names, filler+first+filler+second+filler), append(parts, []string{first, second})
		}
	}
	for i, label := range Shorten(names, Within(40)) {
		for _, part := range parts[i] {
			if !strings.Contains(label, part) || !Within(40)(label) {
				t.Errorf("%q lacks %q, or is too long", label, part)
			}
		}
	}
}

func TestShortenedNamesStayDifferent(t *testing.T) {
	var names []string
	for i := range 64 {
		names = append(names, strings.Repeat("x", 70+i), strings.Join(strings.Split(fmt.Sprintf("%040b", i<<17), ""), ","))
	}
	seen := map[string]bool{}
	for _, label := range Shorten(names, Within(20)) {
		if seen[label] {
			t.Errorf("%q stands for two names", label)
		}
		seen[label] = true
	}
}

func TestPrintableKeepsScriptsAndShowsTheInvisible(t *testing.T) {
	if got, want := Printable("a\u202e\u2066\u200b\ufeff\u3164\U000e0041\n é网\u200c"), `a\u202e\u2066\u200b\ufeff\u3164\U000e0041\n`+" é网\u200c"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
