// Package prose reads the words, dates and personal names of running text, and holds the
// word lists that this takes.
package prose

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Word is a run of letters and digits, or one character of a script that is
// written without spaces. Its hash ignores case.
type Word struct {
	Start, End int
	Hash       uint64
}

// unspaced is where the scripts that are written without spaces begin.
const unspaced = 0x2e80

// Folded gives the lower case of each ASCII letter and digit, and 0 for other bytes.
var Folded = func() (table [256]byte) {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyz0123456789") {
		table[c], table[unicode.ToUpper(rune(c))] = c, c
	}
	return table
}()

// IsWordRune reports whether r can be part of a word.
func IsWordRune(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// WordAt returns the first word at or after from. Past the last, it starts at len(text).
func WordAt(text string, from int) Word {
	const offset, prime = 14695981039346656037, 1099511628211
	start, at, hash := from, from, uint64(offset)
	for at < len(text) {
		c := text[at]
		if lower := Folded[c]; lower != 0 {
			hash, at = (hash^uint64(lower))*prime, at+1
			continue
		}
		r, size := rune(c), 1
		if c >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(text[at:])
		}
		switch letter := size > 1 && IsWordRune(r); {
		case letter && r < unspaced:
			hash = (hash ^ uint64(unicode.ToLower(r))) * prime
		case at > start:
			return Word{start, at, hash}
		case letter:
			return Word{at, at + size, (hash ^ uint64(r)) * prime}
		default:
			start = at + size
		}
		at += size
	}
	return Word{start, at, hash}
}

// Words yields the words of text.
func Words(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for w := WordAt(text, 0); w.Start < len(text) && yield(w); w = WordAt(text, w.End) {
		}
	}
}

// TrimToWords returns the range of text from its first word to its last.
func TrimToWords(text string) (start, end int) {
	end = len(strings.TrimRightFunc(text, func(r rune) bool { return !IsWordRune(r) }))
	return min(WordAt(text, 0).Start, end), end
}

// EndsWord reports whether no word goes on across text[at].
func EndsWord(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	return before >= unspaced || after >= unspaced || !IsWordRune(after)
}

// AfterEscape reports whether the first letter of w belongs to an escape, as in \nThompson.
func AfterEscape(text string, w Word) bool {
	if w.Start == 0 || text[w.Start-1] != '\\' || w.End < w.Start+2 {
		return false
	}
	return strings.IndexByte("nrt", text[w.Start]) >= 0 && text[w.Start+1] <= 'Z'
}

// NameWords is [Words], except that O'Brien and d'Arcy are one word each.
func NameWords(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for w := WordAt(text, 0); w.Start < len(text); w = WordAt(text, w.End) {
			next := WordAt(text, w.End)
			if gap := text[w.End:next.Start]; w.End == w.Start+1 && next.End > next.Start && (gap == "'" || gap == "’") {
				w.End = next.End
			}
			if !yield(w) {
				return
			}
		}
	}
}

// MapWords replaces each of the [NameWords] of text.
func MapWords(text string, replace func(word string, w Word) string) string {
	var out strings.Builder
	at := 0
	for w := range NameWords(text) {
		out.WriteString(text[at:w.Start])
		out.WriteString(replace(text[w.Start:w.End], w))
		at = w.End
	}
	return out.String() + text[at:]
}

// Fold returns the form under which text is looked up.
func Fold(text string) string { return strings.ToLower(text) }

// IsCapital reports whether text starts with a capital.
func IsCapital(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return unicode.IsUpper(r)
}

// IsUnspaced reports whether text has a letter of a script that is written without spaces.
func IsUnspaced(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= unspaced && unicode.IsLetter(r) })
}

// Title leaves only the first letter a capital.
func Title(text string) string {
	r, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(r)) + Fold(text[size:])
}

// Recase gives text the change of case that turned was into now.
func Recase(text, was, now string) string {
	switch {
	case was == now:
		return text
	case now == Fold(now):
		return Fold(text)
	case now == strings.ToUpper(now):
		return strings.ToUpper(text)
	case IsCapital(now) && (text == Fold(text) || text == strings.ToUpper(text)) && !strings.Contains(text, "@"):
		return MapWords(text, func(word string, _ Word) string { return Title(word) })
	}
	return text
}
