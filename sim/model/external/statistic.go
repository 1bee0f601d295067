package external

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"specgrid/internal/lazy"
	"specgrid/spectral/graph"
)

// MaxNumbers is the most that a statistic may print for one graph, and MaxNameBytes the longest name of one.
const MaxNumbers, MaxNameBytes = 100, 40

var (
	numberLine = lazy.Regexp(fmt.Sprintf(`^([A-Za-z][A-Za-z0-9_.-]{0,%d})[ \t,=]+(\S+)$`, MaxNameBytes-1))
	// noValue holds the words by which Python and R say that there is no number, beside those that parse as one.
	noValue = []string{"na", "none"}
)

// Number is one value that a statistic printed. It is NaN or infinite if the graph has none.
type Number struct {
	Name  string
	Value float64
}

// Measure sends the process a graph, and its eigenvalues if there are any. Its errors are those of a Model's Sample.
func (r *Runner) Measure(ctx context.Context, g *graph.Graph, eigenvalues []float64, random uint64) (numbers []Number, err error) {
	seed := SeedOf(random)
	err = r.ask(ctx, r.withVertices(g.N, request{
		text: describe(g, eigenvalues, seed), seed: seed, word: "values",
		begin: func() { numbers = nil },
		take: func(line []byte) error {
			number, err := parseNumber(line)
			switch {
			case err != nil:
				return err
			case slices.ContainsFunc(numbers, func(earlier Number) bool { return earlier.Name == number.Name }):
				return fmt.Errorf("printed %s twice: give each number its own name", number.Name)
			case len(numbers) == MaxNumbers:
				return fmt.Errorf("printed over %d numbers for one graph: print fewer", MaxNumbers)
			}
			numbers = append(numbers, number)
			return nil
		},
		finish: func() error {
			if len(numbers) == 0 {
				return errors.New("printed no number: print a name and NA if the graph has no value")
			}
			return nil
		},
	}))
	return numbers, err
}

func describe(g *graph.Graph, eigenvalues []float64, seed int) []byte {
	text := fmt.Appendf(nil, "n=%d seed=%d edges=%d eigenvalues=%d\n", g.N, seed, len(g.Edges), len(eigenvalues))
	for i, e := range g.Edges {
		text = strconv.AppendInt(append(strconv.AppendInt(text, int64(e.U), 10), ' '), int64(e.V), 10)
		if g.Weights != nil {
			text = strconv.AppendFloat(append(text, ' '), g.Weights[i], 'g', -1, 64)
		}
		text = append(text, '\n')
	}
	for _, x := range eigenvalues {
		text = append(strconv.AppendFloat(text, x, 'g', -1, 64), '\n')
	}
	return text
}

func parseNumber(line []byte) (Number, error) {
	if match := numberLine().FindSubmatch(line); match != nil {
		name, value := string(match[1]), strings.ToLower(string(match[2]))
		if slices.Contains(noValue, value) {
			return Number{name, math.NaN()}, nil
		}
		if x, err := strconv.ParseFloat(value, 64); err == nil || errors.Is(err, strconv.ErrRange) {
			return Number{name, x}, nil
		}
	}
	return Number{}, fmt.Errorf("printed %.60q, which is no named number: print a name of up to %d letters, digits, _, . and -, then a number or NA, "+
		"and send messages to standard error", line, MaxNameBytes)
}
