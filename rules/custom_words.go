package rules

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A wordList is a trie of lower-cased phrases, so that its speed does not depend
// on how many there are. Node 0 is the root.
type wordList struct {
	edges map[edge]int32
	final map[int32]bool
	opens [256]bool // by the low byte of each phrase's first character
}

type edge struct {
	from int32
	char rune
}

func newWordList(words []string) (*wordList, error) {
	list := &wordList{edges: map[edge]int32{}, final: map[int32]bool{}}
	for _, word := range words {
		var node int32
		for _, char := range strings.Join(strings.Fields(word), " ") {
			step := edge{node, foldRune(char)}
			if node == 0 {
				list.opens[byte(step.char)] = true
			}
			if list.edges[step] == 0 {
				list.edges[step] = int32(len(list.edges) + 1)
			}
			node = list.edges[step]
		}
		if node == 0 {
			return nil, errors.New("a word is empty")
		}
		list.final[node] = true
	}
	return list, nil
}

// find reports, as findings of r, the longest phrase that starts at each word.
func (w *wordList) find(s *scanner, r *rule) {
	var before rune
	for i, char := range s.text {
		if w.opens[byte(foldRune(char))] && !sameWord(before, char) {
			s.report(r, i, i+w.longest(s.text[i:]))
		}
		before = char
	}
}

// longest returns the length of the longest phrase that text starts with. Any
// stretch of white space matches a space.
func (w *wordList) longest(text string) (length int) {
	var node int32
	var last rune
	for i, char := range text {
		if w.final[node] && !sameWord(last, char) {
			length = i
		}
		if unicode.IsSpace(char) && unicode.IsSpace(last) {
			continue
		}
		if node, last = w.edges[edge{node, foldRune(char)}], char; node == 0 {
			return length
		}
	}
	if w.final[node] {
		return len(text)
	}
	return length
}

func foldRune(char rune) rune {
	if char >= ' ' && char < utf8.RuneSelf {
		return rune(toLower(byte(char)))
	}
	if unicode.IsSpace(char) {
		return ' '
	}
	return unicode.ToLower(unicode.ToUpper(char))
}

// sameWord reports whether no word ends between a and b. Chinese, Japanese,
// Korean and Thai words can end anywhere.
func sameWord(a, b rune) bool {
	spaced := func(r rune) bool {
		return (unicode.IsLetter(r) || unicode.IsDigit(r)) && r < 0x2E80 && !unicode.Is(unicode.Thai, r)
	}
	return spaced(a) && spaced(b)
}
