package format

import "slices"

func some[T any](items []T, test func(T) bool) bool { return slices.ContainsFunc(items, test) }

func most[T any](items []T, test func(T) bool) bool {
	half := len(items)/2 + 1
	if half > len(items) {
		return false
	}
	passed := howMany(items[:half], test)
	return passed == half || passed > 0 && passed+howMany(items[half:], test) >= half
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func howMany[T any](items []T, test func(T) bool) (n int) {
	for _, item := range items {
		if test(item) {
			n++
		}
	}
	return n
}

func setOf(cells []string) map[string]bool {
	set := make(map[string]bool, len(cells))
	for _, cell := range cells {
		set[cell] = true
	}
	return set
}

func distinct(cells []string) bool {
	seen := map[string]bool{}
	for i, cell := range cells {
		if seen[cell] = true; len(seen) <= i {
			return false
		}
	}
	return true
}

// running reports whether cells count up from 0 or 1.
func running(cells []string) bool {
	first := int64(0)
	for i, cell := range cells {
		value, ok := wholeNumber(cell)
		if i == 0 {
			first = value
		}
		if !ok || value != first+int64(i) {
			return false
		}
	}
	return len(cells) > 0 && (first == 0 || first == 1)
}
