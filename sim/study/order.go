package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// compareNaturally sorts names by the numbers in them, so that t2 comes before t10.
func compareNaturally(a, b string) int {
	const digits = "0123456789"
	for x, y := a, b; x != "" && y != ""; {
		restX, restY := strings.TrimLeft(x, digits), strings.TrimLeft(y, digits)
		if len(restX) == len(x) || len(restY) == len(y) {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		m, n := strings.TrimLeft(x[:len(x)-len(restX)], "0"), strings.TrimLeft(y[:len(y)-len(restY)], "0")
		if order := cmp.Or(cmp.Compare(len(m), len(n)), cmp.Compare(m, n)); order != 0 {
			return order
		}
		x, y = restX, restY
		if (x == "") != (y == "") {
			return cmp.Compare(len(x), len(y))
		}
	}
	return cmp.Compare(a, b)
}

// alphabets are the orders in which programs list files: by bytes, without letter case, and also without punctuation,
// as the shell and R do in most locales.
var alphabets = []func(name string) string{
	func(name string) string { return name },
	strings.ToLower,
	func(name string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, name)
	},
}

// checkSortedOrder returns an error if another program could list naturally sorted files in another order.
func checkSortedOrder(paths []string) error {
	for _, spell := range alphabets {
		for i := 1; i < len(paths); i++ {
			if spell(paths[i-1]) > spell(paths[i]) {
				return fmt.Errorf("%s comes before %s in some programs and after it in others", paths[i-1], paths[i])
			}
		}
	}
	return nil
}

// checkShellOrder returns an error if names look like a pattern that a shell has sorted, and not by their numbers.
func checkShellOrder(names []string) error {
	for _, spell := range alphabets {
		if !slices.IsSortedFunc(names, func(a, b string) int { return cmp.Compare(spell(a), spell(b)) }) {
			continue
		}
		for i := 1; i < len(names); i++ {
			if compareNaturally(strings.ToLower(names[i-1]), strings.ToLower(names[i])) > 0 {
				return fmt.Errorf("%s comes before %s, as when a shell sorts a pattern, but after it by number", names[i-1], names[i])
			}
		}
	}
	return nil
}
