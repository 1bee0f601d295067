// Package numeric holds the small numerical routines that grid searches and local regression share.
package numeric

// Resize returns a zeroed slice of length n, in the storage of s if that is large enough.
func Resize[S ~[]E, E any](s S, n int) S {
	if cap(s) < n {
		return make(S, n)
	}
	clear(s[:n])
	return s[:n]
}
