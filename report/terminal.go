package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"specgrid/internal/text"
	"specgrid/sim/table"
)

const (
	terminalRows     = 400
	terminalFailures = 10
	terminalNotes    = 30
	gutter           = "  "
)

// PrintSummary writes the results as tables for a terminal.
// Long ones are cut short, but not beside details, since those may have no file.
func PrintSummary(w io.Writer, t *table.Tables) error {
	rows := terminalRows
	if len(t.Details) > 0 {
		rows = math.MaxInt
	}
	var blocks []string
	for _, l := range slices.Concat(t.Details, limited(rows, t.Listings...), failureListings(t.Failures, terminalFailures)) {
		if t.Partial() {
			l.Title += " (partial run)"
		}
		blocks = append(blocks, terminalText(legible(l)))
	}
	var notes strings.Builder
	for _, note := range firstNotes(t.AllNotes(), terminalNotes) {
		fmt.Fprintln(&notes, "Note:", text.Printable(note))
	}
	if t.Partial() {
		fmt.Fprintln(&notes, partialNotice(t))
	}
	if notes.Len() > 0 {
		blocks = append(blocks, notes.String())
	}
	_, err := io.WriteString(w, strings.Join(blocks, "\n"))
	return err
}

// PrintFindings writes the sentences that open the report. On a terminal they come last, to stay in view.
func PrintFindings(w io.Writer, t *table.Tables) error {
	if len(t.Findings) == 0 {
		return nil
	}
	lines := []string{"\nFindings"}
	if t.Partial() {
		lines[0] += " so far (partial run)"
	}
	for _, finding := range t.Findings {
		lines = append(lines, gutter+text.Printable(finding))
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}

func firstNotes(notes []string, limit int) []string {
	if len(notes) <= limit {
		return notes
	}
	return append(notes[:limit:limit], fmt.Sprintf("%d more notes are left out. The option --json prints them all.", len(notes)-limit))
}

func terminalText(l table.Listing) string {
	lines := [][]string{slices.Clone(l.Header)}
	for _, r := range l.Rows {
		lines = append(lines, slices.Clone(r.Entries))
	}
	widths := make([]int, len(l.Header))
	for _, line := range lines {
		for i := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(line[i]))
		}
	}

	var b strings.Builder
	writeLine := func(entries []string) {
		fmt.Fprintln(&b, strings.TrimRight(gutter+strings.Join(entries, gutter), " "))
	}
	fmt.Fprintln(&b, l.Title)
	if len(l.Bands) > 0 {
		writeLine(bandTitles(l, widths))
	}
	for _, line := range lines {
		for i, width := range widths {
			if i < l.Labels {
				width = -width
			}
			line[i] = fmt.Sprintf("%*s", width, line[i])
		}
		writeLine(line)
	}
	for _, note := range l.Notes {
		writeLine([]string{note})
	}
	return b.String()
}

// bandTitles draws each band as a titled rule over its columns, and widens the columns under a long title.
func bandTitles(l table.Listing, widths []int) []string {
	var titles []string
	for _, b := range l.Bands {
		spare := len(gutter)*(b.Columns-1) - len(b.Title)
		for _, width := range widths[:b.Columns] {
			spare += width
		}
		if spare < 0 {
			widths[0], spare = widths[0]-spare, 0
		}
		if b.Title == "" || spare < 4 {
			titles = append(titles, strings.Repeat(" ", spare)+b.Title)
		} else {
			titles = append(titles, strings.Repeat("-", spare/2-1)+" "+b.Title+" "+strings.Repeat("-", spare-spare/2-1))
		}
		widths = widths[b.Columns:]
	}
	return titles
}
