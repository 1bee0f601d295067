package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"specgrid/internal/group"
	"specgrid/internal/lazy"
)

// word is a run of letters, a number, or any other character, with the punctuation that follows it.
var word = lazy.Regexp(`(?s)(?:[\pL\pM]{1,12}|\pN{1,12}(?:\.\pN{1,12})?|.)[^\pL\pM\pN]{0,3}`)

// Within accepts text of at most limit characters.
func Within(limit int) func(string) bool {
	return func(s string) bool { return utf8.RuneCountInString(s) <= limit }
}

// Shorten returns the names with those that do not fit cut down to the words that set them apart from the others,
// and then their ends. Different names stay different: if need be, by staying whole.
func Shorten(names []string, fits func(string) bool) []string {
	if !slices.ContainsFunc(names, func(name string) bool { return !fits(name) }) {
		return names
	}
	// A word sets a name apart if few names have it after the same word or, failing that, in the same place.
	type placed struct {
		word  string
		place int
	}
	distinct := group.Distinct(names, func(name string) string { return name })
	words, after, at := map[string][]string{}, map[[2]string]int{}, map[placed]int{}
	pair := func(w []string, i int) [2]string { return [2]string{w[max(0, i-1)], w[i]} }
	for _, name := range distinct {
		w, seen := word().FindAllString(name, -1), map[[2]string]bool{}
		words[name] = w
		for i := range w {
			if at[placed{w[i], i}]++; !seen[pair(w, i)] {
				seen[pair(w, i)] = true
				after[pair(w, i)]++
			}
		}
	}
	short, users := map[string]string{}, map[string]int{}
	for _, name := range distinct {
		if short[name] = name; !fits(name) {
			w := words[name]
			short[name] = keepWords(w, fits, func(i int) [3]int { return [3]int{after[pair(w, i)], at[placed{w[i], i}], min(i, len(w)-1-i)} })
		}
		users[short[name]]++
	}
	labels := slices.Clone(names)
	for i, name := range names {
		if users[short[name]] == 1 {
			labels[i] = short[name]
		}
	}
	return labels
}

// keepWords takes words in ascending order of rank, each with the one before it, for as long as they fit.
func keepWords(words []string, fits func(string) bool, rank func(i int) [3]int) string {
	order, ranks, kept := make([]int, len(words)), make([][3]int, len(words)), make([]bool, len(words))
	for i := range order {
		order[i], ranks[i] = i, rank(i)
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(slices.Compare(ranks[i][:], ranks[j][:]), i-j) })
	best := ""
	for _, next := range order {
		for _, i := range []int{next, max(0, next-1)} {
			kept[i] = true
			var b strings.Builder
			for k, w := range words {
				if kept[k] {
					b.WriteString(w)
				} else if k == 0 || kept[k-1] {
					b.WriteString("…")
				}
			}
			if best != "" && !fits(b.String()) {
				return best
			}
			best = b.String()
		}
	}
	return best
}
