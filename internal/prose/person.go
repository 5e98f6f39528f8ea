package prose

import (
	"strings"
	"unicode/utf8"
)

// Gender is that of a first name or an honorific.
type Gender uint8

// The genders.
const (
	Unknown Gender = iota
	Female
	Male
)

// A Person is a name taken apart.
type Person struct {
	Gender  Gender // as an honorific tells it
	titled  bool
	Words   []string // less honorifics, particles, suffixes and initials
	Surname string
	initial bool
}

// ReadPerson takes a name apart.
func ReadPerson(name string) (p Person) {
	beforeComma := 0
	for w := range NameWords(name) {
		word := name[w.Start:w.End]
		g, isTitle := Lists().honorifics[Fold(word)]
		switch {
		case isTitle && w.End < len(name) && len(p.Words) == 0:
			p.Gender, p.titled = max(p.Gender, g), true
		case utf8.RuneCountInString(word) == 1:
			p.initial = p.initial || len(p.Words) == 0
		case !isAffix(name, w, len(p.Words) == 0 && !p.initial):
			if p.Words = append(p.Words, word); strings.HasPrefix(name[w.End:], ",") && beforeComma == 0 {
				beforeComma = len(p.Words)
			}
		}
	}
	switch n := len(p.Words); {
	case beforeComma > 0 && beforeComma < n: // Thompson, Margaret
		p.Surname = p.Words[beforeComma-1]
	case n > 1, n == 1 && (p.titled || p.initial || beforeComma > 0):
		p.Surname = p.Words[n-1]
	}
	return p
}

// isAffix reports whether w is a suffix such as Jr, or a particle that leads to a
// surname. The same letters are a name in Minh Le, and as the first word of Bin Zhang.
func isAffix(name string, w Word, first bool) bool {
	word, next := name[w.Start:w.End], WordAt(name, w.End)
	if Lists().nameSuffixes[Fold(word)] {
		return word != name
	}
	leads := next.Start == w.End+1 && next.End > next.Start && !Lists().nameSuffixes[Fold(name[next.Start:next.End])]
	return Lists().particles[Fold(word)] && leads && (!first || !IsCapital(word))
}

// Given returns the first name, or "".
func (p Person) Given() string {
	for _, word := range p.Words {
		if word != p.Surname {
			return word
		}
	}
	return ""
}

// IsFull reports whether the name has several words.
func (p Person) IsFull() bool { return len(p.Words) > 1 }
