package format

import (
	"crypto/subtle"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

// What the text of one cell can mean.

func allDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// number reads a finite decimal number, with a decimal point or comma.
func number(text string) (float64, bool) {
	if value, ok := shortDecimal(text); ok {
		return value, true
	}
	for i := range len(text) {
		if !inNumbers[text[i]] {
			return 0, false
		}
	}
	if strings.IndexByte(text, ',') >= 0 {
		text = strings.Replace(text, ",", ".", 1)
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil
}

var inNumbers = byteSet("0123456789+-.,eE")

func byteSet(members string) (set [256]bool) {
	for _, c := range members {
		set[c] = true
	}
	return set
}

var powersOfTen = [16]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// shortDecimal reads a number such as -12.345 in a third of the time of strconv. It is as exact, since up to 15 digits
// and their power of ten are exact and the division rounds once.
func shortDecimal(text string) (float64, bool) {
	if text == "" || len(text) >= len(powersOfTen) {
		return 0, false
	}
	// Signs vary at random, so a branch on them would be slow.
	minus := subtle.ConstantTimeByteEq(text[0], '-')
	digits, whole, decimals, i := text[minus:], 0, -1, 0
	if len(digits) >= 8 && digits[1] == '.' { // as in a matrix of correlations
		word := wordAt(digits, 0)
		if value, ok := eightDigits(word&^0xffff | word&0xff<<8 | '0'); ok {
			whole, decimals, i = value, len(digits)-2, 8
		}
	}
	for ; i < len(digits); i++ {
		if digit := digits[i] - '0'; digit <= 9 {
			whole = 10*whole + int(digit)
		} else if digits[i] == '.' && decimals < 0 && len(digits) > 1 {
			decimals = len(digits) - 1 - i
		} else {
			return 0, false
		}
	}
	return float64(1-2*minus) * float64(whole) / powersOfTen[max(decimals, 0)], digits != ""
}

func isNumber(text string) bool {
	_, ok := number(text)
	return ok
}

// matrixValue reads a number or a truth value.
func matrixValue(text string) (float64, bool) {
	switch {
	case text == "" || text[0] <= '9':
	case strings.EqualFold(text, "true"):
		return 1, true
	case strings.EqualFold(text, "false"):
		return 0, true
	}
	return number(text)
}

// wholeNumber reads 7, 7.0 and 7e+00 as the same number. 007 is a name. So is 7.000, in which the
// point may group thousands, and 1e3, which may be hexadecimal.
func wholeNumber(text string) (int64, bool) {
	if allDigits(text) {
		value, length := leadingNumber(text)
		return value, length > 0
	}
	if text == "" || text[0] > '9' || strings.HasSuffix(text, ".000") {
		return 0, false
	}
	if digits, ok := strings.CutSuffix(text, ".0"); ok && allDigits(digits) && len(digits) < 16 { // as Python writes a float
		return wholeNumber(digits)
	}
	if digits, negative := strings.CutPrefix(text, "-"); negative && allDigits(digits) {
		value, ok := wholeNumber(digits)
		return -value, ok
	}
	mantissa, exponent, scaled := strings.Cut(strings.ToLower(text), "e")
	digits, decimals, _ := strings.Cut(strings.TrimPrefix(mantissa, "-"), ".")
	written := !scaled && decimals != "" || strings.ContainsAny(exponent, "+-")
	value, ok := number(text)
	if !ok || !written || !allDigits(digits) || digits[0] == '0' && len(digits) > 1 || value != math.Trunc(value) || math.Abs(value) > 1<<53 {
		return 0, false
	}
	return int64(value), true
}

// leadingNumber reads the digits that start a text. Its length is 0 unless they are a whole number.
func leadingNumber(text string) (value int64, length int) {
	for ; length < len(text) && text[length]-'0' <= 9; length++ {
		value = 10*value + int64(text[length]-'0')
	}
	if length > 18 || length > 1 && text[0] == '0' {
		return 0, 0
	}
	return value, length
}

func isWhole(text string) bool {
	_, ok := wholeNumber(text)
	return ok
}

// isFraction reports whether text is a measurement between -1 and 1, which names no vertex.
func isFraction(text string) bool {
	if allDigits(text) {
		return false
	}
	value, ok := number(text)
	return ok && value != 0 && math.Abs(value) < 1
}

func isValue(text string) bool {
	_, ok := matrixValue(text)
	return ok
}

func isZero(text string) bool {
	value, ok := matrixValue(text)
	return ok && value == 0 || text == ""
}

var missingMarks = setOf(strings.Split(`|-|?|.|na|<na>|n/a|nan|-nan|null|none|\n|inf|-inf|infinity|-infinity|#n/a|#div/0!|#value!|#ref!|#num!|#null!|#name?`, "|"))

// isMissing reports whether text is how some program writes that it has no value.
func isMissing(text string) bool {
	return len(text) <= len("-infinity") && missingMarks[strings.ToLower(text)]
}

// isWord reports whether text is neither a value nor the lack of one.
func isWord(text string) bool { return !isValue(text) && !isMissing(text) }

// tidy trims a cell, and gives one spelling to texts that look the same: composed accents, plain
// spaces and narrow letters. Bytes of other encodings than UTF-8 stay as they are.
func tidy(text string) string {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			if utf8.ValidString(text) {
				text = norm.NFC.String(width.Fold.String(invisible.Replace(text)))
			}
			break
		}
	}
	if text != "" && text[0] > ' ' && text[len(text)-1] > ' ' {
		return text // as most cells are, which saves a tenth of the time
	}
	return strings.Trim(text, " \t\n\v\f\x00\x1a")
}

var invisible = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "\u200b", "", "\ufeff", "")
