// Package text writes names and numbers for people.
package text

import (
	"math"
	"strconv"
	"strings"
	"unicode"
)

// Printable returns s with control and direction-changing characters spelled as Go escapes,
// so that a user's text cannot move the cursor or pass for other output.
func Printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Clip shortens s to at most limit characters by taking out its middle.
func Clip(s string, limit int) string {
	runes := []rune(s)
	if len(runes) <= limit {
		return s
	}
	tail := (limit - 3) / 2
	return string(runes[:limit-3-tail]) + "..." + string(runes[len(runes)-tail:])
}

// Rounded gives v to a number of significant digits, and nothing for NaN.
func Rounded(v float64, digits int) string { return RoundedLike(v, v, digits) }

// RoundedLike gives v to the decimal place at which like has that many significant digits.
func RoundedLike(v, like float64, digits int) string {
	switch size := math.Abs(like); {
	case math.IsNaN(v):
		return ""
	case !(size >= 1e-5 && size < 1e9):
		return strconv.FormatFloat(v, 'g', digits, 64)
	default:
		return strconv.FormatFloat(v, 'f', max(0, digits-1-int(math.Floor(math.Log10(size)))), 64)
	}
}

// Short gives a value that a user may have typed, without trailing zeros.
func Short(v float64) string { return strconv.FormatFloat(v, 'g', 6, 64) }

// Percent writes a share, and nothing for NaN.
func Percent(share float64) string {
	if math.IsNaN(share) {
		return ""
	}
	return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
}

// Between writes an interval, or nothing when an end is missing.
func Between(low, high string) string {
	if low == "" || high == "" {
		return ""
	}
	return "[" + low + ", " + high + "]"
}

// Signed writes a number with a true minus sign.
func Signed(v float64, decimals int) string {
	return strings.Replace(strconv.FormatFloat(v, 'f', decimals, 64), "-", "−", 1)
}
