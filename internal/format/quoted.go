package format

import (
	"strings"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/swar"
)

// A quoting finds where the plain part of a string stops. It holds its constants
// in memory, since the compiler would build each of them again for every word.
type quoting struct {
	quotes, backslashes, minusOnes, highs uint64
	quote                                 byte
}

var doubleQuoted, singleQuoted = newQuoting('"'), newQuoting('\'')

func newQuoting(quote byte) quoting {
	return quoting{swar.Ones * uint64(quote), swar.Ones * '\\', 1<<64 - swar.Ones, swar.Highs, quote}
}

func quotingOf(quote byte) *quoting {
	if quote == '"' {
		return &doubleQuoted
	}
	return &singleQuoted
}

// stops marks the quotes and backslashes in word. Only the first mark is sure.
func (q *quoting) stops(word uint64) uint64 {
	return (((word ^ q.quotes) + q.minusOnes) | ((word ^ q.backslashes) + q.minusOnes)) &^ word & q.highs
}

// plainEnd returns the offset of the first quote or backslash from at, or len(s).
func plainEnd(s string, at int, quote byte) int {
	if at < len(s) && s[at] == '\\' {
		return at
	}
	if n := strings.IndexByte(s[at:], quote); n >= 0 {
		s = s[:at+n]
	}
	if n := strings.IndexByte(s[at:], '\\'); n >= 0 {
		return at + n
	}
	return len(s)
}

// closingQuote returns where the string that starts at from ends, or len(s).
func closingQuote(s string, from int, quote byte) int {
	for at := from; ; at++ {
		n := strings.IndexByte(s[at:], quote)
		if n < 0 {
			return len(s)
		}
		at += n
		slashes := 0
		for at-slashes > from && s[at-slashes-1] == '\\' {
			slashes++
		}
		if slashes%2 == 0 {
			return at
		}
	}
}

// A slab is room for unescaped strings. What it has handed out is never written again.
type slab struct {
	free []byte
	size int // of the last allocation
	room arena.Slab[byte]
}

const longestEscape = len(`\ud83d\ude00`)

// maxSlab bounds a slab, unless one string needs more.
const maxSlab = 64 << 10

// unescape returns the text of s up to its closing quote, and how many bytes spell that.
func (b *slab) unescape(s string, quote byte) (text string, length int) {
	// An escape that the end of the room cuts short would be misread, so the last bytes are not trusted.
	n, length := unescapeInto(b.free, s[:min(len(s), len(b.free))], 0, 0, len(b.free)-longestEscape, quote)
	if length >= len(b.free)-longestEscape {
		s = s[:closingQuote(s, length, quote)]
		done := b.free[:n]
		b.size = min(max(2*b.size, 512), maxSlab)
		b.free = b.room.Make(max(b.size, len(s)))
		n, length = unescapeInto(b.free, s, copy(b.free, done), length, len(s), quote)
	}
	text, b.free = asString(b.free[:n]), b.free[n:]
	return text, length
}

// unescapeInto decodes s[at:] into dst[n:], up to the closing quote or until it has passed
// limit. It returns how far it got in each, and may write to any of dst[n:len(s)].
func unescapeInto(dst []byte, s string, n, at, limit int, quote byte) (int, int) {
	dst, q := dst[:len(s)], quotingOf(quote)
	for {
		if n, at = unescapeWords(dst, s, n, at, q); at == len(s) || at >= limit || s[at] == quote {
			return n, at
		}
		if s[at] == '\\' {
			r, size := Escape(s[at:])
			n, at = n+utf8.EncodeRune(dst[n:], r), at+size
		} else {
			dst[n] = s[at]
			n, at = n+1, at+1
		}
	}
}

// unescapeWords is the quick part of unescapeInto. It stops at the quote, at a long
// escape or near the end. No escape is shorter than its text, so n never passes at.
func unescapeWords(dst []byte, s string, n, at int, q *quoting) (int, int) {
	for last := len(s) - 24; at <= last; {
		word := swar.LoadUnchecked(s, at)
		swar.StoreUnchecked(dst, n, word)
		marks := q.stops(word)
		if marks == 0 {
			word = swar.LoadUnchecked(s, at+8)
			swar.StoreUnchecked(dst, n+8, word)
			if marks = q.stops(word); marks == 0 {
				n, at = n+16, at+16
				continue
			}
			n, at = n+8, at+8
		}
		plain := swar.First(marks)
		n, at = n+plain, at+plain
		escape := swar.LoadUnchecked(s, at)
		c := shortEscapes[byte(escape>>8)]
		if byte(escape) != '\\' || c == 0 {
			break
		}
		dst[n] = c
		n, at = n+1, at+2
	}
	return n, at
}
