package subjects

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"specgrid/spectral/graph/format"
)

func (t *Table) levelsOf(column string) []string {
	for _, name := range slices.Sorted(maps.Keys(t.Levels)) {
		if SameName(name, column) {
			return t.Levels[name]
		}
	}
	return nil
}

// fillLevels takes a column as groups in a given order, and keeps those that occur.
// A level that is spelled like a usual code for a missing value, such as None, is a group.
func (t *Table) fillLevels(c *Column, cells []cell, levels []string) (cell, error) {
	places := map[string]int{}
	for place, level := range slices.Backward(levels) {
		places[format.Tidy(level)] = place
	}
	cells = c.keep(cells, func(text string) bool {
		_, listed := places[text]
		if t.Missing == nil && (listed && text != "" || mayBeGroup(text)) {
			return false
		}
		return t.isMissing(text)
	})
	var present []int
	for _, v := range cells {
		if _, listed := places[v.text]; !listed {
			place := slices.IndexFunc(levels, func(level string) bool { return sameValue(format.Tidy(level), v.text) })
			if place < 0 {
				return v, fmt.Errorf("is not one of its levels, which are %s", Some(levels))
			}
			places[v.text] = place
		}
		present = append(present, places[v.text])
	}
	present = slices.Compact(slices.Sorted(slices.Values(present)))
	for _, place := range present {
		c.Levels = append(c.Levels, strings.ToValidUTF8(levels[place], "\uFFFD"))
	}
	for _, v := range cells {
		level, _ := slices.BinarySearch(present, places[v.text])
		c.Values[v.subject] = float64(level)
	}
	return cell{}, nil
}
