package surrogate

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A token is a run of letters and digits, or one character of a script that is
// written without spaces. Its hash ignores case.
type token struct {
	start, end int
	hash       uint64
}

// unspaced is where the scripts that are written without spaces begin.
const unspaced = 0x2e80

// folded gives the lower case of each ASCII letter and digit, and 0 for other bytes.
var folded = func() (table [256]byte) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyz0123456789") {
		table[c], table[unicode.ToUpper(rune(c))] = c, c
	}
	return table
}()

func isWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// wordAt returns the first token at or after from. Past the last, it starts at len(text).
func wordAt(text string, from int) token {
	const offset, prime = 14695981039346656037, 1099511628211
	start, at, hash := from, from, uint64(offset)
	for at < len(text) {
		c := text[at]
		if lower := folded[c]; lower != 0 {
			hash, at = (hash^uint64(lower))*prime, at+1
			continue
		}
		r, size := rune(c), 1
		if c >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[at:])
		}
		switch letter := size > 1 && isWordRune(r); {
		case letter && r < unspaced:
			hash = (hash ^ uint64(unicode.ToLower(r))) * prime
		case at > start:
			return token{start, at, hash}
		case letter:
			return token{at, at + size, (hash ^ uint64(r)) * prime}
		default:
			start = at + size
		}
		at += size
	}
	return token{start, at, hash}
}

func words(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for w := wordAt(text, 0); w.start < len(text) && yield(w); w = wordAt(text, w.end) {
		}
	}
}

// trimToWords returns the range of text from its first word to its last.
func trimToWords(text string) (start, end int) {
	end = len(strings.TrimRightFunc(text, func(r rune) bool { return !isWordRune(r) }))
	return min(wordAt(text, 0).start, end), end
}

// endsWord reports whether no word goes on across text[at].
func endsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return before >= unspaced || after >= unspaced || !isWordRune(after)
}

// afterEscape reports whether the first letter of w belongs to an escape, as in \nThompson.
func afterEscape(text string, w token) bool {
	if w.start == 0 || text[w.start-1] != '\\' || w.end < w.start+2 {
		return false
	}
	return strings.IndexByte("nrt", text[w.start]) >= 0 && text[w.start+1] <= 'Z'
}

// nameWords is words, except that O'Brien and d'Arcy are one word each.
func nameWords(text string) iter.Seq[token] {
	return func(yield func(token) bool) {
		for w := wordAt(text, 0); w.start < len(text); w = wordAt(text, w.end) {
			next := wordAt(text, w.end)
			if gap := text[w.end:next.start]; w.end == w.start+1 && next.end > next.start && (gap == "'" || gap == "’") {
				w.end = next.end
			}
			if !yield(w) {
				return
			}
		}
	}
}

// mapWords replaces each of the [nameWords] of text.
func mapWords(text string, replace func(word string, w token) string) string {
	var out strings.Builder
	at := 0
	for w := range nameWords(text) {
		out.WriteString(text[at:w.start])
		out.WriteString(replace(text[w.start:w.end], w))
		at = w.end
	}
	return out.String() + text[at:]
}

func fold(text string) string { return strings.ToLower(text) }

func isCapital(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(r)
}

func isUnspaced(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= unspaced && unicode.IsLetter(r) })
}

func title(text string) string {
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + fold(text[size:])
}

// recase gives text the change of case that turned was into now.
func recase(text, was, now string) string {
	switch {
	case was == now:
		return text
	case now == fold(now):
		return fold(text)
	case now == strings.ToUpper(now):
		return strings.ToUpper(text)
	case isCapital(now) && (text == fold(text) || text == strings.ToUpper(text)) && !strings.Contains(text, "@"):
		return mapWords(text, func(word string, _ token) string { return title(word) })
	}
	return text
}

// A wordSet holds the hashes of words. It errs towards having a word.
type wordSet []uint64

func newWordSet(texts []string) wordSet {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	set := make(wordSet, max(1<<10, 1<<bits.Len(uint(size/16))))
	for _, text := range texts {
		for hash := range grams(text) {
			set.add(hash)
		}
	}
	return set
}

// grams yields the hash of each word of text and, since one character says little
// in a script without spaces, of each pair of those.
func grams(text string) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		last := token{end: -1}
		for w := wordAt(text, 0); w.start < len(text); last, w = w, wordAt(text, w.end) {
			if !yield(w.hash) || w.start == last.end && !yield(last.hash*31+w.hash) {
				return
			}
		}
	}
}

func (s wordSet) hasText(text string) bool {
	for hash := range grams(text) {
		if !s.has(hash) {
			return false
		}
	}
	return true
}

func (s wordSet) place(hash uint64) (slot int, bit uint64) {
	hash *= 0x9e3779b97f4a7c15 // short words differ in few bits
	return int(hash>>26) & (len(s) - 1), 1 << (hash >> 58)
}

func (s wordSet) add(hash uint64) {
	slot, bit := s.place(hash)
	s[slot] |= bit
}

func (s wordSet) has(hash uint64) bool {
	slot, bit := s.place(hash)
	return s[slot]&bit != 0
}

// An index finds one side of a table's entries in text.
type index struct {
	whole map[string]int // the first entry with this folded text
	// lengths lists, longest first, the sizes of the texts that start with a word.
	lengths map[uint64][]int
	firsts  wordSet
}

func newIndex() index { return index{map[string]int{}, map[uint64][]int{}, make(wordSet, 256)} }

func (x *index) clone() index {
	return index{maps.Clone(x.whole), maps.Clone(x.lengths), slices.Clone(x.firsts)}
}

func (x *index) add(text string, at int) {
	key, first := fold(text), wordAt(text, 0).hash
	if _, ok := x.whole[key]; ok {
		return
	}
	x.whole[key] = at
	x.firsts.add(first)
	if i, ok := slices.BinarySearchFunc(x.lengths[first], len(text), func(a, b int) int { return b - a }); !ok {
		x.lengths[first] = slices.Insert(slices.Clip(x.lengths[first]), i, len(text))
	}
}

// match returns the longest of the first limit entries that starts at w, and where it ends.
func (x *index) match(text string, w token, limit int) (at, end int, ok bool) {
	if !x.firsts.has(w.hash) {
		return 0, 0, false
	}
	for _, length := range x.lengths[w.hash] {
		if end = w.start + length; end <= len(text) && endsWord(text, end) {
			if at, ok = x.whole[fold(text[w.start:end])]; ok && at < limit {
				return at, end, true
			}
		}
	}
	return 0, 0, false
}
