package power

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"specgrid/internal/group"
	"specgrid/sim"
	"specgrid/sim/kind/internal/fitted"
	"specgrid/sim/table"
)

// target is the power that a study usually aims at.
const target = 0.8

// testColumns name the values of a replicate.
var testColumns = []string{"p_value", "p_distance", "p_features"}

// comparison names two models, or the two groups of a pilot.
type comparison struct {
	first table.Cell
	// second has its number of vertices only where that is not the first's.
	second    string
	fromPilot bool
}

// tally counts how often the tests of a comparison reject at one size.
type tally struct {
	comparison
	Size
	level float64
	// source is that of the second group, if it has a model.
	source *sim.Source

	combined, distance, features fitted.Rate
	// weakest and strongest are combined at the ends of a pilot's interval for the effect.
	weakest, strongest fitted.Rate
	// mayBeAlike says that this interval starts at no effect.
	mayBeAlike bool
}

func (c *tally) record(pValues []float64) error {
	rates := []*fitted.Rate{&c.combined, &c.distance, &c.features, &c.weakest, &c.strongest}
	for k, p := range pValues {
		rates[k].Record(p <= c.level, nil)
	}
	return nil
}

// interval covers the Monte Carlo error, and the uncertainty of a pilot.
func (c *tally) interval() table.Interval {
	i := c.combined.Interval()
	if c.fromPilot {
		i.Low, i.High = min(i.Low, c.weakest.Interval().Low), max(i.High, c.strongest.Interval().High)
	}
	if c.mayBeAlike {
		// The power is then the bootstrap's true size, which can lie somewhat below the level.
		i.Low = min(i.Low, c.level/2)
	}
	return i
}

func (c *tally) reached() bool { return c.combined.Share() >= target }

func (c *tally) borderline() bool { return c.interval().Low <= target && target <= c.interval().High }

// curves splits tallies by comparison and ratio, and sorts each part by size.
func curves(tallies []*tally) [][]*tally {
	all := group.Split(tallies, func(c *tally) [2]any { return [2]any{c.comparison, c.ratio()} })
	for _, curve := range all {
		slices.SortStableFunc(curve, func(a, b *tally) int { return cmp.Compare(a.Subjects, b.Subjects) })
	}
	return all
}

// smallest returns the smallest size of a curve that reaches the target, or else the largest.
func smallest(curve []*tally) *tally {
	if i := slices.IndexFunc(curve, (*tally).reached); i >= 0 {
		return curve[i]
	}
	return curve[len(curve)-1]
}

// text is "20" for two groups of 20, and otherwise like "10 and 40".
func (s Size) text() string {
	if sizes := s.groups(); sizes[0] != sizes[1] {
		return fmt.Sprintf("%d and %d", sizes[0], sizes[1])
	}
	return strconv.Itoa(s.Subjects)
}

// label is the size in the name of a series.
func (s Size) label() string {
	if s.ratio() == 1 {
		return fmt.Sprintf("subjects=%d", s.Subjects)
	}
	return fmt.Sprintf("subjects=%d ratio=%.6g", s.Subjects, s.Ratio)
}
