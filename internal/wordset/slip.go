package wordset

import (
	"slices"
	"strings"
)

// OneSlipApart reports whether a letter was added, lost, changed or swapped with the next. Case does not count.
func OneSlipApart(a, b string) bool {
	a, b = strings.ToLower(a), strings.ToLower(b)
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}

// Meant returns the one of known that word is a misspelling of, or "".
func Meant(word string, known []string) string {
	i := slices.IndexFunc(known, func(other string) bool { return OneSlipApart(word, other) })
	if i < 0 || slices.Contains(known, word) {
		return ""
	}
	return known[i]
}
