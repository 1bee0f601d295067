// Package shell writes command lines in which every word stays text.
package shell

import (
	"runtime"
	"strings"

	"specgrid/internal/lazy"
)

var plainWord = lazy.Regexp(`^[\w./:=,+@%-]+$`)

// Line quotes words so that they can be pasted into this platform's shell.
func Line(words []string) string {
	if runtime.GOOS == "windows" {
		return join(words, `"`, `""`)
	}
	return POSIX(words...)
}

// POSIX quotes words for sh.
func POSIX(words ...string) string { return join(words, `'`, `'\''`) }

func join(words []string, quote, escapedQuote string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord().MatchString(word) {
			quoted[i] = quote + strings.ReplaceAll(word, quote, escapedQuote) + quote
		}
	}
	return strings.Join(quoted, " ")
}
