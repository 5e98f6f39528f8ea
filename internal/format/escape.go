package format

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

var shortEscapes = [256]byte{
	'"': '"', '\'': '\'', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t',
}

// Escape reads the JSON or Python escape at the start of s, which is a
// backslash. An escape that neither knows stands for the backslash itself.
func Escape(s string) (r rune, size int) {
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
	if size == 0 || len(s) < size || !only(s[2:size], hexChar) {
		return 0, false
	}
	n, err := strconv.ParseUint(s[2:size], 16, 31)
	return rune(n), err == nil
}

func unescape(raw string) string {
	out := make([]byte, 0, len(raw))
	for {
		i := strings.IndexByte(raw, '\\')
		if i < 0 {
			out = append(out, raw...)
			return unsafe.String(unsafe.SliceData(out), len(out))
		}
		out, raw = append(out, raw[:i]...), raw[i:]
		for len(raw) > 0 && raw[0] == '\\' {
			if len(raw) > 1 && shortEscapes[raw[1]] != 0 {
				out, raw = append(out, shortEscapes[raw[1]]), raw[2:]
			} else {
				r, size := Escape(raw)
				out, raw = utf8.AppendRune(out, r), raw[size:]
			}
		}
	}
}

// An escapeCursor translates rising offsets in unescape(raw) to offsets in raw.
type escapeCursor struct {
	raw         string
	at, decoded int
}

func (c *escapeCursor) seek(offset int) int {
	for c.decoded < offset && c.at < len(c.raw) {
		run := c.raw[c.at:min(c.at+offset-c.decoded, len(c.raw))]
		plain := strings.IndexByte(run, '\\')
		if plain >= 0 && plain+1 < len(run) && shortEscapes[run[plain+1]] != 0 {
			c.at, c.decoded = c.at+plain+2, c.decoded+plain+1
			continue
		}
		if plain < 0 {
			c.at, c.decoded = c.at+len(run), c.decoded+len(run)
			break
		}
		r, size := Escape(c.raw[c.at+plain:])
		c.at, c.decoded = c.at+plain+size, c.decoded+plain+utf8.RuneLen(r)
	}
	return c.at
}
