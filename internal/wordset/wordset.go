// Package wordset turns lists of words into sets, and tells a misspelt word.
package wordset

import "strings"

// Of returns the set of the words in a list that white space divides.
func Of(list string) map[string]bool { return From(strings.Fields(list)) }

// From returns the set of some words, which may hold spaces.
func From(words []string) map[string]bool {
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
}
