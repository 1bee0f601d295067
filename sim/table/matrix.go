package table

import "strings"

// Distances is a square matrix. Its first row holds the names that complete the header, which are the user's text.
var Distances = Sheet{Name: "distances", Columns: "l1-cdf distance,", Long: true}

// Head is how the sheet's file starts: with the whole header, or with the corner of a matrix.
func (s Sheet) Head() string {
	if strings.HasSuffix(s.Columns, ",") {
		return s.Columns
	}
	return s.Columns + "\n"
}
