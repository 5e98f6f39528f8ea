package ascii

import (
	"strings"
)

// A Class is a kind of byte, or several.
type Class uint8

// The classes.
const (
	Digit Class = 1 << iota
	Lower
	Upper
	Hex    // digits, a to f in either case, and '-'
	Bare   // may be part of an unquoted word or number
	Word   // may be part of an id, a time or a model name
	Base64 // in either base64 alphabet
	Opener // may start structure in running text

	Letter = Lower | Upper
)

var class = func() (table [256]Class) {
	mark := func(chars string, classes Class) {
		for _, c := range []byte(chars) {
			table[c] |= classes
		}
	}
	const common = Bare | Word | Base64
	mark("0123456789", Digit|Hex|common)
	mark("abcdefghijklmnopqrstuvwxyz", Lower|common)
	mark("ABCDEFGHIJKLMNOPQRSTUVWXYZ", Upper|common)
	mark("abcdefABCDEF-", Hex)
	mark("_-+", common)
	mark(".", Bare|Word)
	mark("/", Word|Base64)
	mark(":", Word)
	mark("{(=", Opener)
	return table
}()

// ClassOf returns all the classes that c is in.
func ClassOf(c byte) Class { return class[c] }

// Is reports whether c is in one of classes.
func Is(c byte, classes Class) bool { return class[c]&classes != 0 }

// Spaces are the bytes that [IsSpace] is true of.
const Spaces = " \t\r\n"

// IsSpace reports whether c is white space in JSON.
func IsSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\t' || c == '\r') }

// Span returns the length of the prefix of s whose bytes are in one of classes.
func Span(s string, classes Class) int {
	for i := range len(s) {
		if class[s[i]]&classes == 0 {
			return i
		}
	}
	return len(s)
}

// SpanBack is [Span] for the end of s.
func SpanBack(s string, classes Class) int {
	for i := len(s) - 1; i >= 0; i-- {
		if class[s[i]]&classes == 0 {
			return len(s) - 1 - i
		}
	}
	return len(s)
}

// All reports whether each byte of s is in one of classes.
func All(s string, classes Class) bool {
	if classes&(classes-1) == 0 { // one class can be tested eight bytes at a time
		for ; len(s) > 8; s = s[8:] {
			if class[s[0]]&class[s[1]]&class[s[2]]&class[s[3]]&class[s[4]]&class[s[5]]&class[s[6]]&class[s[7]]&classes == 0 {
				return false
			}
		}
	}
	return Span(s, classes) == len(s)
}

// SpanUntil returns the length of the prefix of s whose bytes are in none of classes.
func SpanUntil(s string, classes Class) int {
	rest := s
	for ; len(rest) > 8; rest = rest[8:] {
		if (class[rest[0]]|class[rest[1]]|class[rest[2]]|class[rest[3]]|class[rest[4]]|class[rest[5]]|class[rest[6]]|class[rest[7]])&classes != 0 {
			break
		}
	}
	for i := range len(rest) {
		if class[rest[i]]&classes != 0 {
			return len(s) - len(rest) + i
		}
	}
	return len(s)
}

// Trim narrows s[start:end] to leave out white space at both ends.
func Trim(s string, start, end int) (int, int) {
	for start < end && IsSpace(s[start]) {
		start++
	}
	for end > start && IsSpace(s[end-1]) {
		end--
	}
	return start, end
}

// LineEnd returns the offset after the line that holds s[at].
func LineEnd(s string, at int) int {
	if n := strings.IndexByte(s[at:], '\n'); n >= 0 {
		return at + n + 1
	}
	return len(s)
}

// LineEndWithin is [LineEnd] that looks no further than reach bytes from at.
func LineEndWithin(s string, at, reach int) int { return LineEnd(s[:min(len(s), at+reach)], at) }

// Peek returns the first byte from at that is not white space and its offset, or 0 and len(s).
func Peek(s string, at int) (byte, int) {
	for ; uint(at) < uint(len(s)); at++ {
		if c := s[at]; !IsSpace(c) {
			return c, at
		}
	}
	return 0, len(s)
}
