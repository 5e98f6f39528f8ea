// Package escape reads the quoted strings of JSON and Python, and maps their text back to its spelling.
package escape

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/traceveil/traceveil/internal/ascii"
)

var shortEscapes = [256]byte{
	'"': '"', '\'': '\'', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t',
}

// Read reads the JSON or Python escape at the start of s, which is a
// backslash. An escape that neither knows stands for the backslash itself.
func Read(s string) (r rune, size int) {
	if len(s) < 2 {
		return '\\', 1
	}
	if c := shortEscapes[s[1]]; c != 0 {
		return rune(c), 2
	}
	switch s[1] {
	case 'x':
		size = 4
	case 'u':
		size = 6
	case 'U':
		size = 10
	}
	r, ok := hexRune(s, size)
	if !ok {
		return '\\', 1
	}
	if utf16.IsSurrogate(r) && strings.HasPrefix(s[size:], `\u`) {
		if low, ok := hexRune(s[size:], 6); ok && utf16.DecodeRune(r, low) != utf8.RuneError {
			return utf16.DecodeRune(r, low), size + 6
		}
	}
	if !utf8.ValidRune(r) {
		r = utf8.RuneError
	}
	return r, size
}

func hexRune(s string, size int) (rune, bool) {
	if size == 0 || len(s) < size || !ascii.All(s[2:size], ascii.Hex) {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:size], 16, 31)
	return rune(n), err == nil
}

// A Cursor translates rising offsets in the unescaped text to offsets in raw.
type Cursor struct {
	raw         string
	length      int // of the text
	at, decoded int
}

// NewCursor returns a cursor at the start of raw, whose text has the given length.
func NewCursor(raw string, length int) Cursor { return Cursor{raw: raw, length: length} }

// Seek returns where the text from offset is spelled.
func (c *Cursor) Seek(offset int) int {
	if rest := c.length - offset; len(c.raw) == c.length {
		return offset
	} else if rest <= 0 {
		return len(c.raw)
	} else if offset-c.decoded > 4*rest+64 {
		c.leap(offset)
	}
	c.walk(offset)
	return c.at
}

// leap spares the walk to an offset near the end. No escape has a space in it, so
// the text can be counted from any space to its end.
func (c *Cursor) leap(offset int) {
	from := max(c.at, len(c.raw)-(c.length-offset)*5/4-16)
	tail := Cursor{raw: c.raw, at: c.at + max(0, strings.LastIndexByte(c.raw[c.at:from], ' '))}
	at := tail.at
	if tail.walk(c.length); c.length-tail.decoded <= offset {
		c.at, c.decoded = at, c.length-tail.decoded
	}
}

func (c *Cursor) walk(offset int) {
	raw, at, left := c.raw, c.at, offset-c.decoded
	for left > 0 && at < len(raw) {
		switch {
		case raw[at] != '\\':
			plain := strings.IndexByte(raw[at:min(at+left, len(raw))], '\\')
			if plain < 0 {
				plain = min(left, len(raw)-at)
			}
			at, left = at+plain, left-plain
		case at+1 < len(raw) && shortEscapes[raw[at+1]] != 0:
			at, left = at+2, left-1
		default:
			r, size := Read(raw[at:])
			at, left = at+size, left-utf8.RuneLen(r)
		}
	}
	c.at, c.decoded = at, offset-left
}
