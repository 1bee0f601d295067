package format

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Options are the user's choices for reading a file. The zero value detects the format and ignores weights.
type Options struct {
	// Format is one of Names, in any letter case, or "" to detect it.
	Format string
	// Columns are the two ends of an edge in a table, and optionally its weight: names, or numbers from 1.
	Columns []string
	// Weights is "keep", "ignore", or "" to ignore them unless that leaves a nearly complete graph.
	Weights string
	// Threshold keeps the edges whose weight is above it. Density then keeps that share of all pairs,
	// the heaviest first.
	Threshold, Density *float64
	// Absolute takes the absolute value of each weight before all else.
	Absolute bool
}

// Check reports a bad value under the name of its flag.
func (o Options) Check() error {
	name := strings.ToLower(o.Format)
	switch {
	case name != "" && !slices.Contains(Names(), name):
		return fmt.Errorf("--format cannot be %q: use one of %s", o.Format, strings.Join(Names(), ", "))
	case o.Weights != "" && o.Weights != "keep" && o.Weights != "ignore":
		return fmt.Errorf("--weights cannot be %q: use keep or ignore", o.Weights)
	case o.Threshold != nil && !isFinite(*o.Threshold):
		return fmt.Errorf("--threshold must be a finite number, not %v", *o.Threshold)
	case o.Density != nil && !(*o.Density > 0 && *o.Density <= 1):
		return fmt.Errorf("--density must be above 0 and at most 1, not %v", *o.Density)
	case len(o.Columns) == 0:
		return nil
	case len(o.Columns) < 2 || len(o.Columns) > 3 || !distinct(o.Columns) || slices.Contains(o.Columns, "") || slices.Contains(o.Columns, "0"):
		return errors.New("--columns takes two or three different columns, as names or as numbers from 1: the ends of an edge, then its weight")
	}
	return nil
}

// usesWeights reports whether the graph depends on the values of the weights.
func (o Options) usesWeights() bool {
	return o.Weights == "keep" || o.Threshold != nil || o.Density != nil
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
