package report

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"specgrid/internal/group"
	"specgrid/sim/table"
)

// Widths are estimated in ems. A table of widestTable is still legible when it is shrunk to fit A4 or Letter.
const widestTable, characterWidth, columnGap = 56, 0.56, 0.9

// columnWidths takes it that headers break between words, and that labels do too beyond so many characters.
func columnWidths(l table.Listing, wrapLabels int) []float64 {
	widths := make([]float64, len(l.Header))
	for i, header := range l.Header {
		longest := 0
		for _, r := range l.Rows {
			longest = max(longest, utf8.RuneCountInString(r.Entries[i]))
		}
		if i < l.Labels {
			longest = min(longest, wrapLabels)
		}
		for word := range strings.FieldsSeq(header) {
			longest = max(longest, min(wrapLabels, utf8.RuneCountInString(word)+1)) // It is bold.
		}
		widths[i] = float64(longest)*characterWidth + columnGap
	}
	return widths
}

// keys is the number of leading columns that tell a listing's rows apart.
func keys(l table.Listing) int { return cmp.Or(l.Keys, l.Labels) }

// bandOf returns each column's place in l.Bands. Without bands, each column has a number of its own.
func bandOf(l table.Listing) (places []int) {
	for i, band := range l.Bands {
		places = append(places, slices.Repeat([]int{i}, band.Columns)...)
	}
	for len(places) < len(l.Header) {
		places = append(places, len(places))
	}
	return places
}

// split breaks a listing that is too wide for paper into parts, which repeat its keys, and keep bands whole where they can.
func split(l table.Listing, wrapLabels int) (parts []table.Listing) {
	widths, bands := columnWidths(l, wrapLabels), bandOf(l)
	// Beside long keys a part runs wide, rather than having a single number.
	room := max(widestTable-floats.Sum(widths[:keys(l)]), widestTable/3)
	for from := keys(l); ; {
		to := min(from+1, len(widths))
		for to < len(widths) && floats.Sum(widths[from:to+1]) <= room {
			to++
		}
		if to == len(widths) {
			return append(parts, columns(l, bands, from, to))
		}
		if start := slices.Index(bands, bands[to]); start > from {
			to = start
		}
		part := columns(l, bands, from, to)
		part.Notes = slices.DeleteFunc(slices.Clone(l.Notes), func(note string) bool { return note != table.Approximate })
		parts, from = append(parts, part), to
	}
}

// columns returns the listing with its keys and a range of its other columns.
func columns(l table.Listing, bands []int, from, to int) table.Listing {
	k := keys(l)
	if from == k && to == len(l.Header) {
		return l
	}
	part := l
	part.Header, part.Bands, part.Rows = slices.Concat(l.Header[:k], l.Header[from:to]), nil, nil
	part.Labels, part.Keys = min(l.Labels, k)+max(0, min(l.Labels, to)-from), k
	if from > k {
		part.Title += ", continued"
	}
	if l.Bands != nil {
		for _, run := range group.Split(slices.Concat(bands[:k], bands[from:to]), func(band int) int { return band }) {
			part.Bands = append(part.Bands, table.Band{Title: l.Bands[run[0]].Title, Columns: len(run)})
		}
	}
	for _, r := range l.Rows {
		row := table.ListingRow{Entries: slices.Concat(r.Entries[:k], r.Entries[from:to]), Rule: r.Rule}
		for _, i := range r.Strong {
			if i < k {
				row.Strong = append(row.Strong, i)
			} else if i >= from && i < to {
				row.Strong = append(row.Strong, k+i-from)
			}
		}
		part.Rows = append(part.Rows, row)
	}
	return part
}
