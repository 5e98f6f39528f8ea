package escape

import (
	"encoding/binary"
	"math/bits"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/traceveil/traceveil/internal/arena"
	"github.com/traceveil/traceveil/internal/swar"
)

// A Quoting finds where the plain part of a string stops. It holds its constants
// in memory, since the compiler would build each of them again for every word.
type Quoting struct {
	quotes, backslashes, minusOnes, highs uint64
	Quote                                 byte
}

// The two ways to quote.
var Double, Single = newQuoting('"'), newQuoting('\'')

func newQuoting(quote byte) Quoting {
	return Quoting{swar.Ones * uint64(quote), swar.Ones * '\\', 1<<64 - swar.Ones, swar.Highs, quote}
}

// QuotingOf returns the quoting that a quote opens.
func QuotingOf(quote byte) *Quoting {
	if quote == '"' {
		return &Double
	}
	return &Single
}

// Stops marks the quotes and backslashes in word. Only the first mark is sure.
func (q *Quoting) Stops(word uint64) uint64 {
	return (((word ^ q.quotes) + q.minusOnes) | ((word ^ q.backslashes) + q.minusOnes)) &^ word & q.highs
}

// PlainEnd returns the offset of the first quote or backslash from at, or len(s).
func PlainEnd(s string, at int, quote byte) int {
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

// ClosingQuote returns where the string that starts at from ends, or len(s).
func ClosingQuote(s string, from int, quote byte) int {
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

// A Slab is room for unescaped strings. What it has handed out is never written again.
type Slab struct {
	free []byte
	size int // of the last allocation
	room arena.Slab[byte]
}

// NewSlab returns a slab that takes its memory from room.
func NewSlab(room arena.Slab[byte]) Slab { return Slab{room: room} }

const longestEscape = len(`\ud83d\ude00`)

// maxSlab bounds a slab, unless one string needs more.
const maxSlab = 64 << 10

// Unescape returns the text of s up to its closing quote, and how many bytes spell that.
func (b *Slab) Unescape(s string, quote byte) (text string, length int) {
	// An escape that the end of the room cuts short would be misread, so the last bytes are not trusted.
	n, length := unescapeInto(b.free, s[:min(len(s), len(b.free))], 0, 0, len(b.free)-longestEscape, quote)
	if length >= len(b.free)-longestEscape {
		if len(s) > maxSlab { // else the strings after it will use what is left
			s = s[:ClosingQuote(s, length, quote)]
		}
		done := b.free[:n]
		b.size = min(max(2*b.size, 512), maxSlab)
		b.free = b.room.Make(max(b.size, len(s)))
		n, length = unescapeInto(b.free, s, copy(b.free, done), length, len(s), quote)
	}
	text, b.free = arena.AsString(b.free[:n]), b.free[n:]
	return text, length
}

// unescapeInto decodes s[at:] into dst[n:], up to the closing quote or until it has passed
// limit. It returns how far it got in each, and may write to any of dst[n:len(s)].
func unescapeInto(dst []byte, s string, n, at, limit int, quote byte) (int, int) {
	dst, q := dst[:len(s)], QuotingOf(quote)
	for at < min(limit, len(s)) && s[at] != quote {
		from := at
		if s[at] == '\\' {
			r, size := Read(s[at:])
			n, at = n+utf8.EncodeRune(dst[n:], r), at+size
		} else if n, at = unescapeBlocks(dst, s, n, at, q); at == from {
			at = PlainEnd(s[:min(len(s), at+2*block)], at, quote)
			n += copy(dst[n:], s[from:at])
		}
	}
	return n, at
}

// block is how many bytes are searched, and copied, at a time.
const block = 64

// blockAt returns the block of b from at, which must be there.
func blockAt(b []byte, at int) *[block]byte {
	return (*[block]byte)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(b)), at))
}

// copyBlock copies in parts that the compiler moves without a call.
func copyBlock(dst, src *[block]byte) {
	to, from := (*[4][16]byte)(unsafe.Pointer(dst)), (*[4][16]byte)(unsafe.Pointer(src))
	to[0] = from[0]
	to[1] = from[1]
	to[2] = from[2]
	to[3] = from[3]
}

// stopsIn has a bit for each quote and backslash in a block, and may have one for the byte after either.
func (q *Quoting) stopsIn(b *[block]byte) uint64 {
	part := func(at int) uint64 { return swar.Bits(q.Stops(binary.LittleEndian.Uint64(b[at:]))) << at }
	return part(0) | part(8) | part(16) | part(24) | part(32) | part(40) | part(48) | part(56)
}

// unescapeBlocks is the quick part of unescapeInto. It stops at the quote, at a long
// escape or near the end. No escape is shorter than its text, so n never passes at.
func unescapeBlocks(dst []byte, s string, n, at int, q *Quoting) (int, int) {
	src := unsafe.Slice(unsafe.StringData(s), len(s))
	for start := at; start < len(s)-2*block; start = at {
		for stops := q.stopsIn(blockAt(src, start)); stops != 0; {
			offset := bits.TrailingZeros64(stops)
			from, stop := blockAt(src, at), blockAt(src, start+offset)
			copyBlock(blockAt(dst, n), from)
			n, at = n+start+offset-at, start+offset
			c := shortEscapes[stop[1]]
			if stop[0] != '\\' || c == 0 {
				return n, at
			}
			blockAt(dst, n)[0] = c
			n, at, stops = n+1, at+2, stops&^(3<<offset)
		}
		copyBlock(blockAt(dst, n), blockAt(src, at))
		plain := max(0, start+block-at)
		n, at = n+plain, at+plain
	}
	return n, at
}
