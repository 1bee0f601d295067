//go:build unix

package external

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"specgrid/spectral/graph"
)

// answering reads a request's first line, runs the body, and then reads the next.
func answering(body string) Definition {
	return Definition{Name: "statistic mine", Command: []string{"sh", "-c", `while read n seed edges eigenvalues; do seed=${seed#*=}; ` + body + "; done"}}
}

func TestAStatisticGetsTheGraphAndNamesItsNumbers(t *testing.T) {
	g := &graph.Graph{N: 3, Edges: []graph.Edge{{U: 0, V: 2}}, Weights: []float64{0.5}}
	r := open(t, answering(`read u v w; read first; read second; printf 'VALUES %s\r\n\n' $seed
		printf '%s\n' $n $edges $eigenvalues "v,$v" "w	$w" "last.one $second" "a NA" "b None" "c nan" "d -Inf" end`))
	for seed := range uint64(2) {
		numbers, err := r.Measure(t.Context(), g, []float64{-0.5, 1e-20}, seed<<40)
		if want := "[{n 3} {edges 1} {eigenvalues 2} {v 2} {w 0.5} {last.one 1e-20} {a NaN} {b NaN} {c NaN} {d -Inf}]"; err != nil || fmt.Sprint(numbers) != want {
			t.Errorf("got %v, %v", numbers, err)
		}
	}
}

func TestBadRepliesFailTheGraph(t *testing.T) {
	for reply, want := range map[string]string{
		"echo a 1":                           `instead of "values 0"`,
		"echo values 0; echo end":            "no number",
		"echo values 0; echo 1.5":            "no named number",
		"echo values 0; echo a 1,5":          "no named number",
		"echo values 0; echo =a 1":           "no named number",
		"echo values 0; echo a 1; echo a 2":  "a twice",
		"echo values 0; seq -f 'a%g 1' 1000": "over 100 numbers",
	} {
		if _, err := open(t, answering(reply+"; exit")).Measure(t.Context(), &graph.Graph{N: 2}, nil, 0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", reply, err, want)
		}
	}
}

func TestALongRequestDoesNotHideWhyTheCommandEnded(t *testing.T) {
	g := &graph.Graph{N: 100_000}
	for v := 1; v < g.N; v++ {
		g.Add(0, v)
	}
	_, err := open(t, answering("read edge; echo broken >&2; exit 3")).Measure(t.Context(), g, nil, 0)
	if err == nil || errors.Is(err, ErrCannotStart) || !strings.Contains(err.Error(), "broken") {
		t.Errorf("a command that fails on the graph gave %v", err)
	}
	if _, err := open(t, Definition{Command: []string{"sh", "-c", "exit 1"}}).Measure(t.Context(), g, nil, 0); !errors.Is(err, ErrCannotStart) {
		t.Errorf("a command that reads nothing gave %v", err)
	}
}
