package format

import (
	"fmt"
	"slices"
	"strings"

	"specgrid/internal/option"
)

// takeColumns sets the ends, and the weight if there is a third name.
func (e *edgeReader) takeColumns(chosen []string) error {
	at := []int{-1, -1, -1}
	for k, name := range chosen {
		if at[k] = columnCalled(e.header, name); allDigits(name) {
			position, _ := count(name)
			at[k] = int(min(position, maxCells+1)) - 1 - e.margin
		}
		if at[k] < 0 || !some(e.rows, func(r row) bool { return at[k] < len(r.cells) }) || slices.Contains(at[:k], at[k]) {
			return e.refuse(e.topLine(), "%s names %s, but the table has no such column, or it is named twice", option.Named("columns"), shown(name))
		}
	}
	e.ends, e.weight, e.named = [2]int{at[0], at[1]}, at[2], true
	return nil
}

// columnCalled prefers a column of exactly that name to one in another letter case. It returns -1 for none.
func columnCalled(header row, name string) int {
	if i := slices.Index(header.cells, tidy(name)); i >= 0 {
		return i
	}
	return slices.IndexFunc(header.cells, func(cell string) bool { return strings.EqualFold(cell, tidy(name)) })
}

// chooseWeight takes the column that is named as a weight, or else the first of numbers after the ends.
func (e *edgeReader) chooseWeight() error {
	var candidates []int
	for i := range min(e.width, widestHeader) {
		name := plainName(e.header.cell(i))
		isKey := timeNames[name] || name != "" && indexNames[name]
		switch {
		case e.weight >= 0, i == e.ends[0], i == e.ends[1]:
		case isWeightName(name):
			e.weight = i
		case (i > max(e.ends[0], e.ends[1]) || attributeNames[name]) && !isKey && some(e.rows, func(r row) bool { return isValue(r.cell(i)) }):
			candidates = append(candidates, i)
		}
	}
	if e.weight >= 0 || len(candidates) == 0 {
		return nil
	}
	sole := len(candidates) == 1 && (len(e.in.options.Columns) == 0 || candidates[0] == e.width-1 && e.width <= 4) || e.isKONECT()
	if !sole && e.in.options.usesWeights() {
		return e.refuse(e.topLine(), "it is not clear which column holds the weights; give it third in %s", option.Named("columns", fmt.Sprint(e.margin+e.ends[0]+1), fmt.Sprint(e.margin+e.ends[1]+1), "W"))
	}
	if sole || len(e.in.options.Columns) == 0 {
		e.weight = candidates[0]
	}
	return nil
}

// remarkColumns says which columns were used, where there was a choice.
func (e *edgeReader) remarkColumns() {
	name := func(i int) string {
		if called := e.header.cell(i); called != "" {
			return fmt.Sprintf("%d (%s)", e.margin+i+1, shown(called))
		}
		return fmt.Sprint(e.margin + i + 1)
	}
	if e.header.cells != nil {
		e.remark("line %d read as the header", e.header.line)
	}
	if e.weight >= 0 {
		e.remark("columns %s and %s read as the ends, and %s as the weight", name(e.ends[0]), name(e.ends[1]), name(e.weight))
	} else if some(e.rows, func(r row) bool { return len(r.cells) > 2 }) {
		e.remark("columns %s and %s read as the ends", name(e.ends[0]), name(e.ends[1]))
	}
}
